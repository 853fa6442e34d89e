#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck disable=SC2016,SC2034 # test bodies are expanded when they run

test_description='terms are recorded and fitted, and predicted noise is held against observed'

# shellcheck source=test-lib.sh
. "$(dirname "$0")/test-lib.sh"
# shellcheck source=lib-plugin.sh
. "$ROOT/t/lib-plugin.sh"
# shellcheck source=lib-search.sh
. "$ROOT/t/lib-search.sh"
# shellcheck source=lib-noise.sh
. "$ROOT/t/lib-noise.sh"

# record DIRECTORY COMMAND...
record () {
	directory=$1 && shift &&
	rm -rf "$directory" &&
	PERFORATE_OUT=$directory "$@" >out
}

# analysed MARK COLUMN...: of that loop of terms.c, from the file "table"
analysed () {
	mark=$1 && shift &&
	figures "$(knob terms.c "$mark")" "$@"
}

# agrees MARK COLUMN VALUE TOLERANCE: in every row
agrees () {
	analysed "$1" "$2" | awk "(\$1 / ($3) - 1) ^ 2 > $4 ^ 2 { print; exit 1 } END { if (!NR) exit 1 }"
}

# recorder SOURCE ARGUMENT...: compiles what is on stdin to ./recorder
recorder () {
	cat >"$1" &&
	with_plugin gcc -O2 +mode=record -o recorder "$@"
}

test_expect_success 'a record build computes what a plain one does' '
	cp "$FIXTURES/terms.c" . &&
	echo 1 1 3000 >fitted.in && echo 2 1 3000 >alike.in && echo 3 3 3000 >wider.in &&
	gcc -O2 -o plain terms.c -lm &&
	with_plugin gcc -O2 +mode=record -o terms terms.c -lm &&
	for input in fitted alike wider
	do
		record $input ./terms $input.in &&
		./plain $input.in >expect &&
		test_cmp expect out || return 1
	done
'

test_expect_success 'the family and the model are found' '
	noise analyse --format tsv --rates 0.5 fitted alike >table &&
	prints "sum iid iid chernoff held-out" analysed independent pattern suggested model bound_kind observed_on &&
	prints "sum overlap:5 overlap" analysed overlapping pattern suggested model &&
	prints "mean walk walk" analysed walking pattern suggested model &&
	prints "sum-division gamma chebyshev" analysed dividing pattern model bound_kind &&
	prints "argmin-sum simulated simulated" analysed choosing pattern model bound_kind &&
	holds "$(analysed choosing analytic) > 3 * $(analysed choosing bound)" &&
	analysed independent distribution | grep "^U(.*,1)$" &&
	analysed dividing distribution | grep -E "^Gamma\((1\.9|2)"
'

test_expect_success 'predicted and observed noise are those of the formulas' '
	half_normal="sqrt(2 / 3.14159)" &&
	for column in predicted observed
	do
		agrees independent $column "$half_normal * sqrt(40 / 12)" 0.06 &&
		agrees overlapping $column "$half_normal * sqrt(40 / 12)" 0.06 &&
		agrees walking $column "$half_normal * sqrt(20 / 12) / 40" 0.06 &&
		agrees dividing ${column}_sd "sqrt((1 / 39 - 1 / 79) / 12)" 0.06 || return 1
	done &&
	bernstein="sqrt(2 * 40 / 12 * log(200)) + log(200) / 6" &&
	agrees independent bound "$bernstein" 0.02 &&
	agrees independent worst 20 0.01 &&
	predict pattern=argmin-sum model=iid-uniform a=0 b=1 L=6 n=40 m=20 trials=50000 eps=0.0025 &&
	agrees choosing observed "$(sed -n "s/^mean.//p" predicted)" 0.1 &&
	agrees choosing simulated "$(sed -n "s/^simulated.//p" predicted)" 0.06
'

for strategy in modulo truncate-end truncate-start random
do
	test_expect_success "under $strategy, nothing is flagged on inputs like the fitted ones" '
		noise analyse --format tsv --strategy $strategy fitted alike >table &&
		for loop in independent overlapping walking dividing choosing
		do
			prints "-
-
-" analysed $loop flag || return 1
		done
	'
done

test_expect_success 'on wider inputs, under-predictions are flagged' '
	noise analyse --format tsv --rates 1/2 fitted wider >table &&
	prints mean,bound analysed independent flag &&
	noise analyse fitted wider >report &&
	grep "^  [0-9] *sum  .* chernoff .*% *UNDER-PREDICTED$" report
'

