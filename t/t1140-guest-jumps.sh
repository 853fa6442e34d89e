#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck disable=SC2016,SC2034,SC2317 # test bodies are expanded when they run

test_description='profiles of programs that recurse, jump, throw and take signals'

# shellcheck source=test-lib.sh
. "$(dirname "$0")/test-lib.sh"
# shellcheck source=lib-guest.sh
. "$ROOT/t/lib-guest.sh"

build_each jumps jumps.c
build_each exceptions exceptions.cc

test_counts 'recursion' 'jumps recursion' RECURSIVE 127 126 CALLER 127 254000
test_counts 'deep recursion' 'jumps deep_recursion' DEEP 20001 20000 LEAF 20001 140007
test_counts 'longjmp' 'jumps long_jump 10' LEAVING 1 4 CALLER 1 10 LEAF 14 98
test_counts 'longjmp into a loop that goes on' 'jumps jump_within_loop' \
	LANDING 1 5000 LEAVING 5000 20000
test_counts 'siglongjmp from a handler' 'jumps signal_jump 10' LEAVING 1 4 CALLER 1 10 LEAF 14 98
test_counts 'an exception through a nest' 'exceptions through_nest 10' \
	ROWS 1 2 CELLS 2 13 LEAVING 1 4 CALLER 3 14
test_counts 'exceptions caught in a loop' 'exceptions caught_in_loop' \
	CATCHING 1 500 LEAVING 500 2000 LEAF 2500 17500

test_counts 'exit in a loop, and a handler after it' 'jumps exit' LEAVING 1 4 LEAF 5 35
test_counts 'quick_exit in a loop, and a handler after it' 'jumps quick_exit' LEAVING 1 4 LEAF 5 35
test_counts '_exit in a loop' 'jumps raw_exit' LEAVING 1 4 LEAF 4 28
test_counts '_Exit in a loop' 'jumps iso_raw_exit' LEAVING 1 4 LEAF 4 28

test_counts 'a handler on its own stack' 'jumps other_stack' LEAVING 1 100 HANDLER 1 3 LEAF 103 721
test_counts 'swapcontext between loops' 'jumps coroutines' \
	PRODUCING 1 50 CONSUMING 1 50 CALLER 100 250 LEAF 250 1750

counts_interruptions () {
	run_counts 'jumps interrupted' &&
	read -r signals calls <out &&
	leaves=$((signals * 3 + calls * 10)) &&
	has_counts HANDLER "$signals" $((signals * 3)) CALLER "$calls" $((calls * 10)) \
		LEAF "$leaves" $((leaves * 7))
}

test_expect_success 'exact counts: a handler runs the loop that it interrupts' '
	in_each_build counts_interruptions
'

# Counted at each level, it would be five times the run's.
test_expect_success 'the cost of a recursive loop counts once' '
	profile profile-O2/jumps recursion &&
	ticks=$(loop_ticks "$(marked RECURSIVE)") &&
	test "$ticks" -gt 0 &&
	test "$ticks" -le "$(life_ticks)" &&
	profile count-O2/jumps recursion &&
	statements=$(figures "$(marked RECURSIVE)" statements) &&
	all=$(sed -n "s/^# statements: //p" table) &&
	test "$statements" -gt $((all * 9 / 10)) &&
	test "$statements" -le "$all"
'

for command in 'jumps long_jump' 'jumps signal_jump' 'exceptions through_nest'
do
	test_expect_success "a loop is not charged for what follows it: $command" '
		profile count-O2/$command 0 &&
		alone=$(figures "$(marked LEAVING)" statements) &&
		test "$alone" -gt 28 &&
		profile count-O2/$command 10000 &&
		prints "$alone" figures "$(marked LEAVING)" statements
	'
done

test_done
