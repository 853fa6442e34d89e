# SPDX-License-Identifier: GPL-3.0-or-later
#
# Reads the single trials as "qos second_qos", and prints by what factor the loss on the worst
# training input typically exceeds that on the second worst.  An unseen input may well
# exceed the worst by as much again.  Takes bound= and most=.

BEGIN { FS = "\t" }

# Tiny losses are mostly chance, and those beyond the bound are in no plan.
NR > 1 && $2 != "-" && $1 > bound / 100 && $1 <= bound + 0 {
	logs += log($2 * most > $1 + 0 ? $1 / $2 : most)
	count++
}

END { printf "%.2f\n", count ? exp(logs / count) : 1 }