# Each of the five loops has two rows, and all but an argmin have a bound even from few executions.
for kind in skewed sparse heavy mixed
do
	test_expect_success "for $kind terms, no bound is exceeded more often than it states" '
		{ test -x odd || with_plugin gcc -O2 +mode=record -o odd "$FIXTURES/noise/odd-terms.c" -lm; } &&
		record unseen ./odd $kind 1 1500 &&
		for executions in 1 12 60 600
		do
			record seen ./odd $kind $((executions + 1)) $executions &&
			"$TOOL" analyse --list seen | "$TOOL" analyse --held-out unseen \
				"modulo,1/2,extrapolate truncate-end,3/4,extrapolate" seen >table &&
			awk -F "	" -v least=$((executions > 50 ? 10 : executions > 1 ? 8 : 0)) "
				NR > 1 && \$29 != \"-\" { bounds++; if (\$30 > 0.01 || \$27 > \$31) { print; exit 1 } }
				END { if (bounds < least) exit 1 }" table || return 1
		done
	'
done

test_expect_success 'a bound that is over half the result is not shown' '
	noise analyse --rates 3/4 --format tsv seen >table &&
	prints no figures "$(knob "$FIXTURES/noise/odd-terms.c" sum)" tells &&
	noise analyse --rates 3/4 seen >report &&
	grep "^  [0-9] *sum  .* too wide " report &&
	noise analyse --rates 1/2 --format tsv fitted >table &&
	prints yes analysed independent tells
'

test_expect_success 'the report has the five tables and the histograms' '
	noise analyse fitted >report &&
	for title in Loops Moments Bounds Argmin-sum "Worst case" Terms
	do
		grep "^$title" report || return 1
	done &&
	! grep "(none)" report &&
	grep "####|" report &&
	grep "is observed on the executions that its model was fitted to" report
'

test_expect_success 'the observed noise is what a perforated build has' '
	cat >once.c <<-\EOF &&
	#include <stdio.h>
	int main(int argc, char **argv)
	{
		double sum = 0;
		int i = 0;
		do {
			if (i % 5)
				sum += i * i % 17;
			sum -= 0.25 * argc;
		} while (++i < 1001);
		printf("%.10g\n", sum);
	}
	EOF
	recorder same.c <once.c &&
	record once ./recorder &&
	for strategy in modulo truncate-start random
	do
		noise analyse --format tsv --strategy $strategy --rates 3/4 once >table &&
		with_plugin gcc +loop=once.c:6,$strategy,3/4,extrapolate -o applied once.c &&
		holds "(($(./applied) - $(cat out)) ^ 2 / $(figures same.c:6 observed) ^ 2 - 1) ^ 2 < 1e-9" ||
		return 1
	done
'

test_expect_success 'terms that no model covers are simulated' '
	recorder ramp.c <<-\EOF &&
	#include <stdlib.h>
	int main(void)
	{
		static volatile double sink;
		for (int round = 0; round < 500; round++) {
			double sum = 0;
			for (int i = 0; i < 400; i++)
				sum += i + drand48();
			sink = sum;
		}
	}
	EOF
	record ramp ./recorder &&
	noise analyse --format tsv --strategy truncate-end --rates 1/2 ramp >table &&
	prints "simulated simulated -" figures ramp.c:7 model bound_kind flag &&
	holds "($(figures ramp.c:7 predicted) / 40000 - 1) ^ 2 < 1e-4"
'

test_expect_success 'an argmin whose costs do not follow its sums gets no prediction' '
	recorder unlike.c <<-\EOF &&
	#include <stdlib.h>
	int main(void)
	{
		static volatile double sink;
		for (int round = 0; round < 200; round++) {
			double best = 1e9, greatest = 0;
			for (int c = 0; c < 9; c++) {
				double sum = 0;
				for (int i = 0; i < 9; i++)
					sum += drand48();
				sum += 1000 * drand48();
				if (sum < best)
					best = sum;
			}
			for (int c = 0; c < 9; c++) {
				double sum = 0;
				for (int i = 0; i < 10; i++)
					sum += i % 2 ? 0 : drand48();
				if (sum > greatest)
					greatest = sum;
			}
			sink = best + greatest;
		}
	}
	EOF
	record unlike ./recorder &&
	noise analyse --format tsv --rates 1/2 unlike >table &&
	test -z "$(figures unlike.c:7 pattern)" &&
	prints "argmin-sum 0" figures unlike.c:15 pattern max &&
	holds "$(figures unlike.c:15 original) > 3"
'

