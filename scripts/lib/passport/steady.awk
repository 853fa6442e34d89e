# SPDX-License-Identifier: GPL-3.0-or-later
#
# Takes the machine's drift out of the runs of measure.sh.  Each lies between two runs of the
# reference, and is scaled as if those had taken their median.
#
#	beside MS OWN CROWDED			OWN is without the waits for a processor, and
#	run VARIANT INPUT SIZE MS OWN CROWDED	CROWDED is what other programs took meanwhile
#
# Each run loses its last two fields.  It adds "reference MS PATH" for that median and path=, and
# "drift FAST SLOW" for the factors between which nine in ten runs of the reference lay.

BEGIN { FS = OFS = "\t" }

function positive(time) {
	return time > 0.001 ? time + 0 : 0.001
}

$1 == "beside" || $1 == "run" {
	excess += $NF - $(NF - 2) / 4
}

$1 == "beside" {
	beside[++besides, 0] = positive($2)
	beside[besides, 1] = positive($3)
	for (i = besides; i > 1 && sorted[i - 1] > positive($2); i--)
		sorted[i] = sorted[i - 1]
	sorted[i] = positive($2)
	next
}

{
	line[++lines] = $0
	before[lines] = besides
}

END {
	# OWN misses short sleeps, so it is the better clock only where waits would drown the rest.
	is_busy = excess > 0
	median = (sorted[int((besides + 1) / 2)] + sorted[int(besides / 2) + 1]) / 2
	for (i = 1; i <= lines; i++) {
		$0 = line[i]
		around = (beside[before[i], is_busy] + beside[before[i] + 1, is_busy]) / 2
		if ($1 == "run")
			print $1, $2, $3, $4, $(5 + is_busy) * median / around
		else
			print
	}
	cut = int(besides / 20)
	print "reference", median, path
	print "drift", sorted[1 + cut] / median, sorted[besides - cut] / median
}
