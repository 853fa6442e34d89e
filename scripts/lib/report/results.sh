# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash disable=SC2034,SC2154 # the files here share variables
#
# The search's results.  Users' scripts read these columns: add only at the end.

SINGLE_COLUMNS='loop strategy rate share qos speedup verdict
	extrapolate basis speedup_low speedup_high estimate reason instructions only_input
	host compiler load'
CUMULATIVE_COLUMNS='step loop strategy rate qos speedup cumulative_qos cumulative_speedup verdict
	extrapolate basis cumulative_basis cumulative_low cumulative_high reason action'
INPUT_COLUMNS='input role qos speedup speedup_low speedup_high pairs bias corrected_qos
	host compiler load worst_qos worst_item'
FRONT_COLUMNS='label kind alternative loops qos speedup speedup_low speedup_high verdict
	optimal chosen plan reason host compiler load level'

# write_plan ROW: of the front, or "plan"
write_plan () {
	local validated=false why front="$1"

	why=$(why_unvalidated)
	test -n "$why" || validated=true
	test "$1" != plan || front=$(field plan front)
	set -- "$1" application="$app_name" alternative="$on" bound="$bound" \
		loss="$(field "$1" qos)" validated=$validated validation="$why" metric="$app_metric" \
		limits="$(printf '%s\n' "$app_limits" | sed '$!s/$/;/' | paste -s -d ' ' -)"
	test "$front" = - || set -- "$@" memory_check="$(memory_checks_of "$front")"

	# A plan's speedup is over a plain build that is run in the same way.
	if test -z "$on" || test "$1" = plan
	then
		set -- "$@" speedup="$(field "$1" speedup)" speedup_low="$(field "$1" speedup_low)" \
			speedup_high="$(field "$1" speedup_high)"
	fi
	knobs_at "$1" | cut -f 1,2 | (shift && "$tool" plan write "$@")
}

# The least loss first, and those without one last.
front_rows () {
	print_table front 'row kind qos speedup' |
		awk 'NR > 1 && $2 != "failed" { print $3 == "-", $3, $4, $1 }' |
		sort -k 1,1n -k 2,2g -k 3,3gr | cut -d ' ' -f 4
}

# write_front DIRECTORY: a point is optimal if none with less loss is as fast.  A plan has a
# level if no other plan is.
write_front () {
	local row label=0 fastest=1 level=0 fastest_plan=1

	mkdir "$1/$front_name"
	for row in $(front_rows)
	do
		label=$((label + 1))
		set_fields "$row" label=$label optimal=no
		test "$(field "$row" chosen)" = yes || set_fields "$row" chosen=no
		if all_ok "$row" && holds "$(field "$row" speedup) > $fastest"
		then
			set_fields "$row" optimal=yes
			fastest=$(field "$row" speedup)
		fi
		test "$(field "$row" kind)" = perforation || continue
		if all_ok "$row" && holds "$(field "$row" speedup) > $fastest_plan"
		then
			level=$((level + 1))
			set_fields "$row" level=$level
			fastest_plan=$(field "$row" speedup)
		fi
		set_fields "$row" plan="$front_name/$label.conf"
		write_plan "$row" >"$1/$front_name/$label.conf"
	done
	print_rows "$FRONT_COLUMNS" "$(front_rows)" >"$1/front.tsv"
}

# plot_front DIRECTORY
plot_front () {
	test -n "$(front_rows)" || return 0
	if ! command -v gnuplot >/dev/null
	then
		say "gnuplot is not installed, so there is no front.svg"
	elif ! (cd "$1" && gnuplot -d -e "bound = $bound" "$lib/report/front.gnuplot") 2>"$logs/gnuplot.log"
	then
		rm -f "$1/front.svg"
		warn "gnuplot could not draw the front; the log is $logs/gnuplot.log"
	fi
}

write_results () {
	local results="$state/results"

	mkdir "$results"
	plan_name=$(free_name plan .conf) front_name=$(free_name front '')
	print_table step "$CUMULATIVE_COLUMNS" >"$results/cumulative.tsv"
	print_table input "$INPUT_COLUMNS" >"$results/inputs.tsv"
	write_plan plan >"$results/$plan_name"
	write_front "$results"
	plot_front "$results"
	write_report "$results/front.tsv" >"$results/report.txt"
	settle_outdone
	print_table single "$SINGLE_COLUMNS" >"$results/single.tsv"
	publish_results "$results" "$plan_name" "$front_name"
}
