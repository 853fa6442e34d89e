#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck disable=SC2016,SC2034 # test bodies are expanded when they run

test_description='build systems and ccache'

# shellcheck source=test-lib.sh
. "$(dirname "$0")/test-lib.sh"
# shellcheck source=lib-plugin.sh
. "$ROOT/t/lib-plugin.sh"

for tool in cmake meson autoreconf ccache
do
	command -v $tool >/dev/null && test_set_prereq "$tool"
done

project () {
	mkdir "$1" && cd "$1" &&
	cat >sum.c <<-\EOF
	#include <stdio.h>
	int main(void)
	{
		int sum = 0;
		for (int i = 0; i < 10; i++)
			sum += i;
		printf("%d\n", sum);
	}
	EOF
}

# profiles PROGRAM: it has probes, and nothing that ran during the build left a profile.
profiles () {
	find . -name perforate.out >litter &&
	test_must_be_empty litter &&
	profile "$1" &&
	prints "1 10" figures sum.c:5 entries iterations
}

test_expect_success 'make, with the plugin found by its bare name' '
	(
		project make &&
		LD_LIBRARY_PATH=$BUILD CFLAGS=-fplugin=perforate.so make sum &&
		profiles ./sum
	)
'

test_expect_success autoreconf 'autotools, whose probes come out as they do without it' '
	(
		project autotools &&
		cat >configure.ac <<-\EOF &&
		AC_INIT([sum], [1])
		AM_INIT_AUTOMAKE([foreign])
		AC_PROG_CC
		AC_CHECK_FUNCS([memcpy no_such_function])
		AC_CHECK_SIZEOF([long])
		AC_C_BIGENDIAN
		AC_CONFIG_HEADERS([config.h])
		AC_CONFIG_FILES([Makefile])
		AC_OUTPUT
		EOF
		echo "bin_PROGRAMS = sum" >Makefile.am &&
		autoreconf -i &&
		./configure &&
		mv config.h expect.h &&
		./configure CFLAGS="-O2 -fplugin=$PLUGIN" &&
		test_cmp expect.h config.h &&
		make &&
		profiles ./sum
	)
'

test_expect_success cmake 'CMake, with a plan added after the flags were frozen' '
	(
		project cmake &&
		printf "%s\n" "cmake_minimum_required(VERSION 3.10)" "project(sum C)" \
			"add_executable(sum sum.c)" >CMakeLists.txt &&
		CFLAGS=-fplugin=$PLUGIN cmake -B build &&
		cmake --build build &&
		profiles build/sum &&
		PERFORATE_ARGS=loop=sum.c:5 cmake --build build --clean-first &&
		prints 20 build/sum
	)
'

# Unless it is given a compiler, Meson starts sccache, whose server would outlive the test.
test_expect_success meson 'Meson' '
	(
		project meson &&
		printf "project(\047sum\047, \047c\047)\nexecutable(\047sum\047, \047sum.c\047)\n" >meson.build &&
		CC=$CC CFLAGS=-fplugin=$PLUGIN meson setup build &&
		ninja -C build &&
		profiles build/sum
	)
'

cached () {
	expected=$1
	shift
	ccache "$CC" -fplugin="$PLUGIN" -MD -c sum.c "$@" &&
	$CC -o sum sum.o &&
	prints "$expected" ./sum
}

plan () {
	echo "format = 1; loops = (\"sum.c:5,modulo,$1\");" >plan.conf
}

for setting in CCACHE_DIRECT CCACHE_DEPEND CCACHE_NODIRECT
do
	test_expect_success ccache "ccache with $setting never returns a stale object" '
		(
			project $setting &&
			touch -d yesterday sum.c &&
			export CCACHE_DIR="$PWD/cache" $setting=1 \
				CCACHE_SLOPPINESS=include_file_mtime,include_file_ctime &&
			plan 1/2 &&
			cached 20 -fplugin-arg-perforate-plan=plan.conf &&
			cached 20 -fplugin-arg-perforate-plan=plan.conf &&
			plan 3/4 &&
			cached 12 -fplugin-arg-perforate-plan=plan.conf &&
			cached 45 &&
			export PERFORATE_ARGS=loop=sum.c:5 &&
			cached 20 &&
			PERFORATE_ARGS=plan=plan.conf &&
			cached 12
		)
	'
done

test_expect_success ccache 'and still reuses one that is fresh' '
	(
		project reuse &&
		export CCACHE_DIR="$PWD/cache" PERFORATE_ARGS=loop=sum.c:5 &&
		cached 20 &&
		cached 20 &&
		ccache --print-stats | grep "^preprocessed_cache_hit.1$"
	)
'

command -v gcc-11 >/dev/null && test "$($CC -dumpversion)" != 11 && test_set_prereq OTHER_GCC

test_expect_success OTHER_GCC 'the wrong GCC is told both versions and the fix' '
	test_must_fail gcc-11 -fplugin="$PLUGIN" -S -x c /dev/null 2>err &&
	grep "built for GCC $($CC -dumpfullversion).* is GCC $(gcc-11 -dumpfullversion)" err &&
	grep "make TARGET_GCC=" err
'

test_expect_success 'missing plugin headers are named by their package' '
	write_script headerless <<-\EOF &&
	test "$1" = -print-file-name=plugin && echo plugin || exec gcc "$@"
	EOF
	test_expect_code 1 sh "$ROOT/plugin/check-headers.sh" ./headerless 2>err &&
	grep "install the package gcc-$(gcc -dumpversion)-plugin-dev" err
'

test_done
