# SPDX-License-Identifier: GPL-3.0-or-later
#
# The margin: by what factor a trial's loss on its worst input typically exceeds that on the second
# worst.  That is by how much the bound would be broken if the worst had been left out of training,
# and an unseen input may well exceed the worst by as much again.

# Tiny losses are mostly chance, and those beyond the bound are in no plan.
function tells_margin(single) {
	return has_loss(single) && loss[single] > bound / 100 && loss[single] <= bound + 0
}

function is_sample(single) {
	return tells_margin(single) && second[single] != "-"
}

# Of the loops with the fewest SAMPLES, the boldest single that has only been on its probe.
function next_sample(samples, passed_over,    i, single, more, best) {
	for (i = 1; i <= single_count; i++) {
		single = singles[i]
		if (!tells_margin(single) || is_sample(single) || single in passed_over)
			continue
		more = best == "" ? -1 : samples[site_of(single)] - samples[site_of(best)]
		if (more < 0 || (more == 0 && gain[single] > gain[best]))
			best = single
	}
	return best
}

# A few first trials would leave it to chance.  If others are yet to be made, the stage ends here.
function add_samples(    i, samples, all, single, is_added, is_done) {
	MIN_SAMPLES = 8

	for (i = 1; i <= single_count; i++)
		if (is_sample(singles[i])) {
			samples[site_of(singles[i])]++
			all++
		}
	is_done = 1
	for (; all < MIN_SAMPLES && (single = next_sample(samples, is_added)) != ""; all++) {
		is_added[single] = 1
		samples[site_of(single)]++
		if (has_all_trials(single))
			judge_on_all(single, MIN_SHARE)
		else
			is_done = 0
	}
	if (!is_done)
		exit
}

# Each loop counts once.
function measure_margin(    i, single, site, logs, samples, sum, loops) {
	MAX_MARGIN = 3

	for (i = 1; i <= single_count; i++) {
		if (!is_sample(single = singles[i]))
			continue
		site = site_of(single)
		logs[site] += log(second[single] * MAX_MARGIN > loss[single] ? loss[single] / second[single] : MAX_MARGIN)
		samples[site]++
	}
	for (site in samples) {
		sum += logs[site] / samples[site]
		loops++
	}
	return sprintf("%.2f", loops ? exp(sum / loops) : 1) + 0
}

function has_only_options(plan,    member, i) {
	for (i = split(plan, member, " "); i > 0; i--)
		if (of_site(site_of(member[i]), "target") != "option")
			return 0
	return 1
}

# The margin is that of the program.  A plan's own inputs may disagree by more.  Knobs that were picked
# to suit those inputs look steadier on them than they are, so where there are enough to tell, the
# margin holds for the reach too.  The user's options are few, and knobs may use what they reach.
function varies_too_much(name, plan) {
	if (is_margin_given)
		return 0
	if (training_count < enough_inputs() || has_only_options(plan))
		return reach[name] > bound + 0
	return reach[name] > max(training_bound, reach_of_options + 0)
}

# Sets "margin", unless the user did, and "training_bound".
function choose_margin() {
	if (!(is_margin_given = margin != ""))
		margin = measure_margin()
	training_bound = base + (bound - base) / margin
}
