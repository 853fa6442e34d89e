#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck disable=SC2016,SC2034 # test bodies are expanded when they run

test_description='Batches on one machine'

# shellcheck source=test-lib.sh
. "$(dirname "$0")/test-lib.sh"
# shellcheck source=lib-search.sh
. "$ROOT/t/lib-search.sh"
# shellcheck source=lib-batch.sh
. "$ROOT/t/lib-batch.sh"

# has_state DIRECTORY STATE
has_state () {
	batch status "$1" | grep -w "$2"
}

let_trials_write

test_expect_success 'wrong usage is refused by its cause, before any work' '
	named_project mean harmless &&
	refused () {
		pattern=$1 && shift &&
		test_expect_code 2 batch "$@" 2>err &&
		grep -e "$pattern" err
	} &&
	refused "at least one BOUND" mean/mean.conf &&
	refused "at least one APP" 0.1 &&
	refused "bound .0,1. has a comma" mean/mean.conf 0,1 &&
	refused "unknown application .x265." mean/mean.conf x265 0.1 &&
	refused "from its application file" --train mean/1.in mean/mean.conf 0.1 &&
	refused "would hold the source" --out . mean/mean.conf 0.1 &&
	refused "at most 1000" --tasks 1001 mean/mean.conf 0.1 &&
	refused "at most 200 programs" $(seq -f app%g 300) 0.1 &&
	refused "holds no batch" status &&
	mkdir taken && touch taken/summary.txt &&
	refused "no batch.s directory" --out taken mean/mean.conf 0.1 &&
	test ! -e perforate-batch
'

test_expect_success 'bounds share builds and trials, and a failure stops nothing else' '
	named_project broken harmless &&
	echo "#error" >>broken/program.c &&
	named_project "twö \$(loops)" two-loops &&
	RUNS=$PWD/runs && export RUNS &&
	before_run twö*/*.conf "echo \"\${PERFORATE_LOOPS-}\" >>\"\$RUNS\"" &&
	test_expect_code 1 batch --no-memcheck --no-patch --kinds loop --out "my batch" broken/broken.conf twö*/*.conf \
		0.02 5% 0.020 >out 2>log &&
	cat >expect <<-\EOF &&
	broken 0.02 failed - - broken/0.02
	broken 0.05 failed - - broken/0.05
	twö $(loops) 0.02 done 1 0.01 twö $(loops)/0.02
	twö $(loops) 0.05 done 2 0.05 twö $(loops)/0.05
	EOF
	columns "my batch/summary.tsv" application bound state loops qos results >actual &&
	test_cmp expect actual &&
	test_cmp "my batch/summary.txt" out &&
	shows "broken .* the build (plain) failed: exit status 2" <out &&
	is 1 "$(grep -c "building twö.*(switch)" log)" &&
	is "" "$(grep . runs | sort | uniq -d)" &&
	grep "plan=.*/0.02/plan.conf" "my batch"/twö*/0.02/report.txt &&
	is 0.02 "$("$TOOL" plan figure "my batch"/twö*/0.02/plan.conf bound)"
'

test_expect_success 'each result has its host, compiler and load' '
	for table in summary.tsv "twö \$(loops)/0.05/single.tsv" "twö \$(loops)/0.05/inputs.tsv" \
		"twö \$(loops)/0.05/front.tsv"
	do
		columns "my batch/$table" host compiler load | tail -n 1 >origin &&
		grep -F "$(uname -n) $(cc --version | sed 1q) " origin &&
		grep " [0-9.]*$" origin || return 1
	done &&
	for record in "my batch"/twö*/trials/*/trial-*[0-9a-f]
	do
		test -s "$record.origin" || return 1
	done
'

test_expect_success 'resume does what is left, from another directory and environment' '
	sed -i "/^#error/d" broken/program.c &&
	cp runs runs.before &&
	(cd / && CFLAGS=-no-such-flag batch resume "$SHARNESS_TRASH_DIRECTORY/my batch") >out &&
	is "done" "$(columns "my batch/summary.tsv" state | sort -u)" &&
	grep "At 0.05, the geometric mean over 2 of 2 programs" out &&
	test_cmp runs.before runs &&
	batch wait "my batch" >again &&
	test_cmp out again
'

test_expect_success 'only its results prove that a search is done' '
	rm "my batch/broken/0.02/plan.conf" &&
	batch status "my batch" >out &&
	grep "broken *0.02 *unfinished" out &&
	batch resume "my batch" &&
	test -s "my batch/broken/0.02/plan.conf"
'

test_expect_success 'a running batch is seen, keeps its directory, and can be cancelled' '
	named_project slow harmless &&
	before_run slow/slow.conf "sleep 100" &&
	cp -R slow twin &&
	{ (cd slow && exec "$ROOT/scripts/qos-batch.sh" slow.conf ../twin/slow.conf 0.1) & } &&
	test_when_finished "kill -KILL $! 2>/dev/null || :" &&
	eventually test -d slow/perforate-batch/slow/work/sandboxes &&
	has_state slow/perforate-batch running &&
	has_state slow/perforate-batch pending &&
	test ! -e slow/perforate-batch/slow/work/source/perforate-batch &&
	test_expect_code 2 batch resume slow/perforate-batch 2>err &&
	grep "a batch is running" err &&
	batch cancel slow/perforate-batch &&
	has_state slow/perforate-batch cancelled &&
	eventually none_working_in slow &&
	is "unfinished slow/0.1;unfinished slow-2/0.1" \
		"$(columns slow/perforate-batch/summary.tsv state results | paste -s -d ";" -)"
'

test_expect_success 'a killed batch keeps what it finished, under a path with a backslash too' '
	named_project halted harmless &&
	{
		"$ROOT/scripts/qos-batch.sh" --no-memcheck --no-patch --classic --out "back\\tslash" \
			halted/halted.conf slow/slow.conf 0.1 &
	} &&
	test_when_finished "kill -KILL $! 2>/dev/null || :" &&
	eventually grep "halted.*done" "back\\tslash/summary.tsv" &&
	eventually has_state "back\\tslash" running &&
	kill -KILL $! &&
	test_expect_code 1 batch wait "back\\tslash" >out &&
	grep "halted *0.1 *done" out &&
	grep "slow *0.1 *unfinished" out
'

test_expect_success 'a later format is refused' '
	echo 2 >slow/perforate-batch/perforate-batch-format &&
	test_expect_code 2 batch status slow/perforate-batch 2>err &&
	grep "has format .2." err
'

test_done
