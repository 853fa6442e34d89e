#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck disable=SC2016,SC2034,SC2317 # test bodies are expanded when they run

test_description='hosts with thread-local data, fibers, or no C library'

# shellcheck source=test-lib.sh
. "$(dirname "$0")/test-lib.sh"
# shellcheck source=lib-guest.sh
. "$ROOT/t/lib-guest.sh"

BUILDS='profile-O2 count-O2'
build_each thread-data.so thread-data.c -DLIBRARY -shared -fPIC
in_each_build "$CC" -pthread -o thread-data "$GUEST/thread-data.c" -ldl
build_each fibers fibers.c

test_counts 'dlopen of a library with much thread-local data' thread-data \
	ROUNDS_IN_LIBRARY 9 9000 SWEEP 9000 900000

test_expect_success 'a record build of such a library loads too' '
	cat >sum.c <<-\EOF &&
	_Thread_local double terms[100000];
	double sum(int n) { double s = 0; for (int i = 0; i < n; i++) s += terms[i]; return s; }
	EOF
	cat >load.c <<-\EOF &&
	#include <dlfcn.h>
	int main(void) { void *l = dlopen("./sum.so", RTLD_NOW); return !l || ((double (*)(int))dlsym(l, "sum"))(9); }
	EOF
	with_plugin "$CC" -O2 +mode=record -shared -fPIC -o sum.so sum.c &&
	"$CC" -o load load.c -ldl &&
	PERFORATE_OUT=terms ./load &&
	test -n "$(ls terms)"
'

test_expect_success 'a program without a C library ends as it would without probes' '
	for mode in profile count
	do
		with_plugin "$CC" -O2 +mode=$mode -static -nostdlib -fno-stack-protector \
			-o bare "$GUEST/bare.c" &&
		test_expect_code 42 ./bare || return 1
	done
'

for scene in busy_below busy_above
do
	test_counts "two fibers, $scene" "fibers $scene" BUSY 1 50 IDLE 1 50 LEAF 5000 35000
done
test_counts 'a fiber that changes threads' 'fibers migrate' TRAVELLING 1 100 LEAF 1000 7000

# has_all_work MARK: CALLER ran under that loop alone.
has_all_work () {
	"$TOOL" profile --format folded profile.d >stacks &&
	cat stacks &&
	grep "$(marked CALLER)" stacks >work &&
	! grep -v "^[^;]*$(marked "$1")[^;]*;[^;]*$(marked CALLER)" work
}

keeps_fibers_apart () {
	profile ./fibers busy_below && has_all_work BUSY &&
	profile ./fibers busy_above && has_all_work BUSY &&
	profile ./fibers migrate && has_all_work TRAVELLING
}

test_expect_success 'each fiber has its own work, on whichever thread' '
	in_each_build keeps_fibers_apart &&
	profile count-O2/fibers busy_above &&
	test $(($(figures "$(marked IDLE)" statements) * 50)) -lt \
		"$(figures "$(marked BUSY)" statements)"
'

# admits_ignorance SCENE MARK ITERATIONS
admits_ignorance () {
	profile ./fibers "$1" hidden 2>err &&
	grep "switched stacks" err &&
	prints "$3 - - -" figures "$(marked "$2")" iterations coverage seconds statements &&
	figures "$(marked LEAF)" coverage | grep "^[01]\."
}

test_expect_success 'after a switch that no probe saw, loops with calls have an unknown cost' '
	in_each_build admits_ignorance busy_below IDLE 50 &&
	in_each_build admits_ignorance busy_above IDLE 50 &&
	in_each_build admits_ignorance migrate TRAVELLING 100
'

test_done
