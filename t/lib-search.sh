# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=sh
#
# For the tests of the trial runner and of whole searches.

XDG_CACHE_HOME=$PWD/cache
PERFORATE_BUILD=$BUILD
PERFORATE_TEST_CLOCK=$FIXTURES/search/clock.sh
export XDG_CACHE_HOME PERFORATE_BUILD PERFORATE_TEST_CLOCK

# For tests whose programs take notes here, or wait for a sign.
let_trials_write () {
	PERFORATE_WRITABLE=$SHARNESS_TRASH_DIRECTORY && export PERFORATE_WRITABLE
}

command -v valgrind >/dev/null && test_set_prereq VALGRIND
command -v cmake >/dev/null && test_set_prereq CMAKE
command -v ffmpeg >/dev/null && test_set_prereq FFMPEG

# is EXPECTED ACTUAL
is () {
	test "$1" = "$2" && return
	printf 'expected: %s\n     got: %s\n' "$1" "$2" >&2
	false
}

# holds CONDITION, in awk
holds () {
	awk "BEGIN { exit !($1) }" || ! echo "does not hold: $1" >&2
}

# eventually COMMAND...: only the script's own time limit ends the wait
eventually () {
	until "$@"
	do
		sleep 0.1
	done
}

# none_working_in DIRECTORY: no process has its working directory there
none_working_in () {
	! find /proc/[0-9]*/cwd -maxdepth 0 -printf '%l/\n' 2>/dev/null | grep -qF "$(pwd -P)/$1/"
}

# new_project DIRECTORY FIXTURE: a program, its Makefile, inputs and DIRECTORY/app.conf
new_project () {
	mkdir -p "$1" &&
	cp "$FIXTURES/search/work.h" "$1/" &&
	cp "$FIXTURES/search/$2.c" "$1/program.c" &&
	printf 'CFLAGS = -O2\nprogram: program.o\n' >"$1/Makefile" &&
	for number in 1 2 4 9
	do
		echo $number >"$1/$number.in" || return
	done &&
	cat >"$1/app.conf" <<-\EOF
	build = "make";
	run = "./program \"$INPUT\"";
	inputs = { train = ["1.in"]; };
	EOF
}

# Of loops, unless it is given other --kinds.
full_search () {
	"$ROOT/scripts/qos-search.sh" --kinds loop "$@"
}

# Valgrind's start-up would take most of the time, and the patch has its own tests.
search () {
	full_search --no-memcheck --no-patch "$@"
}

# says PATTERN: the file "report" does, on one line or where that is broken
says () {
	awk '{ is_rest = length(last) > 80 && $0 != "" || /^      [^ 0-9]/; last = $0 }
		is_rest { sub(/^ */, " ") }
		{ printf "%s%s", is_rest ? "" : "\n", $0 }' report | grep -e "$1"
}

# loop_named NAME FILE: "FILE:LINE:" of the loop with that comment
loop_named () {
	echo "${2##*/}:$(grep -n "/\* $1 \*/" "$2" | cut -d : -f 1):"
}

# cell TSV LOOP COLUMN: from the first row of the loop whose name starts with LOOP
cell () {
	awk -F '\t' -v loop="$2" -v name="$3" '
		NR == 1 { for (i = 1; i <= NF; i++) column[$i] = i }
		index($column["loop"], loop) == 1 { print $column[name]; exit }' "$1"
}

# planned_loops PLAN: "FILE:LINE:" of each, in one line
planned_loops () {
	"$TOOL" plan read "$1" | sed 's/^\([^:]*:[0-9]*:\).*/\1/' | sort | paste -s -d ' ' -
}

# planned_setting PLAN LOOP: "STRATEGY,RATE" and any ",extrapolate"
planned_setting () {
	"$TOOL" plan read "$1" | cut -f 1 | grep "^$2" | cut -d , -f 2-
}

# snapshot DIRECTORY: all that could have changed in it
snapshot () {
	find "$1" -printf '%p %y %m %s %T@ %l\n' | sort &&
	find "$1" -type f -exec cksum {} + | sort
}
