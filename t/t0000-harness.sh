#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck disable=SC2016,SC2034 # test bodies are expanded when they run

test_description='however a test script ends, it leaves no process and no temporary folder'

# shellcheck source=test-lib.sh
. "$(dirname "$0")/test-lib.sh"

PERFORATE_BUILD=$BUILD
NOTES=$PWD/notes
export PERFORATE_BUILD NOTES

mkdir -p tree/t
cp "$ROOT/Makefile" "$ROOT/VERSION" tree
ln -s "$ROOT/libperf" "$ROOT/plugin" "$ROOT/scripts" tree
ln -s "$BUILD" tree/build
cp "$ROOT/t/test-lib.sh" "$ROOT/t/reaper.mk" tree/t
SCRIPT=tree/t/t1-inner.sh

# inner_script ENDING: it starts a daemon that has its own session, ignores SIGTERM, has lost its
# parent and holds the script's output.  It fills a temporary folder, and then runs ENDING.
inner_script () {
	rm -rf "$NOTES" && mkdir "$NOTES" && mkfifo "$NOTES/up" "$NOTES/ready" &&
	cat >$SCRIPT <<-EOF
	test_description=inner
	. "\$(dirname "\$0")/test-lib.sh"
	setsid --fork sh -c 'trap "" TERM; echo \$\$ >"\$NOTES/up"; exec sleep infinity'
	cat "\$NOTES/up" >"\$NOTES/daemon"
	mktemp -d >"\$NOTES/folder"
	mkdir -m 0 "\$(cat "\$NOTES/folder")/locked"
	$1
	test_done
	EOF
}

HANG='echo >"$NOTES/ready"; sleep infinity'

# run_piped COMMAND...: as the leader of a process group, with SIGINT as at a terminal.  This
# returns only when nothing holds its output, which goes to "out".  prove gives a script other
# pipes for stdout and stderr, but passes descriptor 7 on.
run_piped () {
	{
		setsid sh -c 'echo $$ >leader && exec env --default-signal=INT "$@"' - "$@"
		echo $? >status
	} 2>&1 7>&1 | cat >out
}

# interrupt SIGNAL -|'' COMMAND...: signals its group or itself, once the script hangs
interrupt () {
	signal=$1 group=$2 && shift 2 &&
	inner_script "$HANG" &&
	{ run_piped "$@" & } &&
	read -r _ <"$NOTES/ready" &&
	kill -0 "$(cat "$NOTES/daemon")" &&
	test -d "$(cat "$NOTES/folder")" &&
	kill -s "$signal" -- "$group$(cat leader)" &&
	wait $!
}

ended_with () {
	echo "$1" >expect && test_cmp expect status
}

left_nothing () {
	read -r daemon <"$NOTES/daemon" &&
	read -r folder <"$NOTES/folder" &&
	test ! -e "/proc/$daemon" &&
	test ! -e "${folder%/*}"
}

MAKE_TEST='make -s -C tree --old-file=all BUILD=build test'

test_expect_success 'a script that passes' '
	inner_script "test_expect_success passes true" &&
	run_piped sh $SCRIPT -v &&
	ended_with 0 &&
	grep "^expecting success" out &&
	left_nothing
'

test_expect_success 'a script that fails, which fails make' '
	inner_script "test_expect_success fails false" &&
	run_piped $MAKE_TEST &&
	ended_with 2 &&
	grep "Failed test:  1" out &&
	left_nothing
'

test_expect_success 'a script that is killed' '
	inner_script "kill -KILL \$\$" &&
	run_piped sh $SCRIPT &&
	ended_with 137 &&
	left_nothing
'

# The limit must not come before the daemon is up, so it doubles until it has not.
test_expect_success 'a script that hangs is stopped at its limit' '
	seconds=1 &&
	while
		inner_script ": >\"\$NOTES/hung\"; sleep infinity" &&
		run_piped env PERFORATE_TEST_SECONDS=$seconds sh $SCRIPT &&
		ended_with 124 &&
		test ! -e "$NOTES/hung"
	do
		seconds=$((2 * seconds))
	done &&
	ended_with 124 &&
	grep "t1-inner.sh was stopped at its time limit of $seconds s" out &&
	left_nothing
'

for command in "sh $SCRIPT" "prove --exec sh $SCRIPT" "$MAKE_TEST"
do
	for signal in INT TERM KILL
	do
		test_expect_success "SIG$signal to the process group of ${command%% *}" '
			interrupt $signal - $command &&
			! ended_with 0 &&
			left_nothing
		'
	done

	for signal in TERM KILL
	do
		test_expect_success "SIG$signal to ${command%% *} alone" '
			interrupt $signal "" $command &&
			! ended_with 0 &&
			left_nothing
		'
	done
done

test_done
