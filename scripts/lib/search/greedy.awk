# SPDX-License-Identifier: GPL-3.0-or-later
#
# The greedy pass.  The plan so far is "current".  Each move adds a loop to it, or gives one of its
# loops another setting, in order of time saved for loss.
#
# What a move saves depends on those before it, and seldom grows.  So only the move that looks
# best is tried again on today's plan, until one is still the best after that.

function begin_plan() {
	# To be worth its share of the risk.
	MIN_STEP_GAIN = 1.01

	# A figure from this very plan is preferred to a slightly better one from an earlier.
	FRESH = 1.25

	# Between equals, the kind that comes first in the table wins.
	PER_KIND = 0.01

	# How much more of its saving one single may keep in a plan than another of its loop.
	SIBLING_DOUBT = 0.1

	create("steps")
	current = "none"
	judge_point(current)
}

function time_of(single) {
	return single == "none" ? 1 : 1 / gain[single]
}

# Lets every move be tried again, for a plan that has more room than it had.
function reopen_singles() {
	split("", closed)
	split("", saved)
	split("", tried_on)
	split("", survival)
}

# Two loops can save the same work.  If a loop gains little on top of the plan at one setting, we
# assume the same of its others, and try them later.
function note_survival(single, old,    loop, part) {
	if (time_of(old) <= time_of(single))
		return
	loop = loop_of(single)
	part = saved[single] / (time_of(old) - time_of(single)) + SIBLING_DOUBT
	if (!((loop, old) in survival) || survival_on[loop] != current || part > survival[loop, old])
		survival[loop, old] = part
	survival_on[loop] = current
}

function score_of(single, old, speedup,    alone, saves, adds, is_fresh) {
	# The clock's noise must not make less perforation look faster.
	if (single == old || (old != "none" && estimate[single] < estimate[old]))
		return 0
	saves = alone = time_of(old) - time_of(single)
	adds = added_loss(single) - added_loss(old)
	if (single in saved && tried_against[single] == old) {
		saves = saved[single]
		adds = max(adds, added[single])
	}
	is_fresh = single in tried_on && tried_on[single] == current
	if (!is_fresh && (loop_of(single), old) in survival)
		saves = min(saves, alone * survival[loop_of(single), old])
	if (saves * speedup < 1 - 1 / MIN_STEP_GAIN)
		return 0
	return saves / (max(adds, 0) + negligible) * (is_fresh ? FRESH : 1) * (1 - PER_KIND * kind_of[single])
}

function is_open(single) {
	return verdict[single] == "ok" && !(single in closed) && !(single in is_barred)
}

# Loops that do I/O, lock, free memory or lie in a system header come last.
function next_move(passed_over,    planned, member, speedup, i, single, loop, score, is_risky,
		   best, best_score, best_is_risky) {
	for (i = members_of(current, member); i > 0; i--)
		planned[loop_of(member[i])] = member[i]
	speedup = expected(current)
	for (i = 1; i <= single_count; i++) {
		single = singles[i]
		if (!is_open(single) || (loop = loop_of(single)) in passed_over)
			continue
		score = score_of(single, loop in planned ? planned[loop] : "none", speedup)
		is_risky = of_loop(loop, "notes") ~ /io|lock|free|library/
		if (score > 0 && (best == "" || is_risky < best_is_risky ||
				  (is_risky == best_is_risky && score > best_score))) {
			best = single
			best_score = score
			best_is_risky = is_risky
		}
	}
	return best
}

# So that no processor is idle meanwhile, asks for the trials of the next MOVES after SINGLE too.
function look_ahead(single, moves,    passed_over) {
	for (; moves > 0; moves--) {
		passed_over[loop_of(single)] = 1
		if ((single = next_move(passed_over)) == "")
			return
		has_all_trials(with(current, single))
	}
}

function action_of(single) {
	return member_on(current, loop_of(single)) == "none" ? "add" : "change"
}

function gain_of_move(single,    plan) {
	plan = with(current, single)
	return action_of(single) == "add" ? gain_of_member(single, plan) : expected(plan) / expected(current)
}

# A move that is no good speaks for its loop's singles that lose more, or that gain less.
function close_with_like(single, why,    loop, i, other) {
	closed[single] = why
	loop = loop_of(single)
	for (i = 1; i <= siblings[loop]; i++) {
		other = sibling[loop, i]
		if (verdict[other] == "ok" && ((why == "over-bound" && loss[other] >= loss[single]) ||
					       (why == "no-gain" && gain[other] <= gain[single])))
			closed[other] = why
	}
}

# Notes what it does to today's plan.
function try_move(single,    plan, name, factor) {
	plan = with(current, single)
	if (!(point(plan) in verdict) && !has_all_trials(plan))
		look_ahead(single, int((workers - 1) / training_count))
	name = judge_point(plan)
	tried_on[single] = current
	tried_against[single] = member_on(current, loop_of(single))
	if (has_loss(name)) {
		factor = gain_of_move(single)
		saved[single] = (1 - 1 / factor) / expected(current)
		added[single] = loss[name] - loss[point(current)]
		note_survival(single, tried_against[single])
	}
	if (verdict[name] != "ok") {
		record_step(single, plan, action_of(single), verdict[name], reason[name])
		close_with_like(single, verdict[name])
	} else if (factor < MIN_STEP_GAIN) {
		record_step(single, plan, action_of(single), "no-gain", "it adds too little to the steps before")
		close_with_like(single, "no-gain")
	}
}

function add_greedily(    nothing, single) {
	split("", nothing)
	while ((single = next_move(nothing)) != "") {
		if (!(single in tried_on) || tried_on[single] != current) {
			try_move(single)
		} else if (needs_check(single)) {
			# What it gains for real may cost it its place.
			if (!has_count(single))
				look_ahead(single, workers - 1)
			check_single(single)
			if (verdict[single] == "ok")
				try_move(single)
		} else if (gain_of_move(single) >= MIN_STEP_GAIN) {
			record_step(single, with(current, single), action_of(single), "ok", "-")
		} else {
			closed[single] = "no-gain"
		}
	}
}
