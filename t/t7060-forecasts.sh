#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck disable=SC2016,SC2034 # test bodies are expanded when they run

test_description='predicted noise in a whole search'

# shellcheck source=test-lib.sh
. "$(dirname "$0")/test-lib.sh"
# shellcheck source=lib-search.sh
. "$ROOT/t/lib-search.sh"

# trials TSV: the setting and the verdict of each
trials () {
	awk -F '\t' 'NR > 1 { print $2 "," $3 ($8 == "yes" ? ",extrapolate" : ""), $7 }' "$1" | sort
}

test_expect_success 'the report bounds the noise of a planned loop, and says on what' '
	new_project ramp ramp &&
	search --only ramp --out results ramp/app.conf 0.01 >report &&
	planned_setting results/plan.conf "$(loop_named ramp ramp/program.c)" | grep "^modulo,.*,extrapolate" &&
	grep -A 1 "Its sum, about 2.*e+06, is off by at most .* in 99% of executions" report >bound &&
	grep "^    if .*\.$" bound
'

test_expect_success 'and leaves out a bound that tells nothing' '
	printf "%s\t" loop strategy rate extrapolate pattern whole_bound whole_original bound_kind assumption >forecasts &&
	printf "tells\n" >>forecasts &&
	printf "%s\tmodulo\t1/2\tno\tsum\t%s\t1857\tchebyshev\tso\t%s\n" a.c:1 15850 no a.c:2 158 yes >>forecasts &&
	ROOT=$ROOT sh -c "root=\$ROOT state=. && . \"\$root/scripts/lib/common.sh\" &&
		. \"\$root/scripts/lib/search/search.sh\" &&
		explain_noise a.c:1 1:modulo,1/2 && explain_noise a.c:2 2:modulo,1/2" >lines &&
	test 2 = "$(wc -l <lines)" &&
	grep "off by at most 158 in" lines
'

test_expect_success 'the plans of the front are offered as levels' '
	level=$(awk -F "\t" "\$NF == 1 { print \$12 }" results/front.tsv) &&
	test -f "results/$level" &&
	grep -e "-fplugin-arg-perforate-level=.*/results/$level" report
'

test_expect_success 'a record build that fails does not end the search' '
	new_project frail ramp &&
	sed -i "s/\"make\"/\"test \$PERFORATE_BUILD_KIND != record \&\& make\"/" frail/app.conf &&
	search --only ramp --out frail.out frail/app.conf 0.01 >report &&
	grep "terms could not be recorded" report &&
	grep "^Speedup" report
'

test_done
