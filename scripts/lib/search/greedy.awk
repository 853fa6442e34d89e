# SPDX-License-Identifier: GPL-3.0-or-later
#
# The greedy pass.  The plan so far is "current".  Each move adds a site to it, or gives one of its
# sites another setting, in order of time saved for loss.
#
# What a move saves depends on those before it, and seldom grows.  So only the move that looks
# best is tried again on today's plan, until one is still the best after that.  Most moves fail,
# and one input is enough to show it: so the others see only a move that is about to be taken.

function begin_plan() {
	# To be worth its share of the risk.
	MIN_STEP_GAIN = 1.01

	# Beyond this, much of the time that is left is in libraries and the kernel, and in no count.
	MOST_TRUSTED_GAIN = 8

	# A plan with more is hard to review, and each further step takes as long as the first.
	FEW_MEMBERS = 6

	# A figure from this very plan is preferred to a slightly better one from an earlier.
	FRESH = 1.25

	# Once members have left the plan, a move with this gain alone may have its work back.
	MIN_GAIN_TO_RETRY = 1.03

	# A faulty member that took less than this with it is not worth the rounds to replace it.
	MIN_LOSS_TO_RETRY = 1.1

	# A loop that does I/O, locks, frees memory or lies in a system header must be this much better.
	RISK = 4

	# An option that gains this much goes first.
	OPENING_GAIN = 1.5

	# How much more of its saving one single may keep in a plan than another of its site.
	SIBLING_DOUBT = 0.1

	# See foresight.awk.
	FEW_WORKERS = 4

	create("steps")
	current = "none"
	judge_point(current)
}

# With loops that weigh more than their statements, a plan can promise many times its count.
function least_step_gain(    member, reached, factor) {
	reached = expected(current)
	if (count[point(current)] != "-")
		reached = min(reached, count[point(current)])
	factor = max(reached / MOST_TRUSTED_GAIN, members_of(current, member) / FEW_MEMBERS)
	return 1 + (MIN_STEP_GAIN - 1) * max(factor, 1)
}

function is_worth(saves, least_gain) {
	return saves * expected(current) >= 1 - 1 / least_gain
}

function saving_alone(single) {
	return time_of(member_on(current, site_of(single))) - time_of(single)
}

function may_fit(single,    old, adds) {
	old = member_on(current, site_of(single))
	adds = single in added && tried_against[single] == old ? added[single] : added_loss(single) - added_loss(old)
	return loss[point(current)] + adds <= training_bound
}

# For a plan that is faster than it was.  With HAS_ROOM it may lose less, and with HAS_WORK members
# that saved time have left it or grown milder.
function reopen_singles(has_room, has_work,    i, single) {
	for (i = 1; i <= single_count; i++) {
		single = singles[i]
		if (verdict[single] != "ok")
			continue
		if (single in closed &&
		    (closed[single] == "no-gain" || (has_room && closed[single] == "over-bound" && may_fit(single))))
			delete closed[single]
		if (has_work && is_worth(saving_alone(single), MIN_GAIN_TO_RETRY)) {
			delete saved[single]
			delete survival[site_of(single), member_on(current, site_of(single))]
		}
	}
}

# Two loops can save the same work.  If a loop gains little on top of the plan at one setting, we
# assume the same of its others, and try them later.
function note_survival(single, old,    site, part) {
	if (time_of(old) <= time_of(single))
		return
	site = site_of(single)
	part = saved[single] / (time_of(old) - time_of(single)) + SIBLING_DOUBT
	if (!((site, old) in survival) || survival_on[site] != current || part > survival[site, old])
		survival[site, old] = part
	survival_on[site] = current
}

function score_of(single, old, speedup, least_gain,    alone, saves, adds, is_fresh) {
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
	if (!is_fresh && (site_of(single), old) in survival)
		saves = min(saves, alone * survival[site_of(single), old])
	if (saves * speedup < 1 - 1 / least_gain)
		return 0
	return saves / (max(adds, 0) + negligible) * (is_fresh ? FRESH : 1) * of_kind(kind_of[single], "favour")
}

function is_open(single) {
	return verdict[single] == "ok" && !(single in closed) && !(single in is_barred)
}

# Fills SCORES for the moves that are worth a trial.
function score_moves(scores,    planned, member, speedup, least_gain, i, single, site, score) {
	for (i = members_of(current, member); i > 0; i--)
		planned[site_of(member[i])] = member[i]
	speedup = expected(current)
	least_gain = least_step_gain()
	for (i = 1; i <= single_count; i++) {
		single = singles[i]
		if (!is_open(single))
			continue
		site = site_of(single)
		score = score_of(single, site in planned ? planned[site] : "none", speedup, least_gain)
		if (score > 0)
			scores[single] = score / (of_site(site, "notes") ~ /io|lock|free|library/ ? RISK : 1)
	}
}

function next_move(    score, i, best) {
	score_moves(score)
	for (i = 1; i <= single_count; i++)
		if (singles[i] in score && (best == "" || score[singles[i]] > score[best]))
			best = singles[i]
	return best
}

