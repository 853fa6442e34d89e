#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck disable=SC2016,SC2034 # test bodies are expanded when they run

test_description='a build holds several plans, and switches among them as it runs'

# shellcheck source=test-lib.sh
. "$(dirname "$0")/test-lib.sh"
# shellcheck source=lib-plugin.sh
. "$ROOT/t/lib-plugin.sh"

CPATH=$ROOT/libperf/runtime
export CPATH

# write_plan FILE KNOB...
write_plan () {
	file=$1 && shift &&
	printf '%s\n' "$@" | "$TOOL" plan write >"$file"
}

# three_levels COMPILER ARGUMENT...
three_levels () {
	with_plugin "$@" +level=1.conf +level=2.conf +level=3.conf
}

# levels_match_plans COMPILER SOURCE ARGUMENT...: each level prints what its plan does alone
levels_match_plans () {
	three_levels "$@" -o adaptive -lm 2>warnings &&
	for level in 0 1 2 3
	do
		with_plugin "$@" +plan=$level.conf -o applied -lm 2>warnings &&
		./applied >"applied-$level" &&
		PERFORATE_LEVEL=$level ./adaptive >actual &&
		test_cmp "applied-$level" actual || return 1
	done &&
	! cmp -s applied-0 applied-1 && ! cmp -s applied-1 applied-3
}

# plan_every_loop COMPILER SOURCE ARGUMENT...: for three levels, each with its own setting
plan_every_loop () {
	with_plugin "$@" -o profiled -lm &&
	profile ./profiled &&
	awk -F '\t' -v name="${2##*/}" 'index($1, name) && $10 == "yes" && $2 !~ /^(main|patterns|MAIN__)$/ { print $1 }' table >loops &&
	sed 's/$/,modulo,1\/4/' loops | "$TOOL" plan write >1.conf &&
	sed -n 'n; s/$/,random,1\/2,extrapolate/p' loops | "$TOOL" plan write >2.conf &&
	sed 's/$/,modulo,1\/2,extrapolate/' loops | "$TOOL" plan write >3.conf
}

test_expect_success 'set up' '
	cat >work.c <<-\EOF &&
	int count_work(int size)
	{
		int count = 0;
		for (int y = 0; y < size; y++)
			for (int x = 0; x < size; x++)
				count += 1 + x / 100 + y / 100;
		return count;
	}
	EOF
	"$TOOL" plan write </dev/null >0.conf &&
	write_plan 1.conf work.c:5,modulo,1/4 &&
	write_plan 2.conf work.c:4,modulo,1/2 work.c:5,modulo,1/4 &&
	write_plan 3.conf work.c:4,truncate-end,3/4 work.c:5,modulo,1/2 &&
	three_levels gcc -O2 -o program "$FIXTURES/levels.c" work.c &&
	three_levels gcc -O2 -c work.c &&
	gcc -O2 -I"$ROOT/libperf" -o stepped "$FIXTURES/stepped-controller.c" \
		"$CPATH/knob.c" "$CPATH/writer.c" "$FIXTURES/levels.c" work.o
'

test_expect_success 'the program starts exact, and chooses levels' '
	prints "0/3=64 1/3=48 2/3=24 3/3=8 3/3=8 0/3=64 end" \
		./program show level=1 show level=2 show level=3 show level=9 show level=-1 show
'

test_expect_success 'without the plugin the calls do nothing, in any dialect' '
	gcc -O2 -o plain "$FIXTURES/levels.c" work.c &&
	prints "0/0=64 1000:64 end" ./plain level=2 rate=1e9 beat show bad &&
	echo "#include <perforate.h>" >header.c &&
	gcc -std=c89 -pedantic -Wall -Wextra -Wconversion -Werror -c header.c &&
	g++ -std=c++98 -pedantic -Wall -Wextra -Werror -x c++ -c header.c
'

test_expect_success 'PERFORATE_LEVEL chooses the first level' '
	prints "2/3=24 end" env PERFORATE_LEVEL=2 ./program show &&
	for level in 4 two 99999999999
	do
		prints "0/3=64 end" env PERFORATE_LEVEL=$level ./program show 2>err &&
		grep "PERFORATE_LEVEL: ignoring $level: the build has no such level" err || return 1
	done
'

# Each beat sleeps, so this rate is out of reach on any machine.
test_expect_success 'the controller reads the real clock' '
	prints "3/3=8 end" ./program rate=1e6 beat show
'

# By the stepped clock there are just 50 beats a second.
test_expect_success 'the controller rises for a rate out of reach, and falls for an easy one' '
	prints "3/3=8 0/3=64 end" ./stepped rate=1e6 beat show rate=0.01 beat show &&
	prints "3/3=8 end" ./stepped rate=55 beat show &&
	prints "0/3=64 end" ./stepped level=3 rate=49 beat show
'

test_expect_success 'choosing a level, or a rate of 0, stops the controller' '
	prints "1/3=48 1/3=48 end" ./stepped rate=1e6 level=1 beat show rate=1e6 rate=0 beat show
'

test_expect_success 'time that the program says it waited is time to spare' '
	prints "0/3=64 end" ./stepped level=1 rate=55 rest show
'

test_expect_success 'a sample runs whole, and a bad one bars its level for a while' '
	prints "3:64 3/3=8 3:64 2/3=24 2/3=24 end" ./program level=3 good show bad show level=3 show &&
	prints "3:64 0/3=64 50:64 1/3=48 end" ./program level=1 bad show good show
