# SPDX-License-Identifier: GPL-3.0-or-later
#
# Reads "LOSS STATEMENTS STATEMENTS_BEFORE" for each input, and prints
# "VERDICT WORST_LOSS SECOND_WORST COUNT REASON".  Takes limit=NUMBER, and in $BROKEN
# the limit on single numbers that was broken, if any was.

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
	broken = ENVIRON["BROKEN"]
	printf "%s %.9g %.9g %s %s\n", worst <= limit + 0 && broken == "" ? "ok" : "over-bound", worst,
		NR == 1 ? worst : second, counted == NR ? sprintf("%.9g", exp(logs / NR)) : "-",
		broken == "" ? "-" : broken
}
