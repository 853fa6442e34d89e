# SPDX-License-Identifier: GPL-3.0-or-later
#
# The screening of one loop, for the stages that build on it.  LEAST_SHARE, wherever it is passed,
# is that of a candidate, and the measure of what is worth a trial.

function read_measurements() {
	MIN_SHARE = 0.01

	# Of the least share: what a trial, or a step up a ladder, must save.
	MIN_SAVING = 0.3

	# Of one macro's loops, one with so many times the least share is also tried by itself.
	PART_SHARES = 2

	# Larger loops are worth more ladders, and kinds that cost more than they save elsewhere.
	MEDIUM_SHARE = 0.05
	LARGE_SHARE = 0.1
	HUGE_SHARE = 0.25

	# The largest loops have their first trials on all the inputs.
	LEADING_LOOPS = 32

	# A first trial that loses this many bounds on one input is spared the others.
	HOPELESS = 4

	# From a first rung with at most this much of the bound, a ladder's top is tried next.
	LEAP_LOSS = 0.15

	read_trials()
	load("kinds", ENVIRON["STAGES"] "/kinds.tsv")
}

function has_share(loop, share) {
	return of_loop(loop, "cost") + 0 >= share
}

function is_candidate(loop, share) {
	return has_share(loop, share * (of_loop(loop, "part") == "yes" ? PART_SHARES : 1))
}

function fraction_of(rung,    part) {
	split(rung, part, "/")
	return part[1] / part[2]
}

function single_at(loop, kind, rung) {
	return loop ":" sprintf(get("kinds", kind, "setting"), rung)
}

function first_of(loop, kind) {
	return single_at(loop, kind, get("kinds", kind, "first"))
}

function top_of(loop, kind,    rung) {
	return single_at(loop, kind, rung[split(get("kinds", kind, "rungs"), rung, " ")])
}

function kind_named(name,    kind) {
	for (kind = 1; kind <= rows["kinds"]; kind++)
		if (get("kinds", kind, "kind") == name)
			return kind
	fail("no kind of knob is called " name)
}

# In tests of whether to skip: none for a stride, one for a guard, and two for a hash.
function overhead_of(single,    overhead) {
	overhead = get("kinds", kind_of[single], "overhead")
	if (overhead == "hash")
		return 2
	return of_loop(loop_of(single), "strided") == "no" ||
		(overhead == "stride-from-half" && rate[single] < 0.5)
}

# "saving" allows for time that statements miss, and "estimate" for the tests too.  "gain" is our
# best belief, which a check in a real build improves.
function estimate_gain(single, least_share,    loop, weight, most) {
	loop = loop_of(single)
	weight = of_loop(loop, "weight")
	most = of_loop(loop, "cost") * rate[single]
	if (count[single] == "-")
		count[single] = 1 / (1 - min(most / weight, 0.99))
	saving[single] = 1 - 1 / count[single]

	# What it saves beyond its own statements has no such weight.
	saving[single] = min(saving[single] + (weight - 1) * min(max(saving[single], 0), most / weight), 0.999)
	gain[single] = estimate[single] = 1 / (1 - saving[single] + overhead_of(single) * of_loop(loop, "guard"))
	if (verdict[single] == "ok" && 1 - 1 / gain[single] < MIN_SAVING * least_share) {
		verdict[single] = "no-gain"
		reason[single] = "it saves too few statements"
	}
}

function add_single(single, kind, rung,    loop) {
	loop = loop_of(single)
	singles[++single_count] = single
	sibling[loop, ++siblings[loop]] = single
	kind_of[single] = kind
	rate[single] = fraction_of(rung)
}

# A loop's probe is the input that stands for all.  Its typicality is what the loop saves on the
# average input, over what it saves there.
function judge_on_probe(single, rung, least_share,    loop) {
	loop = loop_of(single)
	summarise(single, single, probe[loop])
	if (training_count > 1)
		only_input[single] = probe[loop]
	if (!has_loss(single))
		return
	if (typicality[loop] != 1 && count[single] != "-")
		count[single] = 1 / (1 - min((1 - 1 / count[single]) * typicality[loop], fraction_of(rung)))
	estimate_gain(single, least_share)
}

