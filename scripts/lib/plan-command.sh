# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash disable=SC2034 source-path=SCRIPTDIR/../..
#
# What the commands share that take an application and a plan: check and patch.

. "$root/scripts/lib/app.sh"
. "$root/scripts/lib/trial/copies.sh"
. "$root/scripts/lib/trial/build.sh"
. "$root/scripts/lib/trial/sandbox.sh"
. "$root/scripts/lib/trial/workspace.sh"
. "$root/scripts/lib/trial/store.sh"
. "$root/scripts/lib/parallel.sh"
. "$root/scripts/lib/trial/trial.sh"
. "$root/scripts/lib/trial/original.sh"
. "$root/scripts/lib/trial/timing.sh"
. "$root/scripts/lib/trial/memcheck.sh"
. "$root/scripts/lib/search/budget.sh"

# shellcheck source=/dev/null
test -z "${PERFORATE_TEST_CLOCK-}" || . "$PERFORATE_TEST_CLOCK"

# Of the gain that the plan records, since another machine will not repeat it exactly.
EXPECTED_GAIN=0.75

started=$(now) budget='' memcheck=yes patches=no

# set_option NAME VALUE
set_option () {
	test -n "$2" || refuse "$1 needs a value"
	case $1 in
	--patch) patch_file=$2 ;;
	--bound) bound=$2 ;;
	--speedup) least_speedup=$(parse_factor "$1" "$2") ;;
	*) set_application_option "$1" "$2" ;;
	esac
}

parse_arguments () {
	operands=0 application='' plan='' patch_file='' bound='' least_speedup='' timing=yes proves=yes
	train='' validate='' extract_command='' metric='' output_limits='' given_options=''
	while test $# -gt 0
	do
		case ${1%%=*} in
		-h | --help)
			usage
			exit 0
			;;
		--no-timing)
			need_bare_flag "$1"
			timing=no
			;;
		--no-proof)
			need_bare_flag "$1"
			proves=no
			;;
		--unconfined)
			need_bare_flag "$1"
			allow_writing "$1" /
			;;
		--patch | --bound | --speedup | --train | --validate | --train-args | --validate-args | \
		--extract | --metric | --limit | --writable | --option | --build-option)
			if test "${1%%=*}" = "$1"
			then
				set_option "$1" "${2-}"
				shift
			else
				set_option "${1%%=*}" "${1#*=}"
			fi
			;;
		-*)
			refuse "unknown option '$1'; try --help"
			;;
		*)
			operands=$((operands + 1)) application=$plan plan=$1
			;;
		esac
		shift
	done
}

# Its bound is in terms of its metric, which the search may have had from the command line.
choose_plan_judging () {
	local recorded

	recorded=$("$tool" plan figure "$plan" metric)
	test -n "$metric$file_metric" || metric=$recorded
	recorded=$("$tool" plan figure "$plan" limits | sed 's/; /\n/g')
	test -n "$output_limits$app_limits" || output_limits=$recorded
	choose_judging "$extract_command" "$metric" "$output_limits"
}

load_plan () {
	local recorded

	knobs=$("$tool" plan read "$plan")
	choose_options "$given_options"
	need_declared_options "$plan" "$knobs"
	choose_plan_judging
	test -z "$bound" || bound=$(parse_bound "$bound" "$app_metric")
	test -n "$bound" || bound=$("$tool" plan figure "$plan" bound)
	bound=${bound:-${default_bound-}}
	test -n "$bound" || refuse "$plan has no bound; add one, or give --bound"
	on=$("$tool" plan figure "$plan" alternative)
	test -z "$on" || need_alternative "$on"
	recorded=$("$tool" plan figure "$plan" speedup)
	test -n "$least_speedup" ||
		least_speedup=$(calculate %.4g "1 + $EXPECTED_GAIN * (${recorded:-1} - 1)")
}

describe_program () {
	find_programs
	load_application "$application"
	choose_inputs "$train" "$validate"
}

copy_program () {
	enter_application
	jobs=$(default_jobs)
	open_temporary_workspace
	copy_source
}

prepare_builds () {
	copy_inputs
	key_store
	install_compilers
}

study_program () {
	prepare_builds
	study_original
	run_as "$on"
	choose_clock
}
