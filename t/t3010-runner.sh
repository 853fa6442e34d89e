#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck disable=SC2016,SC2034 # test bodies are expanded when they run

test_description='The trial runner: endings, limits, and no process left behind'

# shellcheck source=test-lib.sh
. "$(dirname "$0")/test-lib.sh"
# shellcheck source=lib-search.sh
. "$ROOT/t/lib-search.sh"

# ending [OPTION...] SCRIPT: runs it in a new directory "box"; prints the ending and its code
ending () {
	rm -rf box && mkdir box &&
	"$TOOL" run --directory box --sandbox box "$@" >result &&
	cut -d ' ' -f 1,2 result
}

test_expect_success 'an exit status and a signal are told apart' '
	is "exit 0" "$(ending true)" &&
	is "exit 139" "$(ending sh -c "exit 139")" &&
	is "signal 11" "$(ending sh -c "kill -SEGV \$\$")"
'

test_expect_success 'a command gets its directory and its three files' '
	echo hello >in &&
	is "exit 0" "$(ending --stdin in --stdout out --stderr err sh -c "cat; pwd -P >&2")" &&
	is hello "$(cat out)" &&
	is "$(pwd -P)/box" "$(cat err)"
'

test_expect_success 'it inherits no other file, such as a lock' '
	ending sh -c "test ! -e /proc/self/fd/9" >actual 9>lock &&
	is "exit 0" "$(cat actual)"
'

test_expect_success 'a command that cannot start is our failure, not its ending' '
	test_expect_code 1 "$TOOL" run ./absent >out 2>err &&
	grep "cannot run ./absent" err &&
	test ! -s out
'

# On a busy machine the runner may get no turn to look during a nap, so there may be several.
test_expect_success 'sleep counts on the wall clock only' '
	for nap in 0.5 2 8 32 128
	do
		is "exit 0" "$(ending --limits "0 0.3 0 0 0" sleep $nap)" &&
		read -r _ _ wall cpu _ _ _ asleep _ <result &&
		holds "$wall >= $nap && $cpu < 0.3" || return
		! holds "$asleep > 0" || break
	done &&
	holds "$asleep > 0"
'

test_expect_success 'a sleeper is stopped by the wall clock' '
	is "time 0" "$(ending --limits "0.2 0 0 0 0" sleep infinity)"
'

test_expect_success 'a spinning child is stopped by processor time' '
	is "time 0" "$(ending --limits "0 0.2 0 0 0" sh -c "(while :; do :; done) & wait")" &&
	none_working_in box
'

test_expect_success 'a glutton is stopped' '
	is "memory 0" "$(ending --limits "0 60 30000000 0 0" awk "BEGIN { for (;;) a[i++] = i }")"
'

test_expect_success 'one endless file is cut at the limit' '
	is "output 0" "$(ending --limits "0 60 0 100000 0" --stdout box/out yes)" &&
	is 100000 "$(wc -c <box/out)"
'

test_expect_success 'endless empty files are stopped' '
	is "output 0" "$(ending --limits "0 60 0 100000 0" \
		sh -c "while :; do : >\$((i += 1)); done")"
'

test_expect_success 'what the sandbox held before is not output' '
	mkdir full && head -c 200000 /dev/zero >full/old &&
	"$TOOL" run --sandbox full --limits "0 0 0 100000 0" true >result &&
	grep "^exit 0 " result
'

test_expect_success 'too many processes are stopped' '
	is "processes 0" "$(ending --limits "0 60 0 0 10" \
		sh -c "for i in \$(seq 20); do sleep infinity & done; wait")" &&
	none_working_in box
'

test_expect_success 'a daemon does not outlive its run' '
	is "exit 0" "$(ending sh -c "setsid sh -c \": >up; exec sleep infinity\" &
		until test -e up; do sleep 0.01; done")" &&
	none_working_in box
'

test_expect_success 'a signal to its own process group does not reach ours' '
	is "signal 15" "$(ending sh -c "kill 0")"
'

test_expect_success 'a SIGKILL to the whole group of the runner leaves nothing' '
	mkdir group &&
	{ setsid "$TOOL" run --directory group sh -c "setsid sleep infinity & : >up; wait" & } &&
	eventually test -e group/up &&
	! none_working_in group &&
	kill -KILL -$! &&
	eventually none_working_in group
'

test_expect_success 'a run is abandoned, with no result, when its owner dies' '
	mkdir owned &&
	{ sleep infinity & } &&
	test_expect_code 1 "$TOOL" run --owner $! --directory owned \
		sh -c "kill -KILL $!; sleep infinity" >out 2>err &&
	grep abandoned err &&
	test ! -s out &&
	none_working_in owned
'

test_expect_success 'malformed limits are refused' '
	test_expect_code 2 "$TOOL" run --limits "1 2 3" true &&
	test_expect_code 2 "$TOOL" run --limits "1 2 3 4 5 6" true &&
	test_expect_code 2 "$TOOL" run
'

test_done
