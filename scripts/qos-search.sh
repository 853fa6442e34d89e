#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash source-path=SCRIPTDIR/..
#
# Finds the loops that a program can do less of.  doc/search.md has the method.

set -eu

root=$(dirname "$(dirname "$(readlink -f "$0")")")
. "$root/scripts/lib/common.sh"
. "$root/scripts/lib/app.sh"
. "$root/scripts/lib/build.sh"
. "$root/scripts/lib/sandbox.sh"
. "$root/scripts/lib/store.sh"
. "$root/scripts/lib/progress.sh"
. "$root/scripts/lib/rows.sh"
. "$root/scripts/lib/trial.sh"
. "$root/scripts/lib/timing.sh"
. "$root/scripts/lib/memcheck.sh"
. "$root/scripts/lib/single.sh"
. "$root/scripts/lib/greedy.sh"
. "$root/scripts/lib/final.sh"
. "$root/scripts/lib/report.sh"

usage () {
	cat <<EOF
usage: qos-search.sh [OPTION...] APP BOUND
       qos-search.sh [OPTION...] --build COMMAND --run COMMAND BOUND

Finds loops to perforate so that the program is faster and its output loses no
more than BOUND, written as 0.10 or 10%.  APP is an application file, or one of:
$(known_applications).  The second form searches the current directory.
The same command again resumes.

  --out DIR          where results and trials go (perforate-results/NAME)
  --build COMMAND    builds the program
  --run COMMAND      runs it; it may read "\$INPUT" and write "\$OUTPUT"
  --extract COMMAND  prints the numbers that matter (those on stdout)
  --train FILE       an input that guides the search; repeatable
  --validate FILE    an input that only tests the result; repeatable
  --margin FACTOR    hold training inputs to BOUND/FACTOR (from their spread)
  --jobs N           untimed trials at a time (the processors, at most 8)
  --no-memcheck      do not check the plan under Valgrind
EOF
}

# is_number TEXT
is_number () {
	case $1 in
	*"$newline"*) false ;;
	*) printf '%s\n' "$1" | grep -Eqx '([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]{1,2})?' ;;
	esac
}

# parse_bound TEXT
parse_bound () {
	local number="${1%\%}" scale=1

	test "$number" = "$1" || scale=100
	case $number in
	-*) refuse "the bound '$1' is negative; write a loss such as 0.10 or 10%" ;;
	*,*) refuse "the bound '$1' has a comma; write a loss such as 0.10 or 10%" ;;
	esac
	is_number "$number" || refuse "the bound '$1' is not a number such as 0.10 or 10%"
	holds "\"$number\" / $scale <= 1" ||
		refuse "the bound '$1' is more than 100%; write a loss such as 0.10 or 10%"
	calculate %.9g "\"$number\" / $scale"
}

# set_option NAME VALUE
set_option () {
	test -n "$2" || refuse "$1 needs a value"
	case $1 in
	--out) out=$2 ;;
	--build) build_command=$2 ;;
	--run) run_command=$2 ;;
	--extract) extract_command=$2 ;;
	--train) train=${train:+$train$newline}$(absolute_input "$2") ;;
	--validate) validate=${validate:+$validate$newline}$(absolute_input "$2") ;;
	--jobs)
		need_count "$1" "$2"
		jobs=$2
		;;
	--margin)
		if ! is_number "$2" || ! holds "\"$2\" + 0 >= 1"
		then
			refuse "--margin needs a factor of 1 or more, not '$2'"
		fi
		margin=$(calculate %.6g "\"$2\"")
		;;
	esac
}

parse_arguments () {
	local operands=0 first='' last='' option

	out='' build_command='' run_command='' extract_command='' train='' validate=''
	margin='' memcheck=yes jobs=$(default_jobs)
	while test $# -gt 0
	do
		option=${1%%=*}
		case $option in
		-h | --help)
			usage
			exit 0
			;;
		--no-memcheck)
			memcheck=no
			;;
		--out | --build | --run | --extract | --train | --validate | --jobs | --margin)
			if test "$option" = "$1"
			then
				set_option "$1" "${2-}"
				shift
			else
				set_option "$option" "${1#*=}"
			fi
			;;
		-[!0-9.]*)
			refuse "unknown option '$1'; try --help"
			;;
		*)
			operands=$((operands + 1))
			first=$last
			last=$1
			;;
		esac
		shift
	done

	find_programs
	case $operands,${build_command:+build},${run_command:+run} in
	2,,)
		bound=$(parse_bound "$last")
		load_application "$first"
		;;
	1,build,run)
		bound=$(parse_bound "$last")
		describe_current_directory "$build_command" "$run_command"
		;;
	*)
		refuse "give APP and BOUND, or --build, --run and BOUND; try --help"
		;;
	esac
	app_extract=${extract_command:-$app_extract}
	app_train=${train:-$app_train}
	app_validate=${validate:-$app_validate}
	test -n "$app_train" || test -z "$app_validate" || refuse "--validate needs --train"
}

parse_arguments "$@"
enter_application
open_store "${out:-perforate-results/$app_name}"
copy_source
copy_inputs
key_store
install_compilers

study_original
choose_clock
find_candidates
screen_candidates
time_singles
combine_singles
settle_plan

write_results
"$tool" remove "$work/sandboxes"
cat "$out/report.txt"
say "the results are in $out"
