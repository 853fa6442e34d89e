#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck disable=SC2016,SC2034 # test bodies are expanded when they run

test_description='one flag serves every way of building'

# shellcheck source=test-lib.sh
. "$(dirname "$0")/test-lib.sh"
# shellcheck source=lib-plugin.sh
. "$ROOT/t/lib-plugin.sh"

cat >work.c <<\EOF
int work(int n);
static int write(int x) { return x; }
int work(int n)
{
	int sum = 0;
	for (int i = 0; i < n; i++)
		sum += write(i);
	return sum;
}
EOF
cat >main.c <<\EOF
#include <stdio.h>
int work(int n);
int main(void)
{
	int total = 0;
	for (int round = 0; round < 3; round++)
		total += work(10);
	printf("%d\n", total);
	return 0;
}
EOF

# Perforated, work() gives 20 for 45.
works_in_mode () {
	case $1 in
	profile|count)
		profile ./program &&
		prints 135 cat out &&
		prints "3 30" figures work.c:6 entries iterations ;;
	switch)
		prints 135 ./program &&
		prints 60 env PERFORATE_LOOPS=work.c:6 ./program ;;
	apply)
		prints 60 ./program ;;
	esac
}

# builds TITLE COMMANDS: COMMANDS make ./program, compiling with "cc_p".
builds () {
	commands=$2
	test_expect_success "${3:-}" "$1" '
		for mode in profile count switch apply
		do
			rm -f program ./*.o ./*.a ./*.so &&
			eval "$commands" &&
			works_in_mode $mode || return 1
		done
	'
}

cc_p () {
	case ${mode:?} in
	apply) with_plugin "$CC" +loop=work.c:6 "$@" ;;
	*) with_plugin "$CC" "+mode=$mode" "$@" ;;
	esac
}

test "$(uname -m)" = x86_64 && test_set_prereq X86
command -v ld.gold >/dev/null && test_set_prereq GOLD
command -v ld.lld >/dev/null && test_set_prereq LLD

builds 'the flag on the compile only, under strict warnings' '
	cc_p -O2 -std=c99 -pedantic -Wall -Wextra -Werror -c work.c main.c && $CC -o program *.o'
builds '-static' 'cc_p -O2 -static -o program work.c main.c'
builds '-static-pie' 'cc_p -O2 -fPIE -static-pie -o program work.c main.c'
builds '-flto, with the flag on the link' 'cc_p -O2 -flto -c work.c main.c && cc_p -O2 -flto -o program *.o'
builds '-flto, without it, in partitions' '
	cc_p -O2 -flto -c work.c main.c && $CC -O2 -flto -flto-partition=max -o program *.o'
builds '-flto beside a plain object, statically' '
	cc_p -O2 -flto -c work.c && cc_p -c main.c && $CC -O2 -flto -static -o program *.o'
collected='cc_p -O2 -ffunction-sections -fdata-sections -Wl,--gc-sections,--fatal-warnings -o program work.c main.c'
builds '--gc-sections' "$collected"
builds '--gc-sections with gold' "$collected -fuse-ld=gold" GOLD
builds '--gc-sections with lld' "$collected -fuse-ld=lld" LLD
builds 'an archive, in a program without the flag' '
	cc_p -c work.c && ar rcs libwork.a work.o && $CC -o program main.c libwork.a'
builds 'ld -r' 'cc_p -c work.c main.c && ld -r -o both.o work.o main.o && $CC -o program both.o'
builds 'a shared library with -z defs' '
	cc_p -O2 -fPIC -shared -Wl,-z,defs -o libwork.so work.c && cc_p -o program main.c ./libwork.so'
builds 'the address and undefined-behaviour sanitizers' '
	cc_p -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all -o program work.c main.c'
builds 'coverage, stack protection and section-less order' '
	cc_p -O2 --coverage -fstack-protector-all -fno-toplevel-reorder -o program work.c main.c'
builds '-masm=intel' 'cc_p -O2 -masm=intel -fcf-protection -o program work.c main.c' X86
builds 'a precompiled header that holds a loop' '
	mkdir -p header && cp work.c header/work.c &&
	cc_p -O2 -x c-header -o header/work.c.gch header/work.c &&
	cc_p -O2 -Winvalid-pch -Werror -H -include header/work.c -o program main.c 2>used &&
	grep "^! .*work.c.gch" used'

cat >load.c <<\EOF
#include <dlfcn.h>
#include <stdio.h>
int main(void)
{
	int total = 0;
	for (int round = 0; round < 3; round++) {
		void *library = dlopen("./libwork.so", RTLD_NOW);
		total += ((int (*)(int))dlsym(library, "work"))(10);
		dlclose(library);
	}
	printf("%d\n", total);
}
EOF
builds 'dlopen and dlclose' 'cc_p -fPIC -shared -o libwork.so work.c && $CC -o program load.c -ldl'

test_expect_success 'skipped iterations are clean under the sanitizers' '
	(
		export FLAGS="-fsanitize=address,undefined -fno-sanitize-recover=all" MODES=switch &&
		shapes_hold -O0 "modulo,1/2 truncate-start,3/4" "$LOOPS/shapes.cc" "$LOOPS/more-shapes.c" &&
		MODES=apply &&
		shapes_hold -O1 "modulo,3/4 truncate-start,1/2" "$LOOPS/shapes.c"
	)
'

test_expect_success 'the code is the same with -g and without' '
	for argument in +mode=profile +mode=count +mode=switch
	do
		with_plugin "$CC" -O2 -fcompare-debug -c "$LOOPS/more-shapes.c" $argument || return 1
	done &&
	with_plugin "$CXX" -O2 -fcompare-debug -c "$LOOPS/shapes.cc" +loop=shapes.cc:18 \
		+loop=shapes.cc:39,modulo,3/4,extrapolate
'

test_expect_success 'the runtime needs no library' '
	echo "void _start(void) { for (volatile int i = 0; i < 2; i++) __asm__(\"\"); }" >bare.c &&
	with_plugin "$CC" -nostdlib -static -o bare bare.c &&
	with_plugin "$CC" -nostdlib -static -o bare bare.c +mode=switch
'

test_expect_success '-E, -M, -MD and -fsyntax-only give what they give without it' '
	for flags in -E -M -fsyntax-only "-MD -MF /dev/stdout -c"
	do
		$CC $flags work.c >expect &&
		with_plugin "$CC" $flags work.c +loop=work.c:6 >actual &&
		test_cmp expect actual || return 1
	done
'

test_expect_success 'a source on standard input compiles' '
	with_plugin "$CC" -x c -c -o work.o - <work.c &&
	$CC -o program work.o main.c &&
	profile ./program &&
	grep "<stdin>:6:.*work" table
'

test_done
