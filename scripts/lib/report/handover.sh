# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash disable=SC2034 source-path=SCRIPTDIR/../../..
#
# The last measurements of a search, which are for whoever must trust its plan: the patch, where
# the time goes with it, and the outputs side by side.  Each lands whole in $state, or not at all.

. "$root/scripts/lib/patch/prove.sh"

# The page shows so many files of a run, and reads so much of a text.
MOST_SAMPLES=4
MOST_SAMPLE_BYTES=4000000

# figures_of_member SINGLE
figures_of_member () {
	local speedup basis loss knob timed

	unpack "$(query singles 'speedup basis qos' single="$1")" speedup basis loss
	test "$basis" != estimate || speedup="~$speedup"
	timed=$(query timings speedup plan="$1" scope=all | tail -n 1)
	speedup=${timed:-$speedup}
	knobs_of "$1" | while IFS=$tab read -r knob _
	do
		figures_for "$knob" "$speedup" "$loss"
	done
}

# patch_plan PLAN
patch_plan () {
	local folder="$state/patch.partial" knobs single

	knobs=$(knobs_of "$1")
	test -n "$(printf '%s\n' "$knobs" | without_options)" || return 0
	announce patching "writing the plan as a patch"
	mkdir "$folder"
	for single in $1
	do
		test "$single" = last || figures_of_member "$single"
	done >"$folder/figures"
	make_patch "$knobs" "$folder" "$QUICK_EFFORT"
	mv "$folder" "$state/patch"
}

# measure_remainder INPUTS PATCHED_KNOBS
measure_remainder () {
	local input profiles="$state/remainder.profiles"

	need_build profile "$2"
	mkdir -p "$profiles"
	for input in $1
	do
		run_as_built profile "$input" >/dev/null
		find "$(sandbox_of profile)/scratch/profiles" -type f -exec mv -t "$profiles" {} +
	done
	"$tool" profile --format tsv --all --variants --root "$(source_root profile)" "$profiles"
}

profile_remainder () {
	local original remainder

	original=$(record_of measure_times "$training_inputs")
	remainder=$(with_patch "$(cat "$state/patch/knobs")" "$state/patch/diff")
	remainder=$(record_of measure_remainder "$training_inputs" "$remainder")
	ln -s "$original" "$state/original.profile"
	ln -s "$remainder" "$state/remainder.profile"
}

# run_for_sample KIND KNOBS INPUT: lists what it has written, from its sandbox
run_for_sample () {
	local box limits

	box=$(sandbox_of "$1")
	limits=$(limits_for "$1" "$3")
	need_build "$1" "$2"
	touch "$state/sampled"
	run_program "$1" "$3" "$limits" >/dev/null
	(cd "$box" && find scratch/results tree input -type f -newer "$state/sampled" | sort)
	read_output "$1" "$3" >/dev/null
	echo scratch/stdout
	test -z "$app_extract" || echo scratch/numbers
}

# measure_samples INPUT KNOBS: part of the page
measure_samples () {
	local files file shown=0 part

	files=$(as_original run_for_sample plain '' "$1")
	run_for_sample final "$2" "$1" >/dev/null
	echo "<!-- outputs -->"
	while IFS= read -r file && test $shown -lt $MOST_SAMPLES
	do
		part=$(compare_samples "$(sandbox_of plain)/$file" "$(sandbox_of final)/$file")
		test -n "$part" || continue
		shown=$((shown + 1))
		# shellcheck disable=SC2016 # as the user's commands know it
		printf '<h3>%s</h3>\n%s\n' "$(printf '%s\n' "$file" | sed 's,^scratch/numbers$,What the extractor prints,
			s,^scratch/results/output,$OUTPUT,; s,^[a-z]*/,,' | escape_html)" "$part"
	done <<-EOF
	$files
	EOF
}

# sample_outputs PLAN: on the input where it loses most
sample_outputs () {
	local input samples

	input=$(query losses 'qos input' plan="$1" stage="$(query choice stage)" | sort -s -k 1,1gr | sed "s/.*$tab//; q")
	samples=$(record_of measure_samples "$input" "$(knobs_of "$1")")
	on_input "$input" >"$state/samples.input"
	ln -s "$samples" "$state/samples"
}

# hand_over PLAN: the plan stands, whatever fails here
hand_over () {
	local status

	test "$patches" = yes && test "$1" != none || return 0
	printf '%s\n' "$1" >"$state/handed-over"
	apart patch_plan "$1"
	test "$status" = 0 || remark "The plan could not be written as a patch."
	apart sample_outputs "$1"
	test ! -s "$state/patch/diff" || apart profile_remainder
}

# Writes the tables "members", "insights" and "parts".
study_results () {
	{ cat "$state/patch/edits" "$work/builds/apply.edits" "$work/builds/final.edits" 2>/dev/null || :; } |
		awk -F "$tab" '$4 == "fact" && !seen[$1, $12]++ { print $1 FS $12 }' >"$state/facts"
	FACTS=$state/facts in_tables "$tables" -v bound="$bound" -v noise="$noise" -f "$lib/search/names.awk" \
		-f "$lib/report/insights.awk"
	test ! -f "$state/remainder.profile" ||
		in_tables "$tables" -f "$lib/report/parts.awk" "$state/original.profile" "$state/remainder.profile"
}
