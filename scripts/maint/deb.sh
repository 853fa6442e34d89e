#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
#
# deb.sh BUILD GCC: builds BUILD/gcc-perforate_VERSION_ARCHITECTURE.deb.
#
# Debian has an unrelated package called "perforate", which an upgrade would put
# in the place of one of that name.

set -eu
umask 022

build=$1 gcc=$2
package='gcc-perforate'
version=$(cat VERSION)
architecture=$(dpkg --print-architecture)
maintainer=${DEB_MAINTAINER:-'The perforate maintainers <perforate@localhost>'}

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'exit 1' HUP INT TERM
tree=$work/debian/$package
binaries=usr/lib/perforate/build
documents=$tree/usr/share/doc/$package

PREFIX=/usr DESTDIR=$tree SYSTEM_LINKS=yes sh scripts/maint/install.sh install "$build" "$gcc" >/dev/null

# dpkg keeps the list of files, and Debian the text of the GPL.
rm "$tree/usr/lib/perforate/installed-files" "$documents/COPYING" "$documents/LICENSE.runtime"
strip --strip-unneeded "$tree/$binaries"/*
chmod a-x "$tree/$binaries"/*.so
gzip -9n "$tree"/usr/share/man/*/*
cat - libperf/runtime/LICENSE >"$documents/copyright" <<-EOF
	perforate is under the GNU General Public License, version 3 or later:
	see /usr/share/common-licenses/GPL-3.

	The runtime, which the plugin puts into the programs that it instruments,
	is under this licence:

EOF

mkdir "$tree/DEBIAN"
: >"$work/debian/control"
libraries=$(cd "$work" && dpkg-shlibdeps -O --warnings=0 "debian/$package/$binaries"/*)

# A plugin loads only into the version of GCC that it was built for.
gcc_version=$($gcc -dumpfullversion)
gcc_package=gcc-${gcc_version%%.*}

cat >"$tree/DEBIAN/control" <<EOF
Package: $package
Version: $version
Architecture: $architecture
Maintainer: $maintainer
Installed-Size: $(du -sk "$tree/usr" | cut -f 1)
Depends: ${libraries#*=}, $gcc_package (>= $gcc_version), $gcc_package (<< $gcc_version.1), gcc, libc6-dev, make
Recommends: dpkg-dev, valgrind, xz-utils
Suggests: ffmpeg, g++, gfortran, gnuplot-nox, slurm-client
Section: devel
Priority: optional
Description: quality-of-service profiler for GCC
 perforate finds the loops of a program that can do less work, measures how
 much faster the program gets and what its output loses, and writes the answer
 as a plan that a GCC plugin applies.
EOF
(cd "$tree" && find usr -type f -exec md5sum {} + | LC_ALL=C sort -k 2 >DEBIAN/md5sums)

file=$build/${package}_${version}_$architecture.deb
dpkg-deb --root-owner-group --build "$tree" "$file" >/dev/null
echo "$file"
