# SPDX-License-Identifier: GPL-3.0-or-later
#
# Reads the singles as "row verdict qos gain notes closed saved added tried_on replaced
# estimate tried_at", and prints the one that saves most time for its loss if it joins the plan.
# Takes the plan's point=, members= and expected=, and base=LOSS, negligible=LOSS and least=GAIN.

BEGIN {
	FS = "\t"

	# A figure from this very plan is preferred to a slightly better one from an earlier.
	FRESH = 1.25

	# Between equals, the plainer strategy wins.
	PER_LADDER = 0.01

	# How much more of its saving one single may keep in a plan than another of its loop.
	SIBLING_DOUBT = 0.1
}

NR > 1 {
	rows[++count] = $1
	line[$1] = $0
	estimate[$1] = $11 + 0
	time[$1] = $4 == "-" ? 1 : 1 / $4
	loss[$1] = $3 > base + 0 ? $3 - base : base - $3
}

# The plan takes much the same part of the saving from each single of a loop, so the latest
# that were tried speak for the others.
function note_survival(loop, old,    part) {
	if ($7 == "-" || $10 != old || time[old] <= time[$1])
		return
	part = $7 / (time[old] - time[$1]) + SIBLING_DOUBT
	if (!(loop in survival) || $12 + 0 > latest[loop] ||
	    ($12 + 0 == latest[loop] && part > survival[loop])) {
		latest[loop] = $12 + 0
		survival[loop] = part
	}
}

function loop_of(row) {
	return substr(row, 1, index(row, "-") - 1)
}

function ladder_of(row,    part) {
	split(row, part, "-")
	return part[2]
}

function member_on(loop) {
	return loop in planned ? planned[loop] : "none"
}

function score_of(row, old,    loop, alone, saved, added) {
	# The clock's noise must not make less perforation look faster.
	if (row == old || estimate[row] < estimate[old])
		return 0
	saved = alone = time[old] - time[row]
	added = loss[row] - loss[old]
	if ($10 == old && $7 != "-") {
		saved = $7
		added = $8 > added ? $8 : added
	}
	loop = loop_of(row)
	if ($9 != point && loop in survival && alone * survival[loop] < saved)
		saved = alone * survival[loop]
	if (saved * expected < 1 - 1 / least)
		return 0
	return saved / ((added > 0) * added + negligible) * ($9 == point ? FRESH : 1)
}

END {
	time["none"] = 1
	for (i = split(members, member, " "); i > 0; i--)
		planned[loop_of(member[i])] = member[i]
	for (i = 1; i <= count; i++) {
		$0 = line[rows[i]]
		note_survival(loop_of($1), member_on(loop_of($1)))
	}

	for (i = 1; i <= count; i++) {
		$0 = line[rows[i]]
		if ($2 != "ok" || $6 != "-")
			continue
		score = score_of($1, member_on(loop_of($1))) * (1 - PER_LADDER * ladder_of($1))
		risky = $5 ~ /io|lock|free|library/
		if (score > 0 && (best == "" || risky < best_risky ||
				  (risky == best_risky && score > best_score))) {
			best = $1
			best_score = score
			best_risky = risky
		}
	}
	print best
}
