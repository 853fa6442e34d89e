#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck disable=SC2016,SC2034 # test bodies are expanded when they run

test_description='Specifications, their plans, and the guards in those'

# shellcheck source=test-lib.sh
. "$(dirname "$0")/test-lib.sh"
# shellcheck source=lib-noise.sh
. "$ROOT/t/lib-noise.sh"
# shellcheck source=lib-plugin.sh
. "$ROOT/t/lib-plugin.sh"

# specify INPUTS OUTPUTS BODY: writes a.spec
specify () {
	printf 'block {\ninputs: %s;\noutputs: %s;\n} {\n%s\n}\n' "$@" >a.spec
}

SUM='s = 0; for (i = 0; i < n; i++) s += a[i];'

# solves_as SETTING OPTION...: a.spec
solves_as () {
	setting=$1 && shift &&
	noise solve --loop a.c:1 "$@" a.spec >plan &&
	prints "$setting" eval '"$TOOL" plan read plan | cut -f 1 | cut -d , -f 2- | grep . || echo none'
}

# faulty PATTERN INPUTS OUTPUTS BODY
faulty () {
	specify "$2" "$3" "$4" &&
	refuses "a.spec:$1" solve --loop a.c:1 a.spec
}

test_expect_success 'from a source and its specification to a binary with a guard' '
	cp "$ROOT/doc/examples/guard/sum.c" . &&
	noise solve sum.c >plan.conf &&
	grep "sum.c:28:3,modulo,1/2,extrapolate,min-trips:17" plan.conf &&
	$CC -O2 -o plain sum.c &&
	with_plugin $CC -O2 +plan=plan.conf -o guarded sum.c &&
	prints "$(./plain 16)" ./guarded 16 &&
	./guarded 17 | grep "from 9 of 17 terms" &&
	./guarded 1000 | grep "from 500 of 1000 terms" &&
	noise solve --bound chebyshev sum.c | grep "min-trips:251"
'

test_expect_success 'a guard holds in a nest, and around one, also as a level' '
	cat >nest.c <<-\EOF &&
	#include <stdio.h>
	static long nest(int rows, int stop)
	{
		long total = 0;
		for (int i = 0; i < rows; i++)
			for (int j = 0; j < i; j++) {
				total += 100 * i + j;
				if (i + j == stop)
					return -total;
			}
		return total;
	}
	int main(void)
	{
		for (int rows = 0; rows < 14; rows++)
			printf("%ld %ld\n", nest(rows, -1), nest(rows, 16));
	}
	EOF
	with_plugin $CC -O2 +mode=switch -o nest-switch nest.c &&
	inner=nest.c:6,modulo,1/2,extrapolate,min-trips:5 &&
	for outer in nest.c:5,modulo,1/2,extrapolate nest.c:5,modulo,1/4 nest.c:5,truncate-start,1/2,min-trips:8
	do
		PERFORATE_LOOPS="$outer $inner" ./nest-switch >expected &&
		printf "%s\n" $outer $inner | "$TOOL" plan write >nest.conf &&
		for way in plan level
		do
			with_plugin $CC -O2 -fchecking=2 +$way=nest.conf -o nest nest.c &&
			PERFORATE_LEVEL=1 ./nest >found &&
			test_cmp expected found || return 1
		done || return 1
	done
'

test_expect_success 'a guard holds under every strategy, at every level and in a switch build' '
	with_plugin $CC -O2 +mode=switch -o switch sum.c &&
	for setting in modulo,1/2 modulo,3/4,extrapolate modulo,1/4 truncate-end,1/2,extrapolate \
		truncate-start,1/2 random,1/2
	do
		export PERFORATE_LOOPS=sum.c:28,$setting &&
		./plain 0 >expected && ./plain 9 >>expected && ./switch 10 >>expected &&
		! grep "10 of 10" expected &&
		PERFORATE_LOOPS=$PERFORATE_LOOPS,min-trips:10 &&
		with_plugin $CC -O0 +loop=$PERFORATE_LOOPS -o slow sum.c &&
		with_plugin $CC -O3 +loop=$PERFORATE_LOOPS -o fast sum.c &&
		for program in ./switch ./slow ./fast
		do
			{ $program 0 && $program 9 && $program 10; } >found &&
			test_cmp expected found || return 1
		done || return 1
	done
