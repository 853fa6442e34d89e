# SPDX-License-Identifier: GPL-3.0-or-later
#
# Statements know nothing of vectors, or of what the optimiser removes.  So a single on an
# innermost loop is built for real, and must show its gain in machine instructions, or else on the
# clock.  Other loops skip whole inner ones, which is sure to save; but once a plan has fallen far
# short of its promise, all are checked, and large gains are timed.
#
# A large gain is checked before it joins the plan, since it shapes all the later steps.  A small
# one is audited in the finished plan, which runs faster under Valgrind.

function read_checks(    row, key) {
	MIN_GAIN_TO_CHECK = 1.15

	# Below this gain in instructions, a clock would need minutes to tell.
	MIN_GAIN_TO_TIME = 1.10

	# Of the estimated saving, the least that instructions must bear out.
	MIN_REAL_SAVING = 0.15

	# A plan that promises this much more than another must be faster, even in a quick timing.
	TELLING_GAIN = 1.25

	IDLE_REASON = "the compiled loop saves too few instructions"

	load("counts")
	for (row = 1; row <= rows["counts"]; row++)
		counted[get("counts", row, "plan"), get("counts", row, "input")] = get("counts", row, "instructions")
	load("checks")
	for (row = 1; row <= rows["checks"]; row++)
		check_row[get("checks", row, "single")] = row

	load("plans")
	for (row = 1; row <= rows["plans"]; row++)
		if (get("plans", row, "stage") == "settle" && get("plans", row, "verdict") != "ok")
			has_setback = 1
	doubts_statements = has_broken_promise()

	load("faults")
	for (row = 1; row <= rows["faults"]; row++)
		if (!((key = fault_key(get("faults", row, "single"))) in fault_row))
			fault_row[key] = row
}

# Whether a plan fell far short: of the original when it was settled, or of an earlier plan.  Beside
# a large gain that is real, only the second shows a knob that takes a slower way with fewer statements.
function has_broken_promise(    row, plan, stage, promised, promise, high, reached, earlier) {
	for (row = 1; row <= rows["plans"]; row++)
		if (get("plans", row, "plan") ~ /^[0-9]/)
			promised[get("plans", row, "plan"), get("plans", row, "stage")] = get_number("plans", row, "expected")
	load("timings")
	for (row = 1; row <= rows["timings"]; row++) {
		plan = get("timings", row, "plan")
		stage = get("timings", row, "stage")
		if (!((plan, stage) in promised) || get("timings", row, "scope") != "training")
			continue
		promise = promised[plan, stage]
		high = get_number("timings", row, "high")
		if (stage == "settle" && 1 - 1 / high < (1 - 1 / promise) / 2)
			return 1
		for (earlier in reached)
			if (promise >= TELLING_GAIN * promised[earlier] && high < reached[earlier] * (promise / promised[earlier]) ^ 0.25)
				return 1
		reached[plan, stage] = get_number("timings", row, "speedup")
	}
	return 0
}

# A fault counts from the STEP at which it was found, so that the steps before it stand, and need
# no new trials.
function bar_faulty_sites(step,    key) {
	for (key in fault_row)
		if (get_number("faults", fault_row[key], "step") <= step)
			bar_faulty_site(key, fault_row[key])
}

function bar_faulty_site(key, row,    site, i, single) {
	site = site_of(get("faults", row, "single"))
	for (i = 1; i <= siblings[site]; i++) {
		if (fault_key(single = sibling[site, i]) != key)
			continue
		is_faulty[key] = 1
		is_barred[single] = 1
		if (single == get("faults", row, "single")) {
			verdict[single] = get("faults", row, "verdict")
			reason[single] = get("faults", row, "reason")
			was_checked[single] = 1
		}
	}
}

function is_in_doubt(single) {
	return !(single in was_checked) && !(single in is_vouched) &&
		(doubts_statements || of_site(site_of(single), "innermost") == "yes" || single in is_unseen ||
		 of_kind(kind_of[single], "family") == "hold")
}

function needs_check(single) {
	return is_in_doubt(single) && (gain[single] >= MIN_GAIN_TO_CHECK || classic == "yes" || is_uncountable)
}

# Valgrind is slow, so it gets the shortest input where the loop saves at least half as much as on any.
function telling_input(single,    first, i, input, most, best) {
	first = first_trial[site_of(single)]
	if (first in only_input)
		return probe[site_of(single)]
	for (i = 1; i <= training_count; i++)
		most = max(most, trial_saving(first, training[i]))
	for (i = 1; i <= training_count; i++) {
		input = training[i]
		if (trial_saving(first, input) >= most / 2 && (best == "" || seconds_of[input] < seconds_of[best]))
			best = input
	}
	return best == "" ? probe[site_of(single)] : best
}

