#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash source-path=SCRIPTDIR/..
#
# Finds the loops that a program can do less of.  doc/method.md says how.

set -eu

root=$(dirname "$(dirname "$(readlink -f "$0")")")
. "$root/scripts/lib/common.sh"
. "$root/scripts/lib/app.sh"
. "$root/scripts/lib/build.sh"
. "$root/scripts/lib/sandbox.sh"
. "$root/scripts/lib/store.sh"
. "$root/scripts/lib/progress.sh"
. "$root/scripts/lib/rows.sh"
. "$root/scripts/lib/budget.sh"
. "$root/scripts/lib/trial.sh"
. "$root/scripts/lib/original.sh"
. "$root/scripts/lib/timing.sh"
. "$root/scripts/lib/memcheck.sh"
. "$root/scripts/lib/instructions.sh"
. "$root/scripts/lib/single.sh"
. "$root/scripts/lib/audition.sh"
. "$root/scripts/lib/confirm.sh"
. "$root/scripts/lib/points.sh"
. "$root/scripts/lib/greedy.sh"
. "$root/scripts/lib/improve.sh"
. "$root/scripts/lib/classic.sh"
. "$root/scripts/lib/front.sh"
. "$root/scripts/lib/final.sh"
. "$root/scripts/lib/bias.sh"
. "$root/scripts/lib/results.sh"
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
  --only NAME        search only this file, folder, function or loop; repeatable
  --exclude NAME     leave this one out; repeatable
  --on NAME          perforate on top of this alternative of APP, or the "best"
  --budget TIME      end within about 90s, 20m or 2h, with the best plan so far
  --classic          the published method: one input, one strategy, one rate
  --margin FACTOR    hold training inputs to BOUND/FACTOR (from their spread)
  --jobs N           untimed trials at a time (the processors, at most 8)
  --no-memcheck      do not use Valgrind, to check memory or count instructions
EOF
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
	--margin) margin=$(parse_factor "$1" "$2") ;;
	--on) on=$2 ;;
	--budget) budget=$(parse_duration "$1" "$2") ;;
	--only) only=${only:+$only$newline}$2 ;;
	--exclude) exclude=${exclude:+$exclude$newline}$2 ;;
	esac
}

parse_arguments () {
	local operands=0 first='' last='' option

	out='' build_command='' run_command='' extract_command='' train='' validate=''
	only='' exclude='' on='' budget='' classic=no margin='' memcheck=yes jobs=$(default_jobs)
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
		--classic)
			classic=yes
			;;
		--out | --build | --run | --extract | --train | --validate | --jobs | --margin | \
		--only | --exclude | --on | --budget)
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
	choose_inputs "$train" "$validate"
	test "${on:-best}" = best || need_alternative "$on"
	test $classic = no || app_train=${app_train%%"$newline"*}
}

search_loops () {
	if test $classic = yes
	then
		! has_time || list_loops no
		spend_share 0.5
		screen_loops $MIN_SHARE
		spend_share 1
		combine_classically
	else
		! has_time || list_loops yes
		spend_share 0.5
		screen_loops $MIN_SHARE try_others
		spend_share 1
		combine_singles
	fi
}

started=$(date +%s)
parse_arguments "$@"
enter_application
open_store "${out:-perforate-results/$app_name}"
copy_source
copy_inputs
key_store
install_compilers

for table in loop single front input
do
	mkdir "$state/$table"
done
study_original
reserve_closing_time
choose_clock
negligible_loss=$(calculate %.9g "$bound * $NEGLIGIBLE_LOSS + $noise + 1e-12")
measure_alternatives
enter_alternative
search_loops
begin_closing
verify_front
settle_plan
study_bias

write_results
"$tool" remove "$work/sandboxes"
cat "$out/report.txt"
say "the results are in $out"
