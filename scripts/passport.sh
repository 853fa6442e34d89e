#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash source-path=SCRIPTDIR/..
#
# Predictions and plans for pipelines of programs.  See doc/passports.md.

set -eu

root=$(dirname "$(dirname "$(readlink -f "$0")")")
. "$root/scripts/lib/common.sh"
. "$root/scripts/lib/search/search.sh"
. "$root/scripts/lib/passport/plan.sh"
. "$root/scripts/lib/passport/actor.sh"
. "$root/scripts/lib/passport/run.sh"
. "$root/scripts/lib/passport/measure.sh"
. "$root/scripts/lib/passport/refine.sh"

usage () {
	cat <<EOF
usage: perforate passport check [OPTION...] FILE...
       perforate passport eval [OPTION...] FILE...
       perforate passport plan [OPTION...] --bound BOUND FILE...
       perforate passport run [OPTION...] --bound BOUND FILE...
       perforate passport measure [OPTION...] APP
       perforate passport refine [OPTION...] FILE...

check reports conflicts among passports, and eval prints what follows from them.
plan chooses a variant and a unit for each stage of a net; run then runs that,
and plans again if it loses more than BOUND.  measure writes the passports of a
program and of this machine.  refine holds passports against the runs so far.

  --out DIR            for passports, plans and runs (perforate-passports)

For check, eval, plan and run:

  --net NAME           the net (the last)
  --set NAME=NUMBER    a value for the unknown ?NAME; repeatable
  --place BOX=UNIT     put that box there; repeatable
  --variant BOX=NAME   give that box this variant; repeatable
  --what-if            as if all hot loops ran in parallel; not for run
  --role NAME          eval: what to print (observation)
  --details            eval: also what each box expects and gives
  --bound BOUND        plan, run: the most loss, as 0.10 or 10%
  --goal GOAL          plan, run: latency, throughput or objective
  --format FORMAT      plan, run: text or tsv (text)
  --actor NAME         run: the actor (the last, or else the standard one)

For measure:

  --name BOX           the box's name (from that of APP)
  --input PATH[=SIZE]  an input, and its size unless that is its bytes; give
                       four or more (those of APP)
  --search DIR         the search whose plans to offer (perforate-results/NAME)
  --threaded           the program uses all the processors of a unit
  --rounds N           time each build so often on each input (5, and up to
                       30 while the times are uncertain)

For measure and run:

  --slurm              measure each of Slurm's nodes; run stages on theirs
  --srun OPTION        another option for srun, such as --time=20; repeatable
EOF
}

# The options that a subcommand takes.
options_of () {
	local shared='--net --set --place --variant'

	case $1 in
	check) echo "$shared --what-if" ;;
	eval) echo "$shared --what-if --role --details" ;;
	plan) echo "$shared --what-if --bound --goal --format" ;;
	run) echo "$shared --bound --goal --format --actor --slurm --srun" ;;
	measure) echo "--name --input --search --threaded --rounds --slurm --srun" ;;
	refine) ;;
	*) refuse "give the subcommand check, eval, plan, run, measure or refine; try --help" ;;
	esac
}

# take_option NAME [VALUE]: $questions gets those that are the tool's to judge
take_option () {
	case $1 in
	--out) home=$2 ;;
	--name) box_name=$2 ;;
	--input) sized_inputs=${sized_inputs:+$sized_inputs$newline}$(sized_input "$2") ;;
	--search) search_directory=$2 ;;
	--threaded) threaded=yes ;;
	--rounds) need_count "$1" "$2" && rounds=$2 ;;
	--slurm) slurm=yes ;;
	--srun) slurm=yes srun_options=$srun_options$(shell_words "$2") ;;
	--actor) actor=$2 ;;
	--bound)
		bound=$(parse_bound "$2")

		# The tool takes it exactly as it is written, but knows no exponents.
		test "${2#*[eE]}" = "$2" || set -- "$1" "$(calculate %.15f "$bound")"
		questions=$questions$(shell_words "$1=$2")
		;;
	*) questions=$questions$(shell_words "$1${2+=$2}") ;;
	esac
	case $1 in
	--what-if) what_if=yes ;;
	--format)
		test "$2" = text || test "$2" = tsv || refuse "--format must be text or tsv, not '$2'"
		format=$2
		;;
	esac
}

parse_arguments () {
	local known option

	known=$(options_of "$subcommand")
	home=perforate-passports box_name='' sized_inputs='' search_directory='' threaded=no slurm=no
	srun_options='' actor='' questions='' bound='' what_if=no format=text rounds='' files=''
	while test $# -gt 0
	do
		option=${1%%=*}
		case "$1/ --out $known " in
		[!-]* | *"/"*" $option "*) ;;
		*) refuse "$subcommand has no option '$option'; try --help" ;;
		esac
		case $1 in
		--what-if | --details | --threaded | --slurm) take_option "$1" ;;
		--what-if=* | --details=* | --threaded=* | --slurm=*) refuse "$option takes no value" ;;
		--*=?*) take_option "$option" "${1#*=}" ;;
		--*)
			test "$option" = "$1" || set -- "$option"
			test -n "${2-}" || refuse "$option needs a value"
			take_option "$1" "$2"
			shift
			;;
		*)
			need_plain_path "$1"
			files=$files$(shell_words "$1")
			;;
		esac
		shift
	done
	test -n "$files" || refuse "give $subcommand an APP or a FILE, as its usage has it; try --help"
}

for argument
do
	case $argument in
	-h | --help)
		usage
		exit 0
		;;
	esac
done
subcommand=${1-}
test $# = 0 || shift
parse_arguments "$@"
find_programs
case $subcommand in
check | eval) ask_passports "$subcommand" ;;
plan) plan_pipeline ;;
run) run_pipeline ;;
measure) eval "measure_application $files" ;;
refine) refine_passports ;;
esac
