# SPDX-License-Identifier: GPL-3.0-or-later
#
# The screening of the ways in which a loop can skip iterations.  Those that try something return
# whether all that they need has been measured.

# One that slows the program at little loss has misled it, which another kind may not.
function deserves_more(first, least_share) {
	return !has_loss(first) || saving[first] >= MIN_SAVING * least_share ||
		(saving[first] <= -MIN_SAVING * least_share && is_within(first))
}

# A hash costs more than any other kind.  It helps only where a regular choice meets a pattern
# in the data, and whatever breaks under the one breaks under the other.
function deserves_kind(site, kind,    first) {
	first = first_of(site, 1)
	if (of_kind(kind, "family") != "loop" || !suits(site, kind))
		return 0
	return get("kinds", kind, "overhead") != "hash" ||
		(has_loss(first) && (!is_within(first) || has_share(site, LARGE_SHARE)))
}

# A kind that mends another is tried where that one has a loss, until it has once failed to help.
function try_mending(site, least_share,    kind, mended, mending) {
	for (kind = 1; kind <= rows["kinds"]; kind++) {
		if (get("kinds", kind, "mends") == "-" || !deserves_kind(site, kind))
			continue
		mended = first_of(site, kind_named(get("kinds", kind, "mends")))
		if (!(mended in kind_of) || !has_loss(mended) || (is_within(mended) && loss[mended] <= bound / 50))
			continue
		if (!try_single(site, kind, get("kinds", kind, "first"), least_share))
			return 0
		mending = first_of(site, kind)
		if (!has_loss(mending) ||
		    (loss[mending] >= loss[mended] && is_within(mending) <= is_within(mended)))
			break
	}
	return 1
}

function try_kinds(site, least_share,    kind, is_done) {
	is_done = 1
	for (kind = 2; kind <= rows["kinds"]; kind++)
		if (get("kinds", kind, "mends") == "-" && deserves_kind(site, kind))
			is_done = try_single(site, kind, get("kinds", kind, "first"), least_share) && is_done
	return is_done && try_mending(site, least_share)
}

# Holes may do no harm to the output, and still fail the check of memory.
function try_filling(site, least_share,    hold, blend) {
	if (!suits(site, hold = kind_named("hold")))
		return 1
	if (!try_single(site, hold, first_rung(site, hold), least_share))
		return 0
	blend = kind_named("interpolate")
	return !has_loss(first_of(site, hold)) || is_cheap(first_of(site, hold)) ||
		try_single(site, blend, first_rung(site, blend), least_share)
}

function saving_at(rung, single) {
	return saving[single] * fraction_of(rung) / rate[single]
}

function pays_to_climb(single, rung, least_saving) {
	return is_within(single) && saving_at(rung, single) - saving[single] >= least_saving
}

# Between a rung and a top that holds, only a choice of some weight is worth a trial.
function pays_between(single, rung, top, least_share) {
	if (!(top in kind_of) || !is_within(top))
		return pays_to_climb(single, rung, MIN_SAVING * least_share)
	return !is_cheap(top) && added_loss(top) > added_loss(single) + negligible / 2 &&
		pays_to_climb(single, rung, least_share) && saving[top] > saving[single] + least_share
}

# Down if the first rung is costly, and up while that pays.
function climb_rates(site, kind, least_share,    rung, top, at, single, is_done) {
	top = split(get("kinds", kind, "rungs"), rung, " ")
	for (at = 1; rung[at] != get("kinds", kind, "first"); at++)
		;
	single = first_of(site, kind)
	is_done = 1
	if (at > 1 && (!is_within(single) || loss[single] >= bound / 5) &&
	    saving_at(rung[at - 1], single) >= least_share)
		is_done = try_single(site, kind, rung[at - 1], least_share)
	if (added_loss(single) <= LEAP_LOSS * bound + noise &&
	    pays_to_climb(single, rung[top], MIN_SAVING * least_share) &&
	    !try_single(site, kind, rung[top], least_share))
		return 0
	for (at++; at <= top && pays_between(single, rung[at], top_of(site, kind), least_share); at++) {
		if (!try_single(site, kind, rung[at], least_share))
			return 0
		single = single_at(site, kind, rung[at])
	}
	return is_done
}

function promise_of(single) {
	return max(1 - 1 / gain[single], saving[single] / 10) / (added_loss(single) + negligible) * \
		(reason[single] ~ /the limit '/ ? 0.01 : 1)
}

function climb_best(site, least_share,    ladders, best, kind, single, is_climbed, is_done) {
	is_done = 1
	for (ladders = 1 + has_share(site, MEDIUM_SHARE) + has_share(site, HUGE_SHARE); ladders > 0; ladders--) {
		best = ""
		for (kind = 1; kind <= rows["kinds"]; kind++) {
			single = skips(kind) ? first_of(site, kind) : ""
			if (has_loss(single) && !(single in is_climbed) &&
			    (best == "" || promise_of(single) > promise_of(best)))
				best = single
		}
		if (best == "")
			break
		is_climbed[best] = 1
		is_done = climb(site, kind_of[best], least_share) && is_done
	}
	return is_done
}

# Where the first kind is cheap to its top, no other can do much better; but in an innermost loop
# the kinds differ in what the optimiser makes of them.
function try_settings(site, least_share) {
	if (of_site(site, "innermost") == "no" && is_cheap(first_of(site, 1)) && verdict[first_of(site, 1)] == "ok") {
		if (!climb(site, 1, least_share))
			return 0
		if (!(top_of(site, 1) in kind_of) || is_cheap(top_of(site, 1)))
			return 1
	}
	return try_kinds(site, least_share) && climb_best(site, least_share)
}

function screen_skipping(site, least_share) {
	return !deserves_more(first_trial[site], least_share) ||
		(try_filling(site, least_share) && try_settings(site, least_share))
}