'

test_expect_success 'a guard needs a trip count' '
	echo "int f(int **p) { int s = 0; for (; p; p = (int **)*p) s += *p[1]; return s; }" >list.c &&
	test_must_fail with_plugin $CC -c +loop=list.c:1,modulo,1/2,min-trips:4 list.c 2>err &&
	grep "min-trips needs a trip count" err
'

test_expect_success 'a file beside the source finds its loop by its text, however it was saved' '
	mkdir "my dir" &&
	printf "%s\n" "double f(double *a, int n) { double s = 0; int i;" \
		"for (i = 0; i < n; i++) { s += a[i]; s++; }" "  for(i=0;i<n;i++) { /* this */" \
		"s += a[i]; } return s; }" >"my dir/é.c" &&
	specify "a[i] : U(0, 1)" "mean(|s|) < n / 10" "$SUM" &&
	cp a.spec "my dir/é.spec" &&
	noise solve "./my dir/é.spec" >clean &&
	grep "\"my dir/é.c:3:3,modulo" clean &&
	{ printf "\357\273\277// é\n\n" && cat a.spec; } | sed "s/\$/ \r/" >"my dir/é.spec" &&
	noise solve "./my dir/é.spec" >saved &&
	test_cmp clean saved &&
	refuses "a.spec:5:8: sum.c has no loop with this text" solve --source sum.c a.spec &&
	refuses "no source lies beside it" solve a.spec
'

test_expect_success 'at a known size: the largest period, then a mild one, then none' '
	specify "a[i] : N(7, 1)" "P(|s| > limit) < 0.05" "$SUM s /= n;" &&
	solves_as modulo,2/3,extrapolate --set n=1000 --set limit=0.1 &&
	solves_as modulo,1/5,extrapolate --set n=1000 --set limit=0.033 &&
	solves_as none --set n=1000 --set limit=0.001
'

test_expect_success 'the least noise for a speedup interleaves a walk' '
	specify "g[i] : N(0, 1), a[i] = 50 + +{ g[j] . 0 <= j && j < i + 1 }" "mean(|s|) < 1" "$SUM" &&
	solves_as modulo,3/4,extrapolate --set n=100 --speedup 4 2>err &&
	grep "does not meet" err &&
	solves_as none --set n=100 --speedup 101 2>err &&
	grep "no perforation gives that speedup" err
'

test_expect_success 'walks and windows agree with their closed forms' '
	linear () {
		predict pattern=linear model=file file=a.spec "$@"
	} &&
	linear n=100 strategy=first m=50 && near var 83350 &&
	specify "x : U(0, 9)" "mean(|return|) < 1" \
		"t = 0; for (i = 1; i <= n; ++i) { expression: p->v in U(prev(1) - 1, prev(1) + 1);
		t = t + p->v + x; } return t;" &&
	linear n=16 strategy=first m=8 && near worst 64 &&
	specify "g[i] : U(0, 1), a[i] = +{ g[i + j] . 0 <= j && j < 5 }" "moment(4, |s|) < limit" "$SUM" &&
	linear n=100 strategy=large:2 limit=209 && near var 8.3333333 && near holds 1 &&
	linear n=100 strategy=large:2 limit=208 && near holds 0
'

# has_variance VARIANCE INPUTS BODY [STRATEGY]: for more trips than a short tape holds
has_variance () {
	specify "$2" "mean(|s|) < 1" "$3" &&
	predict pattern=linear model=file file=a.spec n=160000 strategy="${4-large:2}" &&
	near var "$1" "$(awk "BEGIN { print $1 / 1e8 }")"
}

test_expect_success 'a long loop takes no more memory than a short one' '
	(ulimit -v 70000 && predict pattern=linear model=example strategy=large:2 n=400000) &&
	near var 4000006.6667 0.001 && near m 200000
