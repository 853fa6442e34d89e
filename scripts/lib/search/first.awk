# SPDX-License-Identifier: GPL-3.0-or-later
#
# The stage that finds something to publish early: the single with the largest gain so far that
# holds on all the training inputs.  Also takes least=, the gain that is worth verifying.
#
# Writes "requests": for its trials, and then to verify it.

function next_boldest(    i, single, best) {
	for (i = 1; i <= single_count; i++) {
		single = singles[i]
		if (verdict[single] == "ok" && is_screened[site_of(single)] && !(single in is_passed_over) &&
		    !(site_of(single) in has_failed_site) && loss[single] <= training_bound &&
		    !(single in is_unseen) && gain[single] >= least + 0 && (best == "" || gain[single] > gain[best]))
			best = single
	}
	return best
}

BEGIN {
	# Each costs a build, and the combining has cheaper ways to find out what is wrong.
	MAX_FAILURES = 3

	need_parameters("least", least)
	read_measurements()
	is_silent = 1
	screen_sites(MIN_SHARE, 0)
	is_silent = 0
	choose_margin()

	load("plans")
	for (row = 1; row <= rows["plans"]; row++) {
		plan = get("plans", row, "plan")
		if (plan !~ /^[0-9]/)
			continue
		is_passed_over[plan] = 1
		if (get("plans", row, "verdict") != "over-bound")
			has_failed_site[site_of(plan)] = 1
		failures++
	}
	while (failures < MAX_FAILURES && (single = next_boldest()) != "" && has_all_trials(single)) {
		summarise("whole", single)
		if (verdict["whole"] == "ok" && loss["whole"] <= training_bound && !varies_too_much("whole", single)) {
			# Later plans must beat this figure, and theirs are from all the inputs.
			judge_on_all(single, MIN_SHARE)
			put("requests", "expected", gain[single])
			ask("verify", single)
			break
		}
		is_passed_over[single] = 1
	}
	exit
}