function judge_on_all(single, least_share) {
	delete only_input[single]
	summarise(single, single)
	if (has_loss(single))
		estimate_gain(single, least_share)
}

# Where it saves far less than it does on average, an input can only show a loss.
function may_probe(first, input) {
	return count[first] == "-" || count[first] <= 1 || trial_loss(first, input) > bound / 5 ||
		trial_saving(first, input) >= (1 - 1 / count[first]) / 3
}

# The input where the loop's first trial failed, or else lost most.
function choose_probe(loop, first,    lead, i, input, qos, most) {
	typicality[loop] = 1
	lead = probe[loop]
	for (i = 1; i <= training_count; i++)
		if (of_trial(first, training[i], "qos") == "-") {
			probe[loop] = training[i]
			return
		}
	for (i = 1; i <= training_count; i++) {
		input = training[i]
		qos = max(trial_loss(first, input), base + negligible)
		if (may_probe(first, input) && (qos > most + 0 || (qos == most && input == lead))) {
			probe[loop] = input
			most = qos
		}
	}
	if (count[first] != "-" && count[first] > 1 && trial_saving(first, probe[loop]) > 0)
		typicality[loop] = (1 - 1 / count[first]) / trial_saving(first, probe[loop])
}

# The margin comes from these trials.  A smaller loop meets the other inputs in the plan.
function deserves_all_inputs(first) {
	return has_loss(first) && loss[first] <= HOPELESS * bound + noise && loop_row[loop_of(first)] <= LEADING_LOOPS &&
		(loss[first] > 0 || count[first] != 1)
}

# These return whether all that they need has been measured.

function try_first(loop, least_share,    first, rung) {
	first = first_of(loop, 1)
	rung = get("kinds", 1, "first")
	probe[loop] = of_loop(loop, "lead")
	typicality[loop] = of_loop(loop, "typicality") + 0
	if (!has_trial(first, probe[loop]))
		return 0
	add_single(first, 1, rung)
	judge_on_probe(first, rung, least_share)
	if (!deserves_all_inputs(first))
		return 1
	if (!has_all_trials(first))
		return 0
	judge_on_all(first, least_share)
	choose_probe(loop, first)
	return 1
}

function try_single(loop, kind, rung, least_share,    single) {
	single = single_at(loop, kind, rung)
	if (single in kind_of)
		return 1
	if (!has_trial(single, probe[loop]))
		return 0
	add_single(single, kind, rung)
	judge_on_probe(single, rung, least_share)
	return 1
}

# One that slows the program at little loss has misled it, which another kind may not.
function deserves_more(first, least_share) {
	return !has_loss(first) || saving[first] >= MIN_SAVING * least_share ||
		(saving[first] <= -MIN_SAVING * least_share && is_within(first))
}

# A hash costs more than any other kind.  It helps only where a regular choice meets a pattern
# in the data, and whatever breaks under the one breaks under the other.
function deserves_kind(loop, kind,    needs, first) {
	needs = get("kinds", kind, "needs")
	first = first_of(loop, 1)
	if (needs != "-" && !index("," of_loop(loop, "notes") ",", "," needs ","))
		return 0
	if (needs == "counted" && of_loop(loop, "counted") != "yes")
		return 0
	return get("kinds", kind, "overhead") != "hash" ||
		(has_loss(first) && (!is_within(first) || has_share(loop, LARGE_SHARE)))
}

# A kind that mends another is tried where that one has a loss, until it has once failed to help.
function try_mending(loop, least_share,    kind, mended, mending) {
	for (kind = 1; kind <= rows["kinds"]; kind++) {
		if (get("kinds", kind, "mends") == "-" || !deserves_kind(loop, kind))
			continue
		mended = first_of(loop, kind_named(get("kinds", kind, "mends")))
		if (!(mended in kind_of) || !has_loss(mended) || (is_within(mended) && loss[mended] <= bound / 50))
			continue
		if (!try_single(loop, kind, get("kinds", kind, "first"), least_share))
			return 0
		mending = first_of(loop, kind)
		if (!has_loss(mending) ||
		    (loss[mending] >= loss[mended] && is_within(mending) <= is_within(mended)))
			break
	}
	return 1
}

