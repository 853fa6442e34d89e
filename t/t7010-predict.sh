#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck disable=SC2016,SC2034 # test bodies are expanded when they run

test_description='Predicted noise, against published values and against simulation'

# shellcheck source=test-lib.sh
. "$(dirname "$0")/test-lib.sh"
# shellcheck source=lib-noise.sh
. "$ROOT/t/lib-noise.sh"

rows_of () {
	grep -v '^#' "$FIXTURES/noise/$1.tsv" | sed 1d
}

# agrees PATTERN MODEL STRATEGY KEY=VALUE...
agrees () {
	pattern=$1 model=$2 strategy=$3 && shift 3 &&
	predict pattern="$pattern" model="$model" strategy="$strategy" n=60 m=20 eps=0.05 "$@" &&
	./monte-carlo "$model" "$strategy" | awk -v eps=0.05 -f "$FIXTURES/noise/agrees.awk" predicted -
}

test_expect_success 'every reference value' '
	rows_of reference >rows &&
	test 34 = "$(wc -l <rows)" &&
	while read -r pattern model parameters strategy n m quantity value tolerance _
	do
		predict pattern=$pattern model=$model "$parameters" strategy=$strategy n=$n m=$m &&
		near $quantity $value $tolerance || return 1
	done <rows
'

test_expect_success 'every row of the published simulation of argmin-sum' '
	rows_of argmin-sum >rows &&
	test 27 = "$(wc -l <rows)" &&
	while read -r candidates n rate mean variance p95 p99
	do
		predict pattern=argmin-sum model=iid-uniform a=0 b=1 L=$candidates n=$n \
			strategy=truncate-end,$rate trials=300000 &&
		near mean $mean 0.01 && near var $variance 0.01 &&
		near p95 $p95 0.03 && near p99 $p99 0.03 || return 1
	done <rows
'

test_expect_success 'each formula and bound holds in a simulation' '
	$CC -O2 -o monte-carlo "$FIXTURES/noise/monte-carlo.c" -lm &&
	for strategy in large:3 first last random
	do
		agrees sum iid-normal $strategy mu=5 sigma=2 &&
		agrees sum iid-uniform $strategy a=1 b=3 &&
		agrees sum overlap $strategy a=1 b=3 w=7 &&
		agrees sum walk $strategy sigma=2 x0=3 &&
		agrees sum walk-uniform $strategy d=1 &&
		agrees sum general $strategy mu=5 slope=0.02 sigma=2 rho=0.6 || return 1
	done &&
	agrees sum-division gamma any alpha=2 theta=3 sigma_z2=0.5 &&
	agrees argmin-sum uniform-z any L=5 w=10
'

test_expect_success 'and that simulation can tell a wrong one' '
	! agrees sum overlap first a=1 b=3 w=6 &&
	! agrees argmin-sum uniform-z any L=5 w=10 variance=conservative
'

test_expect_success 'the normal bound is given for normal noise, and otherwise only on request' '
	predict pattern=sum model=walk sigma=1 n=8 strategy=large:2 2>err &&
	near normal 5.151659 && near chernoff 5.151659 &&
	test_must_be_empty err &&
	for keys in "pattern=sum;model=iid-uniform;a=0;b=1" "pattern=sum;model=general;sigma=1" \
		"pattern=sum-division;model=gamma;alpha=0.3;theta=1;sigma_z2=1"
	do
		predict "$keys" n=8 strategy=large:2 2>err &&
		! grep ^normal predicted &&
		grep "abs_sd are estimates that take the noise to be normal" err &&
		predict "$keys" n=8 strategy=large:2 bound=normal 2>err &&
		near normal "$(awk "/^sd/ { print 2.575829 * \$2 }" predicted)" 1e-3 &&
		grep "which this model does not make it" err || return 1
	done &&
	predict pattern=sum model=general sigma=1 n=100 B=101 && near max_k 2 &&
	refuses "bound is not a key" predict pattern=sum model=walk sigma=1 n=8 strategy=large:2 bound=var
'

