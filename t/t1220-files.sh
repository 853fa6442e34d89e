#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck disable=SC2016,SC2034 # test bodies are expanded when they run

test_description='a plan tells files of one name apart, wherever the tree is'

# shellcheck source=test-lib.sh
. "$(dirname "$0")/test-lib.sh"
# shellcheck source=lib-identity.sh
. "$ROOT/t/lib-identity.sh"

# tree FOLDER FOLDER: each gets the very same util.c.
tree () {
	folders="$*"
	for folder
	do
		mkdir -p "$folder" &&
		cat >"$folder/util.c" <<-\EOF || return 1
		static int sweep(int n)
		{
			volatile int passes = 0;
			for (int i = 0; i < n; i++)
				passes++;
			return passes;
		}
		int NAME(int n) { return sweep(n); }
		EOF
	done &&
	cat >main.c <<-\EOF
	#include <stdio.h>
	int one(int), two(int);
	int main(void) { printf("%d %d\n", one(100), two(300)); }
	EOF
}

# Each is compiled from its own folder, so the compiler is given one name for both.
build () {
	name=one
	for folder in $folders
	do
		(cd "$folder" && with_plugin "$CC" -DNAME=$name -c -o "$OLDPWD/$name.o" util.c "$@") ||
		return 1
		name=two
	done &&
	with_plugin "$CC" -o app main.c one.o two.o "$@"
}

in_folder 'one at the top and one in a folder, with the same bytes' '
	tree . ledger &&
	are_told_apart &&
	plan_for 100 &&
	prints "!(ledger)/util.c:4:1@sweep" cut -f 1 entry
'

in_folder 'two in folders side by side' '
	tree left right &&
	are_told_apart
'

in_folder 'the plan holds when the tree has moved, even to a folder called like the inner one' '
	mkdir first && cd first &&
	tree . ledger &&
	plan_from_profile 100 &&
	cd .. && mv first ledger && cd ledger &&
	applies "50 300" &&
	plan_for 300 &&
	is_ignored "100 150" "taken to mean .*ledger/ledger/util.c" &&
	are_told_apart
'

in_folder 'and in a build outside the tree' '
	tree . ledger &&
	plan_from_profile 100 &&
	mkdir objects && cd objects &&
	with_plugin "$CC" -DNAME=one -c -o one.o ../util.c +plan=../plan.conf &&
	with_plugin "$CC" -DNAME=two -c -o two.o ../ledger/util.c +plan=../plan.conf &&
	"$CC" -o app ../main.c one.o two.o &&
	prints "50 300" ./app
'

in_folder 'an inner file that the profile never saw is left whole, with a warning' '
	tree . ledger &&
	plan_from_profile 100 &&
	sed "s,^!(ledger)/,,; s/!\$//" entry | "$TOOL" plan write >plan.conf &&
	is_ignored "50 300" "taken to mean" &&
	echo "int more;" >>ledger/util.c &&
	is_ignored "50 300" "taken to mean"
'

in_folder 'but a copy of the tree within the tree is no namesake' '
	tree . ledger &&
	plan_from_profile 100 &&
	mkdir copy && cp -R ./*.c ledger copy && cd copy &&
	build "+plan=$PWD/../plan.conf" &&
	prints "50 300" ./app &&
	echo "int more;" >>util.c &&
	cp ../plan.conf . &&
	applies "50 300"
'

in_folder 'a bare knob that fits two files is an error' '
	tree . ledger &&
	echo "int more;" >>ledger/util.c &&
	! build +loop=util.c:4 2>err &&
	grep "error: perforate: .*names loops in both .*ledger/util.c.* and " err &&
	build +loop=ledger/util.c:4 &&
	prints "100 150" ./app
'

in_folder 'so is one that fits two headers of a unit' '
	tree left right &&
	printf "#define sweep %s_sweep\n#define NAME %s\n#include \"%s/util.c\"\n#undef sweep\n#undef NAME\n" \
		one one left two two right >both.c &&
	! with_plugin "$CC" -c both.c +loop=util.c:4 2>err &&
	grep "error: perforate: .*names loops in both" err
'

# farm PLAN PREPROCESSOR...: makes ./app from files that are compiled far from their sources.
farm () {
	plan=$1
	shift
	mkdir -p farm &&
	"$@" -DNAME=one -E -o farm/one.i util.c &&
	(cd ledger && "$@" -DNAME=two -E -o ../farm/two.i util.c) &&
	(cd farm && with_plugin "$CC" -o ../app ../main.c one.i two.i "+plan=$plan")
}

in_folder 'preprocessed files keep their folders; without them the build fails' '
	tree . ledger &&
	plan_from_profile 300 &&
	farm "$PWD/plan.conf" with_plugin "$CC" "+plan=$PWD/plan.conf" &&
	prints "100 150" ./app &&
	! farm "$PWD/plan.conf" "$CC" 2>err &&
	grep "error: perforate: .*cannot be told from its namesakes" err
'

in_folder '-ffile-prefix-map keeps the folder out of objects and profiles, and names hold' '
	mkdir secret && cd secret &&
	tree . ledger &&
	for mode in switch record profile
	do
		build +mode=$mode "-ffile-prefix-map=$PWD=." &&
		! grep secret one.o two.o app || return 1
	done &&
	profile ./app &&
	! grep secret table &&
	plan_for 100 &&
	switches "50 300" "-ffile-prefix-map=$PWD=." &&
	applies "50 300" "-ffile-prefix-map=$PWD=." &&
	applies "50 300"
'

in_folder 'a map to another folder holds too, and prefix-map=off ignores it' '
	tree left right &&
	map=-ffile-prefix-map=$PWD/left=/usr/src/other &&
	plan_from_profile 100 "$map" &&
	grep "^/usr/src/other/util.c:4:1@sweep" entry &&
	applies "50 300" "$map" &&
	plan_from_profile 100 "$map" +prefix-map=off &&
	grep "^left/util.c:4:1@sweep" entry &&
	applies "50 300" "$map"
'

test_done
