# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash disable=SC2034 # other files use its variables
#
# Finding the sites that may take a knob: loops by their profiles, and the rest by a survey.

# Down to the loops that a second look may want.
LEAST_SHARE=0.0002

# measure_survey INPUT KINDS: the constants, calls and functions that a run reaches
measure_survey () {
	local survey result

	survey=$(sandbox_of switch)/scratch/tmp/perforate-survey
	need_build switch
	result=$(run_program switch "$1" "$NO_LIMITS" env PERFORATE_SURVEY="$survey")
	ended_well "$result" || die_of_run switch "$1" "the switch build, with no knob set," "$result"
	echo "# statements: $(statements_executed switch)"
	touch "$survey"
	sort "$survey" | ROOT=$(source_root switch) run_awk trial/survey
}

print_survey () {
	echo "# survey"
	! has_kind "$kinds" constant call fast-math || recall measure_survey "$shortest_input" "$switched_kinds"
}

# A group's members go by their times, so there are groups only once those are known.
gather_sites () {
	local table gathered="$kinds"

	test "$is_weighed" = yes || gathered=$(echo "$kinds" | sed 's/,group//')
	for table in inputs loops tokens sifted options
	do
		test ! -f "$tables/$table.tsv" || cp "$tables/$table.tsv" "$state/draft"
	done
	in_tables "$state/draft" -v kinds="$gathered" -f "$lib/search/names.awk" -f "$lib/search/gather.awk"
	mv "$state/draft/sites.tsv" "$tables"
}

# list_candidates [TIME_PROFILE]
list_candidates () {
	local input counts groups=yes

	test "$classic" = no || groups=no
	for input in $training_inputs
	do
		counts=$(record_of measure_profile "$input")
		echo "# input: $input"
		cat "$counts"
	done >"$state/counts"
	print_survey >>"$state/counts"
	ONLY=$only EXCLUDE=$exclude run_awk search/select <"$state/counts" >"$state/selected"
	in_tables "$state/draft" -v min_share=$LEAST_SHARE -v groups=$groups -f "$lib/search/candidates.awk" \
		${1:+"$1"} "$state/selected"
	in_tables "$state/draft" -f "$lib/search/tokens.awk" "$state/selected"
	mv "$state/draft/loops.tsv" "$state/draft/tokens.tsv" "$tables"
	gather_sites
}

weigh_candidates () {
	local times

	times=$(record_of measure_times "$training_inputs")
	is_weighed=yes
	list_candidates "$times"
}

# prepare_one KIND.INPUT
prepare_one () {
	case $1 in
	count.*) record_of measure_profile "${1#*.}" ;;
	switch.*) limits_for switch "${1#*.}" ;;
	survey) print_survey ;;
	esac >/dev/null
}

# The two builds that every trial needs, side by side.
prepare_screening () {
	is_weighed=no
	# shellcheck disable=SC2046,SC2086 # a word for each input
	spread prepare_one count.1 $(printf 'switch.%s\n' $training_inputs) survey \
		$(printf 'count.%s\n' $training_inputs | sed 1d)
	ahead record_of measure_times "$training_inputs"
	list_candidates
}

# With a budget, for at most a quarter of what is left.  Sets $is_sifted.
sift_constants () {
	local until=0 before runs

	test -z "$budget" || until=$((3 * $(seconds_left) / 4))
	before=$(wc -l <"$tables/trials.tsv")
	while :
	do
		decide sift
		is_sifted=yes
		has_rows requests || break
		is_sifted=no
		runs=$(($(wc -l <"$tables/trials.tsv") - before))
		announce sifting "looking for constants that steer the work; $(count_of $runs run) so far"
		serve_requests $((BATCH * seats))
		! is_shorter_than "$until" || break
	done
	gather_sites
}
