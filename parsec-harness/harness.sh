#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash source-path=SCRIPTDIR/..
#
# Reads the user's PARSEC at $PARSECDIR, and never writes there.  See doc/parsec.md.
# Users call "check".  The other subcommands are for the scripts:
#
#	require NAME			refuses if it, or a size on stdin, lacks anything
#	place DIRECTORY			refuses if PARSEC cannot build there
#	source NAME TREE LOG OWNER	makes a private PARSEC that holds just this benchmark
#	input NAME SIZE|PATH FOLDER	makes a folder to run it in
#	version
#	published NAME BOUND

set -eu

root=$(dirname "$(dirname "$(readlink -f "$0")")")
. "$root/scripts/lib/common.sh"
. "$root/parsec-harness/lib/suite.sh"
. "$root/parsec-harness/lib/check.sh"
. "$root/parsec-harness/lib/tree.sh"
. "$root/parsec-harness/lib/inputs.sh"

usage () {
	cat <<EOF
usage: perforate parsec check [--size SIZE[,SIZE]] [--no-build] [NAME...]

Says what a search of these benchmarks would lack in the PARSEC at \$PARSECDIR:
a package, an input archive, a compiler or a tool.  It builds a copy of each that
lacks nothing.  The exit status is 1 if anything is missing or does not build.
Without a NAME it checks them all:
$(benchmark_names | paste -s -d ' ' - | fold -s -w 79 | sed 's/ $//')

  --size SIZE[,SIZE] the inputs to look for (those of conf/parsec.NAME.conf)
  --no-build         only look for what is missing
EOF
}

# default_sizes NAME
default_sizes () {
	local assignments app_train app_validate

	assignments=$("$tool" app "$root/conf/parsec.$1.conf")
	eval "$assignments"
	echo "$app_train" "$app_validate"
}

# describe_readiness NAME SIZE...: of a benchmark without faults
describe_readiness () {
	local name="$1" size generated=''

	shift
	for size
	do
		test "$(fact "$name" archive)" = no || ! is_generated "$name" "$size" ||
			generated="${generated:+$generated and }$size"
	done
	if test "$builds" = yes
	then
		echo "ready${generated:+, with generated inputs for $generated}"
	else
		echo "nothing is missing, but it was not built"
	fi
}

check_benchmarks () {
	local sizes='' builds=yes names='' name faults outcome=0

	while test $# -gt 0
	do
		case $1 in
		-h | --help) exec "$0" --help ;;
		--no-build | --no-build=*) need_bare_flag "$1" && builds=no ;;
		--size=*) sizes=${1#*=} ;;
		--size)
			test $# -gt 1 || refuse "--size needs a value"
			sizes=$2
			shift
			;;
		-*) refuse "unknown option '$1'; try --help" ;;
		*)
			need_benchmark "${1#parsec.}"
			names="$names ${1#parsec.}"
			;;
		esac
		shift
	done
	test -z "$sizes" || need_sizes --size "$sizes"
	enter_suite
	printf '%s\n' "PARSEC $(suite_version), in $suite"
	for name in ${names:-$(benchmark_names)}
	do
		# shellcheck disable=SC2046 # sizes are words
		set -- $(echo "${sizes:-$(default_sizes "$name")}" | tr , ' ')
		faults=$(find_faults "$name" "$@")
		test -n "$faults" || test $builds = no || faults=$(fails_to_build "$name")
		test -z "$faults" || outcome=1
		printf '%s\n' "${faults:-$(describe_readiness "$name" "$@")}" | sed "s/^/$name: /"
	done
	return $outcome
}

# require_benchmark NAME
require_benchmark () {
	local faults

	need_benchmark "$1"
	enter_suite
	# shellcheck disable=SC2046 # sizes are words
	faults=$(set -f && find_faults "$1" $(cat))
	test -z "$faults" || refuse "$(printf '%s\n' "$faults" | sed "s/^/PARSEC's $1: /; 2,\$s/^/perforate: /")"
}

subcommand=${1-}
test $# = 0 || shift
case $subcommand in
-h | --help)
	usage
	exit 0
	;;
esac
find_programs
case $subcommand/$# in
check/*) check_benchmarks "$@" ;;
require/1) require_benchmark "$1" ;;
place/1) need_bare_path "$1" --out ;;
source/4)
	enter_suite
	make_private_suite "$@"
	;;
input/3)
	enter_suite
	make_input "$@"
	;;
version/0)
	enter_suite
	suite_version
	;;
published/2) test "$2" != 0.1 || fact "$1" published ;;
*) refuse "give the subcommand check; try --help" ;;
esac
