#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck disable=SC2016,SC2034 # test bodies are expanded when they run

test_description='extrapolate scales sums by iterations over kept iterations'

# shellcheck source=test-lib.sh
. "$(dirname "$0")/test-lib.sh"
# shellcheck source=lib-plugin.sh
. "$ROOT/t/lib-plugin.sh"

source=$LOOPS/sums.c

# same_in_both_modes KNOB...: leaves the output of the apply build in "applied".
same_in_both_modes () {
	PERFORATE_LOOPS="$*" ./switch-build >switched &&
	for one
	do
		set -- "$@" "+loop=$one"
		shift
	done &&
	with_plugin "$CC" -O2 -Wall -Werror -o apply-build "$source" "$@" &&
	./apply-build >applied &&
	test_cmp applied switched
}

with_plugin "$CC" -O2 +mode=switch -o switch-build "$source" && ./switch-build >original

for strategy in modulo,1/2 modulo,3/4 modulo,1/4 truncate-end,1/2 truncate-start,3/4 random,1/2
do
	test_expect_success "$strategy: equal terms give the original sums, in and out of memory" '
		knobs=$(grep -n "// SUM$" "$source" | sed "s|:.*|,$strategy,extrapolate|; s|^|sums.c:|") &&
		same_in_both_modes $knobs &&
		has_lines 44 applied &&
		test_cmp original applied
	'
done

test_expect_success 'without it, sums and tallies cover the kept iterations' '
	same_in_both_modes sums.c:17,modulo,3/4 &&
	grep "^counted 124 3999999988 3.000 .* 4$" applied
'

test_expect_success 'a loop without a trip count is scaled by what it turned out to be' '
	same_in_both_modes "$(knob "$source" WALKED_SUM),modulo,3/4" &&
	grep "^walked 3$" applied &&
	same_in_both_modes "$(knob "$source" WALKED_SUM),modulo,3/4,extrapolate" &&
	grep "^walked 11$" applied
'

test_expect_success 'an index, a product and a maximum are not scaled' '
	same_in_both_modes "$(knob "$source" NOT_SUMS),modulo,1/2,extrapolate" &&
	grep "^not_sums 5 32 1$" applied
'

test_expect_success 'a sum reached by two pointers is scaled once, and infinity stays' '
	cat >alias.c <<-\EOF &&
	#include <stdio.h>
	__attribute__((noipa)) static double add(int *a, int *b, double endless)
	{
		for (int i = 0; i < 10; i++) {
			*a += 1;
			*b += 1;
			endless += 1;
		}
		return endless;
	}
	int main(void)
	{
		int sum = 0;
		const double endless = add(&sum, &sum, __builtin_inf());
		printf("%d %g\n", sum, endless);
	}
	EOF
	with_plugin "$CC" -O2 -o alias alias.c +loop=alias.c:4,modulo,1/2,extrapolate &&
	prints "20 inf" ./alias
'

test_expect_success 'a loop that its work ends early is scaled up to there' '
	cat >early.c <<-\EOF &&
	#include <stdio.h>
	static volatile int calls;
	static int tired(void) { return ++calls == 3; }
	int main(void)
	{
		int sum = 0;
		for (int i = 0; i < 100; i++) {
			sum += 30;
			if (tired())
				break;
		}
		printf("%d\n", sum);
	}
	EOF
	with_plugin "$CC" -O2 -o early early.c +loop=early.c:7,modulo,3/4,extrapolate &&
	prints 270 ./early &&
	with_plugin "$CC" -O2 -o early early.c +mode=switch &&
	prints 270 env PERFORATE_LOOPS=early.c:7,modulo,3/4,extrapolate ./early
'

# reason_for MARK: a pattern
reason_for () {
	case $1 in
	ELEMENT) echo "adds to an array element" ;;
	CALLEE) echo "calls a function that adds" ;;
	ITEMS) echo "counts the items" ;;
	UNSEEN) echo "whose body is not in this file" ;;
	INDIRECT) echo "by way of a call" ;;
	TYPE) echo "of a type that" ;;
	INDEX) echo "also an index" ;;
	THROWS) echo "may throw" ;;
	ANY) echo "must scale every sum" ;;
	esac
}

