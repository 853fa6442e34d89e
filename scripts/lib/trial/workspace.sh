# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash disable=SC2034 # other files use its variables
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
# One search owns it at a time.

SEARCH_FORMAT=1
RESULT_FILES='single.tsv cumulative.tsv inputs.tsv front.tsv front.svg report.txt report.html'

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
	for name in $RESULT_FILES plan.conf plan.patch app.conf front results trials logs work
	do
		test ! -e "$out/$name" ||
			refuse "$out is no search's directory, yet has a '$name'; choose another --out"
	done
}

# open_workspace DIRECTORY: sets $out, $work, $logs, $state for our tables, and $sandboxes.  The lock
# is the kernel's, so it lasts just as long as we do.
open_workspace () {
	out=$(make_directory "$1")
	work=$out/work
	logs=$out/logs
	check_search_directory
	exec 9<>"$out/perforate-search-lock"
	take_lock 9 --exclusive $lock_seconds "$out" || refuse "another search is running in $out"
	test -f "$out/$SEARCH_MARKER" || replace_file "$out/$SEARCH_MARKER" $SEARCH_FORMAT
	state=$work/state
	sandboxes=$work/sandboxes
	"$tool" remove "$state" "$sandboxes"
	mkdir -p "$state" "$logs"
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
