# SPDX-License-Identifier: GPL-3.0-or-later
#
# Reads the runs of measure.sh, and prints the usual standard error of a time, as a share of it.

BEGIN { FS = "\t" }

$1 == "run" {
	runs[$2, $3]++
	sum[$2, $3] += $5
	squares[$2, $3] += $5 * $5
}

END {
	for (key in runs) {
		if (runs[key] < 2 || sum[key] <= 0)
			continue
		variance += (runs[key] * squares[key] / sum[key] ^ 2 - 1) / (runs[key] - 1)
		times++
	}
	printf "%.4f\n", (variance > 0 ? sqrt(variance / times) : 0)
}
