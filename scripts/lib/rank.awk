# SPDX-License-Identifier: GPL-3.0-or-later
#
# Reads the single trials as "row verdict qos estimate speedup_low speedup_high notes",
# and prints "RISK SCORE ROW" for those that may join the plan: the lower risk is
# tried first, then the higher score.  Takes negligible=LOSS.

BEGIN { FS = "\t" }

# The count repeats and the clock does not, so the clock only confines it.
function best_guess(estimate, low, high) {
	if (low != "-" && (estimate == "-" || estimate + 0 < low + 0))
		return low
	if (high != "-" && estimate + 0 > high + 0)
		return high
	return estimate == "-" ? 1 : estimate
}

NR > 1 && $2 == "ok" {
	gain = log(best_guess($4, $5, $6))

	score = gain / ($3 + negligible)

	# A higher rate is worth only what it adds to the rate below it.
	ladder = $1
	sub(/-[0-9]+$/, "", ladder)
	if (ladder in lower_loss && $3 > lower_loss[ladder]) {
		added = (gain - lower_gain[ladder]) / ($3 - lower_loss[ladder])
		if (added < score)
			score = added
	}
	lower_gain[ladder] = gain
	lower_loss[ladder] = $3 + 0

	printf "%d %.6f %s\n", $7 ~ /io|lock|free|library/, score, $1
}
