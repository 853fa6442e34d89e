#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck disable=SC2016,SC2034 # test bodies are expanded when they run

test_description='what cannot be perforated is refused, with the reason'

# shellcheck source=test-lib.sh
. "$(dirname "$0")/test-lib.sh"
# shellcheck source=lib-plugin.sh
. "$ROOT/t/lib-plugin.sh"

# refuses SOURCE MARK STRATEGY REASON
refuses () {
	source=$LOOPS/$1 mark=$2 strategy=$3 reason=$4
	case $source in
	*.cc) language=-std=c++20 ;;
	*) language=-std=gnu11 ;;
	esac
	test_expect_success "$mark: $reason" '
		loop=$(knob "$source" $mark) &&
		for level in -O0 -O2
		do
			test_expect_code 1 with_plugin "$CC" $language $level -c "$source" \
				"+loop=$loop,$strategy" 2>err &&
			grep "/$loop:[0-9]*: error: perforate: cannot perforate .*$reason" err &&
			! grep -e "internal compiler" -e "confused" err || return 1
		done
	'
}

refuses refused.c CONVERGES modulo 'every exit depends on work'
refuses refused.c ACCUMULATES modulo 'every exit depends on work'
refuses refused.c REFINES modulo 'every exit depends on work'
refuses refused.c ENDLESS modulo 'no exit of its own'
refuses refused.c ONLY_MOVES modulo 'nothing to skip'
refuses refused.c SETJMP modulo 'uses setjmp'
refuses refused.c ASM_GOTO modulo 'asm goto'
refuses refused.c IRREDUCIBLE modulo 'irreducible'
refuses refused.c ONCE modulo 'never repeats'
refuses refused.c STALE modulo 'uses a value that they would not compute'
refuses refused.c UNCOUNTED truncate-end 'needs a trip count'
refuses refused.cc DESTROYS modulo 'never constructed'
refuses refused.cc COROUTINE modulo 'coroutine'

test_expect_success 'an OpenMP simd loop is refused at its directive' '
	loop=$(knob "$LOOPS/refused.c" SIMD) &&
	test_expect_code 1 with_plugin "$CC" -fopenmp -c "$LOOPS/refused.c" "+loop=$loop" 2>err &&
	grep "refused.c:$((${loop#*:} - 1)):.*cannot perforate .*OpenMP simd" err
'

test_expect_success 'explain=on gives each reason as a note, and nothing else does' '
	with_plugin "$CC" -Wall -Werror -Wno-unknown-pragmas -c "$LOOPS/refused.c" 2>err &&
	test_must_be_empty err &&
	with_plugin "$CC" -Werror -c "$LOOPS/refused.c" +explain=on 2>err &&
	grep "note: perforate" err >notes &&
	has_lines 10 notes &&
	grep "$(knob "$LOOPS/refused.c" ENDLESS):.*serve.*no exit of its own" notes
'

test_expect_success 'the profile has the reasons, and notes what is risky to skip' '
	cat >main.c <<-\EOF &&
	#include <pthread.h>
	#include <stdio.h>
	#include <stdlib.h>
	static pthread_mutex_t lock;
	static void release(void *p) { free(p); }
	int work(int i) { return i; }
	double refine(void) { return 0; }
	int main(int argc, char **argv)
	{
		for (int i = 0; i < 2; i++) puts(argv[0]);
		for (int i = 0; i < 2; i++) pthread_mutex_trylock(&lock);
		for (int i = 0; i < 2; i++) release(malloc(argc));
	}
	EOF
	with_plugin "$CC" -o program main.c "$LOOPS/refused.c" &&
	profile ./program &&
	prints "no it contains an asm goto" \
		figures "$(knob "$LOOPS/refused.c" ASM_GOTO)" eligible reason &&
	prints "yes counted,strided,io" figures main.c:10 eligible notes &&
	prints "yes counted,strided,lock" figures main.c:11 eligible notes &&
	prints "yes counted,strided,free" figures main.c:12 eligible notes
'

# rejects MESSAGE ARGUMENT...
rejects () {
	message=$1
	shift
	test_expect_code 1 with_plugin "$CC" -c "$LOOPS/refused.c" "$@" 2>err &&
	grep "error: perforate: .*$message" err
}

test_expect_success 'a bad argument is an error that names the cause' '
	rejects "profile, count, switch, apply, record or adapt, not .*fast" +mode=fast &&
	rejects "unknown argument .*loops" +loops=a.c:1 &&
	rejects "loop.* needs a value" +loop &&
	rejects "malformed knob .*a.c:1,modulo,2.*below 1" +loop=a.c:1,modulo,2 &&
	rejects "belong to .*mode=apply" +mode=switch +loop=a.c:1 &&
	rejects "missing.conf" +plan=missing.conf
'

test_expect_success 'a knob that misses its loop is an error that points to the nearest' '
	rejects "no loop is compiled at that position" +loop=refused.c:10 &&
	grep "the nearest loop is .*refused.c:11:2@converge" err
'

test_expect_success 'a switch build warns of a knob that it cannot follow, and runs as before' '
	with_plugin "$CC" +mode=switch -o program "$LOOPS/shapes.c" &&
	./program >expect &&
	PERFORATE_LOOPS="shapes.c:168,truncate-end shapes.c:17,often" ./program >actual 2>err &&
	test_cmp expect actual &&
	grep "shapes.c:17,often: the strategy must be" err &&
	grep "shapes.c:168,truncate-end: truncation needs a trip count" err
'

test_done