test_expect_success 'the spelling of the plugin names the same strategies' '
	same () {
		predict pattern=mean model=walk sigma=1 n=41 strategy="$1" && mv predicted first &&
		shift && predict pattern=mean model=walk sigma=1 n=41 "$@" &&
		test_cmp first predicted
	} &&
	same modulo,1/2 strategy=large:2 &&
	same modulo,0.75,extrapolate strategy=large:4 m=11 &&
	same modulo,1/4 strategy=small:4 &&
	same truncate-end,1/2 strategy=first m=21 &&
	same truncate-start,3/4 strategy=last m=11 &&
	same random,1/2 strategy=random m=21
'

test_expect_success 'a loop that runs whole has no noise, and a long one no drift' '
	predict pattern=sum model=overlap a=0 b=1 w=3 n=9 strategy=large:1 &&
	near rms 0 0 && near worst 0 0 &&
	predict pattern=sum model=walk sigma=1 n=10000000 strategy=large:2 &&
	near var 5000000 &&
	predict pattern=sum model=overlap a=0 b=1 w=20 n=10000000 strategy=large:2 &&
	near var 1.6666667 && near mean 0 0
'

test_expect_success 'the largest period is not found by bisection' '
	predict pattern=sum model=overlap sigma=1 w=20 n=120 strategy=large:3 && near var 268 &&
	predict pattern=sum model=overlap sigma=1 w=20 n=120 bound=var B=141 && near max_k 4
'

test_expect_success 'covariances from a file, and the best weights' '
	printf "\357\273\2774,2,1\r\n2,4,2\r\n1,2,4\r\n" >"my matrix.csv" &&
	predict pattern=sum model=general covariances="my matrix.csv" n=3 strategy=large:2 &&
	near var 2.5 &&
	predict pattern=sum model=general sigma=2 rho=0.5 n=3 strategy=large:2 && near var 2.5 &&

	# The middle term is best guessed as 0.4 of each neighbour, unless that would be biased.
	predict pattern=sum model=general sigma=2 rho=0.5 n=3 strategy=large:2 weight=best &&
	near var 2.4 &&
	predict pattern=sum model=general mu=1 sigma=2 rho=0.5 n=3 strategy=large:2 weight=best &&
	near var 2.5 && near mean 0
'

test_expect_success fits '
	predict pattern=fit model=normal data=1,3,5,7 &&
	near mu 4 && near sigma 2.236068 && near ks 0.1726396 &&
	seq 100 >values && predict pattern=fit model=uniform file=values &&
	near a 0 && near b 95 && near max 100 &&
	seq -19 20 >values && predict pattern=fit model=uniform file=values &&
	near a -19 && near b 19
'

test_expect_success 'bad parameters are refused by their cause' '
	sum="predict pattern=sum model=iid-normal sigma=1" &&
	refuses "m=11 is more than n=10" $sum n=10 m=11 &&
	refuses "eps must be between 0 and 1" $sum n=10 m=5 eps=1 &&
	refuses "with a decimal point" $sum n=10 m=5 eps=0,1 &&
	refuses "runs 5 of 10 iterations, and not m=4" $sum n=10 m=4 strategy=large:2 &&
	refuses "n must be a whole number" $sum n=2.5 m=1 &&
	refuses "small:K, where K is a whole number from 2" $sum n=10 strategy=small:1 &&
	refuses "strategy .often. is not" $sum n=10 strategy=often &&
	refuses "sgima is not a key" $sum n=10 m=5 sgima=2 &&
	refuses "sigma is given twice" $sum n=10 m=5 sigma=2 &&
	refuses "a=2 is more than b=1" predict pattern=sum model=iid-uniform a=2 b=1 n=4 m=2 &&
	refuses "the strategy matters" predict pattern=sum model=walk sigma=1 n=4 m=2 &&
	refuses "model .walk. does not apply to sum-division" predict pattern=sum-division model=walk &&
	refuses "needs positive data" predict pattern=fit model=gamma data=1,0,2 &&
	refuses "no finite variance" predict pattern=sum-division model=gamma alpha=0.5 theta=1 \
		sigma_z2=1 n=4 m=2 &&
	refuses "pattern must be" predict
'

test_done
