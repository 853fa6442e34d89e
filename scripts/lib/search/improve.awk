# SPDX-License-Identifier: GPL-3.0-or-later
#
# Rounds of improvement.  A greedy pass cannot take a move back, and never sees the loops that
# matter only once the hot ones have shrunk.

# What is small has grown against the time that is left: other loops, and the rungs of the members' ladders.
function look_again(    share, is_done, member, i) {
	share = min(LATE_SHARE / min(expected(current), MOST_TRUSTED_GAIN), MIN_SHARE)
	is_done = !is_all_screened || screen_sites(share, 0)
	for (i = members_of(current, member); i > 0; i--)
		is_done = climb(site_of(member[i]), kind_of[member[i]], share) && is_done
	if (!is_done)
		exit
	for (i = members_of(current, member); i > 0; i--)
		if (member[i] in was_checked)
			vouch_for_ladder(member[i])
	bar_faulty_sites(step_count)
}

function weigh_member(single,    rest, input) {
	rest = without(current, single)
	input = probe[site_of(single)]
	if (rest == "none") {
		own_gain[single] = expected(current)
		own_loss[single] = loss[point(current)] - base
	} else if (of_trial(rest, input, "qos") != "-") {
		own_gain[single] = 1 + saving_on_probe(single, current, rest) * expected(current)
		own_loss[single] = trial_loss(current, input) - trial_loss(rest, input)
	} else {
		return
	}
	weighed_in[single] = current
}

# Tries the plan without each member, on that one's probe, and notes what it gives.
function weigh_members(    member, size, i, is_done) {
	size = members_of(current, member)
	is_done = 1
	for (i = 1; i <= size; i++)
		is_done = has_trial(without(current, member[i]), probe[site_of(member[i])]) && is_done
	if (!is_done)
		exit
	for (i = 1; i <= size; i++)
		weigh_member(member[i])
}

# Unless the others need it to stay within the bound.
function drop_member(single, why,    rest) {
	rest = without(current, single)
	if (verdict[judge_point(rest)] != "ok")
		return 0
	is_kept[current] = 0
	record_step(single, rest, "drop", "ok", why)
	fate[single] = why
	reopen_singles(1, 0)
	return 1
}

# One at a time, since two loops may each be idle only beside the other.
function drop_idle_members(    member, size, i, single, rest) {
	weigh_members()
	size = members_of(current, member)
	for (i = 1; i <= size; i++) {
		single = member[i]
		if (!(single in own_gain) || own_gain[single] >= MIN_MEMBER_GAIN)
			continue
		rest = without(current, single)
		if (verdict[judge_point(rest)] == "ok" && gain_of_member(single, current) < MIN_MEMBER_GAIN &&
		    drop_member(single, "the others have left it nothing to gain"))
			close_with_like(single, "no-gain")
	}
}

function has_audit(single, plan,    input, has_it) {
	input = probe[site_of(single)]
	has_it = has_instructions(plan, input)
	return has_instructions(without(plan, single), input) && has_it
}

# Why SINGLE should leave PLAN, or "".  Where nothing counts instructions, the clock must tell.
function audit_member(single, plan,    rest, input, real, promised) {
	rest = without(plan, single)
	input = probe[site_of(single)]
	if ((real = real_saving(plan, rest, input)) == "-") {
		is_uncountable = 1
		if (verdict[judge_point(without(current, single))] == "ok")
			check_single(single)
		return verdict[single] == "ok" ? "" : reason[single]
	}
	is_vouched[single] = 1

	# A vectorised loop has many statements for its time, and the plan has counted only on the time.
	promised = (1 - (1 - trial_saving(plan, input)) / (1 - trial_saving(rest, input))) * \
		min(of_site(site_of(single), "weight") + 0, 1)
	return real > 0 && real >= MIN_REAL_SAVING * promised ? "" : IDLE_REASON
}

# Returns how many it dropped.
function audit_members(    plan, member, size, i, is_done, why, dropped) {
	weigh_members()
	size = members_of(plan = current, member)
	is_done = 1
	for (i = 1; i <= size; i++)
		if (is_in_doubt(member[i]))
			is_done = has_audit(member[i], plan) && is_done
	if (!is_done)
		exit
	for (i = 1; i <= size; i++)
		if (is_in_doubt(member[i]) && (why = audit_member(member[i], plan)) != "" && drop_member(member[i], why)) {
			dropped++
			is_barred[member[i]] = 1
			bar_like(member[i])
		}
	return dropped
}

function beats_plan(plan) {
	return has_loss(point(plan)) && expected(plan) / expected(current) >= least_step_gain()
}

