# SPDX-License-Identifier: GPL-3.0-or-later
#
# Rounds of improvement.  A greedy pass cannot take a move back, and never sees the loops that
# matter only once the hot ones have shrunk.

function look_again(    share) {
	share = LATE_SHARE / expected(current)
	if (is_all_screened && share < MIN_SHARE && !screen_loops(share, 0))
		exit
	bar_faulty_loops()
}

# Judges the plan without each member, and notes what that one gives.
function weigh_members(    member, size, i, rest) {
	size = members_of(current, member)
	for (i = 1; i <= size && size > 1; i++)
		has_all_trials(without(current, member[i]))
	for (i = 1; i <= size; i++) {
		rest = without(current, member[i])
		keep_point(rest)
		if (!has_loss(judge_point(rest)))
			continue
		weighed_in[member[i]] = current
		own_gain[member[i]] = gain_of_member(member[i], current)
		own_loss[member[i]] = loss[point(current)] - loss[point(rest)]
	}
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
		if (verdict[judge_point(rest)] != "ok" || gain_of_member(single, current) >= MIN_MEMBER_GAIN)
			continue
		is_kept[current] = 0
		record_step(single, rest, "drop", "ok", "the others have left it nothing to gain")
		fate[single] = "the others have left it nothing to gain"
		reopen_singles()
	}
}

function beats_plan(plan) {
	return has_loss(point(plan)) && expected(plan) / expected(current) >= MIN_STEP_GAIN
}

# PLAN with one member but KEEP dropped or made milder: whichever gives up least time for the loss
# that it frees.  Empty if none frees any.
function retreat(plan, keep,    member, size, i, j, loop, milder, price, best, best_price) {
	size = members_of(plan, member)
	for (i = 1; i <= size; i++) {
		loop = loop_of(member[i])
		for (j = 0; member[i] != keep && j <= siblings[loop]; j++) {
			milder = j ? sibling[loop, j] : "none"
			if ((j && (verdict[milder] != "ok" || milder in is_barred)) ||
			    added_loss(milder) >= added_loss(member[i]))
				continue
			price = (time_of(milder) - time_of(member[i])) / (added_loss(member[i]) - added_loss(milder))
			if (best == "" || price < best_price) {
				best = replaced(plan, loop, milder)
				best_price = price
			}
		}
	}
	return best
}

# The plan with SINGLE, in which the others have given way enough.
function make_room(single,    plan, milder) {
	plan = with(current, single)
	while (verdict[judge_point(plan)] == "over-bound" && beats_plan(plan) &&
	       (milder = retreat(plan, single)) != "")
		plan = milder
	return plan
}

function knob_of(single) {
	return of_loop(loop_of(single), "loop") "," setting_of(single)
}

function try_swap(single,    plan, member, size, i, others) {
	swapped_on[single] = current
	plan = make_room(single)
	if (verdict[point(plan)] != "ok" || !beats_plan(plan))
		return
	for (i = members_of(plan, member); i > 0; i--)
		if (needs_check(member[i]))
			check_single(member[i])
	if (!all_ok(plan) || !beats_plan(plan))
		return
	size = members_of(without(current, single), member)
	for (i = 1; i <= size; i++)
		if (member_on(plan, loop_of(member[i])) != member[i]) {
			others = others (others == "" ? "in place of " : " and ") knob_of(member[i])
			fate[member[i]] = "it gave way to " knob_of(single) ", which gains more for the loss"
		}
	record_step(single, plan, "swap", "ok", others == "" ? "-" : others)
	reopen_singles()
}

function best_swap(    i, single, saves, best, most) {
	for (i = 1; i <= single_count; i++) {
		single = singles[i]
		if (verdict[single] != "ok" || single in is_barred || !(single in closed) ||
		    closed[single] != "over-bound" || loss[single] > training_bound ||
		    (single in swapped_on && swapped_on[single] == current))
			continue
		saves = time_of(member_on(current, loop_of(single))) - time_of(single)
		if (saves > most + 0) {
			best = single
			most = saves
		}
	}
	return best
}

# Small cheap gains can use up the bound that one large gain needed.
function swap_in_singles(    swaps, single) {
	for (swaps = 0; swaps < SWAPS_PER_ROUND && (single = best_swap()) != ""; swaps++)
		try_swap(single)
}

function improve_plan(    round, before) {
	MAX_ROUNDS = 4
	SWAPS_PER_ROUND = 6

	# Of the time that is left: a loop with this much is a candidate after all.
	LATE_SHARE = 0.02

	# A member that adds less has been made idle by those after it.
	MIN_MEMBER_GAIN = 1.005

	for (round = 1; round <= MAX_ROUNDS && (round == 1 || current != before); round++) {
		before = current
		look_again()
		add_greedily()
		swap_in_singles()
		drop_idle_members()
	}
}

# A small plan's loops at their other settings make the far end of the front.
function keep_single_points(    member, size, pass, i, j, single) {
	size = members_of(current, member)
	for (pass = 1; pass <= 2 && size <= 2; pass++)
		for (i = 1; i <= size; i++)
			for (j = 1; j <= siblings[loop_of(member[i])]; j++) {
				single = sibling[loop_of(member[i]), j]
				if (verdict[single] != "ok" || single in is_barred || !has_all_trials(single) || pass == 1)
					continue
				judge_point(single)
				keep_point(single)
			}
}