'

test_expect_success 'and its noise is exact, whatever its iterations share' '
	unit="a[i] : N(0, 1)" head="s = 0; for (i = 0; i < n; i++)" &&
	has_variance 25600160000 "$unit, x : N(0, 1)" "$head s += a[i] + (i % 2 ? 0 : 2 * x);" &&
	has_variance 1.25e-5 "$unit" "$head s += a[i] + a[i + n]; s /= i;" &&
	has_variance 640000 "$unit" "$head s += a[i] - a[n - 1 - i];" &&
	has_variance 6.25e-6 "$unit" "c = 0.0; $head { s += a[i] + 0 * a[i + n]; c++; } s /= c;" &&
	has_variance 2879864 "$unit" "t = 0; $head { if (i % 6 == 0) t = a[i]; s += t + 0 * a[i + n]; }" "first;m=40000"
'

test_expect_success 'a sum may pass through a temporary or a choice, as it may for the plugin' '
	while read -r body
	do
		printf "%s\n" "double total(const double *a, int n) { double s, t;" \
			"/* perforate: block { inputs: a[i] : U(9, 11); outputs: mean(|s|) < 20; } */" \
			"{ s = 0; for (int i = 0; i < n; i++) { $body } } return s; }" \
			"int main(void) { double a[60]; for (int i = 0; i < 60; i++) a[i] = 10;" \
			"return total(a, 60) != 600; }" >through.c &&
		noise solve --set n=60 through.c >plan &&
		grep ",extrapolate" plan &&
		with_plugin $CC +plan=plan -o through through.c &&
		./through || return 1
	done <<-\EOF &&
	t = s + a[i]; s = t;
	double u = s; u += a[i]; s = u;
	s = i < n ? s + a[i] : s;
	if (i % 7) t = a[i] + s; else t = s + 10; s = t;
	EOF
	faulty "5:.*the body both steps s and reads it" "$unit" "mean(|u|) < 1" \
		"u = 0; $head { t = s + a[i]; s = t; u += t; }"
'

test_expect_success 'what is under #if 0 is neither a loop nor a block' '
	loop="for (i = 0; i < n; i++) s += a[i];" &&
	specify "a[i] : U(0, 1)" "mean(|s|) < n / 10" "$SUM" &&
	printf "%s\n" "double f(double *a, int n) { double s = 0; int i;" "#if 0 /* can'\''t */" \
		"#ifdef X" "#else" "$loop" "#endif" "# elif 1" "/*" "#if 0" "*/" "$loop" "#else" "$loop" "#endif" \
		"return s; }" >dead.c &&
	noise solve --source dead.c --set n=9 a.spec | grep "dead.c:11:1," &&
	sed -i 11d dead.c &&
	refuses "dead.c has no loop with this text" solve --source dead.c a.spec &&
	{ echo "#if 0" && cat sum.c && echo "#endif" && cat sum.c; } >twice.c &&
	noise solve --set n=20 twice.c >plan &&
	prints "twice.c:$((30 + $(wc -l <sum.c)))" eval "\"\$TOOL\" plan read plan | cut -d : -f 1,2"
'

test_expect_success 'what is not linear is simulated' '
	specify "a[i] : N(0, 1)" "P(rel(s) > 0.4) < 0.05" "s = 0; for (i = 0; i < n; i++) s += a[i] * a[i];" &&
	refuses "a.spec:5:37: this is not linear.*needs --set n=" solve --loop a.c:1 a.spec &&

	# The relative noise has a variance of about 2/m - 2/n.
	solves_as modulo,2/3,extrapolate --set n=112 2>err &&
	grep "by the simulated bound" err &&
	refuses "a.spec:5:8: this is too long to simulate" solve --loop a.c:1 --set n=1000000 a.spec &&
	specify "a[i] : U(0, 1)" "mean(|s|) < 1" "least = 1e9; s = 0;
		for (c = 0; c < 4; c++) {
			part = 0;
			for (i = 0; i < 8; i++) part += a[8 * c + i];
			if (part < least) { least = part; s = +{ a[j] . 8 * c <= j && j < 8 * c + 8 }; }
		}" &&
	predict pattern=linear model=file file=a.spec bound=simulated n=8 strategy=large:2 &&
	near mean 0.25 0.03