# PLAN with one member but KEEP dropped or made milder: whichever gives up least time for the loss
# that it frees.  Empty if none frees any.
function retreat(plan, keep,    member, size, i, j, site, milder, price, best, best_price) {
	size = members_of(plan, member)
	for (i = 1; i <= size; i++) {
		site = site_of(member[i])
		for (j = 0; member[i] != keep && j <= siblings[site]; j++) {
			milder = j ? sibling[site, j] : "none"
			if ((j && (verdict[milder] != "ok" || milder in is_barred)) ||
			    added_loss(milder) >= added_loss(member[i]))
				continue
			price = (time_of(milder) - time_of(member[i])) / (added_loss(member[i]) - added_loss(milder))
			if (best == "" || price < best_price) {
				best = replaced(plan, site, milder)
				best_price = price
			}
		}
	}
	return best
}

# The plan with SINGLE, in which the others have given way enough.
function make_room(single,    plan, name, tries, milder) {
	plan = with(current, single)
	while (verdict[name = judge_point(plan, probe[site_of(single)])] == "over-bound" &&
	       (!has_loss(name) || (beats_plan(plan) && ++tries <= MAX_RETREATS)) &&
	       (milder = retreat(plan, single)) != "")
		plan = milder
	return plan
}

function try_swap(single,    plan, member, size, i, others) {
	swapped_on[single] = current
	plan = make_room(swapping = single)
	swapping = ""
	if (verdict[point(plan)] != "ok" || !beats_plan(plan))
		return
	for (i = members_of(plan, member); i > 0; i--)
		if (needs_check(member[i]))
			check_single(member[i])
	if (!all_ok(plan) || !beats_plan(plan))
		return
	size = members_of(without(current, single), member)
	for (i = 1; i <= size; i++)
		if (member_on(plan, site_of(member[i])) != member[i]) {
			others = others (others == "" ? "in place of " : " and ") knob_of(member[i])
			fate[member[i]] = "it gave way to " knob_of(single) ", which gains more for the loss"
		}
	record_step(single, plan, "swap", "ok", others == "" ? "-" : others)
	reopen_singles(1, 1)
}

function best_swap(passed_over,    i, single, saves, best, most) {
	for (i = 1; i <= single_count; i++) {
		single = singles[i]
		if (verdict[single] != "ok" || single in is_barred || !(single in closed) || single in passed_over ||
		    closed[single] != "over-bound" || loss[single] > training_bound ||
		    (single in swapped_on && swapped_on[single] == current))
			continue
		saves = saving_alone(single)
		if (single in saved && tried_against[single] == member_on(current, site_of(single)))
			saves = saved[single]
		if (saves > most + 0 && is_worth(saves, MIN_ROUND_GAIN)) {
			best = single
			most = saves
		}
	}
	return best
}

# Small cheap gains can use up the bound that one large gain needed.
function swap_in_singles(    swaps, single, nothing) {
	split("", nothing)
	for (swaps = 0; swaps < SWAPS_PER_ROUND && (single = best_swap(nothing)) != ""; swaps++)
		try_swap(single)
}

function finish_plan() {
	do
		add_greedily()
	while (audit_members())
}

function improve_plan(    round) {
	MAX_ROUNDS = 4
	SWAPS_PER_ROUND = 6
	MAX_RETREATS = 5

	# What a round must gain for there to be another, and a single to be worth a swap.
	MIN_ROUND_GAIN = 1.03

	# Of the time that is left: a loop with this much is a candidate after all.
	LATE_SHARE = 0.02

	# A member that adds less has been made idle by those after it.
	MIN_MEMBER_GAIN = 1.005

	for (round = 1; round <= MAX_ROUNDS && expected(current) >= MIN_ROUND_GAIN * round_start; round++) {
		round_start = expected(current)
		look_again()
		reopen_singles(0, 0)
		add_greedily()
		swap_in_singles()
		drop_idle_members()
	}
	finish_plan()
	drop_faulty_members(ANY_STEP)
	finish_plan()
}

# More points for the front, beside the steps: a small plan's loops lower on their ladders.  Once
# a plan has failed, there are also their other kinds, and the plan without each member.
function keep_other_points(    member, size, i, j, single, others, other_count, is_done) {
	size = members_of(current, member)
	for (i = 1; i <= size; i++) {
		if (has_setback && size > 1)
			others[++other_count] = without(current, member[i])
		for (j = 1; size <= 2 && j <= siblings[site_of(member[i])]; j++) {
			single = sibling[site_of(member[i]), j]
			if (verdict[single] == "ok" && !(single in is_barred) &&
			    (has_setback || kind_of[single] == kind_of[member[i]]))
				others[++other_count] = single
		}
	}
	is_done = 1
	for (i = 1; i <= other_count; i++)
		is_done = has_all_trials(others[i]) && is_done
	for (i = 1; is_done && i <= other_count; i++) {
		judge_point(others[i])
		keep_point(others[i])
	}
}