test_expect_success 'PERFORATE_LOOPS chooses loops, and PERFORATE_VARY varies their sums' '
	record one env PERFORATE_LOOPS="$(knob terms.c walking)" ./terms fitted.in &&
	noise analyse --format tsv --rates 1/2 one >table &&
	has_lines 2 table &&
	with_plugin gcc +mode=record -o recorder once.c &&
	record exact ./recorder && exact=$(cat out) &&
	record varied env PERFORATE_VARY=250 ./recorder &&
	test ! -e varied &&
	holds "(($(cat out) / $exact - 1) ^ 2 - 0.0625) ^ 2 < 1e-12" &&
	once=$(cat out) &&
	record varied env PERFORATE_VARY=-250 ./recorder &&
	holds "(($(cat out) + $once) / $exact - 2) ^ 2 < 1e-12" &&
	record varied env PERFORATE_VARY=much ./recorder 2>err &&
	grep "PERFORATE_VARY: ignoring much" err
'

test_expect_success 'memory and disk stay bounded, and the sample is of the whole run' '
	recorder long.c <<-\EOF &&
	int main(void)
	{
		static volatile double sink;
		double sum = 0;
		for (int i = 0; i < 30000000; i++)
			sum += i % 7;
		for (int round = 0; round < 4000000; round++) {
			sink = sum;
			sum = 0;
			for (int i = 0; i < 4; i++)
				sum += round + i;
		}
	}
	EOF
	(ulimit -v 60000 && record long ./recorder) &&
	holds "$(du -sk long | cut -f 1) < 16000" &&
	noise analyse --format tsv --rates 1/2 long >table &&
	prints yes figures long.c:5 cut &&
	holds "($(figures long.c:5 whole_original) / 9e7 - 1) ^ 2 < 1e-8" &&
	noise analyse --rates 1/2 long >report &&
	grep "long.c:5:.* runs too long to record whole" report &&
	holds "($(figures long.c:10 original) / 8e6 - 1) ^ 2 < 0.05 ^ 2" &&
	holds "($(figures long.c:10 fitted_executions) / 2000 - 1) ^ 2 < 0.1 ^ 2"
'

test_expect_success 'threads, forks, exceptions and a crash lose no whole execution' '
	cat >wild.cc <<-\EOF &&
	#include <csignal>
	#include <sys/wait.h>
	#include <thread>
	#include <unistd.h>
	static volatile int sink;
	static int term(int i, int bad) { if (i == bad) throw i; return i; }
	static void work()
	{
		for (int round = 0; round < 200; round++)
			try {
				int sum = 0;
				for (int i = 0; i < 10; i++)
					sum += term(i, round % 2 ? 5 : -1);
				sink = sum;
			} catch (int) {
			}
	}
	int main()
	{
		std::thread first(work), second(work);
		first.join();
		second.join();
		if (fork())
			wait(NULL);
		work();
		raise(SIGKILL);
	}
	EOF
	with_plugin g++ -O2 -pthread +mode=record -o recorder wild.cc &&
	! record wild ./recorder &&
	noise analyse --format tsv --rates 1/2 wild >table &&
	prints "400 45 0 5" figures wild.cc:12 fitted_executions original original_sd observed
'

test_expect_success 'a long sum of independent terms is bounded at its whole length' '
	recorder many.c <<-\EOF &&
	#include <stdlib.h>
	int main(void)
	{
		double sum = 0;
		for (int i = 0; i < 5000000; i++)
			sum += drand48();
		return sum < 0;
	}
	EOF
	record many ./recorder &&
	noise analyse --format tsv --rates 1/2 many >table &&
	holds "($(figures many.c:5 whole_bound) / sqrt(5e6 / 12 / 0.005) - 1) ^ 2 < 1e-4"
'

test_expect_success 'threads that end in the middle of a loop give their buffers back' '
	recorder quit.c -pthread <<-\EOF &&
	#include <pthread.h>
	static int term(int i, void *quits) { if (quits && i == 5) pthread_exit(0); return i; }
	static void *work(void *quits)
	{
		long sum = 0;
		for (int i = 0; i < 10; i++)
			sum += term(i, quits);
		return (void *)sum;
	}
	int main(void)
	{
		pthread_t thread;
		for (int i = 0; i < 50; i++)
			pthread_create(&thread, 0, work, &thread), pthread_join(thread, 0);
		return work(0) == 0;
	}
	EOF
	record quit ./recorder &&
	noise analyse --format tsv --rates 1/2 quit >table &&
	prints "1 45" figures quit.c:6 fitted_executions original
'

