#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck disable=SC2016,SC2034,SC2317 # test bodies are expanded when they run

test_description='each kind of probe counts exactly, and leaves its function intact'

# shellcheck source=test-lib.sh
. "$(dirname "$0")/test-lib.sh"
# shellcheck source=lib-guest.sh
. "$ROOT/t/lib-guest.sh"

# counts_nests SEED FLAG...: the profile agrees with the program's own counts.
counts_nests () {
	awk -v seed="$1" -v count=24 -f "$LOOPS/nests.awk" >nests.c &&
	shift &&
	with_plugin "$CC" "$@" -o nests nests.c &&
	profile ./nests &&
	awk -F '\t' 'NR > 1 && !/^#/ && $4 { split($1, place, ":"); print place[2], $4, $5 }' table |
		sort -n >counted &&
	test "$(wc -l <out)" -gt 24 &&
	test_cmp out counted
}

test_expect_success 'random nests with every way out are counted exactly' '
	counts_nests 1 -O0 &&
	counts_nests 2 -O2 && grep estimated table &&
	counts_nests 3 -O3 -flto &&
	counts_nests 4 -O2 +mode=count && ! grep estimated table
'

# However busy the machine, a process lives longer than it sleeps, and less long than its runner.
test_expect_success 'so they are by the monotonic clock, whose ticks are nanoseconds' '
	(export PERFORATE_CLOCK=monotonic && counts_nests 5 -O2) &&
	cat >nap.c <<-\EOF &&
	#include <unistd.h>
	int main(void) { for (int i = 0; i < 2; i++) usleep(100000); }
	EOF
	with_plugin "$CC" -O2 -o nap nap.c &&
	profile env PERFORATE_CLOCK=monotonic "$TOOL" run ./nap &&
	test "$(life_ticks)" -ge 200000000 &&
	test "$(life_ticks)" -le "$(awk "{ printf \"%.0f\", 1e9 * \$3 }" out)"
'

test "$(uname -m)" != x86_64 || test_set_prereq X86

test_expect_success X86 'and in Intel syntax' '
	counts_nests 6 -O2 -masm=intel
'

test_expect_success 'Valgrind finds nothing wrong in a probed program' '
	counts_nests 7 -O0 &&
	PERFORATE_OUT=checked.d valgrind -q --error-exitcode=1 ./nests >checked &&
	test_cmp out checked
'

test_expect_success 'an implied DO counts its items' '
	cat >implied.f90 <<-\EOF &&
	integer :: i
	write (*, *) (2 * i, i = 1, 5) ! ITEMS
	end
	EOF
	with_plugin "$FC" -O2 -o implied implied.f90 &&
	profile ./implied &&
	prints "1 5" figures "$(knob implied.f90 ITEMS)" entries iterations
'

test_expect_success 'loops that a library runs before the program has started are counted' '
	cat >early.c <<-\EOF &&
	void work(int n);
	__attribute__((constructor)) static void early(void) { work(3); work(4); }
	EOF
	cat >late.c <<-\EOF &&
	static volatile int sum;
	void work(int n)
	{
		for (int i = 0; i < n; i++) // WORK
			sum++;
	}
	int main(void) { work(5); }
	EOF
	"$CC" -shared -fPIC -o libearly.so early.c &&
	with_plugin "$CC" -O2 -o late late.c -Wl,--no-as-needed ./libearly.so &&
	profile ./late &&
	prints "3 12" figures "$(knob late.c WORK)" entries iterations
'

# Each has a least time on any machine.  The program prints the ticks in a millisecond, from
# readings in such an order that a delay between them can only lower the figure.
test_expect_success 'a long entry after many short ones keeps its time, however it ends' '
	cat >rare.c <<-\EOF &&
	#include <poll.h>
	#include <pthread.h>
	#include <stdio.h>
	#include <stdlib.h>
	#include <string.h>
	#include "runtime/host.h"
	static volatile int sum;
	static uint64_t ticks(void)
	{
		return has_steady_counter() ? read_counter() : read_nanoseconds(CLOCK_MONOTONIC);
	}
	static void print_tick_rate(void)
	{
		const uint64_t start = read_nanoseconds(CLOCK_MONOTONIC), first = ticks();
		usleep(20000);
		const uint64_t last = ticks(), end = read_nanoseconds(CLOCK_MONOTONIC);
		printf("%lu\n", (last - first) * 1000000 / (end - start));
	}
	static void in_library(int milliseconds)
	{
		for (int i = 0; i < 2; i++) // LIBRARY
			if (milliseconds)
				poll(&(struct pollfd){-1, 0, 0}, 1, milliseconds);
	}
	char block[64 << 20];
	__attribute__((noipa)) static void clear(size_t size)
	{
		for (int i = 0; i < 2; i++) // COPY
			memset(block, i, size);
	}
	static void quit(void) { pthread_exit(NULL); }
	static void *worker(void *unused)
	{
		for (int i = 0;; i++) // THREAD
			i ? quit() : (void)usleep(100000);
	}
	static void step(long i) { sum++; if (i == 30000000) exit(0); }
	static void until_exit(long n)
	{
		for (long i = 0; i < n; i++) // EXIT
			step(i);
	}
	int main(void)
	{
		pthread_t thread;
		print_tick_rate();
		for (int i = 0; i < 100000; i++)
			in_library(0), until_exit(2);
		in_library(50);
		for (int i = 0; i < 100000; i++)
			clear(0);
		clear(sizeof(block));
		pthread_create(&thread, NULL, worker, NULL);
		pthread_join(thread, NULL);
		until_exit(40000000);
	}
	EOF
	with_plugin "$CC" -O2 -pthread -I"$ROOT/libperf" -o rare rare.c &&
	profile ./rare &&
	read -r rate <out &&
	test "$rate" -gt 0 &&
	for least in LIBRARY:90 THREAD:90 EXIT:5 COPY:2
	do
		test "$(loop_ticks "$(knob rare.c "${least%:*}")")" -ge $((${least#*:} * rate)) || return
	done
'

test_expect_success 'a loop that is entered in its middle has its iterations' '
	cat >middle.c <<-\EOF &&
	int main(int argc, char **argv)
	{
		volatile int i = 0;
		if (argc > 1)
			goto middle;
		for (; i < 7; i++) // MIDDLE
			middle: argc++;
	}
	EOF
	with_plugin "$CC" -O2 -o middle middle.c &&
	profile ./middle &&
	prints "0 7" figures "$(knob middle.c MIDDLE)" entries iterations
'

test_done
