# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash disable=SC2034 # other files use its variables
#
# Skipping a loop that fills a buffer can leave the output looking fine, on the strength of
# whatever the buffer held before; the next build then differs.  Valgrind's memcheck finds that.
# But it may not see all of a run, and it never sees an unset value that the optimiser has replaced
# with one of its choice.  So the program also runs with its new memory filled in several ways, and
# must lose just the same in each.

# How long Valgrind may take, as "LEAST_SECONDS TIMES_A_RUN MOST_SECONDS".  The original gets
# longer, to reach every error of its own that a faster program might.
MEMCHECK_EFFORT='30 100 150'
MEMCHECK_ORIGINAL_SECONDS=300

MEMCHECK_MARK=perforate-memory-error

# glibc fills with the complement of these: as numbers, about 32 and two vast ones of each sign.
HEAP_FILLS='191 128 1'
FILLED_ERROR='memory-error with new memory filled'

# With "yes", what passes under Valgrind is spared the build with filled memory.
trusts_valgrind=no

may_use_valgrind () {
	test "$memcheck" = yes && command -v valgrind >/dev/null
}

# memcheck_seconds INPUT
memcheck_seconds () {
	local seconds

	seconds=$(plain_cpu_seconds "$1")
	seconds=$(echo "$MEMCHECK_EFFORT" | awk -v run="$seconds" '{
		printf "%d\n", ($2 * run < $1 ? $1 : $2 * run > $3 ? $3 : $2 * run)
	}')
	share_of_budget 8 "$seconds"
}

# run_memcheck KIND INPUT SECONDS [OPTION...]: prints how it ended
run_memcheck () {
	local kind="$1" input="$2" limits="$(($3 * 10)) $3 0 4294967296 1000"

	shift 3
	run_program "$kind" "$input" "$limits" valgrind --vgdb=no --trace-children=yes \
		--leak-check=no --num-callers=2 --error-markers=$MEMCHECK_MARK \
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
		x; s/\\n/ /; p
	}" | sed -n 1p
}

# measure_suppressions INPUT: the original's own errors, whoever called the function that has them.
# Recent versions of Valgrind refuse to show fewer than two callers.
measure_suppressions () {
	say "checking the original's own use of memory"
	run_memcheck plain "$1" $MEMCHECK_ORIGINAL_SECONDS --gen-suppressions=all >/dev/null
	echo "# The errors of the original program."
	memcheck_log plain | sed -n '/^{$/,/^}$/p' | sed "s,^\( *obj:\).*/,\1*/," |
		awk '/^\{$/ { frames = 0 } !/^ *(fun|obj):/ || !frames++'
}

# measure_memcheck INPUT KIND KNOBS SECONDS: prints "ok", "memory-error REASON" or "blind REASON"
measure_memcheck () {
	local input="$1" kind="$2" excusing suppressions result error excused=no

	need_build "$kind" "$3"
	set -- "$kind" "$input" "$4" --exit-on-first-error=yes --error-exitcode=1
	result=$(run_memcheck "$@")
	error=$(first_memory_error "$kind")

	# Most originals are clean, so their slow run waits until there is something to excuse.  Their
	# errors on one input mostly excuse those on the others.
	for excusing in $shortest_input $(test "$input" = "$shortest_input" || echo "$input")
	do
		test -n "$error" || break
		suppressions=$(record_of measure_suppressions "$excusing")
		grep -q '^{' "$suppressions" || continue
		set -- "$@" --suppressions="$suppressions"
		result=$(run_memcheck "$@")
		error=$(first_memory_error "$kind") excused=yes
	done

	if test -n "$error"
	then
		printf '%s\n' "memory-error $error"
	elif test "${result%% *}" = time
	then
		echo "blind Valgrind did not reach the end in time"
	elif ! ended_well "$result"
	then
		echo "blind the program fails under Valgrind ($(describe_ending "$result"))"
	elif memcheck_log "$kind" | grep -q 'total heap usage: 0 allocs'
	then
		echo "blind Valgrind sees no heap, as in a static program"
	elif test $excused = yes
	then
		echo "blind the original's own errors may hide others from Valgrind"
	else
		echo ok
	fi
}

# GCC has that option from version 12 on.
can_fill_stack () {
	(cd "$work/builds/plain" && "$(sed 1q "$work/builds/plain.driver")" --help=common) |
		grep -q -e -ftrivial-auto-var-init
}

# measure_filled INPUT KIND KNOBS: prints "ok" or "VERDICT REASON"
measure_filled () {
	local reference limits usual fill result

	if ! can_fill_stack
	then
		echo "unchecked this GCC cannot fill the stack in its place"
		return
	fi
	reference=$(reference_of "$1")
	limits=$(limits_for filled "$1")
	usual=$(recall measure_trial "$1" "$2" "$3")
	unpack "$usual" result usual _
	test "$result" = loss || usual=0
	need_build filled "$3"
	for fill in $HEAP_FILLS
	do
		# Blocks from a thread's cache would not be filled.
		result=$(run_program filled "$1" "$limits" env MALLOC_PERTURB_="$fill" MALLOC_CONF=junk:true \
			GLIBC_TUNABLES="${GLIBC_TUNABLES:+$GLIBC_TUNABLES:}glibc.malloc.tcache_count=0")
		if ended_well "$result"
		then
			result=$(judge_output filled "$1" "$reference")
			result=$(plain_judgement "$result")
		else
			result=$(failure_of "$result")
		fi
		case $result in
		loss*)
			result=${result#loss }
			holds "($result - $usual) ^ 2 > (1e-9 + $usual / 100 + 2 * $noise) ^ 2" || continue
			result="- a loss of $result in place of $usual"
			;;
		esac
		printf '%s\n' "$FILLED_ERROR: ${result#* }"
		return
	done
	echo ok
}

# hidden_error KIND KNOBS INPUT: prints "VERDICT REASON" or nothing.  Filling may also change the
# original's output, as by another rounding, and then tells nothing.
hidden_error () {
	local filled original

	filled=$(recall measure_filled "$3" "$1" "$2")
	test "${filled%% *}" = memory-error || return 0
	original=$(recall measure_filled "$3" plain '')
	test "$original" != ok || printf '%s\n' "$filled"
}

# check_memory KIND KNOBS INPUT: prints "ok METHOD" or "VERDICT REASON"
check_memory () {
	local result="blind Valgrind is not installed" filled=''

	if test "$memcheck" = no
	then
		remark "The plan was not checked for memory errors, as --no-memcheck asked."
		echo "ok none"
		return
	fi
	! may_use_valgrind || result=$(recall measure_memcheck "$3" "$1" "$2" "$(memcheck_seconds "$3")")
	case $result in
	ok)
		test "$trusts_valgrind" = yes || filled=$(hidden_error "$@")
		printf '%s\n' "${filled:-ok valgrind}"
		;;
	blind*)
		filled=$(recall measure_filled "$3" "$1" "$2")
		case $filled in
		ok) echo "ok filled memory, since ${result#* }" ;;
		unchecked*) echo "unchecked ${result#* }, and ${filled#* }" ;;
		*) printf '%s\n' "$filled" ;;
		esac
		;;
	*) printf '%s\n' "$result" ;;
	esac
}

# check_memory_again KIND KNOBS INPUT FAILURE: for part of a plan, only in the way that showed that
check_memory_again () {
	case $4 in
	unchecked* | "$FILLED_ERROR"*) check_memory "$1" "$2" "$3" ;;
	*) recall measure_memcheck "$3" "$1" "$2" "$(memcheck_seconds "$3")" | sed 's/^blind /ok /' ;;
	esac
}
