# SPDX-License-Identifier: GPL-3.0-or-later
#
# Reads "LOSS STATEMENTS STATEMENTS_BEFORE" for each input, and prints
# "VERDICT WORST_LOSS LEAST_LOSS COUNT REASON".  Takes limit=NUMBER.

NR == 1 || $1 + 0 > worst { worst = $1 + 0 }
NR == 1 || $1 + 0 < least { least = $1 + 0 }

$2 != "-" && $3 != "-" {
	counted++
	logs += log($3 / $2)
}

END {
	printf "%s %.9g %.9g %s -\n", worst <= limit + 0 ? "ok" : "over-bound", worst, least,
		counted == NR ? sprintf("%.9g", exp(logs / NR)) : "-"
}
