#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck disable=SC2016,SC2034 # test bodies are expanded when they run

test_description='the views of a profile'

# shellcheck source=test-lib.sh
. "$(dirname "$0")/test-lib.sh"
# shellcheck source=lib-profile.sh
. "$ROOT/t/lib-profile.sh"

unit='unit;profile;/s;/s/a.c;11'

# odd_loop FUNCTION [FILE]: the only loop, with names in printf's notation.  "~" is a ";".
# shellcheck disable=SC2059
odd_loop () {
	run 1 "$(process 0 100)" "$unit" \
		"$(printf "loop;1;8;0;/s/${2:-a.c};1;1;$1;1;0;aa;-;$1;1\\nhint;1;dependent;$1")" \
		thread "$(context 0 1 100)" &&
	sed -i 's/~/;/g' runs/1.profile
}

# in_source: loops on lines 2, 2 and 3 of a.c here.
in_source () {
	run 1 "$(process 0 1000)" "unit;profile;$PWD;$PWD/a.c;1" \
		"loop;1;4;0;$PWD/a.c;2;2;f;1;0;aa;-;;1" "loop;4;8;0;$PWD/a.c;2;9;f;2;1;aa;-;;1" \
		"loop;8;80;0;$PWD/a.c;3;2;f;3;2;aa;-;;1" "hint;3;reduction;sum" \
		thread "$(context 0 1 900)" "$(context 1 2 800)" "$(context 2 3 700)"
}

test_expect_success 'the text has the tree across calls, the hints and the summary' '
	run 1 "$(process 0 1000)" "$unit" "$(loop main)" "$(loop side)" "$(loop leaf)" \
		"hint;3;dependent;each iteration reads the element of grid that the one before it wrote" \
		thread "$(context 0 1 600)" "$(context 1 3 200)" "$(context 0 2 300)" \
		"$(context 3 3 250)" &&
	sed "s/^|//" >expect <<-EOF &&
	|rank  coverage  seconds   self  entries  iterations  trips  loop
	|   1     60.0%    0.600  0.400        1           8    8.0  a.c:1:1@main
	|  2*     20.0%    0.200  0.200        1           8    8.0    a.c:1:1@leaf
	|   3     30.0%    0.300  0.050        1           8    8.0  a.c:1:1@side
	|  2*     25.0%    0.250  0.250        1           8    8.0    a.c:1:1@leaf
	|* runs in other places too; its entries, iterations and trips are for all of them
	|
	|rank  coverage  depth  amdahl  parallel  hint       loop
	|   1     60.0%      1    1.82      1.82  unknown    a.c:1:1@main
	|   2     45.0%      1    1.51      1.51  dependent  a.c:1:1@leaf
	|                                                      each iteration reads the element of grid that
	|                                                      the one before it wrote
	|
	|loops: 3 found, 3 executed, 3 profiled
	|seconds: 1.000000
	|clock: wall
	|outside loops: 10.0%
	|cores for Amdahl${Q}s bound: 4
	|top 2 together: coverage 85.0%, amdahl 2.76
	|cost of a parallel region: 0.00 microseconds, given
	EOF
	view text --top 2 >actual &&
	test_cmp expect actual
'

test_expect_success 'small loops are folded away unless --all' '
	run 1 "$(process 0 1000)" "$unit" "$(for i in $(seq 30); do loop "f$i"; done)" thread \
		"$(context 0 1 900)" "$(for i in $(seq 2 30); do context 1 "$i" 1; done)" &&
	view text --top 1 >out &&
	grep "^29 more under 0.5%" out &&
	! grep @f30 out &&
	view text --all | grep "    a.c:1:1@f30"
'

test_expect_success 'a long tree keeps its larger loops, and more of them for a higher --top' '
	run 1 "$(process 0 1000)" "$unit" "$(for i in $(seq 40); do loop "f$i"; done)" thread \
		"$(context 0 1 900)" "$(for i in $(seq 2 40); do context 1 "$i" $((i > 9 ? 15 : 25)); done)" &&
	view text >out &&
	grep "^31 more under 2.0%" out &&
	view text --top 14 >out &&
	! grep "more under" out
'

test_expect_success 'long names are cut to fit the tree into 100 columns, at a character' '
	long=$(printf "é%.0s" $(seq 90)) &&
	odd_loop "$long" some/folder/b.c &&
	view text >out &&
	sed -n 2p out >row &&
	grep "  b.c:1:1@\(é\)*\.\.\.\$" row &&
	test "$(sed "s/é/e/g" row | wc -c)" = 101 &&
	grep "some/folder/b.c:1:1@$long\$" out
