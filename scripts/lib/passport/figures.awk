# SPDX-License-Identifier: GPL-3.0-or-later
#
# Turns the runs and profiles of measure.sh into the figures that box-passport.awk describes.
# Takes largest=INPUT, hot_share=, most_loops=, and cores=, the processors that a run had.

BEGIN { FS = OFS = "\t" }

# Without the fastest and the slowest fifth.
function trimmed_mean(key,    count, sorted, j, cut, sum) {
	for (count = 0; count < runs[key]; count++) {
		for (j = count; j > 0 && sorted[j - 1] > run[key, count]; j--)
			sorted[j] = sorted[j - 1]
		sorted[j] = run[key, count]
	}
	cut = int(count / 5)
	for (j = cut; j < count - cut; j++)
		sum += sorted[j]
	return sum / (count - 2 * cut)
}

$1 == "failed" { failed[$2] = 1; next }
$1 == "reference" { reference_time = $2; reference = $3; next }

$1 == "run" {
	if (!(($2, $3) in runs)) {
		timed[++timings] = $2 SUBSEP $3
		runs[$2, $3] = 0
	}
	run[$2, $3, runs[$2, $3]++] = $5 + 0
	size[$3] = $4
	next
}

$1 == "loop" {
	share[$2, $3] = $4
	entries[$2, $3] = $5
	trips[$2, $3] = $6
	if ($3 == largest && $4 >= hot_share + 0) {
		fraction += $7 == "yes" ? $4 : 0
		if (loops < most_loops + 0)
			hot[++loops] = $2
	}
	next
}

{
	line[++lines] = $0
	owner[lines] = $1 ~ /^(loss|knob|output)$/ ? $2 : ""
}

function print_loops(input, time,    i) {
	for (i = 1; i <= loops; i++) {
		print "looptime", hot[i], size[input], share[hot[i], input] * time
		print "entries", hot[i], size[input], entries[hot[i], input] + 0
		print "trips", hot[i], size[input], trips[hot[i], input] + 0
	}
}

END {
	fraction = fraction > 1 ? 1 : fraction + 0
	printf "fraction\t%.6f\n", fraction
	amdahl = 1 - fraction + fraction / cores
	if (reference != "")
		print "reference", reference_time / amdahl, reference
	for (i = 1; i <= lines; i++)
		if (!(owner[i] in failed))
			print line[i]
	for (i = 1; i <= timings; i++) {
		split(timed[i], part, SUBSEP)
		time = trimmed_mean(timed[i]) / amdahl
		if (!(part[1] in failed))
			print "time", part[1], size[part[2]], time
		if (part[1] == "Exact")
			print_loops(part[2], time)
	}
}
