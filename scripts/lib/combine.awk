# SPDX-License-Identifier: GPL-3.0-or-later
#
# Reads a point's members as "qos count gain", and prints the fields that follow from them.
# Takes the point's verdict= and count=, and base=LOSS, limit=LOSS and margin=.

NR > 1 {
	squares += ($1 - base) ^ 2
	counts += log($2)
	gains += log($3)
}

END {
	# The count shows how the members overlap, and their gains what a statement is worth.
	printf "expected=%.6f\n", exp(count == "-" || counts <= 0 ? gains : log(count) * gains / counts)

	# One loop may raise a number that another lowers, and then the two look harmless
	# together.  That is luck, which other inputs will not share.  With signs at random,
	# losses add as their squares do.
	if (verdict == "ok" && margin > 1 && base + sqrt(squares) > limit + 0)
		print "verdict=over-bound\nreason=it relies on losses that cancel"
}
