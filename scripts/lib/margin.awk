# SPDX-License-Identifier: GPL-3.0-or-later
#
# Reads the single trials as "qos least_qos", and prints by what factor the loss on one
# training input typically exceeds that on the next best.  An unseen input may well
# exceed the worst by as much again.  Takes bound=, most= and the number of inputs=.

BEGIN { FS = "\t" }

# Tiny losses are mostly chance, and those beyond the bound are in no plan.
NR > 1 && inputs > 1 && $1 != "-" && $1 > bound / 100 && $1 <= bound + 0 {
	logs += $2 * most ^ (inputs - 1) > $1 + 0 ? log($1 / $2) / (inputs - 1) : log(most)
	count++
}

END { printf "%.2f\n", count ? exp(logs / count) : 1 }
