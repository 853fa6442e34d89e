# SPDX-License-Identifier: GPL-3.0-or-later
#
# The screening of one site, for the stages that build on it.  LEAST_SHARE, wherever it is passed,
# is that of a candidate, and the measure of what is worth a trial.

function read_measurements() {
	MIN_SHARE = 0.01

	# Of the least share: what a trial, or a step up a ladder, must save.
	MIN_SAVING = 0.3

	# Of one macro's loops, one with so many times the least share is also tried by itself.  A call
	# needs as much, since most are not to be spared.
	PART_SHARES = 2

	# Larger loops are worth more ladders, and kinds that cost more than they save elsewhere.
	MEDIUM_SHARE = 0.05
	LARGE_SHARE = 0.1
	HUGE_SHARE = 0.25

	# The largest loops have their first trials on all the inputs.
	LEADING_SITES = 32

	# A first trial that loses this many bounds on one input is spared the others.
	HOPELESS = 4

	# From a first rung with at most this much of the bound, a ladder's top is tried next.
	LEAP_LOSS = 0.15

	# What we hope of a knob whose gain no count of statements shows, until it has been timed.
	UNSEEN_GAIN = 1.1

	ROUNDING_REASON = "another rounding changes the output too much"

	read_trials()
	read_kinds()
}

function has_share(site, share) {
	return of_site(site, "cost") + 0 >= share
}

function is_candidate(site, share) {
	return has_share(site, share * (of_site(site, "part") == "yes" || of_site(site, "target") == "call" ? PART_SHARES : 1))
}

# In tests of whether to skip: none for a stride, one for a guard, and two for a hash or a blend.
function overhead_of(single,    overhead) {
	overhead = get("kinds", kind_of[single], "overhead")
	if (overhead !~ /^stride/)
		return overhead ~ /hash|blend/ ? 2 : overhead == "guard"
	return of_site(site_of(single), "strided") == "no" ||
		(overhead == "stride-from-half" && rate[single] < 0.5)
}

# It changes the compiler's work, or may change that of a library.
function may_gain_unseen(single, least_share,    site) {
	site = site_of(single)
	if (of_site(site, "target") == "option")
		return has_note(of_site(site, "notes"), "build") || abs(saving[single]) < MIN_SAVING * least_share
	return of_site(site, "target") == "function"
}

# A loop that only tests its items may be a check of the input, or a lookup.  If a cap loses nothing,
# no item beyond it has met the test, so the trials cannot tell what happens when one does.
function drops_untried_tests(single) {
	return of_site(site_of(single), "refusal") ~ /nothing to skip/ && added_loss(single) <= noise + 0
}

# "saving" allows for time that statements miss, and "estimate" for the tests too.  "gain" is our
# best belief, which a check in a real build improves.
function estimate_gain(single, least_share,    site, weight, most) {
	site = site_of(single)
	weight = of_site(site, "weight")
	most = of_site(site, "target") ~ /loop|group|call/ ? of_site(site, "cost") * rate[single] : 0
	if (count[single] == "-")
		count[single] = 1 / (1 - min(most / weight, 0.99))
	saving[single] = 1 - 1 / count[single]

	# What it saves beyond its own statements has no such weight.
	saving[single] = min(saving[single] + (weight - 1) * min(max(saving[single], 0), most / weight), 0.999)
	gain[single] = estimate[single] = 1 / (1 - saving[single] + overhead_of(single) * of_site(site, "guard"))
	if (may_gain_unseen(single, least_share)) {
		is_unseen[single] = 1
		gain[single] = estimate[single] = max(gain[single], UNSEEN_GAIN + rate[single] / 100)
	}

	# A plan's trials run without it, so its own loss would go unnoticed until the end.
	if (verdict[single] == "ok" && of_site(site, "target") == "function" && added_loss(single) > negligible) {
		verdict[single] = "over-bound"
		reason[single] = ROUNDING_REASON
	}
	if (verdict[single] == "ok" && drops_untried_tests(single)) {
		verdict[single] = "refused"
		reason[single] = "it may be a check or a lookup, and no input shows what a cap would miss"
	}
	if (verdict[single] == "ok" && 1 - 1 / gain[single] < MIN_SAVING * least_share) {
		verdict[single] = "no-gain"
		reason[single] = "it saves too few statements"
	}
}

