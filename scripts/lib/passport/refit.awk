# SPDX-License-Identifier: GPL-3.0-or-later
#
# Reads the tool's rows on staleness and then a passport's figures, and prints new figures for box=.
#
# Runs at least_sizes= sizes replace a variant's old times.  Fewer join them, once those are
# scaled to agree.  What has too few runs of its own is taken to have changed as Exact has.

BEGIN { FS = OFS = "\t" }

NR == FNR && $1 == "group" && $2 == box {
	if ($7 == "stale") {
		ratio[$3] = $6
		is_stale[$3, $4] = 1
	} else if ($7 == "fresh" && !($3 in ratio)) {
		ratio[$3] = 1
	}
}

NR == FNR && $1 == "point" && $2 == box { point[++points] = $3 FS $4 FS $5 FS $6 }
NR == FNR { next }

FNR == 1 {
	for (i = 1; i <= points; i++) {
		split(point[i], part, FS)
		if (!((part[1], part[2]) in is_stale) || part[3] < 1)
			continue
		print "time", part[1], part[3], part[4]
		sizes[part[1]] += !seen[part[1], part[3]]++
	}
}

function factor(variant) {
	return variant in ratio ? ratio[variant] : "Exact" in ratio ? ratio["Exact"] : 1
}

# Nothing says whether the reference has changed too, so it no longer tells the machine's speed.
$1 == "reference" { next }

$1 == "time" && sizes[$2] >= least_sizes + 0 { next }
$1 == "time" || $1 == "looptime" { $4 *= factor($1 == "time" ? $2 : "Exact") }
{ print }
