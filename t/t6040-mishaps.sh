#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck disable=SC2016,SC2034 # test bodies are expanded when they run

test_description='What befalls the machine is never a verdict'

# shellcheck source=test-lib.sh
. "$(dirname "$0")/test-lib.sh"
# shellcheck source=lib-search.sh
. "$ROOT/t/lib-search.sh"
# shellcheck source=lib-batch.sh
. "$ROOT/t/lib-batch.sh"

# once_in_a_trial COMMAND: for before_run
once_in_a_trial () {
	echo "if test -n \"\${PERFORATE_LOOPS-}\" && mkdir \"\$ONCE\" 2>/dev/null; then $1; fi"
}

# first_verdict DIRECTORY
first_verdict () {
	columns "$1/single.tsv" verdict | sed 1q
}

unshare -rm mount -t tmpfs none . 2>/dev/null && test_set_prereq TMPFS

let_trials_write

test_expect_success 'a trial that is killed from outside runs again' '
	new_project killed harmless &&
	before_run killed/app.conf "$(once_in_a_trial "kill -KILL \$\$")" &&
	ONCE=$PWD/killed.once search --classic --out killed.out killed/app.conf 0.01 &&
	test -d killed.once &&
	is ok "$(first_verdict killed.out)"
'

test_expect_success 'one that always ends so has crashed' '
	new_project always harmless &&
	before_run always/app.conf "if test -n \"\${PERFORATE_LOOPS-}\"; then kill \$\$; fi" &&
	search --classic --out always.out always/app.conf 0.01 &&
	is crash "$(first_verdict always.out)"
'

test_expect_success 'an extractor that is killed runs again' '
	new_project judged harmless &&
	before_run judged/app.conf "$(once_in_a_trial "touch doomed")" &&
	ONCE=$PWD/judged.once search --classic --out judged.out \
		--extract "if rm doomed; then kill \$\$; fi; cat" judged/app.conf 0.01 &&
	test -d judged.once &&
	is ok "$(first_verdict judged.out)"
'

test_expect_success 'a trial that is suspended past its time limit runs again' '
	new_project stopped harmless &&
	before_run stopped/app.conf "$(once_in_a_trial "kill -STOP \$\$")" &&
	ONCE=$PWD/stopped.once search --classic --out stopped.out stopped/app.conf 0.01 &&
	test -d stopped.once &&
	is ok "$(first_verdict stopped.out)"
'

test_expect_success 'a run whose whole job is suspended is not timed' '
	new_project paused harmless &&
	before_run paused/app.conf \
		"if test -e \"\$ONCE\"; then :; elif test -e \"\$ONCE.1\"; then . \"\$APP_DIR/pause.sh\"; fi" &&
	before_run paused/app.conf "test -e \"\$ONCE.0\" && touch \"\$ONCE.1\"; touch \"\$ONCE.0\"" &&
	echo "touch \"\$ONCE\"; kill -STOP \$PPID; sleep 4; kill -CONT \$PPID" >paused/pause.sh &&
	ONCE=$PWD/paused.once search --classic --out paused.out paused/app.conf 0.01 2>log &&
	test -e paused.once &&
	grep "the original takes [0-3]\." log
'

test_expect_success 'another processor gets time limits of its own' '
	new_project moved harmless &&
	search --classic --out moved.out moved/app.conf 0 &&
	before=$(find moved.out/trials -name "baseline-*.origin" | wc -l) &&
	echo other >"$(echo moved.out/trials/*/processor)" &&
	search --out moved.out moved/app.conf 0 &&
	test "$(find moved.out/trials -name "baseline-*.origin" | wc -l)" -gt "$before"
'

test_expect_success TMPFS 'a full disk is reported, and the search goes on once there is room' '
	new_project full harmless &&
	before_run full/app.conf "$(once_in_a_trial "cat /dev/zero >\"\$ONCE.filler\"")" &&
	mkdir disk &&
	cat >on-a-small-disk <<-\EOF &&
	mount -t tmpfs -o size=32m none disk
	export ONCE="$PWD/disk/once"
	search="$ROOT/scripts/qos-search.sh"
	"$search" --no-memcheck --classic --out disk/out full/app.conf 0.01 2>err && exit 1
	rm disk/once.filler
	"$search" --no-memcheck --classic --out disk/out full/app.conf 0.01
	cp -R disk/out full.out
	EOF
	unshare -rm sh -e on-a-small-disk &&
	grep "the disk or the quota is full" err &&
	is ok "$(first_verdict full.out)"
'

test_expect_success 'the first of two writers keeps the record, unless it left it empty' '
	echo first >partial && "$TOOL" keep partial record here &&
	echo second >partial && "$TOOL" keep partial record there &&
	is "first here" "$(cat record record.origin | xargs)" &&
	test ! -e partial &&
	: >record &&
	echo third >partial && "$TOOL" keep partial record elsewhere &&
	is "third elsewhere" "$(cat record record.origin | xargs)"
'

test_expect_success 'builds are made again on another node or after a boot, and trials are not' '
	grep -F " $(cat /proc/sys/kernel/random/boot_id)" killed.out/work/program &&
	touch killed.out/work/builds/plain/old killed.out/work/builds/switch/old &&
	snapshot killed.out/trials | grep trial- >before &&
	SLURMD_NODENAME=other ONCE=$PWD/killed.once search --classic --out killed.out killed/app.conf 0.01 2>log &&
	grep "building app (plain)" log &&
	is "" "$(find killed.out/work/builds -name old)" &&
	snapshot killed.out/trials | grep trial- >after &&
	test_cmp before after
'

test_expect_success 'what a module sets is part of the key of a trial' '
	keys () {
		(
			root=$ROOT && . "$root/scripts/lib/common.sh" && . "$root/scripts/lib/trial/depends.sh" &&
			build_settings killed && library_settings
		)
	} &&
	for name in CPATH LIBRARY_PATH LD_LIBRARY_PATH PKG_CONFIG_PATH COMPILER_PATH
	do
		(export "$name=/opt/module" && keys) | grep -x "$name=/opt/module" || return
	done
'

test_expect_success 'a wait for another node ends with its file, its silence or its leaving' '
	mkdir box && : >box/pulse &&
	test_expect_code 1 "$TOOL" await box/answer box/pulse 0 &&
	{ "$TOOL" await box/answer box/pulse 1000 & } &&
	: >box/answer &&
	wait $! &&
	{ "$TOOL" await box/other box/pulse 1000 & } &&
	rm box/pulse &&
	test_expect_code 1 wait $!
'

test_expect_success 'a changed input costs only its own trials, which may run on another disk' '
	new_project inputs two-loops &&
	before_run inputs/app.conf "echo \"\$INPUT\" >>\"\$RUNS\"" &&
	echo 2 >kept && echo 3 >changed &&
	RUNS=$PWD/runs && export RUNS &&
	search --train kept --train changed --out inputs.out inputs/app.conf 0 &&
	echo 4 >changed &&
	: >runs &&
	search --train kept --train changed --scratch node --out inputs.out inputs/app.conf 0 &&
	is 1 "$(grep -c "/kept$" runs)" &&
	grep "/changed$" runs &&
	! grep -v "/node/perforate-" runs &&
	is "" "$(ls node)"
'

test_expect_success 'a search that is killed at random ends like one that is not' '
	"$ROOT/t/kills.sh" 1 4
'

test_done
