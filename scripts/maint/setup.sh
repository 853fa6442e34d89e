#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# setup.sh GCC: installs the Debian packages that are missing, or lists them.

set -eu
gcc=${1:-gcc}

packages='
building: make gcc g++ flex bison libc6-dev libconfig-dev libgsl-dev libgmp-dev
reading pictures and sound: libpng-dev libjpeg-dev libgif-dev libstb-dev libsndfile1-dev libogg-dev
searching: ca-certificates dpkg-dev xz-utils bzip2 patch ffmpeg valgrind procps gnuplot-nox
testing: perl sharness git gfortran ccache sccache cmake meson ninja-build autoconf automake groff-base
testing the ready-made programs: flac webp fasttext
testing batches: slurmctld slurmd slurm-client munge
benchmarking: binutils linux-perf
linting: clang-format cppcheck shellcheck
'

say () {
	printf 'perforate: %s\n' "$*" >&2
}

# Prints nothing until there is a compiler to ask.
plugin_package () {
	version=$($gcc -dumpfullversion 2>/dev/null) || return 0
	test -f "$($gcc -print-file-name=plugin)/include/gcc-plugin.h" && return
	target=$($gcc -dumpmachine)
	case $target in
	"$(uname -m)"-*) echo "gcc-${version%%.*}-plugin-dev" ;;
	*) echo "gcc-${version%%.*}-plugin-dev-$target" | tr _ - ;;
	esac
}

missing_packages () {
	for package in $(echo "$packages" | sed 's/.*://')
	do
		dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null |
			grep -qx installed || echo "$package"
	done
	plugin_package
}

apt_get () {
	set -- env DEBIAN_FRONTEND=noninteractive apt-get -q -o DPkg::Lock::Timeout=300 "$@"
	if test "$(id -u)" = 0
	then
		"$@"
	else
		sudo "$@"
	fi </dev/null
}

install_packages () {
	test $# -gt 0 || return 0
	if test "$(id -u)" != 0 && ! { command -v sudo >/dev/null && sudo true; }
	then
		say "packages are missing, and sudo is not available; as root, run:"
		echo "    apt-get install --no-install-recommends $*" >&2
		exit 1
	fi
	say "installing $*"
	# One dead repository fails the update, yet the others may have all that is needed.
	test -n "$updated" || apt_get update || say "going on with the package lists as they are"
	updated=yes
	apt_get install -y --no-install-recommends "$@"
}

if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null
then
	say "this system has no apt-get; install its equivalents of these Debian packages:"
	echo "${packages}and GCC's plugin headers: gcc-N-plugin-dev (gcc-plugin-devel on Fedora)"
	exit 0
fi

updated=
# shellcheck disable=SC2046 # one word for each package
install_packages $(missing_packages)
# Only now may there be a GCC, whose version names the package of its headers.
# shellcheck disable=SC2046
install_packages $(plugin_package)
say "all packages are installed"
