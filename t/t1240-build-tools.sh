#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck disable=SC2016,SC2034 # test bodies are expanded when they run

test_description='build tools know of plans, and warnings stay as the user set them'

# shellcheck source=test-lib.sh
. "$(dirname "$0")/test-lib.sh"
# shellcheck source=lib-identity.sh
. "$ROOT/t/lib-identity.sh"

for tool in cmake ninja ccache sccache
do
	command -v $tool >/dev/null && test_set_prereq "$tool"
done

# The plan includes another file, which has its loops.
project () {
	cat >app.c <<-\EOF &&
	#include <stdio.h>
	int main(void)
	{
		volatile int passes = 0;
		for (int i = 0; i < 100; i++)
			passes++;
		printf("%d\n", passes);
	}
	EOF
	echo '@include "my loops.conf"' >plan.conf &&
	set_rate 1/2
}

set_rate () {
	echo "loops = (\"app.c:5,modulo,$1\");" >"my loops.conf"
}

# The plan is then newer than any object, whatever the grain of the clock.
change_rate () {
	set_rate "$1" &&
	touch -d "1 hour" "my loops.conf"
}

in_folder 'each way of listing dependencies has the plan and its includes, after the source' '
	project &&
	for flags in -M -MM "-MD -MF /dev/stdout -c" "-MMD -MF /dev/stdout -save-temps -c"
	do
		for argument in plan level
		do
			with_plugin "$CC" $flags -MP app.c +$argument=plan.conf >rules &&
			grep "^app.o: app.c plan.conf" rules &&
			grep "^plan.conf:\$" rules &&
			grep "/my\\\\ loops.conf:\$" rules || return 1
		done
	done
'

in_folder 'in C++ and Fortran too' '
	project &&
	echo "int main() {}" >other.cc &&
	echo end >third.f90 &&
	with_plugin "$CXX" -MMD -c other.cc +plan=plan.conf &&
	grep "^other.o: other.cc plan.conf" other.d &&
	with_plugin "$FC" -cpp -MMD -c third.f90 +plan=plan.conf &&
	tr -d "\\\\\n" <third.d | grep "^third.o: third.f90 .*plan.conf" &&
	with_plugin "$FC" -cpp -M third.f90 +plan=plan.conf | grep plan.conf
'

in_folder 'make follows an edit of the plan' '
	project &&
	printf "%s\n" "app: app.o" "-include app.d" >Makefile &&
	export CFLAGS="-MMD -fplugin=$PLUGIN -fplugin-arg-perforate-plan=plan.conf" &&
	make && prints 50 ./app &&
	change_rate 3/4 &&
	make && prints 25 ./app
'

for generator in 'Unix Makefiles' Ninja
do
	in_folder cmake,ninja "so does CMake, with $generator" '
		project &&
		printf "%s\n" "cmake_minimum_required(VERSION 3.10)" "project(app C)" \
			"add_executable(app app.c)" >CMakeLists.txt &&
		CFLAGS="-fplugin=$PLUGIN -fplugin-arg-perforate-plan=\"$PWD/plan.conf\"" \
			cmake -G "$generator" -B out &&
		cmake --build out && prints 50 out/app &&
		change_rate 3/4 &&
		cmake --build out && prints 25 out/app
	'
done

# cached CACHE OUTPUT FLAG...
cached () {
	cache=$1 output=$2
	shift 2
	rm -f app.o &&
	"$cache" "$CC" -fplugin="$PLUGIN" -fplugin-arg-perforate-plan=plan.conf -c app.c "$@" &&
	"$CC" -o app app.o &&
	prints "$output" ./app
}

in_folder ccache 'ccache does not answer for a compilation that adds to the tally' '
	project &&
	export CCACHE_DIR="$PWD/cache" &&
	cached ccache 50 -fplugin-arg-perforate-tally=tally &&
	cached ccache 50 -fplugin-arg-perforate-tally=tally &&
	has_lines 2 tally
'

# A port that is taken is passed over.  The server also ends by itself, should the test be killed.
start_sccache () {
	: >sccache.toml &&
	export SCCACHE_CONF="$PWD/sccache.toml" SCCACHE_DIR="$PWD/cache" SCCACHE_IDLE_TIMEOUT=120 &&
	for offset in 0 1 2 3 4
	do
		export SCCACHE_SERVER_PORT=$((20000 + $$ % 10000 + offset))
		if sccache --start-server </dev/null >sccache.log 2>&1
		then
			trap 'sccache --stop-server >sccache.log 2>&1' EXIT
			trap 'exit 1' HUP INT TERM
			return 0
		fi
	done
	return 1
}

in_folder sccache 'sccache reuses an object only under the same plan' '
	project &&
	start_sccache &&
	cached sccache 50 -MD &&
	cached sccache 50 -MD &&
	sccache --show-stats | grep "^Cache hits  *1\$" &&
	grep plan.conf app.d &&
	set_rate 3/4 &&
	cached sccache 25 -MD
'

cat >faults.c <<\EOF
int table[4];
int before(void) { return table[5]; }
int planned(int n)
{
	int sum = table[6];
	for (int i = 0; i < n; i++)
		sum += table[7] * i;
	return sum + table[8];
}
int after(int n) { int unset; if (n) unset = before(); return before() ? unset : 0; }
EOF

# lines_at_fault FLAG...
lines_at_fault () {
	! with_plugin "$CC" -O2 -Wall -Werror -c faults.c "$@" 2>err &&
	sed -n 's/^faults.c:\([0-9]*\):.* error: .*/\1/p' err | sort -nu | xargs
}

test_expect_success 'warnings and -Werror hold for all but the loop that was changed' '
	echo "loops = (\"faults.c:6\");" >plan.conf &&
	lines_at_fault +loop=elsewhere.c:6 >plain &&
	grep "^2 5 7 8" plain &&
	prints "$(sed "s/ 7//" plain)" lines_at_fault +plan=plan.conf &&
	prints "$(sed "s/ 7//" plain)" lines_at_fault +level=plan.conf
'

test_expect_success "and so do the user's pragmas" '
	sed -i "1s/^/_Pragma(\"GCC diagnostic ignored \\\\\"-Warray-bounds\\\\\"\") /; \$d" faults.c &&
	with_plugin "$CC" -O2 -Wall -Werror -c faults.c +plan=plan.conf
'

test_done