'

test_expect_success 'omitted parameters are fitted to data' '
	seq 1000 >values &&
	specify "a[i] : Hist(\"values\")" "var(|s|) < 1" "$SUM" &&
	predict pattern=linear model=file file=a.spec n=2 strategy=large:2 &&
	near worst 999 && near var 166667 700 &&
	specify "a[i] : auto" "mean(|s|) < 3000" "$SUM" &&
	refuses "a.spec:2:16: to fit this, give --data a=FILE" solve --loop a.c:1 a.spec &&
	solves_as modulo,1/2,extrapolate --data a=values --set n=100 &&
	specify "a[i] : Gamma" "mean(|s|) < 3000" "$SUM" &&
	echo 0 >>values &&
	refuses "values: a gamma fit needs positive data" solve --loop a.c:1 --data a=values a.spec
'

test_expect_success 'a bad specification is refused with its line, column and cause' '
	good="a[i] : N(0, 1)" limit="mean(|s|) < 1" &&
	faulty "2:16: the distributions are" "a[i] : Normal(0, 1)" "$limit" "$SUM" &&
	faulty "2:16: N takes two parameters" "a[i] : N(0,5, 1)" "$limit" "$SUM" &&
	faulty "2:16: the variance is negative" "a[i] : N(0, -1)" "$limit" "$SUM" &&
	faulty "2:25: a is declared twice" "$good, $good" "$limit" "$SUM" &&
	faulty "2:16: this is no element of an earlier input" "a[i] = a[i - 1]" "$limit" "$SUM" &&
	faulty "3:23: a probability must be" "$good" "P(|s| > 1) < 5" "$SUM" &&
	faulty "3:16: the block does not set t" "$good" "mean(|t|) < 1" "$SUM" &&
	faulty "3:20: unexpected character .≤." "$good" "mean(|s|) ≤ 1" "$SUM" &&
	faulty "3:20: syntax error, unexpected .>., expecting .<." "$good" "mean(|s|) > 1" "$SUM" &&
	faulty "5:25: s is used before" "$good" "$limit" "for (i = 0; i < n; i++) s += a[i];" &&
	faulty "5:37: nothing says what f() gives" "$good" "$limit" "${SUM%a*}f(i);" &&
	faulty "5:39: this index is negative" "$good" "$limit" "${SUM%a*}a[i - 1];" &&
	faulty "5:37: neither n nor c is set" "$good" "$limit" "${SUM%a*}c * a[i];" &&
	faulty "5:8: a block cannot hold .while." "$good" "$limit" "s = 0; while (1);" &&
	faulty "1:1: the block has no for loop" "$good" "$limit" "s = 0;" &&
	faulty "5:.*200 deep" "$good" "$limit" "s = $(seq -s + 300);" &&
	faulty "5:.*nested too deeply" "$good" "$limit" "s = $(printf "%020000d" 0 | tr 0 "(")" &&
	refuses "does not start with a block" solve list.c &&
	refuses "absent.spec" solve absent.spec &&
	refuses "size is not a size that a block reads" solve --set size=3 sum.c
'

test_expect_success 'code that the compiler would treat otherwise gets no plan' '
	faulty "5:15: the body both steps j and reads it" "$good" "$limit" \
		"s = 0; j = 0; for (i = 0; i < n; i++) { s += a[j]; j++; }" &&
	faulty "5:45: this may divide integers" "$good" "$limit" "${SUM%;} * (i / 2);" &&
	faulty "5:.*s is in use already" "$good" "$limit" "$SUM { double s = 0; }" &&
	faulty "5:.*this is not linear" "$good" "$limit" "${SUM%;} - (int)a[i];" &&
	faulty "5:.*a guard needs a step by" "$good" "$limit" "s = 0; for (i = 1; i < n; i *= 2) s += a[i];" &&
	faulty "5:.*too long to try at every size" "$good" "$limit" "s = 0; for (j = 0; j < n; j++) ${SUM#*;}" &&
	specify "a[i] : U(9, 11)" "mean(|s|) < 25" \
		"double s = 0; for (int i = 0; i < n; i++) { double x = a[i]; x += 1; s += x; }" &&
	solves_as modulo,2/3,extrapolate --set n=1000
'

test_expect_success 'noise that will outgrow its limit has no guard' '
	specify "a[i] : U(9, 11)" "P(|s| > 600) < 0.01" "$SUM" &&
	solves_as none
'

test_expect_success 'a plan has the shape that a profile shows, and so follows its loop' '
	noise solve sum.c >plan.conf &&
	with_plugin $CC -O2 +mode=profile -o profiled sum.c &&
	profile ./profiled &&
	prints "$(figures sum.c:28 shape)" eval "\"\$TOOL\" plan read plan.conf | cut -f 2" &&
	mkdir moved && { echo && cat sum.c; } >moved/sum.c && cp plan.conf moved &&
	with_plugin $CC -O2 +plan=moved/plan.conf -o guarded moved/sum.c &&
	./guarded 1000 | grep "from 500 of 1000 terms" &&
	sed "s/3 \* f(i)/4 * f(i)/" sum.c >moved/sum.c &&
	with_plugin $CC -O2 +plan=moved/plan.conf -o guarded moved/sum.c 2>err &&
	grep "the loop has changed" err
'

test_expect_success 'a loop that is not compiled gets no plan, until --compile says how' '
	specify "a[i] : U(0, 1)" "mean(|s|) < n / 10" "$SUM" &&
	printf "%s\n" "static inline double f(double *a, int n) { double s = 0; int i;" "#ifdef WANTED" \
		"for (i = 0; i < n; i++) s += a[i];" "#endif" "return s; }" \
		"double g(double *a) { return f(a, 9); }" >maybe.c &&
	refuses "no loop is compiled" solve --source maybe.c a.spec &&
	noise solve --source maybe.c --compile "$CC -DWANTED maybe.c" a.spec | grep "maybe.c:3:1.*shape = " &&
	sed "s/#ifdef WANTED/#if 1/; \$d" maybe.c >inline.h &&
	noise solve --source inline.h a.spec | grep "inline.h:3:1.*shape = " &&
	noise solve --loop inline.h:3 a.spec | grep "inline.h:3,.*shape = " &&
	noise solve --loop absent.c:3 a.spec 2>err &&
	grep "there is no absent.c" err
'

test_expect_success 'set up a simulation that shares nothing with solve' '
	$CC -O2 -o draw "$FIXTURES/draw-terms.c" -lgsl -lgslcblas -lm &&
	./draw sparse 20000 >sparse &&
	./draw heavy 20000 >heavy &&
	./draw outliers 400 >outliers &&
	$CC -O2 -c -o observe.o "$FIXTURES/observe-noise.c"
'

# observes INPUT TERMS N OUTPUT OPTION...: solves for a sum of N terms, runs the plan on those
# that "draw" calls TERMS, and leaves the magnitude of each noise in "noises"
observes () {
	printf '%s\n' "double total(const double *a, int n) { double s;" \
		"/* perforate: block { inputs: a[i] : $1; outputs: $4; } */" \
		"{ s = 0; for (int i = 0; i < n; i++) s += a[i]; } return s; }" >total.c &&
	terms=$2 n=$3 && shift 4 &&
	noise solve --set n="$n" "$@" total.c >total.conf &&
	with_plugin "$CC" -O2 +plan=total.conf -o observe total.c observe.o &&
	./draw "$terms" $((n * 40000)) raw | ./observe "$n" >noises &&
	has_lines 40000 noises
}

# The last limit of each is wide enough for some perforation.
while read -r input terms n eps limits
do
	test_expect_success "the stated probability holds for $terms terms, given as $input" '
		case $input in
		*\(*) data= ;;
		*) data="--data a=$terms" ;;
		esac &&
		for limit in $limits
		do
			observes "$input" $terms $n "P(|s| > $limit) < $eps" $data &&
			awk "\$1 > $limit { over++ } END { print over / NR; exit over / NR >= $eps }" noises ||
			return 1
		done &&
		grep modulo total.conf
	'
