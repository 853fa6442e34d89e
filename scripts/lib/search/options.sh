# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash disable=SC2034 # other files use its variables
#
# The options of a search, most of which a batch has too.

# Far more than a search can keep busy.
MAX_TASKS=1000

ALL_KINDS=loop,hold,group,cap,constant,call,option,fast-math

describe_shared_options () {
	cat <<EOF
  --metric NAME      quantities, worst, absolute, distortion and others
  --limit LIMIT      beside the bound, as in 'energy within 1%' or
                     'asymmetry under 1e-6'; repeatable
  --size SIZE[,SIZE] PARSEC's input to train on, and one to validate on
  --only NAME        search only this file, folder, function or loop; repeatable
  --exclude NAME     leave this one out; repeatable
  --option NAME=ORIGINAL,VALUE...
                     search these values of a variable of the commands
  --build-option NAME=ORIGINAL,VALUE...
                     likewise, where a change needs a new build
  --kinds KIND,...   search only these of loop, hold, group, cap, constant,
                     call, option and fast-math; or with no-KIND, all but that
  --on NAME          perforate on top of this alternative of APP, or the "best"
  --budget TIME      end after 90s, 20m or 2h, with the best plan so far
  --classic          the published method: one input, one strategy, one rate
  --margin FACTOR    hold training inputs to BOUND/FACTOR (from their spread)
  --jobs N           untimed trials at a time (the processors, at most 8)
  --writable DIR     let builds and trials really change DIR; repeatable
  --unconfined       let them change any file, where the system cannot stop them
  --no-memcheck      do not check the use of memory, nor count instructions
  --no-predict       do not record terms to bound the noise of planned loops
  --no-patch         do not write the plan as a patch, which takes two more builds
  --scratch DIR      run trials there, such as on a node's own disk
  --slurm            submit the work to Slurm, and return
  --partition NAME   Slurm's partition; this and the next four imply --slurm
  --account NAME     Slurm's account
  --time TIME        Slurm's limit for each job, such as 90 or 8:00:00
  --tasks N          how many workers each program's search asks for (8)
  --sbatch OPTION    another option for sbatch, such as --mem=8G; repeatable
EOF
}

reset_options () {
	out='' build_command='' run_command='' extract_command='' train='' validate='' sizes=''
	only='' exclude='' on='' budget='' classic=no margin='' memcheck=yes scratch_disk=''
	metric='' output_limits='' given_options='' kinds=''
	predicts=yes patches=yes jobs='' slurm=no tasks=8 sbatch_options='' operands='' options=''
}

# set_slurm_option NAME VALUE
set_slurm_option () {
	slurm=yes
	case $1 in
	--tasks)
		need_count "$1" "$2"
		test "$2" -le $MAX_TASKS || refuse "--tasks may be at most $MAX_TASKS, not $2"
		tasks=$2
		;;
	--sbatch)
		test "${2#-}" != "$2" || refuse "--sbatch needs an option such as --mem=8G, not '$2'"
		sbatch_options=$sbatch_options$(shell_words "$2")
		;;
	*) sbatch_options=$sbatch_options$(shell_words "$1=$2") ;;
	esac
}

# parse_kinds LIST
parse_kinds () {
	local rest="$1," kind wanted='' unwanted='' chosen=''

	while test -n "$rest"
	do
		kind=${rest%%,*} rest=${rest#*,}
		case ,$ALL_KINDS, in
		*,"${kind#no-}",*) ;;
		*) refuse "--kinds takes $(echo $ALL_KINDS | sed 's/,/, /g'), each perhaps after no-; not '$kind'" ;;
		esac
		case $kind in
		no-*) unwanted=$unwanted,${kind#no-} ;;
		*) wanted=$wanted,$kind ;;
		esac
	done
	for kind in $(echo $ALL_KINDS | tr , ' ')
	do
		! has_kind "${wanted:-$ALL_KINDS}" "$kind" || has_kind "$unwanted" "$kind" || chosen=$chosen,$kind
	done
	test -n "$chosen" || refuse "--kinds $1 leaves nothing to search"
	has_kind "$chosen" loop || ! has_kind "$wanted" hold group || refuse "--kinds needs loop beside hold and group"
	echo "${chosen#,}"
}

