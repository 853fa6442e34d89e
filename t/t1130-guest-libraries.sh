#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck disable=SC2016,SC2034,SC2317 # test bodies are expanded when they run

test_description='profiles of programs made of several objects'

# shellcheck source=test-lib.sh
. "$(dirname "$0")/test-lib.sh"
# shellcheck source=lib-guest.sh
. "$ROOT/t/lib-guest.sh"

build_each libinner.so inner.c -shared -fPIC
build_each libouter.so outer.c -shared -fPIC
build_each linked linked.c -L. -linner -louter '-Wl,-rpath,$ORIGIN'
build_each static linked.c "$GUEST/inner.c" "$GUEST/outer.c" -static
build_each loader loader.c -ldl
in_each_build "$CC" -pthread -o plain-loader "$GUEST/loader.c" -ldl
in_each_build "$CC" -o plain-linked "$GUEST/linked.c" -L. -linner -louter '-Wl,-rpath,$ORIGIN'

test_counts 'two shared libraries' linked PROGRAM 1 3 OUTER 3 15 INNER 15 15000 FAREWELL 1 2
test_counts 'two libraries of a plain program' plain-linked OUTER 3 15 INNER 15 15000 FAREWELL 1 2
test_counts 'static linking' static PROGRAM 1 3 OUTER 3 15 INNER 15 15000 FAREWELL 1 2

for host in loader plain-loader
do
	test_counts "$host: dlopen" "$host kept" OUTER 1 5 INNER 5 5000 FAREWELL 1 2
	test_counts "$host: dlopen and dlclose, repeated" "$host reloaded" \
		OUTER 20 100 INNER 100 100000 FAREWELL 20 40
	test_counts "$host: one library outlives the other" "$host first_unloaded" \
		OUTER 2 10 INNER 5 5000
	test_counts "$host: a thread outlives the libraries" "$host thread_outlives" \
		OUTER 1 5 INNER 5 5000
	test_counts "$host: fork after dlclose" "$host fork_after" OUTER 1 5 INNER 5 5000
done
test_counts 'the loop around dlopen and dlclose' 'loader reloaded' RELOADING 1 20

leaves_one_file () {
	profile "$@" && has_files 1 profile
}

for command in linked plain-linked 'loader reloaded' 'plain-loader kept'
do
	test_expect_success "a process leaves one file: $command" '
		in_each_build leaves_one_file ./$command
	'
done

nests_across_objects () {
	profile ./linked &&
	"$ROOT/scripts/loop-profile.sh" --format folded ./profile.d >stacks &&
	grep "$(marked PROGRAM).*;.*$(marked OUTER).*;.*$(marked INNER)" stacks
}

test_expect_success 'the loop of a library nests under the loop that calls it' '
	in_each_build nests_across_objects
'

test_expect_success 'a loop is charged for the statements of the libraries that it calls' '
	profile count-O2/linked &&
	inner=$(figures "$(marked INNER)" statements) &&
	outer=$(figures "$(marked OUTER)" statements) &&
	program=$(figures "$(marked PROGRAM)" statements) &&
	test "$inner" -ge 15000 &&
	test "$outer" -gt "$inner" &&
	test "$program" -gt "$outer"
'

test_done
