#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck disable=SC2016,SC2034 # test bodies are expanded when they run

test_description='A search survives being killed, and never trusts a stale trial'

# shellcheck source=test-lib.sh
. "$(dirname "$0")/test-lib.sh"
# shellcheck source=lib-search.sh
. "$ROOT/t/lib-search.sh"

# counted_project DIRECTORY FIXTURE: each run adds its knobs as a line to DIRECTORY.runs
counted_project () {
	RUNS=$PWD/$1.runs && export RUNS && : >"$RUNS" &&
	new_project "$@" &&
	sed -i 's/^run = "/&echo \\"knobs ${PERFORATE_LOOPS-}\\" >>\\"$RUNS\\"; /' "$1/app.conf"
}

# has_run COUNT, or "trials": more than can run at once on two loops, so that some have ended
has_run () {
	case $1 in
	trials) test "$(grep -c @ "$RUNS")" -gt 4 ;;
	*) test "$(wc -l <"$RUNS")" -ge "$1" ;;
	esac
}

# start_search DIRECTORY BOUND: in a process group of its own, numbered $!
start_search () {
	(cd "$1" && exec setsid "$ROOT/scripts/qos-search.sh" --no-memcheck --no-patch --out "../$1.out" \
		app.conf "$2") &
}

let_trials_write

test_expect_success 'killed again and again, it loses no trial and leaves no process' '
	counted_project killed two-loops &&
	for moment in 1 5 -8 12 -trials
	do
		start_search killed 0.045 &&
		eventually has_run ${moment#-} &&
		kill -KILL "${moment%%[!-]*}$!" &&
		eventually none_working_in killed &&
		eventually none_working_in killed.out &&
		find killed.out/trials -type f -printf "%i %T@ %p\n" >>records || return 1
	done &&
	search --out killed.out killed/app.conf 0.045 &&
	find killed.out/trials -type f -printf "%i %T@ %p\n" >final &&
	grep trial- records &&
	! grep -vxF -f final records &&
	is 0.01 "$(cell killed.out/single.tsv "$(loop_named second killed/program.c)" qos)" &&
	is 1 "$("$TOOL" plan read killed.out/plan.conf | wc -l)"
'

test_expect_success 'a finished search runs only the original again, and a failed one spoils nothing' '
	counted_project again harmless &&
	search --out again/out again/app.conf 0.05 >first &&
	cp again.runs runs.before &&
	snapshot again/out/results >results.before &&
	cp again/app.conf good.conf &&
	sed -i "s/\"make\"/\"false\"/" again/app.conf &&
	test_expect_code 1 search --out again/out again/app.conf 0.05 &&
	test_expect_code 2 search --out again/out again/app.conf 5 &&
	test_cmp first again/out/report.txt &&
	cp good.conf again/app.conf &&
	search --out again/out again/app.conf 5% >second &&
	test_cmp first second &&
	echo "knobs " >>runs.before &&
	test_cmp runs.before again.runs &&
	snapshot again/out/results >results.after &&
	test_cmp results.before results.after
'

test_expect_success 'a changed input, source or extractor is measured anew' '
	new_project changed two-loops &&
	echo 2 >input &&
	echo cat >extractor &&
	second=$(loop_named second changed/program.c) &&
	loss () {
		search --classic --out changed.out --train input --extract "sh \"$PWD/extractor\"" \
			changed/app.conf 0 >/dev/null &&
		cell changed.out/single.tsv "$second" qos
	} &&
	is 0.02 "$(loss)" &&
	echo 3 >input &&
	is 0.03 "$(loss)" &&
	sed "s/100 +/200 +/" changed/program.c >edited &&
	touch -r changed/program.c edited &&
	mv edited changed/program.c &&
	is 0.015 "$(loss)" &&
	echo "cat; echo 1" >extractor &&
	is 0.0075 "$(loss)" &&
	is 4 "$(ls changed.out/results | wc -l)"
'

test_expect_success 'a second search in the same directory is refused' '
	counted_project busy harmless &&
	sed -i "s,./program,sleep 100; &," busy/app.conf &&
	start_search busy 0.05 &&
	first=$! &&
	test_when_finished "kill -KILL $first" &&
	eventually has_run 1 &&
	test_expect_code 2 search --out busy.out busy/app.conf 0.05 2>err &&
	grep "another search is running" err
'

# loss_with DIRECTORY RUN: of the second loop of two-loops.c, which is its input over 100
loss_with () {
	(cd "$1" && search --classic --out "../$1.out" --build make --run "$2" 0 >/dev/null) &&
	cell "$1.out/single.tsv" "$(loop_named second "$1/program.c")" qos
}

test_expect_success 'so is what a variable, a program on the PATH or an unnamed file changes' '
	new_project hidden two-loops &&
	mkdir bin &&
	printf "#!/bin/sh\ncat \"%s/unnamed\"\n" "$PWD" >bin/choose &&
	chmod +x bin/choose &&
	PATH=$PWD/bin:$PATH &&
	run="choose >chosen.in; ./program \"\${WHICH:-chosen}.in\"; rm chosen.in" &&
	echo 2 >unnamed &&
	is 0.02 "$(loss_with hidden "$run")" &&
	is 0.04 "$(export WHICH=4 && loss_with hidden "$run")" &&
	sed -i "s/^cat/sed s,2,3, /" bin/choose &&
	is 0.03 "$(loss_with hidden "$run")" &&
	references () {
		ls hidden.out/trials/*/outputs-*.origin | wc -l
	} &&
	is 3 "$(references)" &&
	(export OMP_NUM_THREADS=3 && loss_with hidden "$run") &&
	is 4 "$(references)" &&
	(export UNRELATED=1 && loss_with hidden "$run") &&
	is 4 "$(references)"
'

test_expect_success 'an original whose output has changed behind our back is measured anew' '
	new_project behind two-loops &&
	echo "$PWD/scale" >behind/pointer &&
	echo 2 >scale &&
	run="./program \"\$(cat pointer)\" && tr 27 ab <\"\$(cat pointer)\"" &&
	is 0.02 "$(loss_with behind "$run")" &&
	echo 7 >scale &&
	is 0.07 "$(loss_with behind "$run" 2>err)" &&
	grep "output has changed" err
'

test_expect_success 'a plan that was edited stays, and the new one gets another name' '
	new_project edited harmless &&
	search --classic --out edited.out edited/app.conf 0.01 &&
	search --classic --out edited.out edited/app.conf 0.02 &&
	is 0.02 "$("$TOOL" plan figure edited.out/plan.conf bound)" &&
	echo "# reviewed" | tee -a edited.out/plan.conf >>edited.out/front/1.conf &&
	{ snapshot edited.out/plan.conf && snapshot edited.out/front; } >before &&
	for bound in 0.03 0.04
	do
		search --classic --out edited.out edited/app.conf $bound >report &&
		is $bound "$("$TOOL" plan figure edited.out/plan-2.conf bound)" || return 1
	done &&
	{ snapshot edited.out/plan.conf && snapshot edited.out/front; } >after &&
	test_cmp before after &&
	grep "plan=.*/plan-2.conf" report &&
	grep "front-2/1.conf" edited.out/front.tsv &&
	test -f edited.out/front-2/1.conf
'

test_done
