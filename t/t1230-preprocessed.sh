#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck disable=SC2016,SC2034 # test bodies are expanded when they run

test_description='a plan finds its loop in preprocessed source'

# shellcheck source=test-lib.sh
. "$(dirname "$0")/test-lib.sh"
# shellcheck source=lib-identity.sh
. "$ROOT/t/lib-identity.sh"

# Each loop makes a number of passes that no other does.
sources () {
	mkdir src &&
	cat >src/loops.h <<-\EOF &&
	#define EACH(i, n) for (int i = 0; i < n; i++)
	#define SWEEP(x, n) do { EACH(k, n) x = x + 1; } while (0)
	#define BUMP(x) do { x = x + 1; } while (0)
	#define TWICE(code) code code
	#define TEN 10
	EOF
	cat >"src/app.$1" <<-\EOF
	#include <assert.h>
	#include <stdio.h>
	#include "loops.h"
	static volatile int n[9];
	int main(void)
	{
		int j = 0;
		if (TEN) for (int i = 0; i < 2; i++) n[0] = n[0] + 1;
		for (int i = 0; i < 4; i++) { assert(i < TEN); BUMP(n[1]); }
		EACH(i, 6) n[2] = n[2] + 1;
		SWEEP(n[3], 8); SWEEP(n[4], TEN);
		assert(stdout);   while (j < 12) { BUMP(n[5]); j++; }
		for (int i = 0; i < 14; i++) {
	#ifdef UNSET
			n[0] = 0;
	#endif
			n[6] = n[6] + 1;
		}
	#pragma omp parallel for num_threads(1)
		for (int i = 0; i < TEN + 6; i++) n[7] = n[7] + 1;
		SWEEP(n[8], ({ int m = 0; for (int i = 0; i < 1; i++) m += 18; m; }) * 0 + 20);
		for (j = 0; j < 9; j++) printf(j < 8 ? "%d " : "%d\n", n[j]);
	}
	EOF
	source=src/app.$1
}

COUNTS='2 4 6 8 10 12 14 16 20'
HALVES='1 2 3 4 5 6 7 8 10'

# plan_all COUNT...: a plan for each of those loops of "table".
plan_all () {
	: >entries &&
	for count
	do
		awk -F '\t' 'NR == 1 || $4 == 1' table >once &&
		mv once table &&
		plan_for "$count" &&
		cat entry >>entries || return 1
	done &&
	mv entries entry &&
	"$TOOL" plan write <entry >plan.conf
}

# With "how" set to "farm", the source is out of reach while it is compiled.
build () {
	case ${how:-} in
	farm)
		mkdir -p farm &&
		(cd src && "$compiler" -fopenmp -E -o "../farm/job.${suffix:?}" "${source#src/}") &&
		mv src away &&
		(cd farm && with_plugin "$compiler" -fopenmp -o ../app "job.$suffix" "$@")
		status=$?
		mv away src && return $status ;;
	*)
		with_plugin "$compiler" -fopenmp -o app "$source" "$@" ;;
	esac
}

for language in c cc
do
	case $language in
	c) settings='compiler=$CC suffix=i' ;;
	cc) settings='compiler=$CXX suffix=ii' ;;
	esac

	in_folder "$language: a plan holds under -save-temps, and on a farm" "$settings"' &&
		sources $language &&
		build && profile ./app && plan_all $COUNTS &&
		applies "$HALVES" &&
		applies "$HALVES" -save-temps &&
		applies "$HALVES" -no-integrated-cpp -g &&
		how=farm applies "$HALVES" &&
		how=farm applies "$HALVES" -O2
	'

	in_folder "$language: so do the knobs of a switch build" "$settings"' &&
		sources $language &&
		build && profile ./app && plan_all 2 4 6 8 10 12 14 16 &&
		switches "1 2 3 4 5 6 7 8 20" -save-temps
	'

	in_folder "$language: a plan made from preprocessed source holds without" "$settings"' &&
		sources $language &&
		build -save-temps && profile ./app && plan_all $COUNTS &&
		applies "$HALVES" &&
		switches "$HALVES" -save-temps
	'
done

in_folder "on a farm, a template's instance is found without a macro in it too" '
	compiler=$CXX suffix=ii source=src/app.cc &&
	mkdir src &&
	cat >$source <<-\EOF &&
	#include <cstdio>
	volatile int a, b;
	template <class F> void repeat(int n, F f) { for (int i = 0; i < n; i++) f(); }
	int main() { repeat(100, [] { a = a + 1; }); repeat(300, [] { b = b + 1; }); std::printf("%d %d\n", a, b); }
	EOF
	plan_from_profile 100 &&
	how=farm applies "50 300" -O2
'

in_folder 'so is a loop with only __LINE__ in it, or a macro that is empty' '
	compiler=$CC suffix=i source=src/app.c &&
	mkdir src &&
	cat >$source <<-\EOF &&
	#include <stdio.h>
	#define TRACE(x)
	int main(void)
	{
		volatile int a = 0, b = 0;
		for (int i = 0; i < 100; i++) a += __LINE__ > 0;
		for (int i = 0; i < 300; i++) { TRACE(i); b++; }
		printf("%d %d\n", a, b);
	}
	EOF
	build && profile ./app && plan_all 100 300 &&
	how=farm applies "50 150"
'

in_folder 'on a farm, a loop that has changed is left whole with a warning' '
	compiler=$CC suffix=i &&
	sources c &&
	plan_from_profile 4 &&
	sed -i "s/i = 0; i < 4/i = 2; i < 4/" src/app.c &&
	how=farm is_ignored "2 2 6 8 10 12 14 16 20" "changed or gone" &&
	build +plan=plan.conf -w 2>err &&
	grep "note: perforate: .*changed or gone" err
'

in_folder 'and so is one that its shape does not suffice to find' '
	compiler=$CC suffix=i &&
	sources c &&
	plan_from_profile 8 &&
	sed "s/~.*	/	/; s/-.*//" entry | "$TOOL" plan write >plan.conf &&
	how=farm is_ignored "$COUNTS" "after preprocessing"
'

in_folder 'or one in an input without line markers' '
	compiler=$CC &&
	sources c &&
	plan_from_profile 2 &&
	"$CC" -E -P -o job.i src/app.c &&
	source=job.i &&
	is_ignored "$COUNTS" "without line markers"
'

in_folder 'Fortran, with a macro in the loop' '
	compiler=$FC suffix=f90 source=src/app.F90 &&
	mkdir src &&
	cat >$source <<-\EOF &&
	#define STEP 1
	integer :: i, a = 0, b = 0
	do i = 1, 100
	  a = a + STEP
	end do
	do i = 1, 300
	  b = b + 1
	end do
	print "(i0,1x,i0)", a, b
	end
	EOF
	build && profile ./app && plan_all 100 300 &&
	applies "50 150" -save-temps &&
	how=farm applies "50 150" &&
	how=farm applies "50 150" -fpreprocessed
'

test_done
