# shellcheck shell=sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck disable=SC2016,SC2034 # test bodies are expanded when they run
# For tests of the runtime inside the hosts of fixtures/guest.

# shellcheck source=lib-plugin.sh
. "$ROOT/t/lib-plugin.sh"

GUEST=$FIXTURES/guest

# A build is a mode and a level, and has a folder of that name.
BUILDS='profile-O2 count-O2 profile-O0'

# build_each OUTPUT SOURCE [FLAG...]: compiles a fixture in each build's folder.
build_each () {
	output=$1 source=$GUEST/$2 driver=$CC
	shift 2
	test "${source##*.}" = c || driver=$CXX
	for build in $BUILDS
	do
		mkdir -p "$build" &&
		(cd "$build" && with_plugin "$driver" "-${build#*-}" "+mode=${build%-*}" -pthread \
			-o "$output" "$source" "$@") || return 1
	done
}

# in_each_build FUNCTION [ARGUMENT...]: calls it in each build's folder.
in_each_build () {
	for build in $BUILDS
	do
		(cd "$build" && "$@") || { echo "failed in $build"; return 1; }
	done
}

# marked MARK: FILE:LINE of the loop that has this comment, whichever fixture holds it.
marked () {
	knob "$(grep -l "// $1\$" "$GUEST"/*)" "$1"
}

# has_counts [MARK ENTRIES ITERATIONS]...: in "table".
has_counts () {
	while test $# -gt 0
	do
		prints "$2 $3" figures "$(marked "$1")" entries iterations ||
			{ echo "wrong counts for $1"; return 1; }
		shift 3
	done
}

# run_counts COMMAND [MARK ENTRIES ITERATIONS]...: a warning is a failure.
run_counts () {
	# shellcheck disable=SC2086 # a program and its arguments
	profile ./$1 2>err &&
	test_cmp /dev/null err &&
	shift &&
	has_counts "$@"
}

# test_counts TITLE COMMAND [MARK ENTRIES ITERATIONS]...: a test of all the builds.
test_counts () {
	title=$1 command=$2
	shift 2
	expected=$*
	test_expect_success "exact counts: $title" 'in_each_build run_counts "$command" $expected'
}

# life_ticks: of the last profile's process, by the probes' own counter.
life_ticks () {
	awk -F '\t' '$1 == "process" { print $3 }' profile.d/*.profile
}

# loop_ticks FILE:LINE: that loop's cost by the same counter, before a report has scaled it.
loop_ticks () {
	awk -F '\t' -v loop="$1" '
		$1 == "loop" { sub(/.*\//, "", $5) }
		$1 == "loop" && $5 ":" $6 == loop { print $4 }' profile.d/*.profile
}

# has_files COUNT EXTENSION: in the last profile.
has_files () {
	find profile.d -name "*.$2" >files &&
	test "$(wc -l <files)" -eq "$1"
}
