#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck disable=SC2016,SC2034 # test bodies are expanded when they run

test_description='Choosing the loops to search, and checking a plan afterwards'

# shellcheck source=test-lib.sh
. "$(dirname "$0")/test-lib.sh"
# shellcheck source=lib-search.sh
. "$ROOT/t/lib-search.sh"

TMPDIR=$PWD/tmp
export TMPDIR
mkdir tmp

check () {
	"$ROOT/scripts/qos-check.sh" "$@" >tap
}

# searched DIRECTORY: "FILE:LINE:" of each loop that it tried
searched () {
	sed '1d; s/^\([^:]*:[0-9]*:\).*/\1/' "$1/single.tsv" | sort -u | paste -s -d ' ' -
}

test_expect_success '--exclude and --only choose among the loops' '
	new_project "my é" two-loops &&
	first=$(loop_named first "my é/program.c") &&
	second=$(loop_named second "my é/program.c") &&
	search --out out --only=main --exclude ./program.c "my é/app.conf" 0.10 >report &&
	test -s out/single.tsv &&
	is "" "$(searched out)" &&
	grep "exclude: *./program.c" report &&
	search --out out --only "${second%:}@main" "my é/app.conf" 0 &&
	is "$second" "$(searched out)" &&
	search --out out --exclude "${second%:}" "my é/app.conf" 0.05 &&
	is "$first" "$(searched out)" &&
	is "$first" "$(planned_loops out/plan.conf)" &&
	cp out/plan.conf plan.conf
'

test_expect_success 'a name that stands for no loop is refused' '
	test_expect_code 2 search --out out --exclude rogram.c "my é/app.conf" 0.10 2>err &&
	grep -e "--exclude .rogram.c. names no" err
'

test_expect_success 'a plan passes, also after its loop has moved, and leaves nothing behind' '
	check --speedup 1.01 "my é/app.conf" plan.conf &&
	grep "^ok 1 - $first.* finds its loop" tap &&
	grep "^ok 2 - the loss on 1.in is 0.04, within 0.05" tap &&
	grep "^ok 3 - the speedup is" tap &&
	is 1..3 "$(tail -n 1 tap)" &&
	sed -i "1s,^,/* A new line. */\\n," "my é/program.c" &&
	check --no-timing "my é/app.conf" plan.conf &&
	grep "^ok 1 - $first.* finds its loop" tap &&
	grep "^ok 2 - the loss on 1.in is 0.04, within 0.05" tap &&
	is "" "$(ls tmp)"
'

test_expect_success 'too much loss fails, as does too little gain' '
	test_expect_code 1 check --bound 3% --speedup 1000 "my é/app.conf" plan.conf &&
	grep "^not ok 2 - the loss on 1.in is 0.04, over 0.03" tap &&
	grep "^not ok 3 - the speedup is .*, short of 1000" tap
'

test_expect_success 'an entry fails if its loop has changed, is not compiled, or is refused' '
	sed -i "s/i < sizeof(first)/i < sizeof(first) - 2/" "my é/program.c" &&
	test_expect_code 1 check --no-timing "my é/app.conf" plan.conf &&
	grep "^not ok 1 - $first.* is stale" tap &&
	grep "^ok 3 .*# SKIP" tap &&

	new_project other verdicts &&
	endless=$(loop_named endless other/program.c) &&
	echo "loops = (\"no#1.c:3\", \"${endless%:}\");" >own.conf &&
	test_expect_code 1 check --no-timing --bound 0 other/app.conf own.conf &&
	grep -F "not ok 1 - no\\#1.c:3 is stale" tap &&
	grep "^not ok 2 - ${endless%:} can no longer be perforated: ." tap
'

test_expect_success 'a plan without a bound, or a malformed one, is refused before any build' '
	test_expect_code 2 check other/app.conf own.conf 2>err &&
	grep "own.conf has no bound" err &&
	echo "loops = (\"program.c\");" >bad.conf &&
	test_expect_code 2 check --bound 0.1 other/app.conf bad.conf 2>err &&
	grep "bad.conf:1" err &&
	test_must_be_empty tap
'

# edit SCRIPT: of the program in "edited", as a diff in Git's form
edit () {
	sed "$1" edited/work.h | diff -u --label a/work.h --label b/work.h edited/work.h - >edit.patch
	test -s edit.patch
}

test_expect_success 'a patch is judged beside the plan, and the source stays as it is' '
	new_project edited harmless &&
	search --out edited.out edited/app.conf 0.01 &&
	snapshot edited >before &&
	edit "s/i < count; i++) { /i < count \/ 2; i++) { /" &&
	check --patch edit.patch --no-timing edited/app.conf edited.out/plan.conf &&
	grep "^ok 1 - the loss on 1.in is .*, within 0.01" tap &&
	grep "^ok 2 - no unset memory" tap &&
	grep "^#   work.h:.* finds its loop" tap &&
	is 1..3 "$(tail -n 1 tap)" &&
	snapshot edited >after && test_cmp before after
'

test_expect_success 'its loss is shown without a bound, in whatever form the diff was saved' '
	edit "s/return sum \/ taken/return 1.25 * sum \/ taken/" &&
	{ printf "\357\273\277" && sed "s,^\(...\) [ab]/,\1 ,; s/\$/\r/" edit.patch; } >saved.patch &&
	check --patch saved.patch --no-timing edited/app.conf &&
	grep "^ok 1 - the loss on 1.in is 0.2[45][0-9]*\$" tap &&
	test_expect_code 1 check --patch edit.patch --no-timing --bound 10% edited/app.conf
'

test_expect_success VALGRIND 'a patch that reads unset memory fails' '
	edit "s/int taken = 0;/int taken = 0, *unset = malloc(4); if (*(volatile int *)unset == 12345) puts(\"\");/" &&
	test_expect_code 1 check --patch edit.patch --no-timing edited/app.conf &&
	grep "^not ok 2 - memory-error" tap
'

test_expect_success 'a patch that does not apply, or is none, is named before any build' '
	sed "s/double sum/float sum/" edit.patch | sed "s/^-.*/-other/" >stale.patch && : >empty.patch &&
	for patch in stale.patch empty.patch
	do
		test_expect_code 1 check --patch $patch edited/app.conf 2>err &&
		grep "$patch is no patch that applies" err && ! grep building err || return 1
	done
'

test_done
