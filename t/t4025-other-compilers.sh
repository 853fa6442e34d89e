#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck disable=SC2016,SC2034 # test bodies are expanded when they run

test_description='The plugin reaches a GCC that has moved, and builds that clear their environment'

# shellcheck source=test-lib.sh
. "$(dirname "$0")/test-lib.sh"
# shellcheck source=lib-search.sh
. "$ROOT/t/lib-search.sh"

# reaches BUILD_COMMAND: the program that it builds has probes
reaches () {
	BUILD_COMMAND=$1 && export BUILD_COMMAND &&
	"$ROOT/scripts/loop-profile.sh" --format tsv project/app.conf >actual &&
	is 2000000 "$(cell actual "$(loop_named harmless project/work.h)" iterations)"
}

new_project project harmless
sed -i 's/"make"/"eval \\"$BUILD_COMMAND\\""/' project/app.conf
driver=$(readlink -f "$(command -v "$CC")")
compile="$driver -O2 -o program program.c"

test_expect_success 'a GCC outside its configured prefix, which would ignore COMPILER_PATH' '
	mkdir -p moved/bin && cp "$driver" moved/bin/gcc &&
	for folder in "${driver%/bin/*}"/lib* "${driver%/bin/*}"/include "${driver%/bin/*}"/*-linux-gnu
	do
		test ! -d "$folder" || ln -s "$folder" moved/ || return
	done &&
	moved/bin/gcc -print-prog-name=cc1 | grep /moved/ &&
	reaches "\"$PWD/moved/bin/gcc\" -O2 -o program program.c"
'

test_expect_success 'a build that clears its environment, or sets the loader'\''s variables' '
	reaches "env -i PATH=\"\$PATH\" sh -c \"LD_PRELOAD=libm.so.6 LD_LIBRARY_PATH=/none $compile\""
'

test_expect_success 'every way to start a program passes our variables on, and no others' '
	"$CC" -D_GNU_SOURCE -o project/bare "$FIXTURES/search/bare.c" &&
	cat >project/each <<-\EOF &&
	for function in execve execvpe execv execvp execl execlp execle system popen posix_spawn posix_spawnp
	do
		./bare $function "test \"\$LD_PRELOAD \$CCACHE_DISABLE \$JOBS\" = \"perforate-hook.so 1 \"" &&
		! ./bare $function false || { echo "$function failed"; exit 1; }
	done
	EOF
	reaches "sh each && $compile"
'

test_expect_success 'the user'\''s own COMPILER_PATH is kept' '
	mkdir own &&
	printf "#!/bin/sh\nexec %s -DOWN \"\$@\"\n" "$("$CC" -print-prog-name=cc1)" >own/cc1 &&
	chmod +x own/cc1 &&
	(
		COMPILER_PATH=$PWD/own && export COMPILER_PATH &&
		"$CC" -E -dM -x c /dev/null | grep -w OWN >expect &&
		reaches "$CC -E -dM -x c /dev/null | grep -w OWN | cmp - \"$PWD/expect\" && $compile"
	)
'

test_expect_success 'a build can run a sanitized program of its own, and one that is called cc1' '
	echo "int main(void) { return 0; }" | "$CC" -fsanitize=address -x c -o project/cc1 - &&
	reaches "ASAN_OPTIONS=detect_leaks=0 ./cc1 && $compile"
'

test_done