'

test_expect_success 'CSV quotes what it must, and starts no formula' '
	odd_loop "=f<a, \"b\">" &&
	view csv >out &&
	test "$(grep -c "$(printf "\r")\$" out)" = 2 &&
	test "$(wc -l <out)" = 2 &&
	grep -F "\"a.c:1:1@=f<a, \"\"b\"\">\",\"$Q=f<a, \"\"b\"\">\",1,1,8,0.100000000,1.000000,4.0000,,no," out
'

test_expect_success 'JSON is valid whatever the bytes, and has types' '
	odd_loop "\"é\\\\\\\\\\033" "\\351\\355\\240\\200\\300\\257.c" &&
	view json >out &&
	json "\$_->{loops}[0]{function}" <out >actual &&
	printf "\"é\\\\\\033\\n" >expect &&
	test_cmp expect actual &&
	test "$(json "\$_->{loops}[0]{file}" <out)" = "������.c" &&
	grep "\"entries\": 1, .*\"statements\": null, \"eligible\": false" out &&
	test "$(json "\$_->{contexts}[1]{self_seconds}" <out)" = 0.1
'

test_expect_success 'a frame holds no semicolon or space' '
	odd_loop "operator new<a~ 1> 2" &&
	stacks_are "" "operator_new<a__1>_2 100"
'

test_expect_success 'no view or message passes on a control character' '
	odd_loop "x\\033[2J\\a\\177\\302\\233" "\\033c.c" &&
	for format in text tsv csv json folded source
	do
		view $format 2>&1 || return 1
	done >out &&
	run 1 "$(printf "process;\\033c")" &&
	test_must_fail "$TOOL" profile runs 2>>out &&
	! grep "$(printf "[\\033\\a\\177\\233]")" out &&
	test "$(grep -c "x1bc\\|u001bc" out)" -ge 7
'

test_expect_success 'the source has figures in its margin, however it was saved' '
	printf "\\357\\273\\277f()\\r\\né\\tfor for\\r\\n\\tfor\\r\\n\\r\\nend" >a.c &&
	in_source &&
	sed "s/^|//" >expect <<-EOF &&
	|coverage  seconds  entries  trips  hint        line | a.c
	|                                                  1 | f()
	|   90.0%    0.900        1    4.0  unknown        2 | é       for for
	|   80.0%    0.800        4    2.0  unknown          > a.c:2:9@f
	|   70.0%    0.700        8   10.0  reduction      3 |         for
	|                                                  4 |
	|                                                  5 | end
	EOF
	view source >actual 2>err &&
	test_cmp expect actual &&
	test_must_be_empty err
'

test_expect_success 'a changed or missing source is named, and its loops are still shown' '
	seq 3 >a.c &&
	in_source &&
	touch -d tomorrow a.c &&
	view source 2>err &&
	grep "a.c: changed since" err &&
	seq 2 >a.c &&
	touch -d yesterday a.c &&
	view source 2>err &&
	grep "a.c: changed since" err &&
	rm a.c &&
	view source >out 2>err &&
	grep "a.c: No such file" err &&
	grep "70.0%.*a.c:3:2@f" out
'

test_expect_success 'a tree 50,000 deep fits every view, on a small stack' '
	run 1 "$(process 0 50000)" "$unit" \
		"$(seq 50000 | sed "s|.*|loop;1;1;0;/s/a.c;&;1;f;1;0;aa;-;;1|")" thread \
		"$(seq 50000 | awk "{ print \"context;\" NR - 1 \";\" NR + 1 \";\" 50001 - NR \";0;0;0\" }")" &&
	for format in text tsv csv json source folded
	do
		prlimit --stack=262144 "$TOOL" profile --all --format $format runs >out &&
		test "$(wc -c <out)" -lt 50000000 || return 1
	done &&
	test "$(awk "{ sum += \$2 } END { printf \"%.0f\", sum }" out)" = 50000000000
'

test_expect_success 'wrong values have status 2' '
	fails_with 2 "--clock must be" profile --clock sun . &&
	fails_with 2 "--top must be" profile --top 0 . &&
	fails_with 2 "--region-cost must be" profile --region-cost -1 . &&
	fails_with 2 "--region-cost must be" profile --region-cost 2us . &&
	fails_with 2 "--region-cost must be" profile --region-cost nan .
'

test_done
