#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck disable=SC2016,SC2034 # test bodies are expanded when they run

test_description='Knobs as edits of the source'

# shellcheck source=test-lib.sh
. "$(dirname "$0")/test-lib.sh"
# shellcheck source=lib-plugin.sh
. "$ROOT/t/lib-plugin.sh"

command -v clang >/dev/null && test_set_prereq CLANG

# write_diff FILE COMPILER [FLAG...]: of the knobs in its comments, as FILE.diff; refusals go to "refused"
write_diff () {
	file=$1 &&
	shift &&
	{
		echo 'loops = (' &&
		grep -n '[*/!] knob ' "$file" | tr -d '\r' |
			sed "s/^\([0-9]*\):.* knob \([^ ]*\).*/\"$file:\1\2\"/; \$!s/\$/,/" &&
		echo ');'
	} >plan.conf &&
	rm -f edits &&
	with_plugin "$@" +plan=plan.conf +edits=edits -o applied "$file" 2>warnings &&
	test_must_be_empty warnings &&
	root=$ROOT sh -euc '. "$root/scripts/lib/common.sh"; . "$root/scripts/lib/patch/diff.sh"
		edits_below . . <edits | diff_edits . /dev/null "$0.diff"' "$file" >refused
}

# agrees FILE COMPILER [FLAG...]: the patched source prints what the plan's build does
agrees () {
	write_diff "$@" &&
	test_must_be_empty refused &&
	rm -rf new && mkdir new && cp "$1" new &&
	(cd new && GIT_CEILING_DIRECTORIES=$SHARNESS_TRASH_DIRECTORY git apply --whitespace=nowarn) <"$1.diff" &&
	patch -s -p1 -o - <"$1.diff" 2>/dev/null | cmp - "new/$1" &&
	file=$1 && shift &&
	"$@" -o original "$file" && ./original >before &&
	"$@" -o patched "new/$file" &&
	./applied >expect && ./patched >actual &&
	test_cmp expect actual &&
	! cmp -s before actual
}

# adds FILE TEXT: the patch has a new line with it
adds () {
	grep '^+' "$1.diff" | grep -F -e "$2"
}

cp "$LOOPS"/patch/* .

test_expect_success 'C: every kind does what the plugin does, without a warning' '
	agrees shapes.c gcc -O0 -Wall -Wextra -Werror &&
	agrees shapes.c gcc -O2 -Wall -Wextra -Werror
'

test_expect_success 'it reads as an author would write it, with one comment for each change' '
	adds shapes.c "for (int j = 0; j < n; j += 2)" &&
	adds shapes.c "for (k = 0; k < 38; k++)" &&
	adds shapes.c "from += 8;" &&
	adds shapes.c "mean *= 2;" &&
	adds shapes.c "while (error > 1e-9 && pass2++ < 5)" &&
	adds shapes.c "#define STEPS 10" &&
	prints "$(grep -c "\* knob " shapes.c)" grep -cE "^\+.*/\* (Runs|Skips|At most|Was|Calls)" shapes.c.diff
'

test_expect_success 'an outer loop interpolates the rows that an inner one has filled in' '
	./applied | grep -x "plane 130 650" &&
	adds shapes.c "out[y][x] = out[y - 1][x];"
'

test_expect_success 'a size stays, and so do the other uses of a macro' '
	grep "^#define SIZE 16" new/shapes.c &&
	adds shapes.c "i < 8; i++" &&
	grep "^SAD(sad_narrow, 8)" new/shapes.c &&
	grep "^BOTH_FAST(sad_wide, 32)" new/shapes.c
'

