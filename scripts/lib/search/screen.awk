# SPDX-License-Identifier: GPL-3.0-or-later
#
# The stage that screens the candidates, each alone.  Also takes classic=yes|no.
#
# Writes "requests", and in "screened" the best single of each candidate so far.

function best_single(site,    i, single, best) {
	best = sibling[site, 1]
	for (i = 2; i <= siblings[site]; i++) {
		single = sibling[site, i]
		if (verdict[single] == "ok" && (verdict[best] != "ok" || gain[single] > gain[best]))
			best = single
	}
	return best
}

function write_site(site,    best) {
	put("screened", "id", site)
	put("screened", "finished", is_screened[site] ? "yes" : "no")
	if (siblings[site]) {
		best = best_single(site)
		put("screened", "knob", knob_of(best))
		put("screened", "verdict", verdict[best])
		put("screened", "qos", loss[best])
		put("screened", "speedup", has_loss(best) ? gain[best] : "")
	}
	end_row("screened")
}

BEGIN {
	read_measurements()
	create("screened")
	for (row = 1; row <= rows["sites"]; row++) {
		site = get("sites", row, "id")
		if (!is_candidate(site, MIN_SHARE))
			continue
		screen_site(site, MIN_SHARE, classic == "yes")
		if (siblings[site] || !is_screened[site])
			write_site(site)
	}
	exit
}
