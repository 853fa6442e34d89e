# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash disable=SC2034 # other files use its variables
#
# The terms of loops, from the record build.

# record_input INPUT: adds those of $recorded_loops to the directory $recording
record_input () {
	local file

	say "recording terms$(on_input "$1")"
	(
		export PERFORATE_LOOPS="$recorded_loops"
		run_as_built "$recorder" "$1" >/dev/null
	)
	for file in "$(sandbox_of "$recorder")"/scratch/profiles/*.terms
	do
		test ! -f "$file" || mv "$file" "$recording/$1-${file##*/}"
	done
}

# collect_terms LOOPS INPUTS DIRECTORY [CONVERTED_KIND]: LOOPS has one on each line
collect_terms () {
	local recorded_loops="$1" recording="$3" recorder="${4:-record}"

	"$tool" remove "$recording"
	mkdir "$recording"
	test "$recorder" != record || need_build record
	# shellcheck disable=SC2086 # a list of numbers
	in_parallel record_input $2
}

# settings_for STRATEGIES RATES SUFFIX...: every combination, as knobs spell it
settings_for () (
	strategies=$1 rates=$2
	shift 2
	set -f
	for strategy in $strategies
	do
		for rate in $rates
		do
			for suffix
			do
				printf '%s ' "$strategy,$rate$suffix"
			done
		done
	done
)

# select_columns 'COLUMN...' <TSV
select_columns () {
	awk -F "$tab" -v names="$1" '
		NR == 1 {
			count = split(names, name, " ")
			for (i = 1; i <= NF; i++)
				column[$i] = i
		}
		{
			for (i = 1; i <= count; i++)
				printf "%s%s", $column[name[i]], i < count ? "\t" : "\n"
		}'
}