done <<\EOF
Gamma(0.01,100) skewed 50 0.01 100 200 800
Gamma(1,1) exponential 12 0.002 7 12 25
U(0,1) uniform 4 0.01 0.8 1.2 2
Hist("sparse") sparse 30 0.005 60 160 500
auto heavy 40 0.005 60 120 1500
U sparse 30 0.005 60 160 900
EOF

test_expect_success 'a sample that is too small to have met the tail is allowed for' '
	./draw heavy 60 >few &&
	for limit in 60 200 100000
	do
		observes auto heavy 100 "P(|s| > $limit) < 0.005" --data a=few &&
		awk "\$1 > $limit { over++ } END { print over / NR; exit over / NR >= 0.005 }" noises ||
		return 1
	done &&
	grep modulo total.conf
'

test_expect_success 'a normal bound would not, and says so' '
	observes "Gamma(0.01, 100)" skewed 50 "P(|s| > 200) < 0.01" --bound normal 2>err &&
	grep "to be normal, and it is not" err &&
	awk "\$1 > 200 { over++ } END { exit over / NR < 0.02 }" noises
'

# The bound on the variance is all but exact here, so the sample gets three standard errors: 6%.
test_expect_success 'the stated moments hold for skewed terms' '
	for limit in 40 90
	do
		observes "Gamma(0.01, 100)" skewed 50 "var(|s|) < 50 * $limit" &&
		awk "{ s += \$1; q += \$1 ^ 2 } END { exit q / NR - (s / NR) ^ 2 >= 53 * $limit }" noises &&
		grep modulo total.conf &&
		observes "Gamma(0.01, 100)" skewed 50 "moment(4, |s|) < pow($limit, 5)" &&
		awk "{ s += \$1 ^ 4 } END { exit s / NR >= $limit ^ 5 }" noises || return 1
	done &&
	grep modulo total.conf
