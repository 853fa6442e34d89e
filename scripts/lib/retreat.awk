# SPDX-License-Identifier: GPL-3.0-or-later
#
# Reads the singles as "row verdict qos gain", and prints members= with one of them dropped,
# or replaced by a milder single of its loop: whichever gives up least time for the loss
# that it frees.  Prints nothing if none frees any.  Takes base=LOSS, and keep=MEMBER.

NR > 1 && $2 == "ok" {
	rows[++count] = $1
	time[$1] = 1 / $4
	loss[$1] = $3 > base + 0 ? $3 - base : base - $3
}

function loop_of(row) {
	return substr(row, 1, index(row, "-"))
}

function consider(place, milder,    old, price) {
	old = member[place]
	if (loss[milder] >= loss[old])
		return
	price = (time[milder] - time[old]) / (loss[old] - loss[milder])
	if (!best_place || price < best_price) {
		best_place = place
		best_price = price
		best = milder
	}
}

END {
	time[""] = 1
	size = split(members, member, " ")
	for (place = 1; place <= size; place++) {
		if (member[place] == keep)
			continue
		consider(place, "")
		for (i = 1; i <= count; i++)
			if (loop_of(rows[i]) == loop_of(member[place]))
				consider(place, rows[i])
	}
	for (place = 1; best_place && place <= size; place++)
		printf "%s ", place == best_place ? best : member[place]
}
