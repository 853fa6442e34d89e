# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash disable=SC2034 # other files use its variables
#
# What a run leaves, and what the original is in the habit of leaving.
#
# The habits on an input are a record whose first line is the original's exit status, and whose
# second is how that run ended.  The others name the files that it writes although they are there already, from an earlier run by the user:
#
#	remove PATH	its old contents make no difference, so each run starts without it
#	rewrite PATH	they may; so it stays, and a trial must write it again
#
# PATH is below the sandbox, or else absolute; such a file is never removed.

# written_over KIND INPUT: after a run
written_over () {
	local box

	box=$(sandbox_of "$1")
	"$tool" gather --list-old tree "$box/tree" "$work/builds/$1" input "$box/input" "$work/inputs/$2" \
		/ "$box/outside" "$work/builds/$1.outside"
}

# try_without_old_files INPUT STATUS FILES: prints their habits
try_without_old_files () {
	local box kept="$state/old-files.$slot" result file

	box=$(sandbox_of plain)
	"$tool" remove "$kept"
	mkdir "$kept"
	mv "$box/tree" "$box/input" "$kept"
	printf '%s\n' "$3" | sed "1i $2
		/^\//d; s/^/remove /" >"$kept/habits"
	result=$(habits_file=$kept/habits && run_program plain "$1" "$NO_LIMITS")
	printf '%s\n' "$3" | while IFS= read -r file
	do
		if ended_well "$result" && cmp -s "$kept/$file" "$box/$file"
		then
			printf '%s\n' "remove $file"
		else
			printf '%s\n' "rewrite $file"
		fi
	done
	"$tool" remove "$kept"
}

# measure_habits INPUT
measure_habits () {
	local result status old

	need_build plain
	result=$(run_program plain "$1" "$NO_LIMITS")
	is_own_status "$result" || die_of_run plain "$1" "the original program" "$result"
	unpack "$result" _ status _
	old=$(written_over plain "$1")
	printf '%s\n' "$status" "$result"
	test -z "$old" || try_without_old_files "$1" "$status" "$old"
}

# need_habits INPUT: from now on, each run on it is held to them
need_habits () {
	local record

	test ! -f "$state/habits.$1" || return 0
	as_original need_record measure_habits "$1"
	ln -sf "$record" "$state/habits.$1"
}

# habit_ending INPUT
habit_ending () {
	sed -n 2p "$state/habits.$1"
}

# normal_status INPUT
normal_status () {
	local status=0

	test ! -f "$state/habits.$1" || read -r status <"$state/habits.$1"
	echo "$status"
}

# unwritten_file KIND INPUT: after a run, one that is left over from an earlier, if any is
unwritten_file () {
	local habit

	test -f "$state/habits.$2" || return 0
	while read -r habit _ && test "$habit" != rewrite
	do
		:
	done <"$state/habits.$2"
	test "$habit" = rewrite || return 0
	written_over "$1" "$2" | sed 's/^/rewrite /' | grep -vxF -f - "$state/habits.$2" |
		sed -n '/^rewrite /!d; s,^rewrite \([a-z][a-z]*/\)\?,,p' | sed 1q
}

# gather_outputs KIND INPUT [--hurried]: after a run and any extractor, fills scratch/outputs or
# prints why not
gather_outputs () {
	local box scratch build="$work/builds/$1" inputs="$work/inputs/$2" options="${3-}" fault

	enter_sandbox "$1"
	set --
	test -z "$app_extract" || set -- "the extractor's output" "$scratch/numbers" ''
	if test -z "$app_extract" || ! judges_quantities
	then
		# shellcheck disable=SC2016 # as the user's commands know them
		set -- "$@" stdout "$scratch/stdout" '' stderr "$scratch/stderr" '' \
			'$OUTPUT/..' "$scratch/results" '' '' "$box/tree" "$build" \
			'$INPUT/..' "$box/input" "$inputs" / "$box/outside" "$build.outside"
	fi
	# shellcheck disable=SC2086 # an option, or none
	fault=$("$tool" gather --place "$box" --place "$build" $options -- "$@" 2>&1 >"$scratch/outputs") || :
	test -z "$fault" || printf '%s\n' "$fault" | sed 's/^perforate: //'
}

# file_in_command NAME: how a command would spell the file that the judge calls so
# shellcheck disable=SC2016
file_in_command () {
	case $1 in
	stdout) echo - ;;
	'$OUTPUT'*) printf '"$OUTPUT"%s\n' "$(test "$1" = '$OUTPUT' || shell_quote "${1#'$OUTPUT'}")" ;;
	'$INPUT/../'*) printf '"${INPUT%%/*}"/%s\n' "$(shell_quote "${1#*/../}")" ;;
	-*) shell_quote "./$1" ;;
	*) shell_quote "$1" ;;
	esac
}
