#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck disable=SC2016,SC2034 # test bodies are expanded when they run

test_description='make setup, with a stand-in for the package manager'

# shellcheck source=test-lib.sh
. "$(dirname "$0")/test-lib.sh"
# shellcheck source=lib-install.sh
. "$ROOT/t/lib-install.sh"

# system MISSING...: a PATH on which these packages are not installed, and apt-get only takes notes.
system () {
	rm -rf bin log && mkdir bin && : >log &&
	printf '%s\n' "$@" >missing &&
	for program in sh make cat sed grep tr uname env true gcc
	do
		ln -s "$(command -v $program)" bin || return
	done &&
	stand_in id 'echo 0' &&
	stand_in apt-get 'echo "$DEBIAN_FRONTEND $*" >>"$HOME/log"' &&
	stand_in dpkg-query 'shift $(($# - 1)); grep -qx -e "$1" "$HOME/missing" || echo installed'
}

stand_in () {
	rm -f "bin/$1" && printf '#!/bin/sh\n%s\n' "$2" >"bin/$1" && chmod +x "bin/$1"
}

run_make () {
	env PATH="$PWD/bin" make -s -C "$ROOT" "$@" >out 2>&1
}

test_expect_success 'with nothing missing, apt-get is left alone' '
	system &&
	run_make setup &&
	test_must_be_empty log
'

test_expect_success 'only what is missing is installed, without questions' '
	system libgsl-dev ffmpeg &&
	run_make setup &&
	sed -n 1p log | grep " update\$" &&
	sed -n 2p log | grep "^noninteractive .* install -y --no-install-recommends libgsl-dev ffmpeg\$"
'

test_expect_success 'the plugin headers are those of the compiler that was just installed' '
	system gcc &&
	stand_in gcc "test -s \"\$HOME/log\" || exit 127
		case \$1 in -dumpfullversion) echo 14.2.0 ;; -dumpmachine) echo $(uname -m)-linux-gnu ;; esac" &&
	run_make setup &&
	sed -n 3p log | grep " gcc-14-plugin-dev\$"
'

test_expect_success 'a user goes through sudo, or is told what root must run' '
	system valgrind &&
	stand_in id "echo 1000" &&
	test_must_fail run_make setup &&
	grep "apt-get install --no-install-recommends valgrind" out &&
	test_must_be_empty log &&
	stand_in sudo "echo sudo \$1 >>\"\$HOME/log\"; \"\$@\"" &&
	run_make setup &&
	grep "^sudo env" log &&
	grep " valgrind\$" log
'

test_expect_success 'without apt-get the packages are listed, and other goals go on' '
	system && rm bin/apt-get &&
	run_make setup help &&
	grep libconfig-dev out &&
	grep "^make demo" out
'

test_expect_success 'other goals wait for setup, in any order and in parallel' '
	system meson &&
	stand_in apt-get "exit 100" &&
	test_must_fail run_make -j4 help setup &&
	! grep "^make demo" out
'

test_done
