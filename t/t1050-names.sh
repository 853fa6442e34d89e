#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck disable=SC2016,SC2034 # test bodies are expanded when they run

test_description='how loops are named, and found again by a plan'

# shellcheck source=test-lib.sh
. "$(dirname "$0")/test-lib.sh"
# shellcheck source=lib-plugin.sh
. "$ROOT/t/lib-plugin.sh"

cat >names.c <<\EOF
#include <stdio.h>
#define EACH(i, n) for (int i = 0; i < n; i++)
#define FOREVER for (;;)
#define SHOW(x) printf("%d ", x)
#define ROWS(name) void name(int n) { \
	for (int y = 0; y < n; y++) SHOW(y); }
ROWS(first)
ROWS(second)
int main(void)
{
	int n = 2;
	EACH(i, n) EACH(j, n) SHOW(i + j);
	while (n < 4) SHOW(n++);
	while (1)
	{
		for (;;) { SHOW(n); if (++n > 5) break; }
		if (n > 6) break;
	}
	do
	{ SHOW(n); } while (--n > 5);
	do SHOW(n); while (++n < 7);
	FOREVER { SHOW(n); if (++n > 8) break; }
	do for (int k = 0; k < 2; k++) SHOW(k); while (--n > 7);
again:
	SHOW(n); if (++n < 9) goto again;
#pragma omp parallel for num_threads(1)
	for (int i = 0; i < 2; i++) SHOW(i);
	puts(""); first(4); second(4); puts("");
}
EOF

for language in c c++
do
	test_expect_success "in $language, a loop is named by its keyword" '
		with_plugin "$CC" -fno-exceptions -x $language -fopenmp -o names names.c &&
		profile ./names &&
		sed -n "s/^names.c:\([0-9:]*\).*/\1/p" table | sort -t: -k1,1n -k2,2n | xargs >actual &&
		echo 6:2 6:2 12:2 12:13 13:2 14:2 16:3 19:2 21:2 22:2 23:2 23:5 24:1 27:2 >expect &&
		test_cmp expect actual
	'
done

test_expect_success 'in Fortran too, whatever the source form' '
	cat >fixed.f <<-\EOF &&
	      program p
	      real a(4, 4)
	      do 10 i = 1,
	     &   4
	c        a comment
	         a(i, :) = i
	   10 continue
	      a = a + 1
	      print *, a(1, 1)
	      end
	EOF
	with_plugin "$FC" -o fixed fixed.f &&
	profile ./fixed &&
	cut -f 1,4,5 table | sed -n "s/@p//p" | sort | xargs >actual &&
	echo fixed.f:3:7 1 4 fixed.f:6:10 4 16 fixed.f:8:7 1 4 fixed.f:8:8 4 16 >expect &&
	test_cmp expect actual
'

# rows_with KNOB EXPECTED: what first() and second() print, in both modes.
rows_with () {
	with_plugin "$CC" -o applied names.c "+loop=$1" &&
	with_plugin "$CC" -o switched names.c +mode=switch &&
	prints "$2" sh -c './applied | tail -n 1' &&
	prints "$2" env PERFORATE_LOOPS="$1" sh -c './switched | tail -n 1'
}

test_expect_success "a macro's loop is named in all functions, in one, or by a use" '
	rows_with names.c:6 "0 2 0 2 " &&
	rows_with names.c:6:2@second "0 1 2 3 0 2 " &&
	rows_with names.c:7,modulo,0.75 "0 0 1 2 3 " &&
	rows_with ames.c:6 "0 1 2 3 0 1 2 3 "
'

test_expect_success 'PERFORATE_ARGS overrides the mode of frozen flags' '
	PERFORATE_ARGS="loop=names.c:6@first" with_plugin "$CC" -o frozen names.c +mode=count &&
	prints "0 2 0 1 2 3 " sh -c "./frozen | tail -n 1" &&
	PERFORATE_ARGS=mode=switch with_plugin "$CC" -o frozen names.c +loop=names.c:6@first &&
	prints "0 1 2 3 0 1 2 3 " sh -c "./frozen | tail -n 1"
'

