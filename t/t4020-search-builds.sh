#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck disable=SC2016,SC2034 # test bodies are expanded when they run

test_description='Whole searches: any build system, and the forms of the commands'

# shellcheck source=test-lib.sh
. "$(dirname "$0")/test-lib.sh"
# shellcheck source=lib-search.sh
. "$ROOT/t/lib-search.sh"

# plans_harmless OUT
plans_harmless () {
	is "$(loop_named harmless "$FIXTURES/search/work.h")" "$(planned_loops "$1/plan.conf")"
}

test_expect_success '--build and --run search the current directory, stale objects and all' '
	new_project stale harmless &&
	make -C stale &&
	touch -d tomorrow stale/program.o stale/program &&
	(cd stale && search --classic --build make --run ./program 0.05) &&
	plans_harmless stale/perforate-results/stale
'

test_expect_success 'a build may name its compiler and its tree by absolute paths' '
	new_project absolute harmless &&
	snapshot absolute >before &&
	(
		cd absolute &&
		search --classic --out ../absolute.out --run "\"$PWD/program\"" \
			--build "cd \"$PWD\" && $(command -v "$CXX") -O2 -o program program.c" 0.05
	) &&
	plans_harmless absolute.out &&
	snapshot absolute >after &&
	test_cmp before after
'

test_expect_success CMAKE 'a configured CMake tree is built in the copy, not where it was' '
	new_project cmake harmless &&
	cat >cmake/CMakeLists.txt <<-\EOF &&
	cmake_minimum_required(VERSION 3.10)
	project(program C)
	add_executable(program program.c)
	EOF
	cmake -S cmake -B cmake/build -DCMAKE_BUILD_TYPE=Release &&
	make -C cmake/build &&
	snapshot cmake >before &&
	(cd cmake && search --classic --out ../cmake.out --build "make -C build" --run build/program 0.05) &&
	plans_harmless cmake.out &&
	snapshot cmake >after &&
	test_cmp before after
'

test_expect_success 'a new plan recompiles only its own files' '
	new_project units harmless &&
	echo "int unused;" >units/other.c &&
	echo "program: other.o" >>units/Makefile &&
	search --classic --out units.out units/app.conf 0.05 &&
	search --out units.out units/app.conf 0.05 &&
	is 1 "$(grep -c -e "-o other.o" units.out/logs/build-apply.log)" &&
	holds "$(grep -c -e "-o program.o" units.out/logs/build-apply.log) > 1"
'

test_expect_success 'a build that ignores the times of files is redone from scratch' '
	new_project lazy harmless &&
	(
		cd lazy &&
		search --classic --out ../lazy.out --run ./program \
			--build "test -f program || $CC -O2 -o program program.c" 0.05 &&
		search --out ../lazy.out --run ./program \
			--build "test -f program || $CC -O2 -o program program.c" 0.05 2>../err
	) &&
	grep "building lazy (apply)" err &&
	plans_harmless lazy.out
'

test_expect_success 'inputs are prepared once, and an extractor reads $OUTPUT, with weights' '
	new_project conf two-loops &&
	printf "#!/bin/sh\ncat \"\$1\" \"\$2\"\n" >conf/both &&
	chmod +x conf/both &&
	cat >conf/app.conf <<-\EOF &&
	build = "make";
	run = "./program \"$INPUT\" >\"$OUTPUT\"";
	inputs = {
		prepare = "echo 8 >\"$INPUTS/it'\''s \\$(made)\" && echo >>\"$PREPARED\"";
		train = ["it'\''s $(made)"];
	};
	qos = { extract = "both \"$OUTPUT\" \"$INPUT\""; weights = [1, 3]; };
	EOF
	PREPARED=$PWD/prepared && export PREPARED &&
	search --classic --out conf.out conf/app.conf 0 &&
	is 0.02 "$(cell conf.out/single.tsv "$(loop_named second conf/program.c)" qos)" &&
	search --classic --out conf.other conf/app.conf 0 &&
	is 1 "$(wc -l <prepared)"
'

test_expect_success 'loop-profile.sh builds an application and counts its loops' '
	new_project profile two-loops &&
	mkdir tmp &&
	TMPDIR=$PWD/tmp "$ROOT/scripts/loop-profile.sh" --format tsv profile/app.conf >actual &&
	is 2000000 "$(cell actual "$(loop_named first profile/program.c)" iterations)" &&
	is 1000000 "$(cell actual "$(loop_named second profile/program.c)" iterations)" &&
	is "" "$(ls tmp)"
'

test_expect_success 'loop-profile.sh prints a directory of profiles' '
	new_project own harmless &&
	(cd own && "$CC" -O2 -fplugin="$PLUGIN" -o program program.c && ./program) &&
	"$ROOT/scripts/loop-profile.sh" --cores=1 --format tsv own/perforate.out >actual &&
	is 1.0000 "$(cell actual "$(loop_named harmless own/work.h)" amdahl)" &&
	"$ROOT/scripts/loop-profile.sh" own/perforate.out >actual &&
	grep "2000000.*mean_of_samples" actual &&
	test_expect_code 2 "$ROOT/scripts/loop-profile.sh" --format xml own/perforate.out &&
	test_expect_code 2 "$ROOT/scripts/loop-profile.sh" --cores 0 own/perforate.out &&
	test_expect_code 2 "$ROOT/scripts/loop-profile.sh" absent
'

test_done
