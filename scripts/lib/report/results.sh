# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash disable=SC2034 source-path=SCRIPTDIR/../../..
#
# The files that a search leaves, from its tables as they stand.

. "$root/scripts/lib/report/application.sh"
. "$root/scripts/lib/report/page.sh"

# Prints nothing for a plan that is validated.
why_unvalidated () {
	if test -z "$validation_inputs"
	then
		echo "it was tested only on the inputs that chose it"
	elif test "$(query choice validation_chose)" = yes
	then
		echo "the validation inputs turned a faster plan down, and so took part in the choice"
	fi
}

# memory_checks_of PLAN STAGE: in words
memory_checks_of () {
	query memory method plan="$1" stage="$2" | sort | uniq -c |
		awk -v all="$(echo "$all_inputs" | wc -w)" '{
			count = $1
			sub(/^ *[0-9]+ /, "")
			printf "%s%s%s", (NR > 1 ? "; " : ""),
				count == all || $0 == "none" ? "" : "on " count " of " all " inputs, ", $0
		}'
}

# loss_of PLAN STAGE
loss_of () {
	case $1/$on in
	none/) echo 0 ;;
	none/*) query plans qos plan="option:$on" ;;
	*) query plans qos plan="$1" stage="$2" ;;
	esac
}

# figures_of PLAN STAGE SCOPE: "SPEEDUP LOW HIGH HOST COMPILER LOAD", separated by tabs
figures_of () {
	if test "$1" = none
	then
		tab_separated 1 1 1 "$(present_origin)"
	else
		query timings 'speedup low high host compiler load' plan="$1" stage="$2" scope="$3"
	fi
}

# write_plan PLAN STAGE.  Its speedup is over a plain build that is run in the same way.
write_plan () {
	local validated=false why speedup low high knobs

	why=$(why_unvalidated)
	test -n "$why" || validated=true
	unpack "$(figures_of "$1" "$2" all)" speedup low high _
	knobs=$(knobs_of "$1")
	printf '%s\n' "$knobs" | cut -f 1,2 | "$tool" plan write application="$(program_name)" \
		alternative="$on" bound="$bound" loss="$(loss_of "$1" "$2")" \
		speedup="$speedup" speedup_low="$low" speedup_high="$high" metric="$app_metric" \
		limits="$(printf '%s\n' "$app_limits" | sed '$!s/$/;/' | paste -s -d ' ' -)" \
		validated=$validated validation="$why" memory_check="$(memory_checks_of "$1" "$2")"
}

# write_plans DIRECTORY
write_plans () {
	local plans file plan stage

	mkdir "$1/$front_name"
	plans=$(query plan_files 'file plan stage' && query choice 'plan stage' | sed "s/^/$plan_name$tab/")
	printf '%s\n' "$plans" | while IFS=$tab read -r file plan stage
	do
		write_plan "$plan" "$stage" >"$1/$file"
	done
}

# choose_plan IS_CUT_SHORT: brings the table "choice" up to date
choose_plan () {
	decide screen
	decide combine
	run_stage front bound="$bound" cut="$1"
}

# write_results finished|running|budget|interrupt
write_results () {
	local results="$state/results" cut=yes

	test "$1" != finished || cut=no
	"$tool" remove "$results" "$state/published"
	mkdir "$results"
	plan_name=$(free_name plan .conf) front_name=$(free_name front '') patch_name=$(free_name plan .patch)
	app_file_name=$(test -n "$application" || free_name app .conf)
	choose_plan $cut
	test "$(query choice plan)" = "$(cat "$state/handed-over" 2>/dev/null)" ||
		"$tool" remove "$state/patch" "$state/samples" "$state/remainder.profile"
	in_tables "$tables" -v on="${on:--}" -v front_name="$front_name" -f "$lib/search/names.awk" \
		-f "$lib/report/results.awk"
	study_results

	cp "$tables/single.tsv" "$tables/cumulative.tsv" "$results"
	cp "$tables/each_input.tsv" "$results/inputs.tsv"
	cp "$tables/each_point.tsv" "$results/front.tsv"
	write_plans "$results"
	test -n "$application" || write_application >"$results/$app_file_name"
	test ! -s "$state/patch/diff" ||
		print_patch "$state/patch" "$(explain_doubts "$(query choice plan)" "$(query choice stage)")" \
			>"$results/$patch_name"
	! has_rows each_point || run_awk report/front-picture bound="$bound" <"$tables/each_point.tsv" >"$results/front.svg"
	write_report "$1" >"$results/report.txt"
	write_page "$results" "$1" >"$results/report.html"
	publish_results "$results" "$1"
}
