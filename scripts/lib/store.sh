# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash disable=SC2034,SC2154 # the files here share variables
#
# The search directory, $out:
#
#	perforate-search-format	the number of this layout
#	*.tsv, plan.conf, ...	the results of the last search that finished
#	results/		those of every search that finished
#	trials/PROGRAM/		finished measurements, named by all that they depend on
#	logs/
#	work/			builds and scratch space; safe to delete
#
# A record gets its name only when it is whole, and never changes.  So a search
# resumes by starting again: each decision follows from the same records.

SEARCH_FORMAT=1
RESULT_FILES='single.tsv cumulative.tsv inputs.tsv front.tsv front.svg front report.txt plan.conf'

# How long a killed search's processes may take to let go of the lock.
LOCK_SECONDS=5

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
	for name in $RESULT_FILES results trials logs work
	do
		test ! -e "$out/$name" ||
			refuse "$out is no search's directory, yet has a '$name'; choose another --out"
	done
}

# open_store DIRECTORY: sets $out, $work and $logs, and holds the lock until we end
open_store () {
	need_plain_path "$1"
	mkdir -p -- "$1" || refuse "cannot make the directory $1"
	test -w "$1" || refuse "cannot write in the directory $1"
	out=$(cd -- "$1" && pwd -P)
	check_search_directory
	exec 9>>"$out/perforate-search-lock"
	flock -w $LOCK_SECONDS 9 || refuse "another search is running in $out"

	echo $SEARCH_FORMAT >"$out/$SEARCH_MARKER.partial"
	mv "$out/$SEARCH_MARKER.partial" "$out/$SEARCH_MARKER"
	work=$out/work
	logs=$out/logs
	state=$work/state
	"$tool" remove "$state" "$work/sandboxes"
	mkdir -p "$state" "$logs"
}

# A failure's message names its log, so that much stays.
close_scratch_store () {
	"$tool" remove "$work" "$out/trials" "$out/$SEARCH_MARKER" "$out/perforate-search-lock"
	rmdir "$logs" "$out" 2>/dev/null || :
}

# One that lasts only until we end.
open_scratch_store () {
	local directory

	directory=$(mktemp -d -t perforate.XXXXXX)
	open_store "$directory"
	trap close_scratch_store EXIT
	trap 'exit 1' HUP INT TERM
}

# Once the source and inputs are copied: sets $trials, and drops builds of anything else.
key_store () {
	local program

	program=$(digest_program)
	trials=$out/trials/$program
	if test -d "$trials"
	then
		say "resuming from the trials in $out"
	elif test -d "$out/trials"
	then
		say "the source or its build has changed, so the earlier trials do not apply"
	fi
	mkdir -p "$trials"

	# Builds hold their own absolute path.
	if test "$(cat "$work/program" 2>/dev/null)" != "$program $work"
	then
		"$tool" remove "$work/program" "$work/builds"
		printf '%s\n' "$program $work" >"$work/program"
	fi
	key_inputs
}

# The file that lists which of the files that the run command names are its outputs.
outputs_list () {
	printf '%s\n' "$trials/outputs-$(digest "$app_run")"
}

key_inputs () {
	local outputs method input contents

	outputs=$(cat "$(outputs_list)" 2>/dev/null) || :
	method=$(digest "$(digest_command "$app_run" "$outputs")" \
		"$(digest_command "$app_extract" "$outputs")" "$app_metric" "$app_weights$app_better")
	test -z "$app_compare" || method=$(digest "$method" "$(digest_command "$app_compare")")
	for input in $all_inputs
	do
		contents=$(digest_tree "$work/inputs/$input")
		digest "$method" "$contents" >"$work/inputs/$input.key"
	done
	: >"$state/keyed"
}

# Once the original has run.  A file that it writes by an absolute path is nothing
# that a trial depends on, but it is something that trials would fight over.
note_shared_outputs () {
	local list

	list=$(outputs_list)
	if ! test -f "$list"
	then
		named_files "$app_run" | while IFS= read -r file
		do
			find -H "$file" -newer "$state/keyed"
		done >"$state/outputs"
		mv "$state/outputs" "$list"
		key_inputs
	fi
	test -s "$list" || return 0
	remark "The program writes to $(head -n 1 "$list"), so trials ran one at a time;" \
		"\$OUTPUT would be private to each."
	jobs=1
}

# input_keys INPUTS
input_keys () {
	local input

	for input in $1
	do
		cat "$work/inputs/$input.key"
	done
}

# record_of FUNCTION INPUTS [ARGUMENT...]: the path of a file with what that call prints
record_of () {
	local measure="$1" inputs="$2" record partial

	shift 2
	record=$trials/${measure#measure_}-$(digest "$(input_keys "$inputs")$variant" "$@")
	if ! test -s "$record"
	then
		partial=$state/${record##*/}.$slot
		"$measure" "$inputs" "$@" >"$partial"
		mv "$partial" "$record"
	fi
	printf '%s\n' "$record"
}

# recall FUNCTION INPUTS [ARGUMENT...]: what that call prints, or printed before
recall () {
	local record

	record=$(record_of "$@")
	cat "$record"
}

# publish_results DIRECTORY
publish_results () {
	local name kept

	kept=$out/results/$(digest_tree "$1" | cut -c 1-12)
	mkdir -p "$out/results"
	test -d "$kept" || mv "$1" "$kept"
	for name in $RESULT_FILES
	do
		test -f "$kept/$name" || "$tool" remove "$out/$name"
		test -e "$kept/$name" || continue
		cp -R "$kept/$name" "$state/published"
		mv "$state/published" "$out/$name"
	done
}
