#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# check-headers.sh GCC: identifies GCC, or says why no plugin can be built for it.

gcc=$1
oldest=11

fail () {
	printf 'perforate: %s\n' "$1" >&2
	exit 1
}

version=$($gcc -dumpfullversion 2>/dev/null) ||
	fail "'$gcc' is not a working GCC; run 'make setup', or set TARGET_GCC"
major=${version%%.*}
target=$($gcc -dumpmachine)
headers=$($gcc -print-file-name=plugin)/include

test "$major" -ge $oldest || fail "$gcc is GCC $version; the plugin needs $oldest or later"

if ! test -f "$headers/gcc-plugin.h"
then
	package=gcc-$major-plugin-dev
	case $target in
	"$(uname -m)"-*) ;;
	*) package=$package-$(echo "$target" | tr _ -) ;;
	esac
	fail "the plugin headers of $gcc are missing; install the package $package\
 (gcc-plugin-devel on Fedora), or run 'make setup'"
fi

echo "$version $target $headers"
