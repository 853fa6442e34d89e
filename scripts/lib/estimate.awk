# SPDX-License-Identifier: GPL-3.0-or-later
#
# Reads one single as "verdict count weight cost guard strided strategy rate", and prints
# the fields that follow from it.  Takes least=SHARE, the least saving that is a gain.

NR == 2 {
	split($8, fraction, "/")
	rate = fraction[1] / fraction[2]

	# A run that left no count is taken to save its rate's part of the loop.
	count = $2 == "-" ? 1 / (1 - $4 / $3 * rate) : $2
	saving = (1 - 1 / count) * $3
	if ($3 > 1 && saving > $4 * rate)
		saving = $4 * rate

	guards = $7 == "random" ? 2 : $6 == "no" || ($7 == "modulo" && rate < 0.5)
	estimate = 1 / (1 - saving + guards * $5)

	printf "count=%.9g\nsaving=%.6g\ngain=%.9g\n", count, saving, estimate
	printf "estimate=%.4f\nspeedup=%.4f\nbasis=estimate\n", estimate, estimate
	if ($1 == "ok" && 1 - 1 / estimate < least + 0)
		print "verdict=no-gain\nreason=it saves too few statements"
}
