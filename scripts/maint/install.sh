#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
#
# usage: install.sh (install BUILD GCC | uninstall), with PREFIX and DESTDIR set
#
# PREFIX/lib/perforate has the layout of a built checkout, so the scripts find
# their parts in the same way in both.  A list of every installed file is kept
# there, and uninstalling removes just those.

set -eu
umask 022

die () {
	printf 'perforate: %s\n' "$*" >&2
	exit 1
}

# stage_link TARGET NAME: a relative link, which holds wherever the tree is unpacked.
stage_link () {
	mkdir -p "$stage${2%/*}"
	ln -sf "$(realpath -ms --relative-to="${2%/*}" "$1")" "$stage$2"
}

# stage_files FOLDER PATH...
stage_files () {
	folder=$stage$1
	shift
	mkdir -p "$folder"
	cp -R "$@" "$folder"
}

stage_manual () {
	for page in doc/man/*.[1-8]
	do
		folder=$stage$prefix/share/man/man${page##*.}
		mkdir -p "$folder"
		sed "s/@VERSION@/$(cat VERSION)/" "$page" >"$folder/${page##*/}"
	done
	stage_files "$documents" README.md CHANGELOG.md COPYING
	stage_files "$documents/doc" doc/*.md doc/*.svg
	cp libperf/runtime/LICENSE "$stage$documents/LICENSE.runtime"
	# Not among the documents, which slim systems leave out.
	stage_files "$prefix/share/perforate" doc/examples
	stage_link "$prefix/share/perforate/examples" "$documents/doc/examples"
}

# -fplugin=perforate.so goes to dlopen(), which looks in /usr/lib and not in
# /usr/local/lib; -fplugin=perforate is looked up in GCC's own folder.
stage_system_links () {
	libraries=$(${CC:-gcc} -print-multi-os-directory)
	case $libraries in
	../lib64) stage_link "$plugin" /usr/lib64/perforate.so ;;
	*) stage_link "$plugin" /usr/lib/perforate.so ;;
	esac
	stage_link "$plugin" "$(realpath -m "$($gcc -print-file-name=plugin)")/perforate.so"
}

stage_all () {
	stage_files "$home" VERSION scripts conf parsec-harness
	rm -r "$stage$home/scripts/maint"
	stage_files "$home/build" "$build/perforate.so" "$build/perforate-media.so" \
		"$build/perforate-clock.so" "$build/perforate-hook.so" "$build/perforate-tool"
	stage_link "$home/scripts/perforate" "$prefix/bin/perforate"
	stage_link "$plugin" "$prefix/lib/perforate.so"
	stage_files "$prefix/include" libperf/runtime/perforate.h
	stage_manual
	test "$system_links" = no || stage_system_links
	chmod -R u+w,go-w,a+rX "$stage"

	: >"$stage$list"
	(cd "$stage" && find . ! -type d) | sed 's/^\.//' | LC_ALL=C sort >"$stage$list"
}

# Refuses, before anything is touched, what would fail halfway or harm another's file.
check_destination () {
	while IFS= read -r path
	do
		if { test -e "$destdir$path" || test -h "$destdir$path"; } &&
			! grep -qsxF "$path" "$destdir$list"
		then
			die "$destdir$path is in the way, perhaps from another installation; remove that first"
		fi
		folder=$destdir$path
		until test -d "$folder/"
		do
			folder=${folder%/*}
		done
		test -w "$folder/" ||
			die "cannot write in $folder/; install as root, or give PREFIX=\$HOME/.local"
	done <"$stage$list"
}

remove_installed () {
	# The list goes last, so that a removal which fails can be tried again.
	while IFS= read -r path
	do
		test "$path" = "$list" || rm -f "$destdir$path"
	done <"$destdir$list"
	rm "$destdir$list"
	for folder in "$home" "$documents" "$prefix/share/perforate"
	do
		test ! -d "$destdir$folder" || find "$destdir$folder" -depth -type d -empty -delete
	done
}

copy_staged () {
	# The list comes first, so that whatever follows can be removed.
	{ printf '%s\n' "$list" && cat "$stage$list"; } |
	while IFS= read -r path
	do
		mkdir -p "$destdir${path%/*}"
		cp -P "$stage$path" "$destdir$path"
	done
}

install_all () {
	stage=$(mktemp -d)
	trap 'rm -rf "$stage"' EXIT
	trap 'exit 1' HUP INT TERM
	stage_all
	check_destination
	test ! -f "$destdir$list" || remove_installed
	copy_staged

	printf 'Installed %s\n' "$destdir$prefix/bin/perforate"
	test "$system_links" = yes ||
		printf 'For -fplugin=perforate.so to be found, add %s to LD_LIBRARY_PATH.\n' "$prefix/lib"
}

# Not every shell expands the tilde of "make PREFIX=~/.local".
case ${PREFIX?} in
\~ | \~/*) prefix=$HOME${PREFIX#?} ;;
/*) prefix=$PREFIX ;;
*) die "PREFIX must be an absolute path, not '$PREFIX'" ;;
esac
prefix=$(realpath -ms "$prefix")
prefix=${prefix%/}
destdir=${DESTDIR:+$(realpath -ms "$DESTDIR")}

home=$prefix/lib/perforate
plugin=$home/build/perforate.so
list=$home/installed-files
documents=$prefix/share/doc/gcc-perforate

case ${SYSTEM_LINKS-},$prefix in
yes,* | ,/usr | ,/usr/local) system_links=yes ;;
no,* | ,*) system_links=no ;;
*) die "SYSTEM_LINKS must be yes or no, not '$SYSTEM_LINKS'" ;;
esac

case $1 in
install)
	build=$2 gcc=$3
	install_all
	;;
uninstall)
	test -f "$destdir$list" || die "nothing is installed under $destdir$prefix"
	remove_installed
	;;
esac