test_expect_success 'each instance of a template has a name that works as a knob' '
	cat >pair.h <<-\EOF &&
	#include <cstdio>
	namespace n { template <class A, int B> void show() {
		for (int i = 0; i < 4; i++) std::printf("%d", i); } }
	EOF
	echo "#include \"pair.h\"
	int main() { n::show<unsigned long, 1>(); n::show<char, 2>(); std::puts(\"\"); }" >pair.cc &&
	with_plugin "$CXX" -o pair pair.cc &&
	profile ./pair &&
	loop=$(cut -f 1 table | grep long) &&
	test "$loop" = "pair.h:3:1@n::show<long_unsigned_int;1>" &&
	with_plugin "$CXX" -o pair pair.cc "+loop=$loop" &&
	prints 020123 ./pair &&
	with_plugin "$CXX" -o pair pair.cc +loop=pair.h:3@show &&
	prints 0202 ./pair
'

test_expect_success 'a knob changes no other code' '
	"$CC" -O2 -S -o expect.s "$LOOPS/shapes.c" &&
	with_plugin "$CC" -O2 -S -o other.s "$LOOPS/shapes.c" +loop=elsewhere.c:17 &&
	test_cmp expect.s other.s &&
	with_plugin "$CC" -O2 -S -o one.s "$LOOPS/shapes.c" +loop=shapes.c:17 &&
	! cmp -s expect.s one.s &&
	for name in expect one
	do
		awk "/^[a-z_]*:/ { name = \$0 } /^	[a-z]/ && name != \"up:\" { print name, \$0 }" $name.s |
		sed "s/\.L[A-Z]*[0-9][0-9]*/.L/g" | sort -s -k1,1 >$name.rest || return 1
	done &&
	grep -q "^sentinel:" expect.rest &&
	test_cmp expect.rest one.rest
'

# program BODY_OF_ONE [BODY_OF_TWO]: writes "my café.c".
program () {
	printf '%s\n' '#include <stdio.h>' "void two(void) { ${2:-} }" 'void one(void)' '{' "$1" '}' \
		'int main(void) { one(); two(); puts(""); }' >"my café.c"
}

letters='for (int i = 0; i < 4; i++) putchar(97 + i);'
digits='for (int i = 0; i < 4; i++) putchar(48 + i);'

plan_letters () {
	program "$letters" &&
	with_plugin "$CC" -o planned "my café.c" &&
	profile ./planned &&
	figures "my café.c:5" loop shape | sed 's/ \([0-9a-f]*\)$/	\1/' |
	"$TOOL" plan write >"my plan.conf"
}

# planned OUTPUT: builds with the plan, under -Werror; the warnings are in "err".
planned () {
	PERFORATE_ARGS="plan=my plan.conf" "$CC" -fplugin="$PLUGIN" -O2 -Werror -o planned \
		"my café.c" 2>err &&
	prints "$1" ./planned
}

test_expect_success 'a plan follows a loop that moved and was laid out anew, beside decoys' '
	plan_letters &&
	planned ac &&
	program "$digits
		for (int i=0; i<4; i++) /* note */
			putchar(97+i);" "$letters" &&
	planned 0123acabcd &&
	test_must_be_empty err
'

test_expect_success 'a plan holds for a file saved with CRLF and a byte-order mark' '
	plan_letters &&
	{ printf "\357\273\277" && sed "s/$/\r/" "my café.c"; } >saved &&
	mv saved "my café.c" &&
	planned ac &&
	test_must_be_empty err
'

test_expect_success "another loop in the planned one's place is left whole, with a warning" '
	plan_letters &&
	program "$digits" "$letters" &&
	planned 0123abcd &&
	grep "warning: perforate: my plan.conf:[0-9]*: ignoring .*changed or gone" err
'

test_expect_success 'so are twins, since nothing tells which was meant' '
	plan_letters &&
	program "$letters $letters" &&
	planned abcdabcd &&
	grep "changed or gone" err
'

test_expect_success 'a planned loop that this build leaves out draws no warning' '
	plan_letters &&
	program "#ifdef UNSET
	$letters
	#endif" &&
	planned "" &&
	test_must_be_empty err
'

test_expect_success 'shapes stay what released plans hold' '
	plan_letters &&
	prints 6859f99c4dd423bee9df figures "my café.c:5" shape
'

test_done
