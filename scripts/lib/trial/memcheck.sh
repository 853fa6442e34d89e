# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash disable=SC2034,SC2154 # the files here share variables
#
# Skipping a loop that fills a buffer can leave the output looking fine, on the strength of
# whatever the buffer held before; the next build then differs.  Valgrind's memcheck finds that.
# Where it cannot see all of a run, the program runs with its new memory filled in several ways,
# and must lose just the same in each.

# How long Valgrind may take, as "LEAST_SECONDS TIMES_A_RUN MOST_SECONDS".  The original gets
# longer, to reach every error of its own that a faster program might.
BRIEF_MEMCHECK='10 20 60'
FULL_MEMCHECK='30 100 150'
MEMCHECK_ORIGINAL_SECONDS=300

MEMCHECK_MARK=perforate-memory-error

# glibc fills with the complement of these: as numbers, about 32 and two vast ones of each sign.
HEAP_FILLS='191 128 1'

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
	run_program "$kind" "$input" "$limits" valgrind --vgdb=no --trace-children=yes \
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

# measure_memcheck INPUT KNOBS EFFORT: prints "ok", "memory-error REASON" or "blind REASON"
measure_memcheck () {
	local input="$1" seconds suppressions result error excused=no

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
			error=$(first_memory_error apply) excused=yes
		fi
	fi

	if test -n "$error"
	then
		printf '%s\n' "memory-error $error"
	elif test "${result%% *}" = time
	then
		echo "blind Valgrind did not reach the end in time"
	elif ! ended_well "$result"
	then
		echo "blind the program fails under Valgrind ($(describe_ending "$result"))"
	elif memcheck_log apply | grep -q 'total heap usage: 0 allocs'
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

# measure_filled INPUT KNOBS: prints "ok" or "VERDICT REASON"
measure_filled () {
	local reference limits usual fill result

	if ! can_fill_stack
	then
		echo "unchecked this GCC cannot fill the stack in its place"
		return
	fi
	reference=$(reference_of "$1")
	limits=$(limits_for switch "$1")
	unpack "$(recall measure_trial "$1" apply "$2")" _ usual _
	need_build filled "$2"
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
		printf '%s\n' "memory-error with new memory filled: ${result#* }"
		return
	done
	echo ok
}

# check_memory KNOBS INPUT brief|full: prints "ok METHOD" or "VERDICT REASON"
check_memory () {
	local result="blind Valgrind is not installed" filled

	if test "$memcheck" = no
	then
		remark "The plan was not checked for memory errors, as --no-memcheck asked."
		echo "ok none"
		return
	fi
	! may_use_valgrind || result=$(recall measure_memcheck "$2" "$1" "$3")
	case $result in
	ok) echo "ok valgrind" ;;
	blind*)
		filled=$(recall measure_filled "$2" "$1")
		case $filled in
		ok) echo "ok filled memory, since ${result#* }" ;;
		unchecked*) echo "unchecked ${result#* }, and ${filled#* }" ;;
		*) printf '%s\n' "$filled" ;;
		esac
		;;
	*) printf '%s\n' "$result" ;;
	esac
}

# note_memory_check ROW KNOBS INPUT: of a whole plan; gives the row a verdict if it fails
note_memory_check () {
	local result

	result=$(check_memory "$2" "$3" full)
	case $result in
	ok*) set_fields "$1" "memory_$3=${result#ok }" ;;
	*) set_fields "$1" verdict="${result%% *}" reason="${result#* }$(on_input "$3")" failed_on="$3" ;;
	esac
}

# memory_checks_of ROW: in words
memory_checks_of () {
	local input

	for input in $all_inputs
	do
		field "$1" "memory_$input"
	done | sort | uniq -c | awk '
		{ all += $1 }
		$2 != "-" { count[++methods] = $1; sub(/^ *[0-9]+ /, ""); method[methods] = $0 }
		END {
			for (i = 1; i <= methods; i++)
				printf "%s%s%s", (i > 1 ? "; " : ""),
					count[i] == all || method[i] == "none" ? "" : "on " count[i] " of " all " inputs, ",
					method[i]
			print ""
		}'
}
