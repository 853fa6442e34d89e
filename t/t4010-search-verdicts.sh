#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck disable=SC2016,SC2034 # test bodies are expanded when they run

test_description='Whole searches: the verdict on each loop, and the plan'

# shellcheck source=test-lib.sh
. "$(dirname "$0")/test-lib.sh"
# shellcheck source=lib-search.sh
. "$ROOT/t/lib-search.sh"

test_expect_success 'each loop gets its verdict, and only the harmless one is planned' '
	new_project all verdicts &&
	full_search --out all.out all/app.conf 10% >report &&
	test_cmp all.out/report.txt report &&
	is "loop strategy rate share qos speedup verdict" \
		"$(head -n 1 all.out/single.tsv | cut -f 1-7 | tr "\t" " ")" &&

	harmless=$(loop_named harmless all/work.h) &&
	is ok "$(cell all.out/single.tsv "$harmless" verdict)" &&
	is 1/2 "$(cell all.out/single.tsv "$harmless" rate)" &&
	for pair in crashes=crash hangs=hang babbles=bad-output loses=over-bound endless=refused
	do
		loop=$(loop_named "${pair%=*}" all/program.c) &&
		is "${pair#*=}" "$(cell all.out/single.tsv "$loop" verdict)" || return 1
	done &&
	loss=$(cell all.out/single.tsv "$(loop_named loses all/program.c)" qos) &&
	holds "$loss > 0.2499 && $loss < 0.2501" &&
	says "crash .*SIGABRT.* on 1.in" &&
	says "stdout has a new line .#. on 1.in" &&

	is "$harmless" "$(planned_loops all.out/plan.conf)" &&
	is ok "$(cell all.out/cumulative.tsv "$harmless" verdict)" &&
	grep "plan is unvalidated" report &&
	none_working_in all.out
'

test_expect_success 'a small gain does not crowd out a large one, and the flags deliver it' '
	new_project "my é" two-loops &&
	search --out "my é out" "my é/app.conf" 0.045 >report &&
	grep -e -fplugin-arg-perforate-level= report &&
	flags=$(grep -e -fplugin= report) &&
	eval "\$CC -O2 $flags -o perforated \"my é/program.c\"" &&
	is 104 "$(./perforated "my é/1.in")" &&
	grep "in place of.*	swap	" "my é out/cumulative.tsv" &&
	grep "^Loss 0.0400 on the worst input" report
'

test_expect_success 'a plan that fails on a validation input is cut back, and is then not validated' '
	new_project back two-loops &&
	search --out back.out --train back/4.in --validate back/9.in back/app.conf 0.10 >report &&
	says "Backed off from a plan of 2 knobs, .* a loss of 0.13 on 9.in" &&
	says "Train on 9.in too" &&
	is "$(loop_named first back/program.c)" "$(planned_loops back.out/plan.conf)" &&
	grep "^9.in	validation	0.04	" back.out/inputs.tsv &&
	says "unvalidated: the validation inputs .* took part in the choice" &&
	grep "^validated = false" back.out/plan.conf &&
	grep "^validation = .*took part in the choice" back.out/plan.conf
'

test_expect_success 'an input that has turned one plan down turns the next down without a build' '
	echo 30 >back/30.in &&
	sed -i "s/first\[2000000\], second\[1000000\]/first[1000000], second[2000000]/" back/program.c &&
	search --budget 1h --out hard.out --train back/4.in --validate back/30.in back/app.conf 0.10 >report 2>err &&
	says "Backed off from .* a loss of 0.34 on 30.in" &&
	is "$(loop_named first back/program.c)" "$(planned_loops hard.out/plan.conf)" &&
	is 2 "$(grep -c "the final check of" err)" &&
	is 1 "$(grep -c "^building .* (final)" err)"
'