test_expect_success 'recursion is recorded alike, inlined or not; an infinite sum does not trap' '
	cat >tree.c <<-\EOF &&
	#include <fenv.h>
	#include <math.h>
	static inline int leaves(int depth)
	{
		int sum = 0;
		for (int i = 0; i < 4; i++)
			sum += depth ? leaves(depth - 1) : i > -depth;
		return sum;
	}
	double terms[] = {1, 2, INFINITY, 3};
	int main(int argc, char **argv)
	{
		double sum = 0;
		feenableexcept(FE_INVALID);
		for (int i = 0; i < 4; i++)
			sum += terms[i];
		return leaves(argc + 1) != 48 || !isinf(sum);
	}
	EOF
	for level in -O0 -O3
	do
		with_plugin gcc $level -D_GNU_SOURCE +mode=record -o recorder tree.c -lm &&
		record tree ./recorder &&
		noise analyse --format tsv --rates 1/2 tree >table &&
		prints 21 figures tree.c:6 fitted_executions || return 1
	done
'

test_expect_success 'a directory that cannot be written costs one warning' '
	PERFORATE_OUT=terms.c/below ./terms fitted.in >out 2>err &&
	./plain fitted.in >expect &&
	test_cmp expect out &&
	has_lines 1 err &&
	grep "cannot record terms in .*: not a directory" err
'

test_expect_success 'a file that is cut off is read; a damaged or a later one is named' '
	file=$(echo one/*.terms) && cp "$file" whole &&
	head -c 100000 whole >"$file" &&
	noise analyse --format tsv one >table &&
	has_lines 4 table &&
	{ printf "perfterm\002" && tail -c +10 whole; } >"$file" &&
	test_expect_code 1 noise analyse one 2>err &&
	grep "$file: it has format 2, and this version knows only 1" err &&
	{ cat whole terms.c; } >"$file" &&
	test_expect_code 1 noise analyse one 2>err &&
	grep "$file: no record of terms starts at byte $(wc -c <whole)" err
'

test_expect_success 'damage anywhere in a file crashes nothing' '
	record few env PERFORATE_LOOPS="$(knob terms.c choosing)" ./terms fitted.in &&
	file=$(echo few/*.terms) && head -c 7000 "$file" >whole &&
	awk "BEGIN { srand(1); for (i = 0; i < 60; i++) print int(rand() * 200), int(rand() * 256) }" |
	while read -r offset byte
	do
		cp whole "$file" &&
		printf "\\$(printf %o "$byte")" | dd of="$file" bs=1 seek="$offset" conv=notrunc 2>err &&
		{ echo terms.c:84 | "$TOOL" analyse modulo,1/2 few >table 2>err || test $? = 1; } ||
		return 1
	done
'

test_expect_success 'bad options are named' '
	refuses "eps must be a number between 0 and 1, not .1." analyse --eps 1 fitted &&
	refuses "cannot use .modulo,2" analyse --rates 2 fitted &&
	refuses "cannot use .modulo,\*" analyse --rates "*" fitted &&
	refuses "cannot use .sideways" analyse --strategy sideways fitted &&
	refuses "unknown application .nothing." analyse nothing &&
	refuses "give APP" analyse &&
	mkdir empty &&
	test_expect_code 1 noise analyse empty 2>err &&
	grep "empty holds no .*mode=record" err
'

test_expect_success 'a whole program: chosen loops, their effect on the output, and simulation' '
	mkdir "a project" && cp terms.c ./*.in "a project" &&
	cat >"a project/app.conf" <<-\EOF &&
	build = "gcc -O2 -o terms terms.c -lm";
	run = "./terms \"$INPUT\"";
	inputs = { train = ["fitted.in"]; validate = ["alike.in"]; };
	EOF
	noise analyse --out results --rates 3/4 --only independent --only greatest \
		"a project/app.conf" >report &&
	test_cmp report results/noise/report.txt &&
	grep "^  1  sum  .* 40  *3000  .* iid  *$(knob terms.c independent):" report &&
	grep "^  2  unrecognised .*$(knob terms.c greatest):" report &&
	cp results/noise/effects.tsv table &&
	prints propagated analysed independent method &&
	prints simulated analysed greatest method &&
	# The output is the mean of six figures, one of which is the mean square of this sum.
	# Its noise, 15.8%, lies midway between two variations, each of which costs its square.
	agrees independent predicted_loss "(0.064 ^ 2 + 0.256 ^ 2) / 2 / 6" 0.3 &&
	agrees greatest observed_loss "$(analysed greatest predicted_loss)" 0.2 &&
	{ ! command -v gnuplot || grep "<svg" results/noise/terms-1.svg; }
'

test_done
