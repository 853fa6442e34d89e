#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash source-path=SCRIPTDIR/..
#
# Shows where a program's time goes, loop by loop.  See doc/loop-profile.md.

set -eu

output_directory=${PERFORATE_OUT-}
root=$(dirname "$(dirname "$(readlink -f "$0")")")
. "$root/scripts/lib/common.sh"
. "$root/scripts/lib/app.sh"
. "$root/scripts/lib/trial/copies.sh"
. "$root/scripts/lib/trial/build.sh"
. "$root/scripts/lib/trial/sandbox.sh"
. "$root/scripts/lib/trial/workspace.sh"

usage () {
	cat <<EOF
usage: perforate loops [OPTION...] APP | PROFILE_DIR

Ranks a program's loops by their time.  PROFILE_DIR holds what a program built
with the plugin left behind (perforate.out, or \$PERFORATE_OUT).  APP is built
in a private copy and run on its training inputs; it is an application file, or
one of: $(known_applications).

  --format FORMAT        text, tsv, csv, json, folded or source (text)
  --cores N              the processors that the speedups assume
  --top N                how many loops to list and bound together (10)
  --outer                only loops that run inside no other, across calls too
  --all                  small loops, and those that never ran, too
  --count                build APP to count statements: the same on every run
  --clock CLOCK          wall or cpu (cpu if threads or processes overlap)
  --region-cost SECONDS  the cost of starting a parallel region (measured)
  --root DIR             show the paths in PROFILE_DIR as seen from DIR
  --variants             merge programs that compile one file in different ways
EOF
}

# set_option NAME VALUE: the tool judges the value
set_option () {
	test -n "$2" || refuse "$1 needs a value; try --help"
	options="$options $(shell_quote "$1=$2")"
}

# Sets $options to quoted words for the tool.
parse_arguments () {
	options='' mode=profile subject=''
	while test $# -gt 0
	do
		case $1 in
		-h | --help)
			usage
			exit 0
			;;
		--count)
			mode=count
			;;
		--all | --outer | --variants)
			options="$options $1"
			;;
		--count=* | --all=* | --outer=* | --variants=*)
			refuse "${1%%=*} takes no value"
			;;
		--clock=* | --cores=* | --format=* | --region-cost=* | --root=* | --top=*)
			set_option "${1%%=*}" "${1#*=}"
			;;
		--clock | --cores | --format | --region-cost | --root | --top)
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

# run_tool ARGUMENT...: they follow the user's options, and so override them
run_tool () {
	eval "set -- $options \"\$@\""
	"$tool" profile "$@"
}

# A program that runs no loop makes no directory.
is_missing_profile () {
	! test -e "$1" &&
		{ test "$(basename -- "$1")" = perforate.out || test "$1" = "$output_directory"; }
}

profile_application () {
	load_application "$subject"
	enter_application
	app_validate=''
	options="${app_cores:+--cores=$app_cores} $options"
	jobs=$(default_jobs)

	open_temporary_workspace
	copy_source
	copy_inputs
	install_compilers
	collect_profiles $mode "$training_inputs" "$work/profiles"
	run_tool --variants --root "$(source_root $mode)" "$work/profiles"
	rm -f "$logs"/*.log
}

parse_arguments "$@"
find_programs
run_tool --check
if is_data_directory "$subject"
then
	test $mode = profile || refuse "--count needs an APP; for a PROFILE_DIR, compile with" \
		"-fplugin-arg-perforate-mode=count"
	run_tool "$subject"
elif is_missing_profile "$subject"
then
	die "$subject: there is no profile, so no instrumented code ran.  The program was not" \
		"compiled with the plugin, or ended before its first loop, or started in another folder"
else
	profile_application
fi
