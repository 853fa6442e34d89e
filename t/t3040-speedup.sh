#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck disable=SC2016,SC2034 # test bodies are expanded when they run

test_description='A speedup and its interval, from pairs of times'

# shellcheck source=test-lib.sh
. "$(dirname "$0")/test-lib.sh"
# shellcheck source=lib-search.sh
. "$ROOT/t/lib-search.sh"

speedup () {
	printf '%s\n' "$@" | "$TOOL" speedup
}

# The logarithms are ln 2 + (-1, 0, 1) ln 2, and Student's t for 2 degrees is 4.3027,
# so the interval is 2 times 2^(+-4.3027 / sqrt 3).
test_expect_success 'three pairs give the interval of Student' '
	is "2.0000 0.3575 11.1900" "$(speedup "1 1 1" "1 2 1" "1 4 1")"
'

test_expect_success 'drift that slows both runs of a pair cancels' '
	is "2.0000 2.0000 2.0000" "$(speedup "1 2 1" "1 6 3" "1 20 10")"
'

test_expect_success 'inputs count equally, and their difference is not noise' '
	is "4.0000 4.0000 4.0000" "$(speedup "1 2 1" "2 8 1" "1 2 1" "2 8 1" "1 2 1")"
'

test_expect_success 'one wild pair in five is ignored' '
	is "2.0000 2.0000 2.0000" "$(speedup "1 2 1" "1 2 1" "1 2 90" "1 2 1" "1 2 1")"
'

test_expect_success 'the interval holds the truth about 95 times in 100' '
	for seed in $(seq 200)
	do
		awk -v seed=$seed "BEGIN {
			srand(seed)
			for (i = 0; i < 16; i++)
				print i % 2, 3 * (1 + rand() ^ 3), 2 * (1 + rand() ^ 3)
		}" | "$TOOL" speedup || return 1
	done >intervals &&
	held=$(awk "\$2 <= 1.5 && 1.5 <= \$3" intervals | wc -l) &&
	holds "$held >= 180 && $held < 200"
'

test_expect_success 'too few pairs, or a time that is none, is an error' '
	test_expect_code 1 "$TOOL" speedup </dev/null &&
	test_expect_code 1 speedup "1 2 1" "1 2 1" "2 2 1" 2>err &&
	grep "input 2 has only one pair" err &&
	test_expect_code 1 speedup "1 2 1" "1 2 0" &&
	test_expect_code 1 speedup "1 2 1" "1 nan 1" &&
	test_expect_code 1 speedup "1 2 1" "1 2" 2>err &&
	grep "line 2" err
'

test_done
