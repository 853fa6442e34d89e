# SPDX-License-Identifier: GPL-3.0-or-later
#
# Trials that the combining may want next, for workers that would be idle.  The method is the same
# without them, and so is its result.

function has_idle_worker() {
	return request_count < workers + 0
}

# A few workers are busy enough with the likeliest trials.
function has_many_workers() {
	return workers > FEW_WORKERS && classic != "yes"
}

function ask_ahead(plan, input) {
	if (has_idle_worker() && !relies_on_luck(plan))
		has_trial(plan, input)
}

function ask_ahead_on_all(plan,    i) {
	for (i = 1; i <= training_count; i++)
		ask_ahead(plan, training[i])
}

# Lists the moves that are worth a trial, the best first, and returns their number.
function rank_moves(move,    score, i, j, count) {
	score_moves(score)
	for (i = 1; i <= single_count; i++) {
		if (!(singles[i] in score))
			continue
		for (j = ++count; j > 1 && score[move[j - 1]] < score[singles[i]]; j--)
			move[j] = move[j - 1]
		move[j] = singles[i]
	}
	return count
}

# Moves on top of PLAN.  A site's best says much of its others, so each site's comes first, but
# for that of SINGLE, whose trial has been asked for.
function look_ahead(plan, single,    move, count, i, site, is_seen, sites) {
	count = rank_moves(move)
	is_seen[site_of(single)] = 1
	sites = min(workers + 0, max(FEW_WORKERS, workers / 2)) - 1
	for (i = 1; i <= count && sites > 0; i++)
		if (!((site = site_of(move[i])) in is_seen)) {
			is_seen[site] = 1
			sites--
			ask_ahead(with(plan, move[i]), probe[site])
		}
	if (!has_many_workers())
		return
	if (single != "")
		ask_ahead_on_all(with(plan, single))
	for (i = 1; i <= count && request_count < workers * 3 / 4; i++)
		ask_ahead(with(plan, move[i]), probe[site_of(move[i])])
	for (i = 1; i <= count && has_idle_worker(); i++)
		ask_ahead_on_all(with(plan, move[i]))
}

# The order in which members give way follows from the singles alone.
function look_ahead_of_swaps(single,    swaps, plan, tries, is_seen) {
	for (swaps = 0; swaps < SWAPS_PER_ROUND && single != ""; swaps++) {
		tries = 0
		for (plan = with(current, single); plan != "" && tries <= MAX_RETREATS; plan = retreat(plan, single))
			if (!relies_on_luck(plan)) {
				ask_ahead_on_all(plan)
				tries++
			}
		is_seen[single] = 1
		single = best_swap(is_seen)
	}
}

# While PLAN is being judged: what comes next if it fails as a swap, or else if it holds.
function look_beyond(plan) {
	if (!has_many_workers())
		return
	if (swapping != "")
		look_ahead_of_swaps(swapping)
	else
		look_ahead(plan, "")
}
