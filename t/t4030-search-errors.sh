#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck disable=SC2016,SC2034 # test bodies are expanded when they run

test_description='Bad input to a search: the status, the cause, and nothing lost'

# shellcheck source=test-lib.sh
. "$(dirname "$0")/test-lib.sh"
# shellcheck source=lib-search.sh
. "$ROOT/t/lib-search.sh"

# fails STATUS PATTERN ARGUMENT...
fails () {
	status=$1 pattern=$2 && shift 2 &&
	test_expect_code "$status" search "$@" >"$SHARNESS_TRASH_DIRECTORY/stdout" \
		2>"$SHARNESS_TRASH_DIRECTORY/err" &&
	test ! -s "$SHARNESS_TRASH_DIRECTORY/stdout" &&
	grep -e "$pattern" "$SHARNESS_TRASH_DIRECTORY/err"
}

# fails_with_log PATTERN LOG_PATTERN BUILD RUN
fails_with_log () {
	new_project broken harmless &&
	(cd broken && fails 1 "$1" --out ../broken.out --build "$3" --run "$4" 0.1) &&
	grep -e "$2" "$(sed -n "s/^perforate: the log is //p" err)"
}

test_expect_success 'a no-break space in a command is named' '
	fails_with_log "warning: .build. holds a no-break space" "not found" \
		"$(printf "make\302\240all")" ./program
'

test_expect_success '--help goes to stdout' '
	search --help >out &&
	grep "^usage: perforate search" out
'

test_expect_success 'an unknown application is refused, with the known ones' '
	fails 2 "unknown application .x265.*one of:.* x264" x265 0.1 &&
	fails 2 "absent.conf" absent.conf 0.1 &&
	fails 2 "PARSECDIR is not set" parsec.x264 0.1 &&
	test ! -e perforate-results
'

test_expect_success 'a budget that is no time is refused' '
	for budget in 0 -5m 1d m 1,5h "1 h" 1e9h "1;exit"
	do
		fails 2 "budget needs a time such as" --budget "$budget" x264 0.1 || return 1
	done
'

test_expect_success 'a bound that is no loss is refused, by its cause' '
	fails 2 "bound .10. is more than 100%" x264 10 &&
	fails 2 "bound .101%. is more than 100%" x264 101% &&
	fails 2 "bound .-1. is negative" x264 -1 &&
	fails 2 "bound .0,1. has a comma" x264 0,1 &&
	for bound in "" % . nan 0.1x 0x1 "0.1 " "1;exit"
	do
		fails 2 "is not a number" x264 "$bound" || return 1
	done
'

test_expect_success 'wrong options are refused' '
	fails 2 "unknown option .--fast." --fast x264 0.1 &&
	fails 2 "--classic takes no value" --classic=no x264 0.1 &&
	fails 2 "--unconfined takes no value" --unconfined=false x264 0.1 &&
	fails 2 "--metric must be" --metric best x264 0.1 &&
	fails 2 "bad limit .size." --limit size x264 0.1 &&
	fails 2 "in the output.s own units" --metric absolute x264 1% &&
	fails 2 "--out needs a value" x264 0.1 --out &&
	fails 2 "--jobs needs a whole number" --jobs 0 x264 0.1 &&
	fails 2 "--margin needs a factor" --margin=0.5 x264 0.1 &&
	fails 2 "give APP and BOUND" x264 &&
	fails 2 "give APP and BOUND" --build make 0.1 &&
	fails 2 "give APP and BOUND" --build make --run true x264 0.1
'

test_expect_success 'a missing input is refused by name' '
	new_project inputs harmless &&
	fails 2 "absent.y4m. does not exist" --train absent.y4m x264 0.1 &&
	rm inputs/1.in &&
	fails 2 "app.conf:3: .*1.in" inputs/app.conf 0.1 &&
	sed -i "s/train/prepare = \"true\"; &/" inputs/app.conf &&
	fails 2 "1.in. is not among those" --out inputs.out inputs/app.conf 0.1
'

test_expect_success 'a directory of something else is left alone' '
	new_project other harmless &&
	mkdir -p mine/work newer &&
	: >mine/work/thesis &&
	fails 2 "no search.s directory" --out mine other/app.conf 0.1 &&
	test -f mine/work/thesis &&
	fails 2 "would hold the source" --out other other/app.conf 0.1 &&
	echo 2 >newer/perforate-search-format &&
	fails 2 "has format .2." --out newer other/app.conf 0.1
'

test_expect_success 'a build that fails' '
	fails_with_log "the build (plain) failed: exit status 2" "No rule" "make absent" ./program
'

test_expect_success 'an original that fails' '
	fails_with_log "original program failed: exit status 3" "^oops" \
		make "echo oops >&2; ./program absent"
'

test_expect_success 'an output with no numbers' '
	fails_with_log "the output has no numbers.*add 2>&1" "^done" make "echo done"
'

test_expect_success 'a build in which the plugin never runs' '
	fails_with_log "the plugin never ran" "^copied" "echo copied" ./program
'

test_expect_success 'a run that does not start what was built' '
	fails_with_log "left no profile" "^42" make "echo 42"
'

test_done
