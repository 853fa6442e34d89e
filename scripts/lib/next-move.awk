# SPDX-License-Identifier: GPL-3.0-or-later
#
# Reads the singles as "row verdict qos gain notes closed saved added tried_on replaced
# estimate", and prints the one that saves most time for its loss if it joins the plan.
# Takes the plan's point=, members= and expected=, and base=LOSS, negligible=LOSS and least=GAIN.

BEGIN {
	FS = "\t"

	# A figure from this very plan is preferred to a slightly better one from an earlier.
	FRESH = 1.25

	# Between equals, the plainer strategy wins.
	PER_LADDER = 0.01
}

NR > 1 {
	rows[++count] = $1
	line[$1] = $0
	estimate[$1] = $11 + 0
	time[$1] = $4 == "-" ? 1 : 1 / $4
	loss[$1] = $3 > base + 0 ? $3 - base : base - $3
}

function score_of(row, old,    saved, added) {
	# The clock's noise must not make less perforation look faster.
	if (row == old || estimate[row] < estimate[old])
		return 0
	saved = time[old] - time[row]
	added = loss[row] - loss[old]
	if ($10 == old && $7 != "-") {
		saved = $7
		added = $8 > added ? $8 : added
	}
	if (saved * expected < 1 - 1 / least)
		return 0
	return saved / ((added > 0) * added + negligible) * ($9 == point ? FRESH : 1)
}

END {
	time["none"] = 1
	for (i = split(members, member, " "); i > 0; i--)
		planned[substr(member[i], 1, index(member[i], "-") - 1)] = member[i]

	for (i = 1; i <= count; i++) {
		$0 = line[rows[i]]
		if ($2 != "ok" || $6 != "-")
			continue
		split($1, name, "-")
		score = score_of($1, name[1] in planned ? planned[name[1]] : "none")
		score *= 1 - PER_LADDER * name[2]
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
