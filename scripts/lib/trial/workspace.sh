# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash disable=SC2034,SC2154 # the files here share variables
#
# The search directory, $out:
#
#	perforate-search-format	the number of this layout
#	*.tsv, plan.conf, ...	the results of the last search that finished
#	results/		those of every search that finished
#	trials/PROGRAM/		finished measurements; see store.sh
#	logs/
#	work/			builds and scratch space; safe to delete
#
# One search owns it at a time.  Between two, any number of guests may add trials.

SEARCH_FORMAT=1
RESULT_FILES='single.tsv cumulative.tsv inputs.tsv front.tsv front.svg report.txt'

# How long a killed search's processes may take to let go of the lock.
lock_seconds=5

check_search_directory () {
	local name format

	if test -f "$out/$SEARCH_MARKER"
	then
		format=$(cat "$out/$SEARCH_MARKER")
		test "$format" = $SEARCH_FORMAT || refuse "$out has format '$format'," \
			"and this version knows only $SEARCH_FORMAT; choose another --out"
		return
	fi
	case $app_source/ in
	"${out%/}"/*) refuse "--out $out would hold the source itself; choose another" ;;
	esac
	for name in $RESULT_FILES plan.conf front results trials logs work
	do
		test ! -e "$out/$name" ||
			refuse "$out is no search's directory, yet has a '$name'; choose another --out"
	done
}

# lock_workspace DIRECTORY --exclusive|--shared: sets $out, $work and $logs.  The lock is
# the kernel's, so it lasts just as long as we do.
lock_workspace () {
	out=$(make_directory "$1")
	work=$out/work
	logs=$out/logs
	check_search_directory
	exec 9<>"$out/perforate-search-lock"
	take_lock 9 "$2" $lock_seconds "$out" || refuse "another search is running in $out"
}

# open_workspace DIRECTORY: also sets $state, for our tables, and $sandboxes
open_workspace () {
	lock_workspace "$1" --exclusive
	test -f "$out/$SEARCH_MARKER" || replace_file "$out/$SEARCH_MARKER" $SEARCH_FORMAT
	state=$work/state
	sandboxes=$work/sandboxes
	"$tool" remove "$work/prepared" "$work/guests" "$state" "$sandboxes"
	mkdir -p "$state" "$logs"
}

# visit_workspace DIRECTORY: the same for a guest, which changes nothing that others use
visit_workspace () {
	lock_workspace "$1" --shared
	mkdir -p "$work/guests"
	state=$(mktemp -d "$work/guests/XXXXXX")
	sandboxes=$state/sandboxes
}

# move_sandboxes DIRECTORY: to a disk of this machine's own, until we end
move_sandboxes () {
	local disk

	disk=$(make_directory "$1")
	sandboxes=$disk/perforate-$(digest "$state")
	"$tool" remove "$sandboxes"
	mkdir -m 700 "$sandboxes"
	trap '"$tool" remove "$sandboxes"' EXIT
	trap 'exit 1' HUP INT TERM
}

# A failure's message names its log, so that much stays.
close_temporary_workspace () {
	"$tool" remove "$work" "$out/trials" "$out/$SEARCH_MARKER" "$out/perforate-search-lock"
	rmdir "$logs" "$out" 2>/dev/null || :
}

# One that lasts only until we end.
open_temporary_workspace () {
	local directory

	directory=$(mktemp -d -t perforate.XXXXXX)
	open_workspace "$directory"
	trap close_temporary_workspace EXIT
	trap 'exit 1' HUP INT TERM
}

# is_edited NAME STEM: it is in $published, and is not as any search here left it
is_edited () {
	local kept

	test -e "$published/$1" || test -L "$published/$1" || return
	for kept in "$out"/results/*/"$2" "$out"/results/*/"$2".conf "$out"/results/*/"$2"-*
	do
		! diff -rq "$kept" "$published/$1" >/dev/null 2>&1 || return 1
	done
}

# free_name STEM ENDING: for a plan or a folder of them, where none of the user's edits are
free_name () {
	local name="$1$2" copy=1

	while is_edited "$name" "$1"
	do
		copy=$((copy + 1))
		name=$1-$copy$2
	done
	test $copy = 1 || remark "You have edited $1$2, so it stays as it is, and the new one is $name."
	echo "$name"
}

# publish_results DIRECTORY PLAN FRONT ENDING: keeps it, and copies its files to $published.  Those
# of a running search are kept only until the next.
publish_results () {
	local name kept

	kept=$out/results/$(digest_tree "$1" | cut -c 1-12)
	test "$4" != running || kept=$out/results/$(digest "$published" | cut -c 1-6)-running-${kept##*/}
	mkdir -p "$out/results" "$published"
	find "$1" -type f -exec sync {} +
	test -d "$kept" || mv "$1" "$kept"
	for name in "$3" $RESULT_FILES "$2"
	do
		test -f "$kept/$name" || "$tool" remove "$published/$name"
		test -e "$kept/$name" || continue
		cp -R "$kept/$name" "$state/published"
		find "$state/published" -type f -exec sync {} +
		mv "$state/published" "$published/$name"
	done
	for name in "$out/results/$(digest "$published" | cut -c 1-6)"-running-*
	do
		test "$name" = "$kept" || "$tool" remove "$name"
	done
}
