# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash disable=SC2034,SC2154 # the files here share variables
#
# Skipping a loop that fills a buffer can leave the output looking fine, on the
# strength of whatever the buffer held before; the next build then differs.
# Valgrind's memcheck finds that.

# How long a check may take, as "LEAST_SECONDS TIMES_A_RUN MOST_SECONDS".  A perforated loop
# is a hot one, so its errors come early.  The original gets longer, to reach every
# error of its own that a faster program might.
BRIEF_MEMCHECK='10 20 60'
FULL_MEMCHECK='30 100 150'
MEMCHECK_ORIGINAL_SECONDS=300

MEMCHECK_MARK=perforate-memory-error

may_use_valgrind () {
	test "$memcheck" = yes && command -v valgrind >/dev/null
}

# memcheck_seconds INPUT brief|full
memcheck_seconds () {
	local effort="$FULL_MEMCHECK" seconds

	test "$2" = full || effort=$BRIEF_MEMCHECK
	seconds=$(plain_cpu_seconds "$1")
	echo "$effort" | awk -v run="$seconds" '{
		printf "%d\n", ($2 * run < $1 ? $1 : $2 * run > $3 ? $3 : $2 * run)
	}'
}

# run_memcheck KIND INPUT SECONDS [OPTION...]: prints how it ended
run_memcheck () {
	local kind="$1" input="$2" limits="$(($3 * 10)) $3 0 4294967296 1000"

	shift 3
	run_program "$kind" "$input" "$limits" valgrind --quiet --vgdb=no --trace-children=yes \
		--leak-check=no --num-callers=1 --error-markers=$MEMCHECK_MARK \
		--log-file='%q{PERFORATE_OUT}/memcheck.%p' "$@"
}

# memcheck_log KIND
memcheck_log () {
	find "$(sandbox_of "$1")/scratch/profiles" -name 'memcheck.*' -exec cat {} +
}

# first_memory_error KIND: such as "Invalid read of size 4 in main"
first_memory_error () {
	memcheck_log "$1" | sed -n "/$MEMCHECK_MARK/ {
		n; s/^==[0-9]*== //; h
		n; s/^.*0x[0-9A-F]*: /in /; s/ (.*//; H
		x; s/\\n/ /; p; q
	}"
}

# measure_suppressions INPUT: the original's own errors
measure_suppressions () {
	say "checking the original's own use of memory"
	run_memcheck plain "$1" $MEMCHECK_ORIGINAL_SECONDS --gen-suppressions=all >/dev/null
	echo "# The errors of the original program."
	memcheck_log plain | sed -n '/^{$/,/^}$/p' | sed "s,^\( *obj:\).*/,\1*/,"
}

# measure_memcheck INPUT KNOBS EFFORT: prints "ok", "memory-error REASON" or "unchecked REASON"
measure_memcheck () {
	local input="$1" seconds suppressions result error

	seconds=$(memcheck_seconds "$1" "$3")
	need_build apply "$2"
	set -- apply "$input" "$seconds" --exit-on-first-error=yes --error-exitcode=1
	result=$(run_memcheck "$@")
	error=$(first_memory_error apply)

	# Most originals are clean, so this slow run waits until there is something to excuse.
	if test -n "$error"
	then
		suppressions=$(record_of measure_suppressions "$input")
		if grep -q '^{' "$suppressions"
		then
			result=$(run_memcheck "$@" --suppressions="$suppressions")
			error=$(first_memory_error apply)
		fi
	fi

	if test -n "$error"
	then
		printf '%s\n' "memory-error $error"
	elif ended_well "$result" || test "${result%% *}" = time
	then
		echo ok
	else
		echo "unchecked $(describe_ending "$result")"
	fi
}

# check_memory KNOBS INPUT brief|full: prints "ok" or "memory-error REASON"
check_memory () {
	local result=ok

	if test "$memcheck" = no
	then
		remark "The plan was not checked for memory errors, as --no-memcheck asked."
	elif ! command -v valgrind >/dev/null
	then
		remark "The plan was not checked for memory errors: Valgrind is not installed."
	else
		result=$(recall measure_memcheck "$2" "$1" "$3")
	fi
	case $result in
	unchecked*)
		remark "The plan was not checked for memory errors:" \
			"under Valgrind the program fails (${result#* })."
		echo ok
		;;
	*) printf '%s\n' "$result" ;;
	esac
}
