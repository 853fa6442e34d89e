#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck disable=SC2016,SC2034 # test bodies are expanded when they run

test_description='What a search hands over: a patch, an application file, a report and a page'

# shellcheck source=test-lib.sh
. "$(dirname "$0")/test-lib.sh"
# shellcheck source=lib-search.sh
. "$ROOT/t/lib-search.sh"

PATH=$ROOT/scripts:$PATH
results='perforate-results/<i>"é'

test_expect_success 'a search by flags leaves a patch that does what the plan does' '
	mkdir "<i>\"é" && cd "<i>\"é" && cp "$FIXTURES/search/picture.c" . &&
	full_search --no-memcheck --no-predict --only root --build "gcc -O1 -o picture picture.c" \
		--run "./picture \$INPUT \"\$OUTPUT\"" --train-args 90 --validate-args 70 1% >report &&
	says "Built without the plugin, it has the same output as the plan on every input" &&
	grep -E "^\+	/\* Runs .*: speedup [0-9.]+, loss [0-9.]+e-0[0-9]\. \*/" "$results/plan.patch" &&
	is 2 "$(grep -c "^+	" "$results/plan.patch")"
'

test_expect_success 'the comment of a lone knob has the speedup of its plan, and the header the doubts' '
	grep -F "speedup $(sed -n "s/^Speedup \([^ ]*\) .*wall clock.*/\1/p" report), loss" "$results/plan.patch" &&
	sed -n 3p "$results/plan.patch" | grep "probably too weak"
'

test_expect_success 'the report leads with the result, says why, and fits in 100 columns' '
	is "Result/What to do next/What each knob adds/Why each knob is forgiving" \
		"$(grep -E "^(Result|Wh[a-z ]*)\$" report | head -n 4 | paste -s -d /)" &&
	sed -n 5p report | grep "^Leaving out 9.% of the work .* probably too weak" &&
	says "The loop has converged by iteration 25: the rest change the output by [1-9].*e-0" &&
	grep -E "^  root +picture.c +1 " report &&
	is "" "$(grep -v -e -fplugin report | tr -d "\200-\277" | awk "length > 100")"
'

test_expect_success 'the page has the pictures, the numbers and the diff, and no markup of the user' '
	page=$results/report.html &&
	is 3 "$(grep -c "<img .*src=\"data:image/bmp;base64,Qk" "$page")" &&
	grep "<td>&lt;script>alert(\"&amp;\")&lt;/script> [0-9.]*</td>" "$page" &&
	grep "^<ins>+.*refines &lt;script&gt;&amp;amp;" "$page" &&
	grep "<h1>.* of &lt;i&gt;&quot;é," "$page" &&
	! grep -i -e "<script" -e "\(src\|href\)=\"[^d]" "$page"
'

test_expect_success 'a search that its budget ends still leaves a patch' '
	cat "$PERFORATE_TEST_CLOCK" - >clock.sh <<-\EOF &&
	# All but the last seconds pass as soon as there is a plan.
	now () {
		test -z "${best_speedup-}" && echo 0 || echo 3598
	}
	EOF
	mv clock.sh .. &&
	PERFORATE_TEST_CLOCK=$PWD/../clock.sh full_search --no-memcheck --only root --budget 1h --out ../cut \
		"$results/app.conf" 1% >../cut.report &&
	grep "^The budget cut the search short" ../cut.report &&
	grep "^+.*round" ../cut/plan.patch
'

test_expect_success 'the check that the report gives passes, also once a message is reworded' '
	sed -i "s/it is negative/no root is\" \" negative/" picture.c &&
	eval "$(sed -n "/^  perforate check/,/^\$/p" report) --no-timing" >tap &&
	grep "^ok 1 - picture.c:10:2@root,.* finds its loop" tap
'

test_expect_success 'once merged, the patch is judged against the source without it' '
	cp "$FIXTURES/search/picture.c" . &&
	eval "$(grep "^  patch -p1" report)" &&
	perforate check --no-timing --bound 1% --patch "$results/plan.patch" "$results/app.conf" >tap 2>err &&
	grep "has this patch already" err &&
	grep "^ok 1 - the loss on 90 is [1-9].*e-0" tap
'

test_expect_success 'a knob that cannot be written, or is written wrongly, is named and left out' '
	cd .. && mkdir parts && cat >parts/parts.c <<-\EOF &&
	#include <stdio.h>
	#define PUT(to, value) *(to) = (long)(value) % 1000 + 9
	int twice(int x) { return 2 * x; }
	int main(void)
	{
		int sum = 0, n = 0, cells[8];
		for (int i = 0; i < 30; i++)
			sum += twice(n++);
		for (int i = 0; i < 8; i++) { PUT(cells + i, i); }
		sum += cells[1] * 999;
		for (int i = 0; i < 40; i++)
			sum += i * sum % 5;
		printf("%d\n", sum);
	}
	EOF
	echo "build = \"gcc -o parts parts.c\"; run = \"./parts\";" >parts/app.conf &&
	echo "loops = (\"parts.c:8,every,2\", \"parts.c:9,modulo,1/2,hold\", \"parts.c:11,modulo,1/2\", \"parts.c:99\");" >plan.conf &&
	perforate patch --no-timing parts/app.conf plan.conf >parts.patch 2>err &&
	grep "^Left out: parts.c:8,every,2, since its arguments have effects" err &&
	grep "^Left out: parts.c:9,modulo,1/2,hold, since as it is written, it" parts.patch &&
	grep "^Left out: parts.c:99, since the plugin does not apply it" parts.patch &&
	grep "same output as a plan of those knobs" parts.patch &&
	grep "^+.*i < 40; i += 2" parts.patch &&
	grep -F "Runs 1 iteration in 2: loss $(sed -n "s/^Loss \([^ ]*\) on .*/\1/p" parts.patch). " parts.patch
'

test_expect_success 'a draft says what it is, and needs no run' '
	sed -i "s,\./parts,false," parts/app.conf &&
	perforate patch --no-proof parts/app.conf plan.conf >draft.patch 2>err &&
	grep "^This is a draft" draft.patch &&
	grep "^Left out: parts.c:8,every,2, since" err &&
	grep -F "/* Runs 1 iteration in 2. */" draft.patch &&
	patch --dry-run -p1 -d parts <draft.patch &&
	test_expect_code 2 perforate check --no-proof parts/app.conf plan.conf
'

test_done
