# SPDX-License-Identifier: GPL-3.0-or-later
#
# The screening of one loop, for the stages that build on it.
#
# A stage runs nothing.  It goes through its whole method each time, and where a measurement is
# not in the tables yet, it asks for that in the table "requests".  So its decisions follow from
# the tables alone, and whatever they hold is a state from which the search can go on or end.
#
# Takes bound=, base= and noise= as losses: the last two are there with no loop perforated.

function read_measurements(    row) {
	need_parameters("bound base noise", bound SUBSEP base SUBSEP noise)

	# Of the least share of a candidate: what a trial, or a step up a ladder, must save.
	MIN_SAVING = 0.3
	MIN_SHARE = 0.01

	# Of one macro's loops, one with so many times the least share is also tried by itself.
	PART_SHARES = 2

	# A loop with this share is worth more ladders, and kinds that cost more than they save elsewhere.
	LARGE_SHARE = 0.1

	# A first trial that loses this many bounds on one input is spared the others.
	HOPELESS = 4

	MAX_MARGIN = 3

	# Losses below this are all as good as none: then the gain decides.
	negligible = bound / 50 + noise + 1e-12

	load("kinds", ENVIRON["STAGES"] "/kinds.tsv")
	load("inputs")
	load("loops")
	load("trials")
	for (row = 1; row <= rows["inputs"]; row++)
		if (get("inputs", row, "role") == "training")
			add_training_input(get("inputs", row, "input"), get_number("inputs", row, "seconds"))
	for (row = 1; row <= rows["loops"]; row++)
		loop_row[get("loops", row, "id")] = row
	for (row = 1; row <= rows["trials"]; row++)
		trial_row[get("trials", row, "plan"), get("trials", row, "input")] = row
	create("requests")
}

function add_training_input(input, seconds) {
	training[++training_count] = input
	seconds_of[input] = seconds
	if (training_count == 1 || seconds < seconds_of[cheapest])
		cheapest = input
}

function of_loop(loop, column) {
	return get("loops", loop_row[loop], column)
}

function loop_of(single) {
	return substr(single, 1, index(single, ":") - 1) + 0
}

function setting_of(single) {
	return substr(single, index(single, ":") + 1)
}

function is_candidate(loop, share) {
	return of_loop(loop, "cost") + 0 >= share * (of_loop(loop, "part") == "yes" ? PART_SHARES : 1)
}

function ask(action, plan, input) {
	if (is_silent || (action, plan, input) in was_asked)
		return
	was_asked[action, plan, input] = 1
	request_count++
	put("requests", "action", action)
	put("requests", "plan", plan)
	put("requests", "input", input)
	end_row("requests")
}

function has_trial(plan, input) {
	if (!((plan, input) in trial_row))
		ask("trial", plan, input)
	return (plan, input) in trial_row
}

function has_all_trials(plan,    i, has_all) {
	has_all = 1
	for (i = 1; i <= training_count; i++)
		has_all = has_trial(plan, training[i]) && has_all
	return has_all
}

function of_trial(plan, input, column) {
	return get("trials", trial_row[plan, input], column)
}

# The share of the statements that it saves.  A run that left no count is taken to save none.
function trial_saving(plan, input,    count) {
	count = of_trial(plan, input, "count")
	return count == "-" ? 0 : 1 - 1 / count
}

# Gives NAME the verdict, reason, loss, second worst loss and count of PLAN's trials on the input
# ONLY, or on all.  The count is the speedup in statements.
function summarise(name, plan, only,    i, input, qos, logs, counted, tried) {
	verdict[name] = "ok"
	reason[name] = "-"
	loss[name] = second[name] = 0
	for (i = 1; i <= training_count; i++) {
		input = training[i]
		if (only != "" && input != only)
			continue
		qos = of_trial(plan, input, "qos")
		if (of_trial(plan, input, "verdict") != "ok") {
			verdict[name] = of_trial(plan, input, "verdict")
			reason[name] = of_trial(plan, input, "reason")
		}
		if (qos == "-") {
			loss[name] = count[name] = "-"
			return
		}
		second[name] = max(second[name], min(loss[name], qos + 0))
		loss[name] = max(loss[name], qos + 0)
		tried++
		if (of_trial(plan, input, "count") != "-") {
			logs += log(of_trial(plan, input, "count"))
			counted++
		}
	}
	if (tried == 1)
		second[name] = training_count == 1 ? loss[name] : "-"
	count[name] = counted == tried ? exp(logs / tried) : "-"
	if (verdict[name] == "ok" && loss[name] > bound + 0)
		verdict[name] = "over-bound"
}

function has_loss(name) {
	return name in loss && loss[name] != "-"
}

function is_within(name) {
	return has_loss(name) && verdict[name] != "over-bound"
}

function added_loss(name) {
	return name == "none" ? 0 : abs(loss[name] - base)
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
	saving[single] = (1 - 1 / count[single]) * weight
	if (weight > 1)
		saving[single] = min(saving[single], most)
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
	rung_of[single] = rung
	rate[single] = fraction_of(rung)
}

