#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck disable=SC2016,SC2034 # test bodies are expanded when they run

test_description='Whole searches with constants, caps, held values and options'

# shellcheck source=test-lib.sh
. "$(dirname "$0")/test-lib.sh"
# shellcheck source=lib-search.sh
. "$ROOT/t/lib-search.sh"

# search_part PART OPTION...
search_part () {
	part=$1 && shift &&
	(cd tuned && search --out "../$part.out" --build make --run "./program \"\$INPUT\" $part" --train 1.in "$@") >report
}

test_expect_success 'a constant is found in a function that takes no time' '
	new_project tuned tuned &&
	search_part simulate --kinds constant 0.01 &&
	planned_setting simulate.out/plan.conf "$(loop_named safety tuned/program.c)" >setting &&
	holds "$(cut -d , -f 2 setting) >= 0.016" &&
	grep "in place of 0.001" report
'

test_expect_success 'a loop that runs until it has converged is capped' '
	search_part solve --kinds cap 0.01 &&
	planned_setting solve.out/plan.conf "$(loop_named converges tuned/program.c)" | grep "^cap," &&
	grep "Leaves after at most" report
'

test_expect_success 'a check that no input fails is not capped' '
	search_part check --kinds cap 0.01 &&
	is "" "$(planned_setting check.out/plan.conf program.c)" &&
	is refused "$(cell check.out/single.tsv "$(loop_named checks tuned/program.c)" verdict)" &&
	says "it may be a check or a lookup"
'

test_expect_success 'a loop whose holes spoil the output holds its values' '
	search_part paint --kinds loop,hold 0.01 &&
	is modulo,15/16,hold "$(planned_setting paint.out/plan.conf "$(loop_named fills tuned/program.c)")"
'

test_expect_success 'options and build flags are searched together, under one bound' '
	cat >tuned/app.conf <<-\EOF &&
	build = "make CPPFLAGS=\"$FLAGS\"";
	run = "test -n \"$out\" && ./program \"$INPUT\" mean \"$ROUNDS\"";
	options = (
		{ name = "ROUNDS"; values = [16, 1, 4, 8]; },
		{ name = "FLAGS"; values = ["", "-DSAMPLES=20000 -DQUOTED=\\\"$(it)\\\""]; },
		{ name = "out"; values = ["a b"]; }
	);
	inputs = { train = ["1.in"]; };
	EOF
	search --kinds option --out options.out tuned/app.conf 0.005 >report &&
	"$TOOL" plan read options.out/plan.conf | cut -f 1 >actual &&
	printf "%s\n" "FLAGS=-DSAMPLES=20000 -DQUOTED=\\\"\$(it)\\\"" ROUNDS=4 >expect &&
	test_cmp expect actual &&
	grep -x "  ROUNDS=4" report &&
	! grep "add to the compiler" report
'

test_expect_success 'a check runs with the options of the plan, which must be declared' '
	"$ROOT/scripts/qos-check.sh" tuned/app.conf options.out/plan.conf >tap &&
	grep "^ok.*the speedup is [12][0-9]\." tap &&
	sed "s/ROUNDS/TURNS/g" tuned/app.conf >tuned/other.conf &&
	test_expect_code 2 "$ROOT/scripts/qos-check.sh" tuned/other.conf options.out/plan.conf 2>err &&
	grep "sets the option ROUNDS, which other does not declare" err
'

test_expect_success 'an option from the command line joins the loops in one plan' '
	search_part "mean \$N" --kinds loop,option --option N=8,4,1 0.005 &&
	"$TOOL" plan read "mean \$N.out/plan.conf" >knobs &&
	grep -x "N=4	option" knobs && grep "^work.h:.*15/16" knobs
'

test_expect_success '--kinds names what it does not know, and what makes no sense' '
	while read -r kinds cause
	do
		test_expect_code 2 search --kinds "$kinds" tuned/app.conf 0.1 2>err && grep -e "$cause" err || return 1
	done <<-\EOF &&
	loops		not .loops.
	cap,no-cap	leaves nothing
	hold		needs loop
	EOF
	test_expect_code 2 search --classic --kinds cap tuned/app.conf 0.1 2>err &&
	grep "only loops" err
'

test_done
