# SPDX-License-Identifier: GPL-3.0-or-later
#
# Takes the machine's drift out of the runs of measure.sh.  Each lies between two runs of the
# reference, "beside MS", and is scaled as if those had taken their median.  It adds the lines
# "reference MS PATH" for that median and path=, and "drift FAST SLOW" for the factors between
# which nine in ten of them lay.

BEGIN { FS = OFS = "\t" }

$1 == "beside" {
	beside[++besides] = $2 > 0.001 ? $2 + 0 : 0.001
	for (i = besides; i > 1 && sorted[i - 1] > beside[besides]; i--)
		sorted[i] = sorted[i - 1]
	sorted[i] = beside[besides]
	next
}

{
	line[++lines] = $0
	before[lines] = besides
}

END {
	median = (sorted[int((besides + 1) / 2)] + sorted[int(besides / 2) + 1]) / 2
	for (i = 1; i <= lines; i++) {
		$0 = line[i]
		if ($1 == "run")
			$5 *= 2 * median / (beside[before[i]] + beside[before[i] + 1])
		print
	}
	cut = int(besides / 20)
	print "reference", median, path
	print "drift", sorted[1 + cut] / median, sorted[besides - cut] / median
}
