#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck disable=SC2016,SC2034 # test bodies are expanded when they run

test_description='the loop profile shows sums, means, sum-divisions and argmin-sums'

# shellcheck source=test-lib.sh
. "$(dirname "$0")/test-lib.sh"
# shellcheck source=lib-plugin.sh
. "$ROOT/t/lib-plugin.sh"

# patterns_match SOURCE: each loop has the pattern that its comment gives
patterns_match () {
	sed -nE '/(\/\/|!) (-|sum|mean|sum-division|argmin-sum)$/{=;s/.* //p}' "$1" | paste - - >expect &&
	test -s expect &&
	cut -f 1 expect | while read -r line
	do
		printf '%s\t%s\n' "$line" "$(figures "${1##*/}:$line" pattern)"
	done >actual &&
	test_cmp expect actual
}

# recognises COMPILER SOURCE ARGUMENT...: and a record build computes what the profile build does
recognises () {
	with_plugin "$@" -o program -lm &&
	profile ./program &&
	patterns_match "$2" &&
	with_plugin "$@" +mode=record -o recorder -lm &&
	PERFORATE_OUT=terms.d ./recorder >recorded &&
	test_cmp out recorded
}

for level in -O0 -O2
do
	test_expect_success "in C at $level, with sums in callees, other files and behind pointers" '
		recognises gcc "$LOOPS/patterns.c" "$LOOPS/patterns-far.c" $level
	'

	test_expect_success "in C++ at $level" '
		recognises g++ "$LOOPS/patterns.cc" $level
	'

	test_expect_success "in Fortran at $level" '
		recognises gfortran "$LOOPS/patterns.f90" $level
	'
done

test_expect_success 'the view for people names the pattern' '
	"$TOOL" profile --all profile.d >text &&
	grep "^ *pattern: argmin-sum$" text
'

test_expect_success 'a profile from before patterns has none' '
	for file in profile.d/*.profile
	do
		sed -i "/^loop/s/\t[^\t]*$//" "$file" || return 1
	done &&
	"$TOOL" profile --all --format tsv profile.d >table &&
	prints "1 -" figures "$(knob "$LOOPS/patterns.f90" mean)" entries pattern
'

test_done
