#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck disable=SC2016,SC2034 # test bodies are expanded when they run

test_description='make install and make uninstall'

# shellcheck source=test-lib.sh
. "$(dirname "$0")/test-lib.sh"
# shellcheck source=lib-install.sh
. "$ROOT/t/lib-install.sh"

gcc_folder=$(realpath -m "$("$CC" -print-file-name=plugin)")

files_in () {
	(cd "$1" && find . ! -type d | sort)
}

test_expect_success 'the default install puts the plugin where both of its names are looked up' '
	make_built install DESTDIR="$PWD/system" &&
	test_cmp "$PLUGIN" system/usr/lib*/perforate.so &&
	perforates -iplugindir="$PWD/system$gcc_folder" -fplugin=perforate &&
	test "$(system/usr/local/bin/perforate --version)" = "perforate $VERSION"
'

test_expect_success 'another prefix keeps to itself, and needs one variable' '
	make_built install DESTDIR="$PWD/own" PREFIX=/opt/p/ >out &&
	grep "add /opt/p/lib to LD_LIBRARY_PATH" out &&
	! files_in own | grep -v "^./opt/p/" &&
	(export LD_LIBRARY_PATH="$PWD/own/opt/p/lib" && perforates -fplugin=perforate.so)
'

test_expect_success 'a prefix may start with a tilde and hold blanks and quotes, but not be relative' '
	make_built install "PREFIX=~/a \"b\"" &&
	"$HOME/a \"b\"/bin/perforate" search --help | grep x264 &&
	test_must_fail make_built install PREFIX=relative 2>err &&
	grep "must be an absolute path" err
'

test_expect_success 'everyone can read what is installed, and no name is that of perf' '
	(umask 077 && make_built install DESTDIR="$PWD/strict") &&
	find strict ! -type l \( ! -perm -004 -o -perm -002 \) >unreadable &&
	test_must_be_empty unreadable &&
	! find strict | grep -E "/(lib)?perf([^o]|\$)"
'

test_expect_success 'installing twice and uninstalling leaves only the files of others' '
	mkdir -p twice/usr/local/bin &&
	touch twice/usr/local/bin/other &&
	make_built install DESTDIR="$PWD/twice" &&
	touch twice/usr/local/lib/perforate/conf/mine.conf &&
	make_built install DESTDIR="$PWD/twice" &&
	make_built uninstall DESTDIR="$PWD/twice" &&
	printf "%s\n" ./usr/local/bin/other ./usr/local/lib/perforate/conf/mine.conf >expect &&
	files_in twice >actual &&
	test_cmp expect actual &&
	! test -e twice/usr/local/share/perforate &&
	test_must_fail make_built uninstall DESTDIR="$PWD/twice" 2>err &&
	grep "nothing is installed" err
'

test_expect_success 'a file in the way stops the install before it starts' '
	mkdir -p taken/usr/local/lib &&
	echo theirs >taken/usr/local/lib/perforate.so &&
	test_must_fail make_built install DESTDIR="$PWD/taken" 2>err &&
	grep "perforate.so is in the way" err &&
	test "$(files_in taken)" = ./usr/local/lib/perforate.so
'

test_expect_success 'the command works through links, and refuses what it does not know' '
	ln -s "$ROOT/scripts/perforate" first && ln -s first second &&
	./second --help | grep "^  search " &&
	./second help loops | grep -e --cores &&
	test_expect_code 2 ./second &&
	test_expect_code 2 ./second serach 2>err &&
	grep "unknown command .serach." err
'

test_expect_success 'the manual pages are well formed, and have every command and option' '
	for page in "$ROOT"/doc/man/*
	do
		groff -man -ww -z "$page" || return 1
	done 2>warnings &&
	test_must_be_empty warnings &&
	"$ROOT/scripts/perforate" --help | sed -n "s/^  \([a-z][a-z]*\) .*/\1/p" >commands &&
	test -s commands &&
	while read -r command
	do
		"$ROOT/scripts/perforate" "$command" --help | grep -oe "^  --[a-z-]*" | tr -d " " >expect &&
		sed -n "/^.TP/ { n; s/\\\\-/-/g; s/^.B[IR]* \(--[a-z-]*\).*/\1/p; }" \
			"$ROOT/doc/man/perforate-$command.1" >actual &&
		test_cmp expect actual || return 1
	done <commands
'

test_done