function try_kinds(loop, least_share,    kind, is_done) {
	is_done = 1
	for (kind = 2; kind <= rows["kinds"]; kind++)
		if (get("kinds", kind, "mends") == "-" && deserves_kind(loop, kind))
			is_done = try_single(loop, kind, get("kinds", kind, "first"), least_share) && is_done
	return is_done && try_mending(loop, least_share)
}

# It uses so little of the bound, for its share of the time, that a plan can have all such singles.
function is_cheap(single) {
	return single in kind_of && is_within(single) && added_loss(single) <= max(negligible, bound * saving[single] / 4)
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
function climb(loop, kind, least_share,    rung, top, at, single, is_done) {
	top = split(get("kinds", kind, "rungs"), rung, " ")
	for (at = 1; rung[at] != get("kinds", kind, "first"); at++)
		;
	single = first_of(loop, kind)
	is_done = 1
	if (at > 1 && (!is_within(single) || loss[single] >= bound / 5) &&
	    saving_at(rung[at - 1], single) >= least_share)
		is_done = try_single(loop, kind, rung[at - 1], least_share)
	if (added_loss(single) <= LEAP_LOSS * bound + noise &&
	    pays_to_climb(single, rung[top], MIN_SAVING * least_share) &&
	    !try_single(loop, kind, rung[top], least_share))
		return 0
	for (at++; at <= top && pays_between(single, rung[at], top_of(loop, kind), least_share); at++) {
		if (!try_single(loop, kind, rung[at], least_share))
			return 0
		single = single_at(loop, kind, rung[at])
	}
	return is_done
}

function promise_of(single) {
	return max(1 - 1 / gain[single], saving[single] / 10) / (added_loss(single) + negligible) * \
		(reason[single] ~ /the limit '/ ? 0.01 : 1)
}

function climb_best(loop, least_share,    ladders, best, kind, single, is_climbed, is_done) {
	is_done = 1
	for (ladders = 1 + has_share(loop, MEDIUM_SHARE) + has_share(loop, HUGE_SHARE); ladders > 0; ladders--) {
		best = ""
		for (kind = 1; kind <= rows["kinds"]; kind++) {
			single = first_of(loop, kind)
			if (has_loss(single) && !(single in is_climbed) &&
			    (best == "" || promise_of(single) > promise_of(best)))
				best = single
		}
		if (best == "")
			break
		is_climbed[best] = 1
		is_done = climb(loop, kind_of[best], least_share) && is_done
	}
	return is_done
}

# Where the first kind is cheap to its top, no other can do much better; but in an innermost loop
# the kinds differ in what the optimiser makes of them.
function try_settings(loop, least_share) {
	if (of_loop(loop, "innermost") == "no" && is_cheap(first_of(loop, 1)) && verdict[first_of(loop, 1)] == "ok") {
		if (!climb(loop, 1, least_share))
			return 0
		if (!(top_of(loop, 1) in kind_of) || is_cheap(top_of(loop, 1)))
			return 1
	}
	return try_kinds(loop, least_share) && climb_best(loop, least_share)
}

# The published method has just the first trial.
function screen_loop(loop, least_share, is_classic,    first) {
	first = first_of(loop, 1)
	is_in_scope[loop] = 1
	if (of_loop(loop, "refusal") != "-") {
		add_single(first, 1, get("kinds", 1, "first"))
		verdict[first] = "refused"
		reason[first] = of_loop(loop, "refusal")
		loss[first] = "-"
		return is_screened[loop] = 1
	}
	return is_screened[loop] = try_first(loop, least_share) &&
		(is_classic || !deserves_more(first, least_share) || try_settings(loop, least_share))
}

# Those that are new among the candidates with LEAST_SHARE, the largest first.
function screen_loops(least_share, is_classic,    row, loop, is_done) {
	is_done = 1
	for (row = 1; row <= rows["loops"]; row++) {
		loop = get("loops", row, "id")
		if (!(loop in is_in_scope) && is_candidate(loop, least_share))
			is_done = screen_loop(loop, least_share, is_classic) && is_done
	}
	return is_done
}
