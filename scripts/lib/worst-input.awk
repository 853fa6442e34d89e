# SPDX-License-Identifier: GPL-3.0-or-later
#
# Reads "LOSS STATEMENTS STATEMENTS_BEFORE" for each input, and prints
# "VERDICT WORST_LOSS SECOND_WORST COUNT REASON".  Takes limit=NUMBER.

$1 + 0 > second { second = $1 + 0 }
second > worst {
	second = worst
	worst = $1 + 0
}

$2 != "-" && $3 != "-" {
	counted++
	logs += log($3 / $2)
}

END {
	printf "%s %.9g %.9g %s -\n", worst <= limit + 0 ? "ok" : "over-bound", worst,
		NR == 1 ? worst : second, counted == NR ? sprintf("%.9g", exp(logs / NR)) : "-"
}