function has_instructions(plan, input) {
	if (!((plan, input) in counted))
		ask("instructions", plan, input)
	return (plan, input) in counted
}

# The share of REST's instructions that PLAN saves, or "-".
function real_saving(plan, rest, input) {
	return counted[plan, input] == "-" || counted[rest, input] == "-" ? "-" : 1 - counted[plan, input] / counted[rest, input]
}

function has_count(single,    input, has_it) {
	input = telling_input(single)
	has_it = has_instructions(single, input)
	has_it = has_instructions("none", input) && has_it
	return has_trial(single, input) && has_it
}

# Another kind with as much overhead will do no better at that rate, or at a lower one.
function bar_like(single,    site, i, other) {
	site = site_of(single)
	for (i = 1; i <= siblings[site] && !has_note(of_site(site, "notes"), "build"); i++) {
		other = sibling[site, i]
		if (rate[other] <= rate[single] && (other in is_unseen) == (single in is_unseen) && !(other in was_checked) &&
		    (get("kinds", kind_of[other], "overhead") == get("kinds", kind_of[single], "overhead") ||
		     get("kinds", kind_of[single], "overhead") == "stride" ||
		     get("kinds", kind_of[other], "overhead") == "hash"))
			is_barred[other] = 1
	}
}

function reject_as_idle(single, why) {
	verdict[single] = "no-gain"
	reason[single] = why
	bar_like(single)
}

# The other inputs are taken to save in proportion to their statements.
function apply_count(single,    real, there) {
	if ((real = real_saving(single, "none", telling_input(single))) == "-")
		return
	there = trial_saving(single, telling_input(single))
	if (there > 0 && count[single] > 1)
		real = min(real * (1 - 1 / count[single]) / there, max(real, rate[single]))
	gain[single] = instructions[single] = 1 / (1 - real)
	if (gain[single] < MIN_GAIN_TO_TIME && real < MIN_REAL_SAVING * saving[single])
		reject_as_idle(single, IDLE_REASON)
}

# A count repeats and the clock does not, so the clock only overrules it.
function apply_time(single,    row) {
	timed_row[single] = row = check_row[single]
	if (get("checks", row, "verdict") != "ok") {
		verdict[single] = get("checks", row, "verdict")
		reason[single] = get("checks", row, "reason") ", in the apply build"
		delete timed_row[single]
		return
	}
	if (single in is_unseen || gain[single] < get_number("checks", row, "low") || gain[single] > get_number("checks", row, "high"))
		gain[single] = get_number("checks", row, "ratio")
	if (get_number("checks", row, "low") <= 1)
		reject_as_idle(single, "not measurably faster")
}

# Extrapolation costs next to nothing, unlike holding.
function strategy_of(single,    name) {
	name = of_kind(kind_of[single], "kind")
	sub(/\+.*/, "", name)
	return name
}

# What a strategy gains for real holds in proportion at its other rates, and having proved
# itself it is trusted at the higher ones.
function vouch_for_ladder(single,    site, i, other, real) {
	site = site_of(single)
	for (i = 1; i <= siblings[site]; i++) {
		other = sibling[site, i]
		if (strategy_of(other) != strategy_of(single) || verdict[other] != "ok" || other in was_checked ||
		    single in is_unseen || other in is_unseen)
			continue
		real = (1 - 1 / gain[single]) * saving[other] / saving[single]
		gain[other] = 1 / (1 - min(real, 1 - 1 / gain[single] / 8))
		if (rate[other] >= rate[single])
			is_vouched[other] = 1
	}
}

# If its measurements are yet to be made, the stage ends here.
function check_single(single,    is_timed) {
	if (!(single in is_unseen)) {
		if (!has_count(single))
			exit
		apply_count(single)
	}
	is_timed = !(single in instructions) || (doubts_statements && gain[single] >= MIN_GAIN_TO_TIME)
	if (verdict[single] == "ok" && is_timed) {
		if (!(single in check_row)) {
			put("requests", "expected", gain[single])
			ask("clock", single)
			exit
		}
		apply_time(single)
	}
	was_checked[single] = 1
	if (verdict[single] == "ok")
		vouch_for_ladder(single)
}