function add_single(single, kind, rung,    site) {
	site = site_of(single)
	singles[++single_count] = single
	sibling[site, ++siblings[site]] = single
	kind_of[single] = kind
	rate[single] = fraction_of(rung)
	rung_of[single] = rung
}

# A site's probe is the input that stands for all.  Its typicality is what the loop saves on the
# average input, over what it saves there.
function judge_on_probe(single, rung, least_share,    site) {
	site = site_of(single)
	summarise(single, single, probe[site])
	if (training_count > 1)
		only_input[single] = probe[site]
	if (!has_loss(single))
		return
	if (typicality[site] != 1 && count[single] != "-")
		count[single] = 1 / (1 - min((1 - 1 / count[single]) * typicality[site],
					     skips(kind_of[single]) ? fraction_of(rung) : 0.99))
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
function choose_probe(site, first,    lead, i, input, qos, most) {
	typicality[site] = 1
	lead = probe[site]
	for (i = 1; i <= training_count; i++)
		if (of_trial(first, training[i], "qos") == "-") {
			probe[site] = training[i]
			return
		}
	for (i = 1; i <= training_count; i++) {
		input = training[i]
		qos = max(trial_loss(first, input), base + negligible)
		if (may_probe(first, input) && (qos > most + 0 || (qos == most && input == lead))) {
			probe[site] = input
			most = qos
		}
	}
	if (count[first] != "-" && count[first] > 1 && trial_saving(first, probe[site]) > 0)
		typicality[site] = (1 - 1 / count[first]) / trial_saving(first, probe[site])
}

# The margin comes from these trials.  A smaller loop meets the other inputs in the plan.
function deserves_all_inputs(first) {
	return has_loss(first) && loss[first] <= HOPELESS * bound + noise && site_row[site_of(first)] <= LEADING_SITES &&
		(loss[first] > 0 || count[first] != 1)
}

# These return whether all that they need has been measured.

function try_first(site, kind, least_share,    first, rung) {
	first = first_of(site, kind)
	rung = first_rung(site, kind)
	probe[site] = of_site(site, "lead")
	typicality[site] = of_site(site, "typicality") + 0
	if (!has_trial(first, probe[site]))
		return 0
	first_trial[site] = first
	add_single(first, kind, rung)
	judge_on_probe(first, rung, least_share)
	if (!deserves_all_inputs(first))
		return 1
	if (!has_all_trials(first))
		return 0
	judge_on_all(first, least_share)
	choose_probe(site, first)
	return 1
}

function try_single(site, kind, rung, least_share,    single) {
	single = single_at(site, kind, rung)
	if (single in kind_of)
		return 1
	if (!has_trial(single, probe[site]))
		return 0
	add_single(single, kind, rung)
	judge_on_probe(single, rung, least_share)
	return 1
}

# It uses so little of the bound, for its share of the time, that a plan can have all such singles.
function is_cheap(single) {
	return single in kind_of && is_within(single) && added_loss(single) <= max(negligible, bound * saving[single] / 4)
}

function climb(site, kind, least_share) {
	if (skips(kind))
		return climb_rates(site, kind, least_share)
	if (of_kind(kind, "target") ~ /option|function/)
		return try_values(site, kind, least_share)
	return walk_ladder(site, kind, least_share)
}

function refuse_site(site,    first) {
	add_single(first = first_of(site, 1), 1, first_rung(site, 1))
	verdict[first] = "refused"
	reason[first] = of_site(site, "refusal")
	loss[first] = "-"
}

# The published method has just the first trial.
function screen_site(site, least_share, is_classic,    is_done) {
	is_in_scope[site] = is_done = 1
	if (of_site(site, "refusal") != "-") {
		refuse_site(site)
	} else if (suits(site, 1)) {
		if (!try_first(site, 1, least_share))
			return is_screened[site] = 0
		is_done = is_classic || screen_skipping(site, least_share)
	}
	return is_screened[site] = screen_ladders(site, least_share) && is_done
}

# Those that are new among the candidates with LEAST_SHARE, the largest first.
function screen_sites(least_share, is_classic,    row, site, is_done) {
	is_done = 1
	for (row = 1; row <= rows["sites"]; row++) {
		site = get("sites", row, "id")
		if (!(site in is_in_scope) && is_candidate(site, least_share))
			is_done = screen_site(site, least_share, is_classic) && is_done
	}
	return is_done
}
