#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck disable=SC2016,SC2034 # test bodies are expanded when they run

test_description='make setup, with a stand-in for the package manager'

# shellcheck source=test-lib.sh
. "$(dirname "$0")/test-lib.sh"
# shellcheck source=lib-install.sh
. "$ROOT/t/lib-install.sh"

unset CC CONDA_PREFIX

# system MISSING...: a PATH without these commands and headers, on which apt-get only takes notes.
system () {
	rm -rf bin log && mkdir -p bin include && : >log && : >include/gcc-plugin.h &&
	printf '%s\n' "$@" >missing &&
	sed -n 's/^[a-z]*	\([a-z][^	]*\).*/\1/p' "$ROOT/scripts/maint/packages.tsv" | sort -u |
		grep -vxF -f missing -e make | while read -r program
	do
		ln -s /bin/true "bin/$program" || return
	done &&
	for program in sh make cat sed grep tr uname env true awk cut paste mktemp ln rm readlink
	do
		ln -s "$(command -v $program)" bin || return
	done &&
	stand_in id 'echo 0' &&
	stand_in gcc 'case $* in
		*-E*) ! grep -qF -f "$HOME/missing" ;;
		-print-file-name=plugin) echo "$HOME" ;;
		esac' &&
	stand_in apt-get 'test "$1" = --simulate || echo "$DEBIAN_FRONTEND $*" >>"$HOME/log"' &&
	stand_in dpkg-query 'grep -qw -e "$2" "$HOME/log"' &&
	stand_in update-rc.d 'echo "update-rc.d $*" >>"$HOME/log"'
}

stand_in () {
	rm -f "bin/$1" && printf '#!/bin/sh\n%s\n' "$2" >"bin/$1" && chmod +x "bin/$1"
}

run_make () {
	env PATH="$PWD/bin" SETUP_SBIN="$PWD/bin" make -s -C "$ROOT" "$@" >out 2>&1
}

# set_up GOAL...: the first step of "make setup GOAL..."
set_up () {
	: >log && run_make setup MAKE=true "$@"
}

# installs PACKAGES
installs () {
	echo "$1" >expect &&
	sed -n 's/.* install .*--no-upgrade \(-o [^ ]* \)*//p' log | xargs >actual &&
	test_cmp expect actual
}

test_expect_success 'with nothing missing, apt-get is left alone' '
	system nothing &&
	set_up test bench lint &&
	test_must_be_empty log
'

test_expect_success 'only what is missing is installed, without questions or removals' '
	system gsl/gsl_rng.h valgrind &&
	set_up &&
	sed -n 1p log | grep " update\$" &&
	sed -n 2p log | grep "^noninteractive .* install -y --no-install-recommends --no-remove " &&
	installs "libgsl-dev valgrind"
'

test_expect_success 'each goal gets only what it needs' '
	system bison valgrind gnuplot ffmpeg fasttext clang patch git perf cppcheck munged sbatch &&
	set_up help && installs "" &&
	set_up all && installs bison &&
	set_up demo && installs "bison valgrind" &&
	set_up && installs "bison valgrind gnuplot-nox patch" &&
	set_up lint demo && installs "bison valgrind cppcheck" &&
	set_up test &&
	installs "bison valgrind gnuplot-nox patch git clang ffmpeg fasttext munge slurm-client"
'

test_expect_success 'the benchmarks get all that their programs ask for' '
	system flac cwebp fasttext X11/Xlib.h zlib.h netpbm/pam.h dpkg-source g++ gfortran cmake ffmpeg &&
	set_up bench &&
	sed -n "s/^packages = \[\(.*\)\];/\1/p" "$ROOT"/conf/*.conf "$ROOT"/doc/examples/pipeline/*.conf |
		tr -s "\", " "\n" | grep . | sort -u >wanted &&
	grep -x libnetpbm-dev wanted &&
	tr " " "\n" <log >installed &&
	test_must_fail grep -vxF -f installed wanted
'

test_expect_success 'perf comes from the package that this distribution has' '
	system perf &&
	set_up bench && installs linux-perf &&
	stand_in apt-get "case \$* in *linux-perf*) exit 100 ;; esac; echo \"\$*\" >>\"\$HOME/log\"" &&
	set_up bench && installs linux-tools-generic
'

test_expect_success 'new daemons cannot start and are disabled, even if apt-get then fails' '
	system slurmd sbatch cmake &&
	stand_in apt-get "echo \"\$*\" >>\"\$HOME/log\"
		for word
		do
			case \$word in DPkg::Path=*)
				folder=\${word#*=}
				readlink \"\${folder%%:*}\"/* >>\"\$HOME/log\"
				exit 100
			esac
		done" &&
	test_must_fail set_up test &&
	sed -n 2p log | grep -e "--no-upgrade cmake\$" &&
	sed -n 3p log | grep "DPkg::Path=[^ ]* slurm-client slurmd\$" &&
	printf "%s\n" /bin/true /bin/true "update-rc.d slurmd disable" >expect &&
	sed 1,3d log >actual &&
	test_cmp expect actual
'

test_expect_success 'the plugin headers are those of the compiler that was just installed' '
	system gcc &&
	stand_in gcc "test -s \"\$HOME/log\" || exit 127
		case \$1 in -dumpfullversion) echo 14.2.0 ;; -dumpmachine) echo $(uname -m)-linux-gnu ;; esac" &&
	set_up &&
	sed -n 3p log | grep " gcc-14-plugin-dev\$"
'

test_expect_success 'a user goes through sudo, or is told what root must run' '
	system valgrind &&
	stand_in id "echo 1000" &&
	test_must_fail set_up &&
	grep "apt-get install --no-install-recommends --no-remove valgrind" out &&
	grep conda-forge out &&
	test_must_be_empty log &&
	stand_in sudo "echo sudo \$1 >>\"\$HOME/log\"; \"\$@\"" &&
	set_up &&
	grep "^sudo env" log &&
	installs valgrind
'

test_expect_success 'without apt-get the missing packages are listed, and other goals go on' '
	system libconfig.h && rm bin/apt-get &&
	run_make setup MAKE=echo demo &&
	grep libconfig-dev out &&
	! grep libgsl-dev out &&
	grep " demo\$" out
'

test_expect_success 'a compiler from conda gets nothing from apt, and its libraries are found' '
	system stb/stb_image.h &&
	set_up demo CONDA_PREFIX="$PWD" &&
	grep environment.yml out &&
	test_must_be_empty log &&
	conda=$(mktemp -d "$TMPDIR/XXXXXX") && mkdir "$conda/include" && : >"$conda/include/libconfig.h" &&
	run_make -n CONDA_PREFIX="$conda" BUILD="$conda" "$conda/perforate-media.so" &&
	grep -e "-isystem $conda/include" out &&
	grep -e "-rpath,$conda/lib" out
'

test_expect_success 'other goals wait for setup, in any order and in parallel' '
	system git &&
	stand_in apt-get "exit 100" &&
	test_must_fail run_make -j4 help setup dist &&
	! grep "^make demo" out
'

test_done
