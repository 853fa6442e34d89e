#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# run.sh PLUGIN WORK [PACKAGE...]: tries the plugin on Debian's source packages.
#
# Each is built in profile and in switch mode with -fchecking, and must pass its own
# tests.  Then it reports how many loops with 1% or more of a run are eligible.

set -eu
test $# -ge 2 || { echo "usage: $0 PLUGIN WORK [PACKAGE...]" >&2; exit 2; }
export LC_ALL=C
unset MAKEFLAGS MAKELEVEL MFLAGS
here=$(cd "$(dirname "$0")" && pwd)
plugin=$(realpath "$1")
tool=${plugin%/*}/perforate-tool
mkdir -p "$2"
work=$(realpath "$2")
shift 2
test $# -gt 0 || set -- lame libjpeg-turbo minpack muparser fribidi libdeflate lz4
jobs=$(nproc)

# shellcheck source=recipes.sh
. "$here/recipes.sh"

# step PACKAGE MODE STEP: runs a part of the package's recipe.
step () {
	echo "$1, $2: $3" >&2
	flags="-O2 -fchecking -fplugin=$plugin -fplugin-arg-perforate-mode=$2"
	test "$2" != switch || flags="$flags -fplugin-arg-perforate-kinds=all"
	folder=$work/$1-$2
	set +e
	(
		set -e
		cd "$folder"
		export CFLAGS="$flags" CXXFLAGS="$flags" FFLAGS="$flags" PERFORATE_OUT="$folder.$3"
		"$(echo "$1" | tr - _)_$3"
	) >>"$folder.log" 2>&1
	status=$?
	set -e
	test $status = 0 || { echo "$1: $3 failed in $2 mode; see $folder.log" >&2; exit 1; }
}

for package
do
	test -d "$work/$package" ||
		"$here/../../scripts/helpers/debian-fetch" source "$package" "$work/$package" >"$work/fetch.log" 2>&1 ||
		{ cat "$work/fetch.log" >&2; exit 1; }
	for mode in profile switch
	do
		rm -rf "$work/$package-$mode" "$work/$package-$mode".*
		cp -pR "$work/$package" "$work/$package-$mode"
		step "$package" $mode build
		step "$package" $mode check
	done
	step "$package" profile run
	"$tool" profile --variants --format tsv "$work/$package-profile.run" >"$work/$package.tsv"
done

cd "$work"
for package
do
	set -- "$@" "$package.tsv"
	shift
done
awk -F '\t' -f "$here/eligible.awk" "$@"