# has_kind LIST KIND...: any of them
has_kind () {
	local list="$1" kind

	shift
	for kind
	do
		case ,$list, in
		*,"$kind",*) return 0 ;;
		esac
	done
	return 1
}

# Sets $switched_kinds to those that the plugin must be asked for.
choose_kinds () {
	test "$classic" = no || test "${kinds:-loop}" = loop || refuse "--classic searches only loops, and takes no --kinds"
	test "$classic" = no || kinds=loop
	kinds=${kinds:-$ALL_KINDS}
	switched_kinds=$(echo "$kinds" | tr , '\n' | sed -E '/^(loop|group|option)$/d' | paste -s -d , -)
}

# set_option NAME VALUE
set_option () {
	test -n "$2" || refuse "$1 needs a value"
	options=$options$(shell_words "$1=$2")
	case $1 in
	--out) out=$2 ;;
	--build) build_command=$2 ;;
	--run) run_command=$2 ;;
	--kinds) kinds=$(parse_kinds "$2") ;;
	--extract | --metric | --limit | --train* | --validate* | --writable | --option | --build-option)
		set_application_option "$1" "$2"
		;;
	--size)
		need_sizes "$1" "$2"
		sizes=$2
		;;
	--jobs)
		need_count "$1" "$2"
		jobs=$2
		;;
	--margin) margin=$(parse_factor "$1" "$2") ;;
	--on) on=$2 ;;
	--budget) budget=$(parse_duration "$1" "$2") ;;
	--only) only=${only:+$only$newline}$2 ;;
	--exclude) exclude=${exclude:+$exclude$newline}$2 ;;
	--scratch) scratch_disk=$2 ;;
	*) set_slurm_option "$1" "$2" ;;
	esac
}

# set_flag NAME
set_flag () {
	need_bare_flag "$1"
	options="$options $1"
	case $1 in
	--unconfined) allow_writing "$1" / ;;
	--no-memcheck) memcheck=no ;;
	--no-predict) predicts=no ;;
	--no-patch) patches=no ;;
	--classic) classic=yes ;;
	--slurm) slurm=yes ;;
	esac
}

# parse_options ARGUMENT...: also leaves them all, quoted for eval, in $options and $operands
parse_options () {
	local option

	reset_options
	while test $# -gt 0
	do
		option=${1%%=*}
		case $option in
		-h | --help)
			usage
			exit 0
			;;
		--no-memcheck | --no-predict | --no-patch | --classic | --slurm | --unconfined)
			set_flag "$1"
			;;
		--out | --build | --run | --extract | --train | --validate | --size | --jobs | \
		--metric | --limit | --train-args | --validate-args | --writable | \
		--margin | --only | --exclude | --on | --budget | --scratch | \
		--kinds | --option | --build-option | --partition | --account | --time | --tasks | --sbatch)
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
			operands=$operands$(shell_words "$1")
			;;
		esac
		shift
	done
}

# describe_search ARGUMENT...: those of qos-search.sh
describe_search () {
	parse_options "$@"
	eval "set -- $operands"
	find_programs
	case $#,${build_command:+build},${run_command:+run} in
	2,,)
		bound=$2 application=$1
		load_application "$1"
		;;
	1,build,run)
		bound=$1 application=''
		describe_current_directory "$build_command" "$run_command"
		;;
	*)
		refuse "give APP and BOUND, or --build, --run and BOUND; try --help"
		;;
	esac
	choose_judging "$extract_command" "$metric" "$output_limits"
	choose_options "$given_options"
	choose_kinds
	bound=$(parse_bound "$bound" "$app_metric")
	test -z "$sizes" || choose_sizes "$sizes"
	choose_inputs "$train" "$validate"
	test "${on:-best}" = best || need_alternative "$on"
	test $classic = no || app_train=${app_train%%"$newline"*}
	out=${out:-perforate-results/$app_name}
	workers_given=$jobs
	jobs=${jobs:-$(default_jobs)}
}
