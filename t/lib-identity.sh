# shellcheck shell=sh
# SPDX-License-Identifier: GPL-3.0-or-later
# For tests of which loop a plan changes.  Each has a function "build" that makes ./app, and
# passes its arguments to with_plugin.

# shellcheck source=lib-plugin.sh
. "$ROOT/t/lib-plugin.sh"

# plan_for ITERATIONS: writes the one loop of "table" that has so many to "entry" and "plan.conf".
plan_for () {
	awk -F '\t' -v wanted="$1" '
		NR == 1 { for (i = 1; i <= NF; i++) column[$i] = i }
		$column["iterations"] == wanted { print $1 "\t" $column["shape"] }' table >entry &&
	has_lines 1 entry &&
	"$TOOL" plan write <entry >plan.conf
}

# plan_from_profile ITERATIONS [FLAG...]
plan_from_profile () {
	iterations=$1
	shift
	build "$@" &&
	profile ./app &&
	plan_for "$iterations"
}

# applies OUTPUT [FLAG...]: with the plan, and without a word from the compiler.
applies () {
	output=$1
	shift
	build "+plan=$PWD/plan.conf" "$@" 2>err &&
	test_must_be_empty err &&
	prints "$output" ./app
}

# is_ignored OUTPUT WARNING [FLAG...]
is_ignored () {
	output=$1 warning=$2
	shift 2
	build "+plan=$PWD/plan.conf" -Werror "$@" 2>err &&
	grep "warning: perforate: .*ignoring .*$warning" err &&
	prints "$output" ./app
}

# switches OUTPUT [FLAG...]: with the knob alone.
switches () {
	output=$1
	shift
	build +mode=switch "$@" &&
	prints "$output" env PERFORATE_LOOPS="$(cut -f 1 entry)" ./app
}

# is_single_in_each_mode ITERATIONS OUTPUT: of the loop that has so many in "table".
is_single_in_each_mode () {
	plan_for "$1" &&
	applies "$2" &&
	switches "$2" &&
	build "+level=$PWD/plan.conf" &&
	prints "$2" env PERFORATE_LEVEL=1 ./app
}

# are_told_apart: for a program whose two loops make 100 and 300 passes, and print them.
are_told_apart () {
	build &&
	profile ./app &&
	is_single_in_each_mode 100 "50 300" &&
	is_single_in_each_mode 300 "100 150"
}

# in_folder TITLE BODY: a test with a folder and a shell of its own.
in_folder () {
	prerequisite=
	test $# = 2 || { prerequisite=$1 && shift; }
	test_expect_success "$prerequisite" "$1" "(cd \"\$(mktemp -d case.XXXXXX)\" && $2
	)"
}
