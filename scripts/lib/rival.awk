# SPDX-License-Identifier: GPL-3.0-or-later
#
# Reads a loop's singles as "row verdict strategy qos audition_count weight", and prints one
# that saves as much as row= for no more loss.  Takes least=SHARE and negligible=LOSS.

BEGIN {
	# A loop that saves more is worth following up for the slightest hope.
	SMALL_SAVING = 0.05
}

NR > 1 && $5 != "-" && ($2 == "ok" || $2 == "no-gain") {
	rows[++count] = $1
	family[$1] = substr($3, 1, index($3 "-", "-") - 1)
	loss[$1] = $4 + 0
	saving[$1] = (1 - 1 / $5) * $6
}

# Statements do not show that truncation keeps a loop's vectors, nor losses that modulo
# depends less on the order of the input.  Random has neither merit.
function is_alike(other) {
	return family[other] == family[row] || family[row] == "random"
}

END {
	if (!(row in loss))
		exit
	slack = saving[row] < SMALL_SAVING ? negligible : 0
	for (i = 1; i <= count; i++) {
		other = rows[i]
		if (other != row && is_alike(other) && loss[other] <= loss[row] + slack &&
		    saving[other] >= saving[row] - least) {
			print other
			exit
		}
	}
}