# The input where the loop's first trial lost most stands for all, in its later ones.
function choose_probe(loop, first,    i, input, qos, most) {
	for (i = 1; i <= training_count; i++) {
		input = training[i]
		if ((qos = of_trial(first, input, "qos")) == "-") {
			probe[loop] = input
			return
		}
		if (i == 1 || qos + 0 > most ||
		    (qos + 0 == most && trial_saving(first, input) > trial_saving(first, probe[loop]))) {
			probe[loop] = input
			most = qos + 0
		}
	}
	if (count[first] != "-" && count[first] > 1 && trial_saving(first, probe[loop]) > 0)
		typicality[loop] = (1 - 1 / count[first]) / trial_saving(first, probe[loop])
}

# These return whether all that they need has been measured.

function try_first(loop, least_share,    first) {
	first = first_of(loop, 1)
	if (!has_trial(first, cheapest))
		return 0
	summarise(first, first, cheapest)
	probe[loop] = cheapest
	if (has_loss(first) && loss[first] <= HOPELESS * bound + noise) {
		if (!has_all_trials(first))
			return 0
		summarise(first, first)
		choose_probe(loop, first)
	} else if (training_count > 1) {
		only_input[first] = cheapest
	}
	add_single(first, 1, get("kinds", 1, "first"))
	if (has_loss(first))
		estimate_gain(first, least_share)
	return 1
}

function try_single(loop, kind, rung, least_share,    single) {
	single = single_at(loop, kind, rung)
	if (single in kind_of)
		return 1
	if (!has_trial(single, probe[loop]))
		return 0
	summarise(single, single, probe[loop])
	add_single(single, kind, rung)
	if (training_count > 1)
		only_input[single] = probe[loop]
	if (!has_loss(single))
		return 1
	if (loop in typicality && count[single] != "-")
		count[single] = 1 / (1 - min((1 - 1 / count[single]) * typicality[loop], rate[single]))
	estimate_gain(single, least_share)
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
		(has_loss(first) && (!is_within(first) || of_loop(loop, "cost") + 0 >= LARGE_SHARE))
}

# A kind that mends another is tried where that one has a loss, until it has once failed to help.
function try_mending(loop, least_share,    kind, mended, mending) {
	for (kind = 1; kind <= rows["kinds"]; kind++) {
		if (get("kinds", kind, "mends") == "-" || !deserves_kind(loop, kind))
			continue
		mended = first_of(loop, kind_named(get("kinds", kind, "mends")))
		if (!(mended in kind_of) || !has_loss(mended) ||
		    (is_within(mended) && loss[mended] <= bound / 100))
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

function pays_to_climb(single, rung, least_share) {
	return is_within(single) &&
		saving[single] * (fraction_of(rung) / rate[single] - 1) >= MIN_SAVING * least_share
}

# Down if the first rung is costly, and up while that pays.  With next to no loss, it leaps to the top.
function climb(loop, kind, least_share,    rung, top, at, single, is_done) {
	top = split(get("kinds", kind, "rungs"), rung, " ")
	for (at = 1; rung[at] != get("kinds", kind, "first"); at++)
		;
	single = first_of(loop, kind)
	is_done = 1
	if (at > 1 && (!is_within(single) || loss[single] >= bound / 5) && saving[single] > 0)
		is_done = try_single(loop, kind, rung[at - 1], least_share)
	if (at < top && added_loss(single) <= negligible && pays_to_climb(single, rung[top], least_share)) {
		if (!try_single(loop, kind, rung[top], least_share))
			return 0
		if (is_within(single_at(loop, kind, rung[top])) &&
		    added_loss(single_at(loop, kind, rung[top])) <= negligible)
			return is_done
	}
	for (at++; at <= top && pays_to_climb(single, rung[at], least_share); at++) {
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

function climb_best(loop, least_share,    ladders, tried, best, i, single, is_climbed, is_done) {
	is_done = 1
	tried = siblings[loop]
	for (ladders = of_loop(loop, "cost") + 0 >= LARGE_SHARE ? 3 : 2; ladders > 0; ladders--) {
		best = ""
		for (i = 1; i <= tried; i++) {
			single = sibling[loop, i]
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
		(is_classic || !deserves_more(first, least_share) ||
		 (try_kinds(loop, least_share) && climb_best(loop, least_share)))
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

# By what factor a trial's loss on its worst input typically exceeds that on the second worst.  An
# unseen input may well exceed the worst by as much again.  Tiny losses are mostly chance, and
# those beyond the bound are in no plan.
function measure_margin(    i, single, logs, samples) {
	for (i = 1; i <= single_count; i++) {
		single = singles[i]
		if (!has_loss(single) || second[single] == "-" || loss[single] <= bound / 100 ||
		    loss[single] > bound + 0)
			continue
		logs += log(second[single] * MAX_MARGIN > loss[single] ? loss[single] / second[single] : MAX_MARGIN)
		samples++
	}
	return sprintf("%.2f", samples ? exp(logs / samples) : 1) + 0
}

# Sets "margin", unless the user did, and "training_bound".
function choose_margin() {
	if (margin == "")
		margin = measure_margin()
	training_bound = base + (bound - base) / margin
}
