# SPDX-License-Identifier: GPL-3.0-or-later
#
# The stage that combines the singles that have been screened so far.  Also takes classic=yes|no,
# margin= if the user gave one, and workers=, which changes only how much it asks for at once.
#
# Writes "requests"; the plan so far in "proposal"; and "milestone", "singles", "steps" and "points".

# The method of Misailovic et al., "Quality of Service Profiling" (ICSE 2010).  The loops are ranked
# once, by the harmonic mean of gain and of unused bound, and each joins the plan if that stays
# within the bound.
function combine_classically(    i, single, room, score, best, plan) {
	for (i = 1; i <= single_count; i++) {
		single = singles[i]
		if (!is_open(single) || gain[single] <= 1)
			continue
		room = bound > 0 ? 1 - loss[single] / bound : 1
		score[single] = 2 * (gain[single] - 1) * room / (gain[single] - 1 + room)
	}
	for (;;) {
		best = ""
		for (i = 1; i <= single_count; i++)
			if (singles[i] in score && (best == "" || score[singles[i]] > score[best]))
				best = singles[i]
		if (best == "")
			return
		delete score[best]
		plan = with(current, best)
		if (verdict[judge_point(plan)] == "ok" && needs_check(best))
			check_single(best)
		if (verdict[best] == "ok")
			record_step(best, plan, "add", verdict[point(plan)], reason[point(plan)])
	}
}

# Why a single that is fine alone is not in the plan, if no step says so.
function fate_of(single) {
	if (verdict[single] != "ok" || member_on(current, site_of(single)) == single)
		return ""
	if (single in fate)
		return fate[single]
	if (single in is_barred || single in closed)
		return ""
	if (request_count)
		return "not reached in time"
	return classic == "yes" ? "it gains nothing" : \
		sprintf("beside the plan it would add less than %.2g%%", 100 * (least_step_gain() - 1))
}

function phrase_of(single,    part) {
	if (skips(kind_of[single])) {
		split(rung_of[single], part, "/")
		return sprintf(of_kind(kind_of[single], "phrase"), part[2] - part[1], part[2])
	}
	split(setting_of(single), part, /,(scale:)?/)
	return sprintf(of_kind(kind_of[single], "phrase"), part[1] == "option" ? "'" option_value(single) "'" : part[2], part[3])
}

function write_single(single,    part) {
	split(setting_of(single), part, ",")
	put("singles", "phrase", phrase_of(single))
	put("singles", "modifier", part[3])
	put("singles", "single", single)
	put("singles", "id", site_of(single))
	put("singles", "strategy", part[1])
	put("singles", "rate", part[1] == "option" ? substr(shown_setting(single), length("option,") + 1) : part[2])
	put("singles", "extrapolate", part[3] == "extrapolate" ? "yes" : "no")
	put("singles", "qos", loss[single])
	put("singles", "verdict", verdict[single])
	put("singles", "reason", reason[single])
	put("singles", "only_input", single in only_input ? only_input[single] : "")
	put("singles", "fate", fate_of(single))
	if (has_loss(single)) {
		put("singles", "estimate", sprintf("%.4f", estimate[single]))
		put("singles", "speedup", sprintf("%.4f", gain[single]))
		put("singles", "basis", single in timed_row ? "measured" : "estimate")
	}
	if (single in instructions)
		put("singles", "instructions", sprintf("%.6f", instructions[single]))
	if (single in weighed_in && weighed_in[single] == current) {
		put("singles", "own_gain", own_gain[single])
		put("singles", "own_loss", own_loss[single])
	}
	if (single in timed_row) {
		put("singles", "speedup", get("checks", timed_row[single], "ratio"))
		put_from("singles", "checks", timed_row[single], "low high host compiler load")
	} else if (verdict[single] != "refused") {
		put_from("singles", "trials", trial_row[single, probe[site_of(single)]], "host compiler load")
	}
	end_row("singles")
}

BEGIN {
	need_parameters("classic workers", classic SUBSEP workers)
	read_measurements()
	read_checks()

	# The stage "screen" asks for these, when there is time.
	is_silent = 1
	is_all_screened = screen_sites(MIN_SHARE, classic == "yes")
	is_silent = 0
	ANY_STEP = 1e9
	bar_faulty_sites(classic == "yes" ? ANY_STEP : 0)
	if (classic == "yes" && margin == "")
		margin = 1
	begin_plan()
	if (margin == "" && is_all_screened)
		add_samples()
	choose_margin()
	if (classic == "yes") {
		combine_classically()
	} else {
		read_objectors()
		add_greedily()
		improve_plan()
		keep_other_points()
	}
	exit
}

END {
	# With more singles, or other doubts, the steps may no longer be those that led to a fault.
	bar_faulty_sites(ANY_STEP)
	if (!all_ok(current))
		current = "none"
	create("proposal")
	put("proposal", "plan", current)
	put("proposal", "qos", loss[point(current)])
	put("proposal", "expected", expected(current))
	put("proposal", "margin", margin)
	put("proposal", "training_bound", training_bound)
	end_row("proposal")
	write_milestone()
	write_points()
	create("singles")
	for (i = 1; i <= single_count; i++)
		write_single(singles[i])
}
