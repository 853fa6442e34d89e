#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck disable=SC2016,SC2034 # test bodies are expanded when they run

test_description='files that a release stored open whole'

# shellcheck source=test-lib.sh
. "$(dirname "$0")/test-lib.sh"
# shellcheck source=lib-files.sh
. "$ROOT/t/lib-files.sh"
# shellcheck source=lib-plugin.sh
. "$ROOT/t/lib-plugin.sh"
# shellcheck source=lib-search.sh
. "$ROOT/t/lib-search.sh"
# shellcheck source=lib-batch.sh
. "$ROOT/t/lib-batch.sh"

RELEASED=$FIXTURES/released
cp -R "$RELEASED"/* .

perforate () {
	"$ROOT/scripts/perforate" "$@"
}

test_expect_success 'application file 1' '
	property_is build "gcc -O2 -o mean mean.c -lm" program/mean.conf &&
	property_is run "./mean \"\$INPUT\"" program/mean.conf &&
	property_is train "$(pwd -P)/program/large.in" program/mean.conf &&
	property_is metric distortion program/mean.conf &&
	property_is weights 1 program/mean.conf &&
	property_is cores 4 program/mean.conf
'

# Of the 200 terms, the plan keeps every other one.
test_expect_success 'plan 1 perforates its loop' '
	is modulo,1/2 "$(planned_setting batch/mean/0.05/plan.conf mean.c:11:2@mean_of_terms)" &&
	with_plugin "$CC" -O2 -o mean program/mean.c -lm +plan=batch/mean/0.05/plan.conf 2>err &&
	test_must_be_empty err &&
	prints "$(awk "BEGIN { for (i = 0; i < 200; i += 2) sum += 2 + sin(i); printf \"%.6f\", sum / 100 }")" \
		./mean program/small.in
'

test_expect_success 'profile 2' '
	perforate loops --format tsv profile >table &&
	prints "1 3000000 0.057193425 0.996122 reduction mean" \
		figures mean.c:11 entries iterations seconds coverage hint pattern
'

test_expect_success 'recorded terms 1' '
	perforate noise analyse --format tsv --rates 1/2 terms >table &&
	prints "mean 1 2.00453 0.00148287" figures mean.c:11 pattern fitted_executions original observed
'

test_expect_success 'search directory 1: a search goes on in it, and keeps the old results' '
	search --classic --out search program/mean.conf 1% >report &&
	is 0.01 "$("$TOOL" plan figure search/plan.conf bound)" &&
	is "modulo 1/2" "$(cell search/single.tsv mean.c:11: strategy) $(cell search/single.tsv mean.c:11: rate)" &&
	diff -r "$RELEASED/search/results/6b66ec4e6531" search/results/6b66ec4e6531 &&
	ls search/results >kept &&
	has_lines 2 kept
'

test_expect_success 'batch directory 1' '
	batch status batch >status &&
	grep "^ *mean  *0  *done  *speedup 1.99, loss 0.0000" status &&
	grep "^ *mean  *0.05  *done  *speedup 1.99, loss 0.0000" status &&
	rm batch/summary.tsv &&
	batch wait batch &&
	set -- application bound state loops qos speedup speedup_low speedup_high host results &&
	columns "$RELEASED/batch/summary.tsv" "$@" >expect &&
	grep "^mean 0.05 done 1 0 1.9868 " expect &&
	columns batch/summary.tsv "$@" >actual &&
	test_cmp expect actual
'

PASSPORTS='passports/job.cal passports/Mean.cal passports/node-example.cal'

test_expect_success 'passports 1 give the same plan' '
	records "latency;1322941/250000" "throughput;250000/1322941" "loss;3/2000000" \
		"stage;Mean;Level2_3112;Node_example" >expect &&
	perforate passport plan --format tsv --out passports --bound 0.05 $PASSPORTS >actual &&
	test_cmp expect actual &&
	"$TOOL" plan read "$RELEASED/passports/Alone/Mean/plan.conf" >expect &&
	grep "^mean.c:11:2@mean_of_terms," expect &&
	"$TOOL" plan read passports/Alone/Mean/plan.conf >actual &&
	test_cmp expect actual
'

test_expect_success 'and their history refits them' '
	perforate passport refine --out passports $PASSPORTS >out &&
	grep "Mean  *Exact  *Node_example  *3  *2.20  *stale .* is refitted" out &&
	grep "Mean  *Level2_3112  *Node_example  *3  *1.38  *stale" out &&
	perforate passport refine --out passports $PASSPORTS >out &&
	prints 2 grep -c " fresh\$" out
'

test_done