test_expect_success 'what a macro stores in its arguments is held as if it were written out' '
	cat >macros.c <<-\EOF &&
	#include <stdio.h>
	#define BUTTERFLY(sum, difference, a, b) { int t = a; sum = t + b; difference = t - b; }
	#define SET(to, value) (to) = (value) * 3
	struct pair { int x, y; };
	static void fill(int *out, struct pair *pairs, const int *in, int n)
	{
		int rows[4][2];
		for (int i = 0; i < 4; i++, in += 2) { /* knob ,modulo,1/2,hold */
			BUTTERFLY(rows[i][0], rows[i][1], in[0], in[1]);
		}
		for (int i = 0; i < n; i++) { /* knob ,modulo,1/2,interpolate */
			SET(out[i], i * i);
		}
		for (int i = 0; i < n; i++, pairs++) { /* knob ,modulo,3/4,hold */
			BUTTERFLY(pairs->x, pairs->y, out[i], rows[i % 4][i % 2]);
		}
	}
	int main(void)
	{
		int in[8] = {1, 2, 4, 8, 16, 32, 64, 128}, out[7];
		struct pair pairs[7];
		fill(out, pairs, in, 7);
		for (int i = 0; i < 7; i++)
			printf("%d %d %d\n", out[i], pairs[i].x, pairs[i].y);
		return 0;
	}
	EOF
	agrees macros.c gcc -O2 -Wall -Werror &&
	agrees macros.c g++ -O2 -Wall -Werror &&
	adds macros.c "out[i] = out[i - 1];"
'

test_expect_success 'a macro that fills several elements of its own choice is refused, and not guessed at' '
	sed -i "s/sum = t + b; difference = t - b;/(\&sum)[0] = t + b; (\&difference)[0] = t - b;/" macros.c &&
	write_diff macros.c gcc -O2 &&
	grep "^macros.c:8,modulo,1/2,hold	it stores through a macro or a call" refused
'

test_expect_success 'C++: other instances of a template stay as they are' '
	agrees templates.cc g++ -O1 -Wall -Werror &&
	cut -d " " -f 2 before >expect && cut -d " " -f 2 actual | test_cmp expect - &&
	adds templates.cc "std::is_same<T, float>::value && N == 8"
'

test_expect_success CLANG 'Clang builds both' '
	for file in shapes.c templates.cc
	do
		patch -s -p1 -o "clang-$file" <$file.diff && clang -Wall -Werror -fsyntax-only "clang-$file" || return 1
	done
'

test_expect_success 'C89 stays C89, in the layout of its file' '
	agrees old-style.c gcc -std=c89 -pedantic -Werror &&
	adds old-style.c "  long trips;" &&
	grep "^   while( i < n ) {" old-style.c.diff &&
	adds old-style.c "  if( sum ) {"
'

test_expect_success 'CRLF, a byte order mark, blanks in a name and no last newline are kept' '
	{ printf "\357\273\277" && sed "s/\$/\r/" old-style.c | head -c -2; } >"old stylé.c" &&
	agrees "old stylé.c" gcc &&
	prints "}" grep -av "$(printf "\r")\$" "new/old stylé.c" &&
	cmp -n 3 "old stylé.c" "new/old stylé.c"
'

test_expect_success 'Fortran: counted loops, caps, constants and calls, in both forms' '
	agrees solver.f90 gfortran -O1 &&
	grep -x "capped at 3" expect &&
	adds solver.f90 "do i = 1, n, 4" &&
	adds solver.f90 "tolerance = 1d-3" &&
	agrees fixed.f gfortran -O1 -std=legacy &&
	adds fixed.f "DO 10 J = 1, I, 2"
'

test_expect_success 'what cannot be written is refused with its reason' '
	sed "s|,modulo,3/4|,random,3/4|" solver.f90 >random.f90 &&
	write_diff random.f90 gfortran &&
	grep "^random.f90:11,random,3/4	Fortran is not written for random" refused &&
	test_must_be_empty random.f90.diff
'

test_expect_success 'only a loop that refines one result can be said to have converged' '
	write_diff refining.c gcc -O1 &&
	test_must_be_empty refused &&
	grep -n "knob .* refines" refining.c | cut -d : -f 1 >expect &&
	grep "	repeats\$" edits | sed "s/^refining.c:\([0-9]*\).*/\1/" | sort -n >actual &&
	test_cmp expect actual
'

test_expect_success 'random programs: the patch has the trace of the plan' '
	"$ROOT/t/fuzz/patches.sh" "$PLUGIN" 3 1 loop cap call hold >fuzzed &&
	prints 4 grep -cE "^(9.|100) of 100" fuzzed
'

test_done
