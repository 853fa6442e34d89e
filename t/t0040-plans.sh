#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck disable=SC2016,SC2034 # test bodies are expanded when they run

test_description='reading and writing plans'

# shellcheck source=test-lib.sh
. "$(dirname "$0")/test-lib.sh"
# shellcheck source=lib-files.sh
. "$ROOT/t/lib-files.sh"

plan_refused () {
	printf '%s\n' "$1" >plan.conf && fails_with 2 "$2" plan read plan.conf
}

test_expect_success 'a plan of format 1 is read, with or without shapes' '
	cat >plan.conf <<-\EOF &&
	format = 1;
	application = "x264"; bound = 1; loss = 0.03; validated = true;
	speedup = 2; speedup_low = 1.9; speedup_high = 2.1;
	loops = (
		{ knob = "common/pixel.c:61:5@f,modulo,1/2"; shape = "09af"; },
		{ knob = "b.c:4"; },
		"a.c:3,modulo,3/4",
	);
	EOF
	records "common/pixel.c:61:5@f,modulo,1/2;09af" "b.c:4;" "a.c:3,modulo,3/4;" >expect &&
	"$TOOL" plan read plan.conf >actual &&
	test_cmp expect actual
'

test_expect_success 'what is written is read back' '
	records "é \"q\" \\n.c:3@f,random,0.25;ab" "/* #.c:4;" >expect &&
	"$TOOL" plan write "application=$(printf "a\";\nb")" <expect >plan.conf &&
	"$TOOL" plan read plan.conf >actual &&
	test_cmp expect actual
'

test_expect_success 'figures are written with their types, and empty ones left out' '
	"$TOOL" plan write speedup=2.50 bound=0.10 validated=no loss= application=7 </dev/null >plan.conf &&
	cat >expect <<-\EOF &&
	format = 1;
	application = "7";
	bound = 0.1;
	speedup = 2.5;
	validated = false;
	loops = (
	);
	EOF
	sed "s/ *#.*//; /^\$/d" plan.conf >actual &&
	test_cmp expect actual
'

test_expect_success 'an empty plan is valid' '
	"$TOOL" plan write </dev/null >plan.conf &&
	"$TOOL" plan read plan.conf >actual &&
	test_must_be_empty actual
'

test_expect_success 'nothing is written if a figure or a knob is wrong' '
	fails_with 2 "must be a number, not ${Q}0,1$Q" plan write bound=0,1 </dev/null &&
	fails_with 2 "must be a number" plan write loss=nan </dev/null &&
	fails_with 2 "true or false" plan write validated=maybe </dev/null &&
	fails_with 2 "did you mean ${Q}speedup$Q" plan write spedup=2 </dev/null &&
	fails_with 2 "cannot be set" plan write format=2 </dev/null &&
	records a.c:1 b.c >knobs &&
	fails_with 2 "standard input:2: bad knob" plan write <knobs
'

test_expect_success 'a full disk fails the writing' '
	test_expect_code 1 "$TOOL" plan write </dev/null >/dev/full
'

test_expect_success 'a bad knob is reported at its line' '
	plan_refused "loops = (
		\"a.c:3\",
		\"a.c:4,sometimes\"
	);" "plan.conf:3: bad knob ${Q}a.c:4,sometimes$Q: the strategy"
'

test_expect_success 'two knobs without a comma are not taken for one' '
	plan_refused "loops = [\"a.c:3\" \"b.c:4\"];" "is a comma missing?"
'

test_expect_success 'a newer format is refused by its number' '
	plan_refused "format = 2; nests = ();" "plan.conf:1: format 2 needs a newer perforate"
'

test_expect_success 'a slip never makes an empty plan' '
	plan_refused "format = 1;" "${Q}loops$Q is missing" &&
	plan_refused "loop = (\"a.c:3\");" "did you mean ${Q}loops$Q?" &&
	plan_refused "loops = \"a.c:3\";" "must be a list" &&
	plan_refused "loops = (3);" "each of ${Q}loops$Q must be" &&
	plan_refused "loops = ({ shape = \"ab\"; });" "plan.conf:1: ${Q}knob$Q is missing" &&
	plan_refused "loops = ({ knobs = \"a.c:3\"; });" "did you mean ${Q}knob$Q?"
'

test_expect_success 'options are written and read back, as text' '
	records "a.c:3;" "EMPTY=;option" "FLAGS=-D\"a=b\" \\n;option" >expect &&
	"$TOOL" plan write <expect >plan.conf &&
	grep "{ name = \"EMPTY\"; value = \"\"; }" plan.conf &&
	"$TOOL" plan read plan.conf >actual &&
	test_cmp expect actual &&
	plan_refused "loops = (); options = ({ name = \"A;B\"; value = \"1\"; });" "plan.conf:1: ${Q}A;B$Q cannot name" &&
	plan_refused "loops = (); options = ({ name = \"A\"; });" "plan.conf:1: ${Q}value$Q is missing"
'

test_done
