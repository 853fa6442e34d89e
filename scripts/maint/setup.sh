#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash
#
# setup.sh GCC [GOAL...]: installs the Debian packages that these goals of make lack, or lists them.
# It removes nothing, and leaves no service running or enabled.

set -euf

gcc=$1
shift
table=${0%/*}/packages.tsv
tab='	'

say () {
	printf 'perforate: %s\n' "$*" >&2
}

# uses_of GOAL
uses_of () {
	case $1 in
	help | clean | uninstall) ;;
	dist) echo git ;;
	format) echo lint ;;
	lint*) echo build lint ;;
	demo | test-kills) echo build memcheck ;;
	setup | install) echo build memcheck plot fetch ;;
	deb) echo build fetch ;;
	fuzz-cal) echo build clang libfuzzer ;;
	test-compilers) echo build fortran ;;
	test-packages) echo build fetch fortran builders ;;
	test | test-long) echo build memcheck plot fetch git clang fortran builders video judges test cluster ;;
	bench) echo build memcheck plot fetch git clang fortran builders video judges cluster bench ;;
	*) echo build ;;
	esac
}

# is_wanted USE
is_wanted () {
	case " $uses " in
	*" $1 "*) true ;;
	*) false ;;
	esac
}

# is_present SIGN
is_present () {
	case $1 in
	/*) test -e "$1" ;;
	\<*)
		# shellcheck disable=SC2086 # a word for each flag
		echo "#include $1" | ${CC:-gcc} ${CPPFLAGS-} -E -x c - >/dev/null 2>&1
		;;
	*) (PATH=$PATH:${SETUP_SBIN-/usr/sbin} && command -v "$1") >/dev/null ;;
	esac
}

# Prints nothing until there is a compiler to ask.
plugin_package () {
	local version target

	is_wanted build && version=$($gcc -dumpfullversion 2>/dev/null) || return 0
	test ! -f "$($gcc -print-file-name=plugin)/include/gcc-plugin.h" || return 0
	target=$($gcc -dumpmachine)
	case $target in
	"$(uname -m)"-*) echo "gcc-${version%%.*}-plugin-dev" ;;
	*) echo "gcc-${version%%.*}-plugin-dev-$target" | tr _ - ;;
	esac
}

# missing_rows: "PACKAGES<TAB>SERVICE" for each
missing_rows () {
	local use sign packages service

	while IFS=$tab read -r use sign packages service
	do
		! is_wanted "$use" || is_present "$sign" || printf '%s\t%s\n' "$packages" "$service"
	done <"$table"
	plugin_package | sed "s/\$/$tab/"
}

# known_name PACKAGE...: the first that apt can install, or else the last
known_name () {
	while test $# -gt 1 && ! apt-get --simulate install "$1" >/dev/null 2>&1
	do
		shift
	done
	echo "$1"
}

# names_in ROWS
names_in () {
	printf '%s\n' "$1" | cut -f 1 | while read -r row
	do
		# shellcheck disable=SC2086 # a word for each name
		known_name $row
	done | awk 'NF && !seen[$0]++' | paste -s -d ' ' -
}

as_root () {
	if test "$(id -u)" = 0
	then
		"$@"
	else
		sudo "$@"
	fi </dev/null
}

apt_get () {
	as_root env DEBIAN_FRONTEND=noninteractive apt-get -q -o DPkg::Lock::Timeout=300 "$@"
}

# install_rows ROWS [OPTION...]
install_rows () {
	local names

	names=$(names_in "$1")
	shift
	test -n "$names" || return 0
	say "installing $names"
	# shellcheck disable=SC2086 # a word for each package
	apt_get install -y --no-install-recommends --no-remove --no-upgrade "$@" $names
}

disable_services () {
	local service

	for service in $services
	do
		! dpkg-query -L "$service" >/dev/null 2>&1 || as_root update-rc.d "$service" disable
	done
}

# install_daemons ROWS.  Their packages start them through these two commands, which dpkg alone
# gets dummies of.  A service that is disabled stays so when its package is upgraded.
install_daemons () {
	services=$(printf '%s\n' "$1" | cut -f 2)
	dummies=$(mktemp -d)
	trap 'disable_services; rm -r "$dummies"' EXIT
	trap 'exit 1' HUP INT TERM
	ln -s /bin/true "$dummies/invoke-rc.d"
	ln -s /bin/true "$dummies/deb-systemd-invoke"
	install_rows "$1" -o "DPkg::Path=$dummies:/usr/sbin:/usr/bin:/sbin:/bin"
}

case $(command -v "${gcc%% *}" || :) in
"${CONDA_PREFIX:-/no/conda}"/*)
	say "$gcc is conda's, so nothing is installed; environment.yml lists what it needs"
	exit 0
	;;
esac

test $# -gt 0 || set -- setup
uses=$(for goal; do uses_of "$goal"; done | paste -s -d ' ' -)
missing=$(missing_rows)
test -n "$missing" || exit 0

if ! command -v apt-get >/dev/null
then
	say "this system has no apt-get; install its equivalents of these Debian packages:"
	printf '%s\n' "$missing" | awk '{ print "    " $1 }' >&2
	say "or take them from conda-forge, as doc/install.md shows"
	exit 0
fi
if test "$(id -u)" != 0 && ! { command -v sudo >/dev/null && sudo true; }
then
	say "packages are missing, and sudo is not available; as root, run:"
	echo "    apt-get install --no-install-recommends --no-remove $(names_in "$missing")" >&2
	say "or take them from conda-forge, as doc/install.md shows"
	exit 1
fi

# One dead repository fails the update, yet the others may have all that is needed.
apt_get update || say "going on with the package lists as they are"

# Slurm's commands depend on MUNGE, so they go in with the daemons.
cluster="$tab.\\|^slurm"
install_rows "$(printf '%s\n' "$missing" | sed "/$cluster/d")"

# Only now may there be a GCC, whose version names the package of its headers.
install_rows "$(plugin_package)"
daemons=$(printf '%s\n' "$missing" | sed -n "/$cluster/p")
test -z "$daemons" || install_daemons "$daemons"
