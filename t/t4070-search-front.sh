#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck disable=SC2016,SC2034 # test bodies are expanded when they run

test_description='Whole searches: the front, the program'\''s own options, bias and noise'

# shellcheck source=test-lib.sh
. "$(dirname "$0")/test-lib.sh"
# shellcheck source=lib-search.sh
. "$ROOT/t/lib-search.sh"

# front_column DIRECTORY NAME
front_column () {
	awk -F '\t' -v name="$2" '
		NR == 1 { for (i = 1; i <= NF; i++) column[$i] = i }
		NR > 1 { print $column[name] }' "$1/front.tsv" | paste -s -d ' ' -
}

# screened DIRECTORY: the trials of the switch build, which alone count statements
screened () {
	grep -l '^loss [^ ]* [0-9]' "$1"/trials/*/trial-* | xargs stat -c '%n %i'
}

test_expect_success 'each point of the front has a plan that gives its loss' '
	new_project drift drift &&
	search --out drift.out --validate drift/2.in drift/app.conf 0.08 >report &&
	is "0.025 0.05 0.075" "$(front_column drift.out qos)" &&
	is "no no yes" "$(front_column drift.out chosen)" &&
	for pair in 1=97.50 2=95.00 3=92.50
	do
		"$CC" -O2 -fplugin="$PLUGIN" -o perforated drift/program.c \
			-fplugin-arg-perforate-plan="drift.out/front/${pair%=*}.conf" &&
		is "${pair#*=}" "$(./perforated drift/1.in)" || return 1
	done &&
	test_cmp drift.out/front/3.conf drift.out/plan.conf
'

test_expect_success 'the report draws the front, and shows the loop and what it gave' '
	grep "^ *[0-9.]* | *3\$" report &&
	grep "loss 0.08\$" report &&
	line=$(loop_named drifts drift/program.c | cut -d : -f 2) &&
	grep "^ *$line  for (int i = 0; i < count; i++) {" report &&
	grep "^ *$((line + 3))  }\$" report &&
	! grep getrandom report &&
	grep "^  1  program.c:$line:2 .* 4.00  0.0750" report &&
	says "Its losses at 1/4: 0.0250; 1/2: 0.0500; 3/4: 0.0750"
'

test_expect_success 'so does front.svg' '
	grep "</svg>" drift.out/front.svg &&
	grep ">plan 3, chosen<" drift.out/front.svg
'

test_expect_success 'bias is fitted in training, tested in validation, and is not the loss' '
	grep "^Bias +0.0750 .* by 1.08108 " report &&
	grep "^validation loss from 0.075 to \(0\|.*e-[01][09]\);" report &&
	is 0.075 "$("$TOOL" plan figure drift.out/plan.conf loss)" &&
	is 0.075 "$(grep ^2.in drift.out/inputs.tsv | cut -f 8)"
'

test_expect_success 'a second bound reuses the trials, and replaces the front' '
	screened drift.out >before &&
	test -s before &&
	search --out drift.out --validate drift/2.in drift/app.conf 0.06 2>err &&
	! grep "building drift (\(plain\|count\|profile\|switch\))" err &&
	is "0.025 0.05" "$(front_column drift.out qos)" &&
	test ! -e drift.out/front/3.conf &&
	screened drift.out >after &&
	! grep -vxFf after before
'

test_expect_success "the program's own options are on the front, and one that wins is named" '
	new_project options drift &&
	cat >>options/app.conf <<-\EOF &&
	alternatives = (
		{ name = "half"; run = "./program \"$INPUT\" \\\n 1500000"; },
		{ name = "hasty"; run = "./program \"$INPUT\" 0"; },
		{ name = "broken"; run = "exit 3"; }
	);
	EOF
	search --out options.out --exclude program.c options/app.conf 0.08 >report &&
	is "half hasty broken" "$(front_column options.out alternative)" &&
	is "0.05 0.1 -" "$(front_column options.out qos)" &&
	is "ok over-bound crash" "$(front_column options.out verdict)" &&
	is "yes no no" "$(front_column options.out optimal)" &&
	says "alternative .half. beats perforation"
'

test_expect_success '--on perforates on top of the best, within the same bound' '
	search --out options.out --on best options/app.conf 0.08 >report &&
	is half "$("$TOOL" plan figure options.out/plan.conf alternative)" &&
	is 0.075 "$("$TOOL" plan figure options.out/plan.conf loss)" &&
	planned_setting options.out/plan.conf program.c | grep 1/2 &&
	grep "on top of .half." report &&
	"$ROOT/scripts/qos-check.sh" --no-timing options/app.conf options.out/plan.conf >tap &&
	grep "^ok .* is 0.075, within" tap
'

test_expect_success '--on needs an alternative that exists, and is within the bound' '
	test_expect_code 2 search --out options.out --on none options/app.conf 0.08 2>err &&
	grep "no alternative .none.; it has: half hasty broken" err &&
	test_expect_code 1 search --out options.out --on hasty options/app.conf 0.08 2>err &&
	grep "hasty. fails by itself: over-bound, a loss of 0.1" err
'

test_expect_success 'a program with some noise gets a plan that holds in every run' '
	new_project noisy drift &&
	sed -i "s/INPUT\\\\\"/& 3000000 0.002/" noisy/app.conf &&
	search --out noisy.out noisy/app.conf 0.03 >report &&
	says "Runs of the original differ by a loss of up to" &&
	! grep "within that noise" report &&
	planned_setting noisy.out/plan.conf program.c | grep 1/2 &&
	loss=$("$TOOL" plan figure noisy.out/plan.conf loss) &&
	holds "$loss >= 0.025 && $loss <= 0.026"
'

test_expect_success 'a bound that lies within the noise is said to' '
	search --out noisy.out noisy/app.conf 1e-9 >report &&
	says "The bound of 1e-09 lies within that noise" &&
	grep "The plan is empty" report
'

test_done
