#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck disable=SC2016,SC2034 # test bodies are expanded when they run

test_description='probes count exactly, and leave their host alone'

# shellcheck source=test-lib.sh
. "$(dirname "$0")/test-lib.sh"
# shellcheck source=lib-plugin.sh
. "$ROOT/t/lib-plugin.sh"

guest=$LOOPS/guest.cc

for mode in profile count
do
	with_plugin "$CXX" -O2 -pthread "+mode=$mode" -o $mode "$guest"
done

# counts CASE MARK ENTRIES ITERATIONS
counts () {
	case=$1 mark=$2 expected="$3 $4"
	test_expect_success "entries and iterations are exact: $case" '
		for mode in profile count
		do
			profile ./$mode $case &&
			prints "$expected" figures "$(knob "$guest" $mark)" entries iterations || return 1
		done
	'
}

counts many LEAF 100000 700000
counts threads LEAF 40000 280000
counts fork LEAF 30 210
counts recursion RECURSIVE 40 39
counts exit LEAVING 1 4
counts throw LEAVING 5 20
counts longjmp LEAVING 5 20

test_expect_success 'statements repeat exactly, with callees included and recursion counted once' '
	profile ./count recursion &&
	grep -v "^# seconds" table >first &&
	profile ./count recursion &&
	grep -v "^# seconds" table | test_cmp first - &&
	total=$(sed -n "s/^# statements: //p" table) &&
	own=$(figures "$(knob "$guest" RECURSIVE)" statements) &&
	test "$own" -lt "$total" &&
	test $((own * 10)) -gt $((total * 9))
'

test_expect_success 'a switch build counts fewer statements for what it skips' '
	with_plugin "$CXX" -O2 -pthread +mode=switch +statements=on -o switch "$guest" &&
	profile ./switch many &&
	whole=$(sed -n "s/^# statements: //p" table) &&
	profile env PERFORATE_LOOPS="$(knob "$guest" CALLER)" ./switch many &&
	half=$(sed -n "s/^# statements: //p" table) &&
	test $((half * 1000 / whole)) -eq 500
'

test_expect_success 'its total is that of a count build, however control leaves a loop' '
	for case in many threads fork recursion exit throw longjmp
	do
		profile ./count $case &&
		grep "^# statements: [1-9]" table >expected &&
		profile ./switch $case &&
		grep "^# statements: " table | test_cmp expected - || return 1
	done
'

test_expect_success 'time goes to the loop that spent it' '
	profile ./profile sleep &&
	figures "$(knob "$guest" SLEEPING)" seconds >seconds &&
	awk "\$1 + 0 >= 0.05 { found = 1 } END { exit !found }" seconds
'

test_expect_success 'the profile goes where the program started, and errno stays' '
	mkdir start &&
	(cd start && prints 77 ../profile chdir) &&
	"$TOOL" profile start/perforate.out >out &&
	grep "guest.cc" out
'

test_expect_success 'a place that cannot be written costs one warning, and nothing else' '
	: >file &&
	test_expect_code 3 env PERFORATE_OUT=file/below ./profile status 2>err &&
	has_lines 1 err &&
	grep "cannot write a profile in .*file/below: not a directory" err
'

test_expect_success 'a program without loops leaves a profile only when asked' '
	echo "int main(void) { return 0; }" >flat.c &&
	with_plugin "$CC" -o flat flat.c &&
	./flat &&
	! test -e perforate.out &&
	profile ./flat &&
	grep "^# loops: 0 found" table
'

test_done