test_expect_success 'the report warns of output that a plan drops and the extractor does not miss' '
	mkdir blind && cp "$FIXTURES/search/work.h" blind && cat >blind/copy.c <<-\EOF &&
	#include "work.h"
	int main(void)
	{
		for (int line = 0; line < 40000; line++)
			printf("%.3f\n", sample(sample(sample(line)) > 0));
	}
	EOF
	(cd blind && search --out ../blind.out --build "gcc -O1 -o copy copy.c" --run ./copy --extract "sed 10q" 0.01) >report &&
	says "^With the plan, the program writes [1-9][0-9]% less, and the loss does not show it" &&
	says "It reads or writes files" &&
	! grep "does not show it" back.out/report.txt
'

test_expect_success VALGRIND 'a loop that leaves memory unset is not planned; that is a result' '
	new_project unset unset &&
	full_search --no-patch --out unset.out unset/app.conf 0.10 >report &&
	loop=$(loop_named fills unset/program.c) &&
	grep "^$loop.*	0	.*	memory-error	" unset.out/single.tsv &&
	grep "uninitialised value" report &&
	grep "The plan is empty" report &&
	"$TOOL" plan read unset.out/plan.conf >knobs &&
	test ! -s knobs
'

test_expect_success VALGRIND 'a loss that only the real build has is traced to unset memory' '
	new_project stale stale &&
	loop=$(loop_named fills stale/program.c) &&
	full_search --no-patch --only "${loop%:}" --out stale.out stale/app.conf 0.10 2>err &&
	grep "it failed: memory-error" err &&
	test_must_fail grep "it failed: over-bound" err &&
	grep "^$loop.*	0	.*	memory-error	" stale.out/single.tsv
'

test_expect_success VALGRIND 'one failed check finds all the loops that leave memory unset' '
	new_project twice unset &&
	sed -i "s/^int main(void)/int fill(void)/; s/CELLS 2000000/CELLS 400000/" twice/program.c &&
	sed -n "/^int fill/,\$ { s/int fill/int refill/; s/fills/again/; p }" twice/program.c >again &&
	cat again >>twice/program.c &&
	echo "int main(void) { return fill() + refill(); }" >>twice/program.c &&
	full_search --no-patch --out twice.out twice/app.conf 0.10 2>err &&
	is 1 "$(grep -c "it failed: memory-error" err)" &&
	is 2 "$(grep "	memory-error	" twice.out/single.tsv | cut -f 1 | sort -u | wc -l)"
'

test_expect_success VALGRIND 'the memory errors of the original are not held against a loop' '
	new_project sloppy harmless &&
	sed -i "s/return 0;/if (*(volatile char *)malloc(1) == 42) puts(\"?\"); &/" sloppy/program.c &&
	full_search --no-patch --out sloppy.out sloppy/app.conf 0.10 2>err &&
	grep "checking the original" err &&
	is "$(loop_named harmless sloppy/work.h)" "$(planned_loops sloppy.out/plan.conf)"
'

test_expect_success 'the loops of a macro are one candidate' '
	new_project macro macro &&
	search --out macro.out macro/app.conf 0 &&
	loop=$(loop_named generated macro/program.c) &&
	is "${loop}3" "$(cell macro.out/single.tsv "$loop" loop)" &&
	share=$(cell macro.out/single.tsv "$loop" share) &&
	holds "$share > 0.01 && $share < 0.04"
'

test_expect_success 'a vandal harms neither the source, nor the input, nor the next trial' '
	new_project vandal vandal &&
	mkdir precious &&
	echo 2 >vandal/table &&
	echo 3 >precious/linked &&
	echo 5 >precious/input &&
	ln -s "$PWD/precious/linked" vandal/link &&
	{ snapshot vandal && snapshot precious; } >before &&
	search --out vandal.out --jobs 1 --train precious/input vandal/app.conf 0.10 &&
	{ snapshot vandal && snapshot precious; } >after &&
	test_cmp before after &&
	is crash "$(cell vandal.out/single.tsv "$(loop_named vandal vandal/program.c)" verdict)" &&
	holds "$(cell vandal.out/single.tsv "$(loop_named harmless vandal/work.h)" qos) < 0.001"
'

test_done
