# SPDX-License-Identifier: GPL-3.0-or-later
#
# Reads the single trials as "qos least_qos", and prints by what factor the loss
# typically differs between the worst training input and the best.  An unseen
# input may well differ as much again.  Takes bound=NUMBER and most=NUMBER.

BEGIN { FS = "\t" }

# Tiny losses are mostly chance, and those beyond the bound are in no plan.
NR > 1 && $1 != "-" && $1 > bound / 100 && $1 <= bound + 0 {
	logs += log($2 * most > $1 + 0 ? $1 / $2 : most)
	count++
}

END { printf "%.2f\n", count ? exp(logs / count) : 1 }