# judges_marked_loops COMPILER SOURCE FLAG...: each is refused for the reason that its mark
# gives, or is marked SCALED
judges_marked_loops () {
	name=${2##*/} wrong=0 &&
	grep -nE '(//|!) [A-Z]+$' "$2" | sed 's/:.* / /' >marks &&
	sed "s|^|$name:|; s| .*|,modulo,1/2,extrapolate|" marks | "$TOOL" plan write >marked.conf &&
	rm -f tally &&
	with_plugin "$@" -c +plan=marked.conf +tally=tally 2>warnings || return 1
	while read -r line mark
	do
		reason=$(reason_for "$mark")
		grep -q "^$name:$line,[^	]*	${reason:+.*$reason.*}\$" tally && continue
		echo "line $line is not $mark: $(grep "^$name:$line," tally)"
		wrong=1
	done <marks
	test $wrong = 0
}

for level in -O0 -O2
do
	test_expect_success "$level: a loop is refused if, and only if, a sum would stay unscaled" '
		judges_marked_loops "$CC" "$LOOPS/unscaled.c" $level
	'

	test_expect_success "$level: so it is with classes, containers and exceptions" '
		judges_marked_loops "$CXX" "$LOOPS/unscaled.cc" $level
	'

	test_expect_success "$level: so it is with the arrays of Fortran" '
		judges_marked_loops "$FC" "$LOOPS/unscaled.f90" $level
	'
done

test_expect_success 'every kind of build refuses alike, and the mean stays right' '
	cat >centre.c <<-\EOF &&
	#include <stdio.h>
	int main(void)
	{
		double sum[3] = { 0 };
		int count = 0;
		for (int i = 0; i < 100; i++) {
			for (int j = 0; j < 3; j++)
				sum[j] += 8;
			count++;
		}
		printf("%g of %d\n", sum[0] / count, count);
	}
	EOF
	knob=centre.c:6,modulo,1/2 reason="line 8 adds to an array element" &&
	test_must_fail with_plugin "$CC" -O2 -o centre centre.c +loop=$knob,extrapolate 2>err &&
	grep "$reason" err &&
	echo $knob,extrapolate | "$TOOL" plan write >centre.conf &&
	for way in plan=centre.conf level=centre.conf mode=switch
	do
		with_plugin "$CC" -O2 -o centre centre.c +$way 2>err &&
		prints "8 of 100" env PERFORATE_LEVEL=1 PERFORATE_LOOPS=$knob,extrapolate ./centre 2>>err &&
		grep "$reason" err || return 1
	done &&
	prints "8 of 50" env PERFORATE_LOOPS=$knob ./centre
'

test_expect_success 'such a loop has no note of sums, and a record build does not vary them' '
	sed -i "s/count++/count += i % 2 * 2/" centre.c &&
	with_plugin "$CC" -O2 -o centre centre.c +mode=profile &&
	profile ./centre &&
	prints counted,strided figures centre.c:6 notes &&
	with_plugin "$CC" -O2 -o centre centre.c +mode=record &&
	prints "8 of 100" env PERFORATE_VARY=500 ./centre
'

test_expect_success 'a switch build does not extrapolate a loop that OpenMP shares' '
	cat >shared.c <<-\EOF &&
	#include <stdio.h>
	int main(void)
	{
		int sum = 0;
	#pragma omp parallel for reduction(+ : sum)
		for (int i = 0; i < 100; i++)
			sum++;
		printf("%d\n", sum);
	}
	EOF
	with_plugin "$CC" -O2 -fopenmp -o shared shared.c +mode=switch &&
	prints 100 env PERFORATE_LOOPS=shared.c:6,modulo,1/2,extrapolate ./shared 2>err &&
	grep "cannot be extrapolated" err
'

test_done