'

test_expect_success 'a few values far out rule out a normal fit' '
	specify "a[i] : auto" "P(|s| > 1000) < 0.01" "$SUM" &&
	noise solve --loop a.c:1 --set n=10 --data a=outliers a.spec 2>err &&
	grep "by the chernoff bound" err
'

test_expect_success 'a simulated mean that never met the tail proves nothing' '
	specify "a[i] : Gamma(0.000001, 1000000000)" "mean(|s|) < 100" "$SUM" &&
	solves_as none --set n=4 --bound simulated
'

test_expect_success 'a flag takes no value' '
	refuses "no-propagation takes no value" analyse --no-propagation=no x264 &&
	test_expect_code 2 "$ROOT/scripts/loop-profile.sh" --count=no x264 2>err &&
	grep "count takes no value" err &&
	test_expect_code 2 "$ROOT/scripts/passport.sh" plan --what-if=no a.cal 2>err &&
	grep "what-if takes no value" err
'

test_expect_success 'no damaged specification crashes the reader' '
	sed -n "/perforate: block/,/return s/p" sum.c >whole &&
	for seed in $(seq 150)
	do
		awk -v seed=$seed "BEGIN { srand(seed); RS = \"\001\" } {
			at = int(rand() * length(\$0)); from = int(rand() * length(\$0))
			printf \"%s\", substr(\$0, 1, at) substr(\$0, from, rand() * 6) substr(\$0, at + 1 + rand() * 6)
		}" whole >damaged.c &&
		{ "$TOOL" predict pattern=linear model=file file=damaged.c n=20 strategy=large:2 >out 2>err ||
		  { test $? = 2 && grep -q "^perforate: " err; }; } || return 1
	done
'

test_done
