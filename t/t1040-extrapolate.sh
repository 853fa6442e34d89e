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

test_done
