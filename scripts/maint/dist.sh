#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# dist.sh BUILD: packs the source as BUILD/perforate-VERSION.tar.gz.

set -eu
build=$1
name=perforate-$(cat VERSION)
list=$build/dist-files

mkdir -p "$build"
# A tarball has no Git to ask, so it carries its own list and date.
if test -e .git
then
	git -c core.quotePath=false ls-files >"$list"
	date=$(git log -1 --format=%ct)
else
	cp .dist-files "$list"
	date=$(date -r .dist-files +%s)
fi

tar --create --file="$build/$name.tar" --format=gnu \
	--owner=0 --group=0 --numeric-owner --mode=u+w,go-w,a+rX --mtime="@${SOURCE_DATE_EPOCH:-$date}" \
	--transform="s|^dist-files\$|.dist-files|S;s|^|$name/|S" \
	--verbatim-files-from --files-from="$list" --directory="$build" dist-files
gzip -9nf "$build/$name.tar"
rm "$list"
echo "$build/$name.tar.gz"
