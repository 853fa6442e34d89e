#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck disable=SC2016,SC2034,SC2317 # test bodies are expanded when they run

test_description='runs that are repeated, killed, mixed or long'

# shellcheck source=test-lib.sh
. "$(dirname "$0")/test-lib.sh"
# shellcheck source=lib-guest.sh
. "$ROOT/t/lib-guest.sh"

BUILDS='profile-O2 count-O2'
build_each manners manners.c
build_each lifetime ../../bench/lib/lifetime.c -ldl
build_each module.so ../../bench/lib/lifetime.c -DMODULE -shared -fPIC

report () {
	"$ROOT/scripts/loop-profile.sh" --format tsv ./profile.d >table 2>err
}

# add_run STATUS COMMAND...
add_run () {
	code=$1
	shift
	test_expect_code "$code" env PERFORATE_OUT=profile.d "$@"
}

merges () {
	rm -rf profile.d &&
	add_run 3 ./manners fail &&
	add_run 3 ./manners fail &&
	report &&
	has_counts CALLER 2 20 LEAF 20 140
}

test_expect_success 'two runs add up' 'in_each_build merges'

merges_killed () {
	rm -rf profile.d &&
	add_run 137 ./manners die &&
	add_run 3 ./manners fail &&
	report &&
	has_counts LEAF 20 140 &&
	grep "1 of the processes .* killed" err
}

test_expect_success 'a killed run adds up with a whole one' 'in_each_build merges_killed'

# run_edition TRIPS: the editions differ in one constant, and in no position.
run_edition () {
	echo "int main(void) { for (volatile int i = 0; i < $1; i++); }" >edited.c &&
	with_plugin "$CC" -O2 -o edited edited.c &&
	add_run 0 ./edited
}

test_expect_success 'runs of the same source merge, though it was compiled again' '
	rm -rf profile.d &&
	run_edition 10 &&
	run_edition 10 &&
	report &&
	prints "2 20" figures edited.c:1 entries iterations
'

test_expect_success 'runs of different builds are refused' '
	rm -rf profile.d &&
	run_edition 10 &&
	run_edition 20 &&
	test_expect_code 1 report &&
	test_cmp /dev/null table &&
	grep "different builds" err
'

test_expect_success 'count mode gives the same stacks on every run' '
	for run in first second
	do
		profile count-O2/lifetime threads 20 &&
		"$ROOT/scripts/loop-profile.sh" --format folded ./profile.d >$run || return 1
	done &&
	grep ";" first &&
	test_cmp first second
'

# The kernel counts resident pages loosely, hence the 512 KiB.
keeps_its_size () {
	PERFORATE_OUT=long.d ./lifetime "$1" 100 >short &&
	PERFORATE_OUT=long.d ./lifetime "$1" 2000 >long &&
	cat short long &&
	read -r resident mapped <short &&
	read -r later_resident later_mapped <long &&
	test $((later_resident - resident)) -le 512 &&
	test $((later_mapped - mapped)) -le 512
}

for activity in loops threads dlopen
do
	test_expect_success "memory does not grow with the length of a run: $activity" '
		in_each_build keeps_its_size $activity
	'
done

test_done
