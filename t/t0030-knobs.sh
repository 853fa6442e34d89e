#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck disable=SC2016,SC2034 # test bodies are expanded when they run

test_description='the grammar of knobs'

# shellcheck source=test-lib.sh
. "$(dirname "$0")/test-lib.sh"
# shellcheck source=lib-files.sh
. "$ROOT/t/lib-files.sh"

build_print_knobs

knob_is () {
	records "$2" >expect && ./print-knobs "$1" >actual && test_cmp expect actual
}

test_expect_success 'the default is modulo,1/2' '
	knob_is a.c:3 "a.c:3;modulo;1/2;no" &&
	knob_is a.c:3,random "a.c:3;random;1/2;no"
'

test_expect_success 'every part is read' '
	knob_is "src/a b.cc:61:5@ns::f<int>,truncate-start,7/8,extrapolate" \
		"src/a b.cc:61:5@ns::f<int>;truncate-start;7/8;yes"
'

test_expect_success 'rates come out in lowest terms' '
	knob_is a.c:3,modulo,0.75 "a.c:3;modulo;3/4;no" &&
	knob_is a.c:3,truncate-end,6/8 "a.c:3;truncate-end;3/4;no" &&
	knob_is a.c:3,random,.1 "a.c:3;random;1/10;no"
'

test_expect_success 'a file name may hold colons, commas and at signs' '
	knob_is "a:b,c@d.c:3" "a:b,c@d.c:3;modulo;1/2;no"
'

test_expect_success 'a name keeps its tag, and the folders that it rules out' '
	knob_is "!(a|b/c)/util.c:3:1@f~0123abcd,random" "!(a|b/c)/util.c:3:1@f~0123abcd;random;1/2;no"
'

while read -r knob cause
do
	test_expect_success "$knob is refused" '
		printf "%s\n" a.c:1 "$knob" | fails_with 2 ":2: bad knob $Q$knob$Q: " plan write &&
		grep -F "$cause" err
	'
done <<-\EOF
	a.c				FILE:LINE
	:3				FILE:LINE
	a.c:0				the line
	a.c:99999999999			the line
	a.c:3:0				the column
	a.c:3@				function
	a.c:3,module			the strategy
	a.c:3,modulo,0			above 0 and below 1
	a.c:3,modulo,1			above 0 and below 1
	a.c:3,modulo,1/0		above 0 and below 1
	a.c:3,modulo,1.5		above 0 and below 1
	a.c:3,modulo,0,5		the rate
	a.c:3,modulo,-1/2		the rate
	a.c:3,modulo,50%		the rate
	a.c:3,modulo,1/2,		extrapolate
	a.c:3,random,1/2,hold		need the strategy modulo
	a.c:3,modulo,31/32,interpolate	at most 15/16
	a.c:3,cap			cap needs a number
	a.c:3,cap,0			cap needs a number
	a.c:3,cap,1/2			cap needs a number
	a.c:3,constant			the value must be
	a.c:3,constant,-1		with no sign
	a.c:3,constant,0,5		the value must be
	a.c:3,constant,1e99		1e-60 to 1e60
	a.c:3@f,constant,2		only a loop
	a.c:3,every,1			a period from 2
	a.c:3,every,2,scale:0		counts the arguments from 1
	a.c:3,fast-math,1		nothing may follow
	a.c:3,modulo,1/2,min-trips:0	min-trips must be
	a.c:3,modulo,1/2,min-trips:2,extrapolate	come last
EOF

test_done
