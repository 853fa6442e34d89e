# SPDX-License-Identifier: GPL-3.0-or-later
#
# Reads a point's members as "qos count gain", and prints the fields that follow from them.
# Takes the point's verdict= and count=, and base=LOSS, bound= and margin=.

NR > 1 {
	summed += $1 > base + 0 ? $1 - base : base - $1
	counts += log($2)
	gains += log($3)
}

END {
	# The count shows how the members overlap, and their gains what a statement is worth.
	printf "expected=%.6f\n", exp(count == "-" || counts <= 0 ? gains : log(count) * gains / counts)
	printf "summed=%.9g\n", summed

	# One loop may raise a number that another lowers, and then the two look harmless
	# together.  That is luck, which other inputs will not share.  Yet the sum of the
	# losses overstates loops that do the same harm, so it gets no margin.
	if (verdict == "ok" && margin > 1 && base + summed > bound + 0)
		print "verdict=over-bound\nreason=it relies on losses that cancel"
}