'

test_expect_success 'a program and its shared library have one level' '
	three_levels gcc -O2 -fPIC -shared -o libwork.so work.c &&
	gcc -O2 -o host "$FIXTURES/levels.c" ./libwork.so &&
	prints "2/3=24 end" ./host level=2 show &&
	three_levels gcc -O2 -o host "$FIXTURES/levels.c" ./libwork.so &&
	prints "2/3=24 end" ./host level=2 show
'

test_expect_success 'loading a library later leaves the level alone' '
	cat >late.c <<-\EOF &&
	#include <dlfcn.h>
	#include <perforate.h>
	int main(void)
	{
		perforate_set_level(2);
		int (*count_work)(int) = dlsym(dlopen("./libwork.so", RTLD_NOW), "count_work");
		return count_work(8);
	}
	EOF
	three_levels gcc -O2 -rdynamic -o late late.c -ldl &&
	test_expect_code 24 env PERFORATE_LEVEL=1 ./late
'

test_expect_success 'a thread that never calls anything sees the level change' '
	cat >spin.c <<-\EOF &&
	#include <perforate.h>
	#include <pthread.h>
	static volatile int one = 1, result;
	static void *spin(void *unused)
	{
		while (result != 50) {
			int sum = 0;
			for (int i = 0; i < 100; i++)
				sum += one;
			result = sum;
		}
		return unused;
	}
	int main(void)
	{
		pthread_t thread;
		pthread_create(&thread, 0, spin, 0);
		while (!result)
			;
		perforate_set_level(1);
		return pthread_join(thread, 0);
	}
	EOF
	write_plan spin.conf spin.c:8 &&
	with_plugin gcc -O2 -pthread -o spin spin.c +level=spin.conf &&
	./spin
'

test_expect_success 'a nest has one copy for each level, however deep it is' '
	cat >deep.c <<-\EOF &&
	void work(int);
	void deep(int n) {
		for (int a = 0; a < n; a++)
			for (int b = 0; b < n; b++)
				for (int c = 0; c < n; c++)
					work(a + b + c);
	}
	EOF
	for k in 2 3 4 5 6
	do
		write_plan deep-$k.conf $(seq 3 5 | sed "s,.*,deep.c:&\,modulo\,1/$k,") || return 1
	done &&
	with_plugin gcc -S deep.c $(ls deep-*.conf | sed "s/^/+level=/") &&
	prints 6 grep -cw work deep.s
'

test_expect_success 'it links statically, and at link time' '
	for flags in -static "-flto -ffunction-sections -Wl,--gc-sections" "-O0 -g -fvisibility=hidden"
	do
		three_levels gcc -O2 $flags -o linked "$FIXTURES/levels.c" work.c &&
		prints "3/3=8 end" ./linked level=3 show || return 1
	done
'

test_expect_success 'levels do not mix with other modes, and have a limit' '
	test_must_fail three_levels gcc -c work.c +plan=1.conf 2>err &&
	grep "belong to .mode=apply., not .mode=adapt" err &&
	test_must_fail three_levels gcc -c work.c +mode=switch 2>err &&
	grep "belongs to .mode=adapt., not .mode=switch" err &&
	test_must_fail with_plugin gcc -c work.c $(seq 32 | sed "s/.*/+level=1.conf/") 2>err &&
	grep "may have 31 levels" err
'

test_expect_success 'a loop that catches exceptions is left whole, with a warning' '
	cat >catch.cc <<-\EOF &&
	void risk(int);
	void all(int n) { for (int i = 0; i < n; i++) try { risk(i); } catch (int) { } }
	EOF
	write_plan catch.conf catch.cc:2 &&
	with_plugin g++ -c catch.cc +level=catch.conf 2>err &&
	grep "catch.conf:.*it catches exceptions" err
'

test_expect_success 'each level of a nest of many loops is just what its plan gives' '
	cat >nest.cc <<-\EOF &&
	#include <cstdio>
	#include <list>
	#include <string>
	static long walk(const std::list<int> &items, int n)
	{
		long sum = 0;
		for (int item : items) {
			std::string name(item, 65);
			for (int i = 0; i < n; i++) {
				switch (i % 3) {
				case 0: sum += item; break;
				case 1: continue;
				default:
					for (char c : name) {
						if (item * i == 77)
							goto done;
						sum += c + i;
					}
				}
			}
		}
	done:
		return sum;
	}
	static long shared(int n)
	{
		long sum = 0;
	#pragma omp parallel for reduction(+ : sum)
		for (int i = 0; i < n; i++)
			for (int j = 0; j < i; j++)
				sum += i * j;
		return sum;
	}
	int main()
	{
		printf("%ld %ld\n", walk({3, 9, 4, 1, 7, 5, 8}, 20), shared(30));
	}
	EOF
	plan_every_loop g++ nest.cc -fopenmp &&
	has_lines 5 loops &&
	levels_match_plans g++ nest.cc -O0 -g -fopenmp &&
	levels_match_plans g++ nest.cc -O3 -g -fopenmp
'

test_expect_success 'likewise in Fortran' '
	plan_every_loop gfortran "$LOOPS/patterns.f90" &&
	levels_match_plans gfortran "$LOOPS/patterns.f90" -O2
'

test_done
