# SPDX-License-Identifier: GPL-3.0-or-later
#
# Reads a loop's forecasts as "strategy rate extrapolate relative stores", and then its singles
# as "strategy rate extrapolate qos".  Prints the least loss to be expected of the setting
# strategy= rate= extrapolate=, or nothing.  base= is the loss with no loop perforated.
#
# The loss is taken to grow at least as the root of the noise, and to fall at most as its
# square.  A bias may cancel out later, as when sums are only compared; so the noise about
# the bias, which is that of the extrapolated setting, has a say too.

BEGIN { FS = "\t" }

function ratio(of_extrapolate,    ours, theirs) {
	ours = noise[strategy, rate, of_extrapolate]
	theirs = noise[$1, $2, of_extrapolate]
	return theirs > 0 ? ours / theirs : 0
}

# What else the loop stores is beyond the prediction.
NF == 5 && $4 ~ /^[0-9]/ && $5 == "no" { noise[$1, $2, $3] = $4 + 0 }

NF == 4 && $3 == extrapolate && $4 ~ /^[0-9]/ {
	change = ratio("yes") < ratio(extrapolate) ? ratio("yes") : ratio(extrapolate)
	loss = base + ($4 - base) * (change < 1 ? change * change : sqrt(change))
	if (!trials++ || loss < least)
		least = loss
}

END {
	if (trials)
		printf "%.6g\n", least
}
