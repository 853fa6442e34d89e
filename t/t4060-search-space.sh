#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck disable=SC2016,SC2034 # test bodies are expanded when they run

test_description='Whole searches: strategies, rates, and what comes after the greedy pass'

# shellcheck source=test-lib.sh
. "$(dirname "$0")/test-lib.sh"
# shellcheck source=lib-search.sh
. "$ROOT/t/lib-search.sh"

test_expect_success 'each loop gets the strategy and the rate that suit it' '
	new_project all strategies &&
	search --out all.out all/app.conf 0.01 >report &&
	setting () {
		planned_setting all.out/plan.conf "$(loop_named "$1" all/program.c)"
	} &&
	is truncate-end,15/16 "$(setting early)" &&
	is truncate-start,7/8 "$(setting late)" &&
	is modulo,1/4 "$(setting most)" &&
	setting total | grep "15/16,extrapolate" &&
	is "modulo random truncate-end truncate-start" \
		"$(sed 1d all.out/single.tsv | cut -f 2 | sort -u | paste -s -d " " -)" &&
	grep "Keeps the last 1/8 of the iterations, of about 1000000 each time" report &&
	grep "Keeps 3 of every 4 iterations" report
'

test_expect_success EXPENSIVE 'a trial that shows no promise on the hardest input is spared the others' '
	new_project spared two-loops &&
	search --out spared.out --train spared/1.in --train spared/9.in --train spared/2.in \
		--margin 1 spared/app.conf 0.05 &&
	trial () {
		grep "^$(loop_named "$1" spared/program.c).*	$2	$3	" spared.out/single.tsv |
		cut -f 5,7,13,15 | tr "\t" " "
	} &&
	is "0.09 over-bound - -" "$(trial second modulo 1/2)" &&
	is "0.09 over-bound - 9.in" "$(trial second truncate-end 1/2)" &&
	is "0.04 ok no better than modulo,1/2 1.in" "$(trial first random 1/2)" &&
	trial first truncate-end 1/2 | grep "^0.04 .* -$" &&
	is "$(loop_named first spared/program.c)" "$(planned_loops spared.out/plan.conf)"
'

test_expect_success '--classic tries one strategy at one rate, on one input' '
	new_project classic two-loops &&
	search --classic --out classic.out --train classic/1.in --train classic/9.in \
		classic/app.conf 0.045 >report &&
	is "modulo	1/2" "$(sed 1d classic.out/single.tsv | cut -f 2,3 | sort -u)" &&
	is 1.in "$(sed 1d classic.out/inputs.tsv | cut -f 1)" &&

	# The harmonic mean of 0.2 and 0.78 beats that of 0.5 and 0.11.
	is 1 "$(cell classic.out/cumulative.tsv "$(loop_named second classic/program.c)" step)" &&
	is over-bound "$(cell classic.out/cumulative.tsv "$(loop_named first classic/program.c)" verdict)" &&
	is "$(loop_named second classic/program.c)" "$(planned_loops classic.out/plan.conf)" &&
	grep "method: *classic" report
'

test_expect_success "a macro's loop is perforated in one function, if not in all" '
	new_project parts parts &&
	search --out parts.out parts/app.conf 0.01 &&
	loop=$(loop_named generated parts/program.c)3 &&
	is over-bound "$(cell parts.out/single.tsv "$loop" verdict)" &&
	is "$loop@fill_spare" "$("$TOOL" plan read parts.out/plan.conf | cut -d , -f 1)"
'

test_expect_success EXPENSIVE,VALGRIND 'a small loop becomes a candidate once the hot one has shrunk' '
	new_project late late &&
	full_search --out late.out late/app.conf 0.01 &&
	small=$(loop_named small late/program.c) &&
	holds "$(cell late.out/single.tsv "$small" share) < 0.01" &&
	is "$small $(loop_named harmless late/work.h)" "$(planned_loops late.out/plan.conf)"
'

test_expect_success 'a loop that a later one has made idle is dropped' '
	new_project nested nested &&
	search --out nested.out nested/app.conf 0.05 &&
	is "add add drop" "$(awk -F "\t" "\$9 == \"ok\" { print \$16 }" nested.out/cumulative.tsv |
		grep -v change | paste -s -d " " -)" &&
	is "$(loop_named outer nested/program.c)" "$(planned_loops nested.out/plan.conf)"
'

test_expect_success 'a loop whose time goes into a library counts by its time' '
	new_project library library &&
	(cd library && "$CC" -O2 -fplugin="$PLUGIN" -fplugin-arg-perforate-mode=count program.c && ./a.out) &&
	"$TOOL" profile --format tsv --all library/perforate.out >counts &&
	awk -F "\t" -v OFS="\t" "
		\$1 == \"loop\" { for (i = 1; i <= NF; i++) if (\$i == \"coverage\") at = i }
		/^program.c|\/program.c:/ { \$at = 0.9 } 1" counts >times &&
	mkdir loops &&
	awk -f "$ROOT/scripts/lib/search/select.awk" counts | cat times - |
		(cd loops && awk -f "$ROOT/scripts/lib/search/candidates.awk" min_share=0.01 groups=yes) &&
	grep "^loop=.*$(loop_named searches library/program.c)" loops/00001 &&
	grep "^share=0.00" loops/00001 &&
	grep "^cost=0.9000" loops/00001
'

test_expect_success EXPENSIVE,VALGRIND 'a loop that the optimiser removes is no gain, beside one that is' '
	new_project idle idle &&
	full_search --out idle.out idle/app.conf 0.01 >report &&
	loop=$(loop_named removed idle/program.c) &&
	holds "$(cell idle.out/single.tsv "$loop" estimate) > 1.2" &&
	is no-gain "$(cell idle.out/single.tsv "$loop" verdict)" &&
	grep "no-gain .*saves too few instructions" report &&
	is "$(loop_named harmless idle/work.h)" "$(planned_loops idle.out/plan.conf)"
'

test_expect_success 'a search that runs out of its budget says so, and the next goes on' '
	new_project budget harmless &&
	sed -i "s/\"make\"/\"sleep 2; make\"/" budget/app.conf &&
	search --budget 1s --out budget.out budget/app.conf 0.01 >report &&
	grep "The budget cut the search short" report &&
	is "" "$(planned_loops budget.out/plan.conf)" &&
	test ! -e budget.out/logs/build-switch.log &&
	search --budget 1.5h --out budget.out budget/app.conf 0 >report &&
	! grep budget.cut report &&
	test -s budget.out/logs/build-switch.log
'

test_expect_success 'what the plan leaves to one trial of a loop speaks for its others' '
	next_move () {
		tr " " "\t" <<-EOF | awk -f "$ROOT/scripts/lib/next-move.awk" point=now members= \
			expected=1 base=0 negligible=0.001 least=1.01
		row verdict qos gain notes closed saved added tried_on replaced estimate tried_at
		single/1-0-0 ok 0.01 2 - no-gain $1 0.01 now none 2 1
		single/1-0-1 ok 0.01 4 - - - - - - 4 -
		single/2-0-0 ok 0.01 1.25 - - - - - - 1.25 -
		EOF
	} &&
	is single/1-0-1 "$(next_move 0.5)" &&
	is single/2-0-0 "$(next_move 0.005)"
'

test_done
