#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck disable=SC2016,SC2034 # test bodies are expanded when they run

test_description='caps, constants, rarer calls, held values and relaxed arithmetic'

# shellcheck source=test-lib.sh
. "$(dirname "$0")/test-lib.sh"
# shellcheck source=lib-plugin.sh
. "$ROOT/t/lib-plugin.sh"

TUNING=$LOOPS/tuning
command -v gfortran >/dev/null && test_set_prereq GFORTRAN

# builds COMPILER SOURCE: a switch build, and what the program prints as it is
builds () {
	language=$1 source=$TUNING/$2 &&
	"$language" -O2 -o plain "$source" -lm && ./plain >before &&
	with_plugin "$language" -O2 +mode=switch +kinds=all -o switch "$source" -lm &&
	./switch >actual && test_cmp before actual
}

# changes MARK SETTING LINE [BUILD...]: in each build, that line of the output is the only new one
changes () {
	setting=$(knob "$source" "$1"),$2 && printf '%s\n' "$3" >expect && shift 3 &&
	echo "$setting" | "$TOOL" plan write >plan.conf &&
	for build in ${1:-apply switch level}
	do
		case $build in
		apply) with_plugin "$language" -O2 +loop="$setting" -o tuned "$source" -lm && ./tuned ;;
		switch) PERFORATE_LOOPS=$setting ./switch ;;
		level) with_plugin "$language" -O2 +level=plan.conf -o tuned "$source" -lm && PERFORATE_LEVEL=1 ./tuned ;;
		esac >after 2>&1
		grep -vxF -f before after >actual
		test_cmp expect actual || return
	done
}

# refuses MARK SETTING CAUSE
refuses () {
	test_must_fail with_plugin "$language" -O2 +loop="$(knob "$source" "$1"),$2" -c -o /dev/null "$source" 2>err &&
	grep "error: perforate: .*$3" err
}

for kind in cap constant call hold fast-math
do
	test_expect_success "100 random cases of $kind are the same as an edit of the source" '
		"$ROOT/t/fuzz/edits.sh" "$PLUGIN" 14 1 $kind
	'
done

test_expect_success 'a cap leaves a loop whose exit depends on its work' '
	builds gcc solver.c &&
	refuses converge modulo "exit" &&
	changes converge cap,3 "rounds 3"
'

test_expect_success 'a constant is found through a macro, a formula and a quotient' '
	changes tolerance constant,0.1 "rounds 7" &&
	changes halved constant,3 "part 4"
'

test_expect_success 'the initial value of a static variable changes, but not by level' '
	changes safety constant,0.5 "steps 20" "apply switch" &&
	with_plugin gcc +level=plan.conf -c "$source" 2>err &&
	grep "gets its initial value once" err
'

test_expect_success 'sizes, indices, shifts, masks and labels are never changed' '
	for mark in size index shift mask label allocated
	do
		refuses $mark constant,4 "a size, an index" &&
		PERFORATE_LOOPS=$(knob "$source" $mark),constant,4 ./switch >actual &&
		test_cmp before actual || return 1
	done
'

test_expect_success 'a rarer call can make up for it with an argument' '
	changes pushed every,4 "pushes 3 of 1.5" &&
	changes pushed every,4,scale:2 "pushes 3 of 6" &&
	refuses pushed every,4,scale:1 "no floating-point number"
'

test_expect_success 'a call that prints or allocates is refused' '
	refuses logged every,2 "does I/O" &&
	refuses made every,2 "allocates"
'

test_expect_success 'a skipped iteration holds, or interpolates between its neighbours' '
	changes squares modulo,1/2,hold "squares 0 0 4 4 16 16" &&
	changes squares modulo,1/2,interpolate "squares 0 2 4 10 16 16" &&
	refuses pushes modulo,1/2,hold "fills no element"
'

test_expect_success 'relaxed arithmetic reaches one function, and no other' '
	with_plugin gcc -O2 -S -o relaxed.s +loop="$(knob "$source" relaxed),fast-math" "$source" &&
	sed -n "/^third:/,/\.size/p" relaxed.s >third &&
	sed -n "/^seventh:/,/\.size/p" relaxed.s >seventh &&
	grep mul third && ! grep div third && grep div seventh
'

test_expect_success 'a planned constant is found after a move, and not after an edit' '
	cp "$source" solver.c &&
	with_plugin gcc +loop="$(knob solver.c tolerance),constant,0.1" +shapes=entry -c solver.c &&
	"$TOOL" plan write <entry >plan.conf &&
	sed -i "1i #define OTHER 1e-3" solver.c &&
	with_plugin gcc +plan=plan.conf -o moved solver.c -lm && ./moved | grep -x "rounds 7" &&
	sed -i "s/TOLERANCE 1e-3/TOLERANCE 1e-4/" solver.c &&
	with_plugin gcc -Werror +plan=plan.conf -o edited solver.c -lm 2>err &&
	grep "the number has changed or gone" err && ./edited | grep -x "rounds 27"
'

test_expect_success 'a survey lists what was reached, and what each call cost and risked' '
	with_plugin gcc -O2 +mode=switch +kinds=all +statements=on -o surveyed solver.c -lm &&
	PERFORATE_OUT=profiles PERFORATE_SURVEY=$PWD/survey ./surveyed >actual &&
	prints "1e-4 real,named,limit" awk -F "\t" "\$5 == \"1e-4\" { print \$5, \$9 }" survey &&
	prints "scale:2 10 0" awk -F "\t" "\$5 == \"push\" && \$1 == \"call\" && \$11 > 100 { print \$9, \$10, \$12 }" survey
'

test_expect_success 'in C++ a cap runs destructors, and each thread counts its own calls' '
	builds g++ objects.cc &&
	changes capped cap,2 "made 2, destroyed 2" &&
	changes threaded every,3 "calls 2 and 2" &&
	changes instances constant,2 "limits 2 2"
'

test_expect_success 'an iterator, a setjmp outside and a coroutine that does not suspend take knobs' '
	changes iterated modulo,1/2 "items 4" &&
	changes guarded modulo,1/2 "guarded 5" &&
	with_plugin g++ -std=c++20 -O2 +loop="$(knob "$source" resumed)" -o resumed "$source" &&
	./resumed | grep -x "resumed 5"
'

test_expect_success GFORTRAN 'Fortran takes every kind' '
	builds gfortran solver.f90 &&
	changes converge cap,3 "rounds 3" &&
	changes tolerance constant,0.1 "rounds 4" &&
	changes pushed every,4,scale:2 "pushes 3 12" &&
	changes squares modulo,1/2,hold "squares 1 1 9 9 25 25" &&
	with_plugin gfortran -O2 +loop="$(knob "$source" relaxed),fast-math" -c "$source"
'

test_done
