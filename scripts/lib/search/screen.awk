# SPDX-License-Identifier: GPL-3.0-or-later
#
# The stage that screens the candidates, each alone.  Also takes classic=yes|no, and for one of
# several nodes portion= and portions=.
#
# Writes "requests", and in "screened" the best single of each candidate so far.

function best_single(loop,    i, single, best) {
	best = sibling[loop, 1]
	for (i = 2; i <= siblings[loop]; i++) {
		single = sibling[loop, i]
		if (verdict[single] == "ok" && (verdict[best] != "ok" || gain[single] > gain[best]))
			best = single
	}
	return best
}

function write_loop(loop,    best) {
	put("screened", "id", loop)
	put("screened", "finished", is_screened[loop] ? "yes" : "no")
	if (siblings[loop]) {
		best = best_single(loop)
		put("screened", "knob", of_loop(loop, "loop") "," setting_of(best))
		put("screened", "verdict", verdict[best])
		put("screened", "qos", loss[best])
		put("screened", "speedup", has_loss(best) ? gain[best] : "")
	}
	end_row("screened")
}

BEGIN {
	read_measurements()
	create("screened")
	for (row = 1; row <= rows["loops"]; row++) {
		loop = get("loops", row, "id")
		if (!is_candidate(loop, MIN_SHARE) || (portions && candidates++ % portions != portion - 1))
			continue
		screen_loop(loop, MIN_SHARE, classic == "yes")
		write_loop(loop)
	}
	exit
}
