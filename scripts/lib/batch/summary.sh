# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash disable=SC2034 # other files use its variables
#
# A batch's summary.  Users' scripts read these columns: add only at the end.

SUMMARY_COLUMNS='application bound state loops qos speedup speedup_low speedup_high validated
	corrected_qos published_speedup source host compiler load results reason'

# print_summary 'COLUMN...'
print_summary () {
	local state="$control" program each rows=''

	for program in $(seq "$program_count")
	do
		for each in $bounds
		do
			each=$(row_of "$program" "$each")
			rows="$rows rows/${each##*/}"
		done
	done
	print_rows "$1" "$rows"
}

# has_figure COLUMN: in any row
has_figure () {
	print_summary "$1" | sed 1d | grep -qvx -e -
}

# Of the searches that are done, the empty plans among them.
mean_speedups () {
	print_summary 'bound state speedup' | awk '
		NR > 1 && !($1 in all) { order[++bounds] = $1 }
		NR > 1 { all[$1]++ }
		$2 == "done" { done[$1]++; sum[$1] += log($3) }
		END {
			for (i = 1; i <= bounds; i++)
				if (done[order[i]] > 1)
					printf "At %s, the geometric mean over %d of %d programs is %.2f.\n", order[i],
						done[order[i]], all[order[i]], exp(sum[order[i]] / done[order[i]])
		}'
}

describe_batch () {
	local columns='application bound state loops qos speedup speedup_low speedup_high validated'

	! has_figure published_speedup || columns="$columns corrected_qos published_speedup source"
	print_summary "$columns results reason" | run_awk report/table
	echo
	mean_speedups
	echo "A loss is the worst input's; a speedup is the geometric mean over the inputs, with its"
	echo "95% interval. Each folder of results has a report.txt and a plan.conf."
	! has_figure published_speedup || cat <<-EOF
	The corrected loss is what a constant factor would leave, and the plan does not apply it.
	The published speedups are from Misailovic et al., "Quality of Service Profiling"
	(ICSE 2010), and were measured on other inputs and machines.
	EOF
}

write_summary () {
	local text

	text=$(print_summary "$SUMMARY_COLUMNS")
	replace_file "$batch/summary.tsv" "$text"
	text=$(describe_batch)
	replace_file "$batch/summary.txt" "$text"
}
