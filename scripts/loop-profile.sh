#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash source-path=SCRIPTDIR/..
#
# Shows where a program's time goes, loop by loop.  doc/profiles.md has the columns.

set -eu

root=$(dirname "$(dirname "$(readlink -f "$0")")")
. "$root/scripts/lib/common.sh"
. "$root/scripts/lib/app.sh"
. "$root/scripts/lib/build.sh"
. "$root/scripts/lib/sandbox.sh"

usage () {
	cat <<EOF
usage: loop-profile.sh [OPTION...] APP | PROFILE_DIR

Ranks a program's loops by their time.  PROFILE_DIR holds what a program built
with the plugin left behind (perforate.out, or \$PERFORATE_OUT).  APP is built
in a private copy and run on its training inputs; it is an application file, or
one of: $(known_applications).

  --cores N        the processors that Amdahl's bound assumes
  --format FORMAT  text or tsv (text)
EOF
}

# set_option NAME VALUE
set_option () {
	case $1=$2 in
	--cores=*)
		need_count "$1" "$2"
		cores=$2
		;;
	--format=text | --format=tsv) format=$2 ;;
	*) refuse "--format is text or tsv, not '$2'" ;;
	esac
}

parse_arguments () {
	cores='' format=text subject=''
	while test $# -gt 0
	do
		case $1 in
		-h | --help)
			usage
			exit 0
			;;
		--cores=* | --format=*)
			set_option "${1%%=*}" "${1#*=}"
			;;
		--cores | --format)
			set_option "$1" "${2-}"
			shift
			;;
		-*)
			refuse "unknown option '$1'; try --help"
			;;
		*)
			test -z "$subject" || refuse "give only one APP or PROFILE_DIR; try --help"
			subject=$1
			;;
		esac
		shift
	done
	test -n "$subject" || refuse "give an APP or a PROFILE_DIR; try --help"
}

# print_profile [OPTION...] DIRECTORY
print_profile () {
	"$tool" profile --format "$format" ${cores:+--cores "$cores"} "$@"
}

# A failure's message names its log, so that much stays.
clean_up () {
	"$tool" remove "$work"
	rmdir "$logs" 2>/dev/null || :
}

profile_application () {
	load_application "$subject"
	enter_application
	app_validate=''
	cores=${cores:-$app_cores}
	jobs=$(default_jobs)

	logs=$(mktemp -d -t perforate.XXXXXX)
	logs=$(cd "$logs" && pwd -P)
	work=$logs/work
	trap clean_up EXIT
	trap 'exit 1' HUP INT TERM
	mkdir "$work"
	: >"$work/$SEARCH_MARKER"

	copy_source
	copy_inputs
	install_compilers
	collect_profiles profile
	print_profile --root "$work/builds/profile" "$work/profiles"
	rm -f "$logs"/*.log
}

# A checkout named like a ready-made application does not hide it.
is_profile_directory () {
	test -d "$1" && { test "${1#*/}" != "$1" || ! test -f "$root/conf/$1.conf"; }
}

parse_arguments "$@"
find_programs
if is_profile_directory "$subject"
then
	print_profile "$subject"
else
	profile_application
fi
