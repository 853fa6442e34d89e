# SPDX-License-Identifier: GPL-3.0-or-later
#
# The screening of the kinds that skip no iterations: caps, constants, calls, options and functions.
# These return whether all that they need has been measured.

function rung_index(rung, top, wanted,    at) {
	for (at = 1; at < top && rung[at] != wanted; at++)
		;
	return at
}

# Up from the rung AT, while the bound holds and until two in a row save no more.
function walk_up(site, kind, at, least_share,    rung, top, single, last, most, idle) {
	for (top = rungs_of(site, kind, rung); at <= top && idle < 2; at++) {
		if ((single = single_at(site, kind, rung[at])) == "" || single == last)
			continue
		if (!try_single(site, kind, rung[at], least_share))
			return 0
		if (!is_within(single))
			break
		idle = saving[single] < most + MIN_SAVING * least_share && fraction_of(rung[at]) >= rate[first_of(site, kind)] ? idle + 1 : 0
		most = max(most, saving[single])
		last = single
	}
	return 1
}

# A first rung that fails may only be too bold: a time step that is doubled can blow up.
function walk_ladder(site, kind, least_share,    rung, top, first) {
	top = rungs_of(site, kind, rung)
	first = first_of(site, kind)

	# Another thread waits for the work that a cap leaves undone, however little that is.
	if (verdict[first] == "hang" && of_kind(kind, "value") == "trips")
		return 1
	if (has_loss(first) && saving[first] < MIN_SAVING * least_share && of_site(site, "target") != "constant" &&
	    !(is_within(first) && of_kind(kind, "value") == "trips"))
		return 1
	if (!is_within(first) || loss[first] >= bound / 5)
		return walk_up(site, kind, 1, least_share)
	if (is_cheap(first) && top_of(site, kind) != "") {
		if (!try_single(site, kind, rung[top], least_share))
			return 0
		if (is_cheap(top_of(site, kind)) && saving[top_of(site, kind)] >= saving[first])
			return 1
	}
	return walk_up(site, kind, rung_index(rung, top, first_rung(site, kind)), least_share)
}

# The values of an option need not be in any order.
function try_values(site, kind, least_share,    rung, top, at, is_done) {
	is_done = 1
	top = rungs_of(site, kind, rung)
	for (at = 1; at <= top; at++)
		is_done = try_single(site, kind, rung[at], least_share) && is_done
	return is_done
}

# A kind that mends another is for where that one has a loss.
function has_need_of(site, kind,    mended) {
	if (of_kind(kind, "mends") == "-")
		return 1
	mended = first_of(site, kind_named(of_kind(kind, "mends")))
	return has_loss(mended) && added_loss(mended) > negligible
}

function screen_ladders(site, least_share,    kind, is_done) {
	is_done = 1
	for (kind = 1; kind <= rows["kinds"]; kind++) {
		if (skips(kind) || !suits(site, kind) || !has_need_of(site, kind))
			continue
		if (!(site in first_trial) && !try_first(site, kind, least_share))
			return 0
		is_done = try_single(site, kind, first_rung(site, kind), least_share) &&
			climb(site, kind, least_share) && is_done
	}
	return is_done
}
