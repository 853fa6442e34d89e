#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck disable=SC2016,SC2034 # test bodies are expanded when they run

test_description='A check that could not see is no pass, and times from a busy machine do not last'

# shellcheck source=test-lib.sh
. "$(dirname "$0")/test-lib.sh"
# shellcheck source=lib-search.sh
. "$ROOT/t/lib-search.sh"

"$CC" --help=common | grep -q -e -ftrivial-auto-var-init && test_set_prereq FILLS

# checked DIRECTORY FLAGS: a search with its checks of memory
checked () {
	(cd "$1" && full_search --no-patch --classic --out "../$1.out" --build "$CC -O2 $2 -o program program.c" \
		--run ./program 10%) >report
}

is_caught () {
	is "" "$(planned_loops "$1.out/plan.conf")" &&
	grep "memory-error.*with new memory filled" "$1.out/single.tsv"
}

# fake_valgrind COMMAND: in place of running the program
fake_valgrind () {
	mkdir -p bin && printf '#!/bin/sh\n%s\n' "$1" >bin/valgrind && chmod +x bin/valgrind
}

test_expect_success FILLS 'unset heap memory is found in a static program' '
	new_project static unset &&
	checked static -static &&
	is_caught static
'

test_expect_success FILLS 'so is an unset stack, where Valgrind cannot run the program' '
	new_project stack unset &&
	sed -i "s/char \*flagged = malloc(CELLS)/volatile char flagged[CELLS]/; /free/d" stack/program.c &&
	fake_valgrind "kill -ILL \$\$" &&
	(PATH=$PWD/bin:$PATH && checked stack "") &&
	is_caught stack
'

test_expect_success FILLS,VALGRIND 'an unset value that the optimiser hides from Valgrind is caught' '
	new_project hidden hidden &&
	sed "s/i < 2; i++/i < 1; i++/" hidden/program.c >edited.c &&
	"$CC" -O2 -Ihidden -o edited edited.c &&
	valgrind -q --error-exitcode=1 ./edited >out &&
	is 1 "$(cat out)" &&
	test_expect_code 1 diff -u --label program.c --label program.c hidden/program.c edited.c >edit.patch &&
	test_expect_code 1 "$ROOT/scripts/qos-check.sh" --no-timing --patch edit.patch hidden/app.conf >out &&
	grep "^not ok 2 .*with new memory filled" out
'

test_expect_success FILLS,VALGRIND 'a search leaves such a loop out' '
	checked hidden "" &&
	is_caught hidden
'

test_expect_success FILLS 'where Valgrind runs out of time, a sound loop passes, and the plan says how' '
	new_project slow harmless &&
	fake_valgrind "case \$* in *cachegrind*) exit 1 ;; esac; while :; do :; done" &&
	cat "$PERFORATE_TEST_CLOCK" - >short-clock.sh <<-\EOF &&
	MEMCHECK_EFFORT="1 1 1"
	EOF
	(PATH=$PWD/bin:$PATH PERFORATE_TEST_CLOCK=$PWD/short-clock.sh && checked slow "") &&
	is "filled memory, since Valgrind did not reach the end in time" \
		"$("$TOOL" plan figure slow.out/plan.conf memory_check)"
'

test_expect_success VALGRIND 'the plan records Valgrind, or that nothing was checked' '
	new_project seen harmless &&
	checked seen "" &&
	is valgrind "$("$TOOL" plan figure seen.out/plan.conf memory_check)" &&
	search --classic --out seen.out seen/app.conf 10% &&
	is none "$("$TOOL" plan figure seen.out/plan.conf memory_check)"
'

# timing FUNCTION ARGUMENT...
timing () {
	sh -c 'root=$0; . "$root/scripts/lib/trial/trial.sh"; . "$root/scripts/lib/trial/timing.sh"; "$@"' "$ROOT" "$@"
}

test_expect_success 'a program that is parallel or waits goes by the wall clock' '
	! timing is_parallel_or_waits "0 - 1.0 0.98 0 0 1 0.1 0" &&
	! timing is_parallel_or_waits "0 - 3.0 0.98 0 0 1 0.0 2.0" &&
	timing is_parallel_or_waits "0 - 1.0 1.9 0 0 1 0.0 0" &&
	timing is_parallel_or_waits "0 - 1.0 0.5 0 0 1 0.5 0"
'

test_expect_success 'a machine is busy when others take much of it, and not by a stray tick' '
	yes "0.04 0.02" | head -n 16 | timing was_busy &&
	! yes "0.02 0.01" | head -n 60 | timing was_busy &&
	yes "0.015 0.005 0.01" | head -n 16 | timing was_busy &&
	! yes "0.015 0.005 0.0145" | head -n 16 | timing was_busy &&
	! yes "0.5 0 0.01" | head -n 16 | timing was_busy &&
	! echo "2.0 0.3" | timing was_busy
'

# The real runs and pairs, with written figures: each of the plain build takes 2 s, and others 1 s.
test_expect_success 'the next search takes busy times again, and keeps quiet ones' '
	new_project busy harmless &&
	cat >loaded-clock.sh <<-\EOF &&
	seconds_in () { echo "2 2 1 1 $CROWDED $CROWDED"; }
	choose_clock () { clock=processor; }
	measure_times () { echo loop; }
	EOF
	pairs_after () {
		(export PERFORATE_TEST_CLOCK="$PWD/loaded-clock.sh" CROWDED="$1" &&
			search --classic --out busy.out busy/app.conf 10%) >report &&
		grep "^Speedup 2.00 " report >&2 &&
		ls busy.out/trials/*/pairs-*.origin | wc -l
	} &&
	is 2 "$(pairs_after 1)" &&
	grep "The machine was busy" report &&
	is 4 "$(pairs_after 0)" &&
	! grep "The machine was busy" report &&
	is 4 "$(pairs_after 1)"
'

test_done
