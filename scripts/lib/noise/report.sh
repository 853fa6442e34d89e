# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash disable=SC2034 # other files use its variables
#
# The report and the plots of "noise.sh analyse", from the TSV files in $results.

# show_table NAME: one of those in noise-tables.awk
show_table () {
	local file

	for file in loops.tsv noise.tsv effects.tsv
	do
		test ! -f "$results/$file" || cat "$results/$file"
	done | run_awk noise/noise-tables table="$1" | run_awk report/table |
		awk 'NR == 1 { header = $0; next } NR == 2 { print header } 1; END { if (NR < 2) print "  (none)" }'
}

explain_observations () {
	select_columns observed_on <"$results/noise.tsv" | awk '
		{ seen[$1] = 1 }
		END {
			if ("held-out" in seen)
				print "Models are fitted to one set of inputs, and the noise is observed on another."
			if ("fitted" in seen)
				print "A row marked \"fitted\" is observed on the executions that its model was fitted to."
		}'
}

explain_cuts () {
	select_columns 'cut loop rate whole_original whole_bound tells' <"$results/noise.tsv" | awk -F "$tab" '
		$1 != "yes" { next }
		$2 != last {
			printf "\n  %s runs too long to record whole, so the tables are for its start alone.\n", $2
			last = $2
		}
		$6 == "yes" { printf "    At its whole length and %s, the result is about %s and the bound %s.\n", $3, $4, $5 }'
}

# write_analysis NAME
write_analysis () {
	printf '%s\n\n' "Perforation noise of $1, under $strategy with sums extrapolated"
	explain_observations
	echo "A flag says what was under-predicted: the mean, the bound, or the loss."
	heading Loops
	show_table loops
	explain_cuts
	heading "Moments: mean (±standard deviation) of the noise's magnitude; signed for a sum-division"
	show_table moments
	heading "Bounds: each should be exceeded with a probability of at most $eps"
	show_table bounds
	echo "  One that is \"too wide\" is over half the result. With \"-\", too few executions were seen."
	heading "Argmin-sum: bounds at that probability"
	show_table argmin
	heading "Worst case: for terms within the range, at the largest trip count, and its ratios"
	show_table worst
	if test -f "$results/effects.tsv"
	then
		heading "Effect on the output: the loss on the worst input, with that loop alone perforated"
		show_table effects
	fi
	heading "Terms: their histogram (#), and the density that is fitted to it (|)"
	run_awk noise/histogram-chart <"$results/histograms.tsv"
}

# plot_histogram NUMBER: of the loop in that row of loops.tsv
plot_histogram () {
	LOOP=$(sed -n "$(($1 + 1))p" "$results/loops.tsv" | cut -f 1) \
		awk -F "$tab" -v OFS="$tab" '$1 == ENVIRON["LOOP"] { print $2, $3, $4, $5 }' \
		"$results/histograms.tsv" >"$state/histogram"
	test -s "$state/histogram" || return 0
	(cd "$state" && gnuplot -d "$lib/noise/histogram.gnuplot") >"$results/terms-$1.svg" \
		2>"$logs/gnuplot.log" && return
	rm "$results/terms-$1.svg"
	warn "gnuplot could not draw a histogram; the log is $logs/gnuplot.log"
}

plot_histograms () {
	local number

	if ! command -v gnuplot >/dev/null
	then
		say "gnuplot is not installed, so there are no plots"
		return
	fi
	for number in $(seq "$(($(wc -l <"$results/loops.tsv") - 1))")
	do
		plot_histogram "$number"
	done
}
