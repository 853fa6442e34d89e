#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck disable=SC2016,SC2034 # test bodies are expanded when they run

test_description='Private copies of a tree'

# shellcheck source=test-lib.sh
. "$(dirname "$0")/test-lib.sh"
# shellcheck source=lib-search.sh
. "$ROOT/t/lib-search.sh"

new_tree () {
	"$TOOL" remove tree copy outside &&
	mkdir -p "tree/sub é/deep" outside &&
	echo one >tree/file &&
	echo two >"tree/sub é/deep/tool" &&
	chmod 755 "tree/sub é/deep/tool" &&
	touch -d 2001-02-03 tree/file &&
	echo three >outside/data
}

test_expect_success 'a copy has the contents, times and modes' '
	new_tree &&
	"$TOOL" mirror tree copy &&
	diff -r tree copy &&
	is "$(stat -c %y tree/file)" "$(stat -c %y copy/file)" &&
	test -x "copy/sub é/deep/tool"
'

test_expect_success 'every kind of damage is undone' '
	new_tree &&
	"$TOOL" mirror tree copy &&
	echo owt >copy/file &&
	rm -r "copy/sub é/deep" &&
	ln -s "$PWD/outside" "copy/sub é/deep" &&
	mkdir -p copy/new/locked &&
	chmod 0 copy/new/locked copy/new &&
	"$TOOL" mirror tree copy &&
	diff -r --no-dereference tree copy &&
	is data "$(ls outside)"
'

test_expect_success 'an undamaged file is not copied again' '
	new_tree &&
	"$TOOL" mirror tree copy &&
	ln copy/file witness &&
	"$TOOL" mirror tree copy &&
	is 2 "$(stat -c %h copy/file)"
'

test_expect_success 'no link in the copy leads back' '
	new_tree &&
	ln -s "$PWD/tree/file" "tree/sub é/deep/inside" &&
	ln -s ../outside/data tree/to-file &&
	ln -s "$PWD/outside" tree/to-folder &&
	ln -s "$PWD/tree/unbuilt" tree/dangling &&
	ln -s .. tree/up &&
	ln -s . outside/self &&
	{ snapshot tree && snapshot outside; } >before &&
	"$TOOL" mirror tree copy &&
	is three "$(cat copy/to-file)" &&
	for file in "sub é/deep/inside" to-file to-folder/self/data dangling
	do
		echo ruined >"copy/$file" || return 1
	done &&
	is "ruined ruined" "$(cat copy/file) $(cat copy/unbuilt)" &&
	test ! -e copy/up &&
	{ snapshot tree && snapshot outside; } >after &&
	test_cmp before after
'

test_expect_success 'skipped names, marked folders, pipes and our own log are left out' '
	new_tree &&
	mkdir tree/.git &&
	: >"tree/sub é/mark" &&
	mkfifo tree/pipe &&
	"$TOOL" mirror --skip .git --marker mark tree copy 2>tree/log &&
	is file "$(ls -A copy)"
'

test_expect_success 'a tree beyond the limits is refused' '
	new_tree &&
	test_expect_code 1 "$TOOL" mirror --max-files 1 tree copy 2>err &&
	grep "tree holds more than 1 files" err &&
	truncate -s 2M tree/large &&
	test_expect_code 1 "$TOOL" mirror --max-bytes 1048576 tree copy 2>err &&
	grep "tree holds more than 1 MiB" err
'

test_expect_success 'paths into a tree are relocated, and look-alikes are not' '
	cat >in <<-\EOF &&
	cd "/my src/build" && cc -I/my\ src /my$ src/a.c
	/usr/my src /my src2 /my src
	EOF
	cat >expect <<-\EOF &&
	cd "/a & b/build" && cc -I/a\ &\ b /a$ &$ b/a.c
	/usr/my src /my src2 /a & b
	EOF
	FROM="/my src" TO="/a & b" awk -f "$ROOT/scripts/lib/trial/relocate.awk" in >actual &&
	test_cmp expect actual
'

test_done
