# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash disable=SC2034 source-path=SCRIPTDIR/../../..
#
# "noise.sh analyse": chooses loops, records their terms, and has them fitted.  It works in a
# search's directory, whose builds and trials the two share.

. "$root/scripts/lib/search/search.sh"
. "$root/scripts/lib/batch/rows.sh"
. "$root/scripts/lib/noise/propagate.sh"
. "$root/scripts/lib/noise/report.sh"

# set_analysis_option NAME VALUE: the tool judges the first three
set_analysis_option () {
	test -n "$2" || refuse "$1 needs a value"
	case $1 in
	--strategy) strategy=$2 ;;
	--rates) rates=$(printf '%s\n' "$2" | tr , ' ') ;;
	--eps) eps=$2 ;;
	--top)
		need_count "$1" "$2"
		top=$2
		;;
	--format)
		test "$2" = text || test "$2" = tsv || refuse "--format must be text or tsv, not '$2'"
		format=$2
		;;
	*) set_option "$1" "$2" ;;
	esac
}

parse_analysis () {
	local option

	reset_options
	strategy=modulo rates='1/4 1/2 3/4' eps=0.01 top=5 format=text propagates=yes
	while test $# -gt 0
	do
		option=${1%%=*}
		case $option in
		--no-propagation) need_bare_flag "$1" && propagates=no ;;
		--unconfined) set_flag "$1" ;;
		--metric | --train-args | --validate-args | --writable | \
		--strategy | --rates | --eps | --top | --format | --only | --exclude | --out | \
		--build | --run | --extract | --train | --validate | --size | --jobs)
			if test "$option" = "$1"
			then
				set_analysis_option "$1" "${2-}"
				shift
			else
				set_analysis_option "$option" "${1#*=}"
			fi
			;;
		-*) refuse "unknown option '$1'; try --help" ;;
		*) operands=$operands$(shell_words "$1") ;;
		esac
		shift
	done
	settings=$(settings_for "$strategy" "$rates" ,extrapolate)
	test -n "$settings" || refuse "--rates needs rates such as 0.25,0.5"
}

# fit_terms FITTED [OPTION...] <LOOPS: leaves noise.tsv and histograms.tsv in $results
fit_terms () {
	local fitted="$1"

	shift
	"$tool" analyse --eps "$eps" --histograms "$results/histograms.tsv" "$@" "$settings" \
		"$fitted" >"$results/noise.tsv"
}

# Lists the hottest loops that have a pattern, with as many in reserve, and the hottest without.
choose_loops () {
	local counts least=0.01

	test -z "$only" || least=0
	counts=$(record_of measure_profile "$training_inputs")
	ONLY=$only EXCLUDE=$exclude run_awk search/select <"$counts" >"$state/selected"
	run_awk noise/hot-loops with=$((2 * top)) without="$top" least="$least" <"$state/selected"
}

# Leaves loops.tsv, without the reserves that were not needed.
drop_reserves () {
	awk -F "$tab" -v top="$top" '
		NR == FNR { is_fitted[$1] = 1; next }
		FNR == 1 || $2 == "-" { print; next }
		fitted < top + 0 { print; fitted += $1 in is_fitted }
	' "$results/noise.tsv" "$state/hot" >"$results/loops.tsv"
}

analyse_application () {
	local loops input

	choose_judging "$extract_command" "$metric" ''
	test -z "$sizes" || choose_sizes "$sizes"
	choose_inputs "$train" "$validate"
	out=${out:-perforate-results/$app_name}
	jobs=${jobs:-$(default_jobs)}
	open_search
	results=$state/noise
	mkdir "$results" "$state/effect"
	need_build plain
	for input in $all_inputs
	do
		need_habits "$input"
	done
	choose_loops >"$state/hot"

	loops=$(awk -F "$tab" 'NR > 1 && $2 != "-" { print $1 }' "$state/hot")
	mkdir "$state/fitted" "$state/held-out"
	test -z "$loops" || collect_terms "$loops" "$training_inputs" "$state/fitted"
	test -z "$loops" || test -z "$validation_inputs" ||
		collect_terms "$loops" "$validation_inputs" "$state/held-out"
	say "fitting"
	printf '%s\n' "$loops" | fit_terms "$state/fitted" --held-out "$state/held-out" --most "$top"
	drop_reserves
	"$tool" remove "$state/fitted" "$state/held-out"

	test "$propagates" = no || study_effects
	plot_histograms
	write_analysis "$app_name" >"$results/report.txt"
	"$tool" remove "$sandboxes" "$out/noise"
	mv "$results" "$out/noise"
	results=$out/noise
	print_analysis
	say "the results are in $out/noise"
}

# analyse_recordings FITTED [HELD_OUT]
analyse_recordings () {
	test -z "$out$only$exclude$extract_command$train$validate$sizes" ||
		refuse "a TERMS_DIR takes only --strategy, --rates, --eps and --format"
	test -d "${2-$1}" || refuse "'$2' is no directory"
	results=$(mktemp -d -t perforate.XXXXXX)
	trap '"$tool" remove "$results"' EXIT
	trap 'exit 1' HUP INT TERM
	"$tool" analyse --list "$1" >"$results/recorded"
	test -s "$results/recorded" || die "$1 holds no *.terms file: the program was not built" \
		"with mode=record, or ran no chosen loop that has a pattern"
	fit_terms "$1" ${2:+--held-out "$2"} <"$results/recorded"
	write_analysis "$1" >"$results/report.txt"
	print_analysis
}

print_analysis () {
	case $format in
	text) cat "$results/report.txt" ;;
	tsv) cat "$results/noise.tsv" ;;
	esac
}

analyse () {
	parse_analysis "$@"
	eval "set -- $operands"
	find_programs
	"$tool" analyse --eps "$eps" "$settings" "$lib" </dev/null >/dev/null
	case $#,${build_command:+build},${run_command:+run} in
	0,build,run)
		describe_current_directory "$build_command" "$run_command"
		analyse_application
		;;
	[12],,)
		if is_data_directory "$1"
		then
			analyse_recordings "$@"
		else
			test $# = 1 || refuse "'$1' is no directory; try --help"
			load_application "$1"
			analyse_application
		fi
		;;
	*) refuse "give APP, or --build and --run, or a TERMS_DIR; try --help" ;;
	esac
}
