# SPDX-License-Identifier: GPL-3.0-or-later
# Reads one loop profile for each package, and counts the hot loops that take some knob.

FNR == 1 {
	for (i = 1; i <= NF; i++)
		column[$i] = i
	package = packages[++package_count] = substr(FILENAME, 1, length(FILENAME) - length(".tsv"))
	next
}

/^#/ || $column["coverage"] < 0.01 { next }

{
	hot[package]++
	all_hot++
}

$column["eligible"] == "yes" || $column["notes"] ~ /(^|,)cap(,|$)/ {
	eligible[package]++
	all_eligible++
	next
}

{ refused[$column["reason"]]++ }

END {
	printf "%-14s %9s %9s\n", "package", "hot loops", "eligible"
	for (i = 1; i <= package_count; i++)
		printf "%-14s %9d %9d\n", packages[i], hot[packages[i]], eligible[packages[i]]
	share = all_hot ? all_eligible / all_hot : 0
	printf "%-14s %9d %9d  %.1f%%; the target is 92%%\n", "all", all_hot, all_eligible, 100 * share
	fflush()
	for (reason in refused)
		printf "%5d  %s\n", refused[reason], reason | "sort -rn"
	close("sort -rn")
	exit !all_hot
}