function action_of(single) {
	return member_on(current, site_of(single)) == "none" ? "add" : "change"
}

function gain_of_move(single,    plan) {
	plan = with(current, single)
	return action_of(single) == "add" ? gain_of_member(single, plan) : expected(plan) / expected(current)
}

# A move that is no good speaks for its site's singles that lose more, or that gain less.
function close_with_like(single, why,    site, i, other) {
	closed[single] = why
	site = site_of(single)
	for (i = 1; i <= siblings[site]; i++) {
		other = sibling[site, i]
		if (verdict[other] == "ok" && ((why == "over-bound" && loss[other] >= loss[single]) ||
					       (why == "no-gain" && gain[other] <= gain[single] && !(other in is_unseen))))
			closed[other] = why
	}
}

function note_effect(single, saves, adds) {
	saved[single] = saves
	added[single] = adds
	note_survival(single, tried_against[single])
}

function refuse_move(single, step_verdict, why) {
	record_step(single, with(current, single), action_of(single), step_verdict, why)
	close_with_like(single, step_verdict)
}

function refuse_idle_move(single) {
	refuse_move(single, "no-gain", current == "none" ? "it gains too little" : "it adds too little to the steps before")
}

# Notes what it does to today's plan, on all the inputs.
function judge_move(single,    name) {
	name = judge_point(with(current, single), probe[site_of(single)])
	judged_on[single] = current
	if (verdict[name] != "ok") {
		if (has_loss(name))
			added[single] = max(added[single], loss[name] - loss[point(current)])
		refuse_move(single, verdict[name], reason[name])
		return
	}
	note_effect(single, (1 - 1 / gain_of_move(single)) / expected(current), risk_of(name) - risk_of(point(current)))
	if (gain_of_move(single) < least_step_gain())
		refuse_idle_move(single)
}

# The same on its site's probe.
function probe_move(single,    plan, input) {
	plan = with(current, single)
	input = probe[site_of(single)]
	tried_on[single] = current
	tried_against[single] = member_on(current, site_of(single))
	delete saved[single]
	delete added[single]
	if (relies_on_luck(plan)) {
		judge_move(single)
		return
	}
	if (!has_trial(plan, input)) {
		look_ahead(current, single)
		exit
	}
	if (of_trial(plan, input, "qos") != "-")
		note_effect(single, saving_on_probe(single, plan, current),
			    trial_loss(plan, input) - trial_loss(current, input))
	if (fails_on(plan, input) || training_count == 1)
		judge_move(single)
	else if (!is_worth(saved[single], least_step_gain()))
		refuse_idle_move(single)
}

# The rest of the plan stays, or as much of it as holds without them.
function drop_faulty_members(step,    member, i, rest, milder, before) {
	bar_faulty_sites(step)
	for (i = members_of(current, member); i > 0; i--) {
		if (!(fault_key(member[i]) in is_faulty) || member_on(current, site_of(member[i])) == "none")
			continue
		rest = without(current, member[i])
		while (verdict[judge_point(rest)] != "ok")
			rest = (milder = retreat(rest, "")) == "" ? "none" : milder
		before = expected(current)
		record_step(member[i], rest, "drop", "ok", "it failed the check of memory")
		if (before >= MIN_LOSS_TO_RETRY * expected(current)) {
			reopen_singles(1, 1)
			round_start = 0
		}
	}
}

# A preset turns whole parts of a program off.  Knobs in those parts cost less loss, and would be
# taken first only to be dropped; and every later trial is the quicker for it.
function opening_move(    i, single, best) {
	for (i = 1; i <= single_count; i++) {
		single = singles[i]
		if (is_open(single) && of_site(site_of(single), "target") == "option" && loss[single] <= training_bound &&
		    gain[single] >= OPENING_GAIN && (best == "" || gain[single] > gain[best]))
			best = single
	}
	return best
}

function best_move(    single) {
	drop_faulty_members(step_count)
	return current == "none" && (single = opening_move()) != "" ? single : next_move()
}

function add_greedily(    single) {
	while ((single = best_move()) != "") {
		if (!(single in tried_on) || tried_on[single] != current) {
			probe_move(single)
		} else if (!(single in judged_on) || judged_on[single] != current) {
			judge_move(single)
		} else if (verdict[point(with(current, single))] != "ok") {
			# It has been opened again, but the plan is still the one on which it failed.
			closed[single] = verdict[point(with(current, single))]
		} else if (needs_check(single)) {
			# What it gains for real may cost it its place.
			if (!(single in is_unseen) && !has_count(single))
				look_ahead(current, single)
			check_single(single)
			if (verdict[single] == "ok")
				judge_move(single)
		} else if (gain_of_move(single) >= least_step_gain()) {
			record_step(single, with(current, single), action_of(single), "ok", "-")
		} else {
			closed[single] = "no-gain"
		}
	}
}
