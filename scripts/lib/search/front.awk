# SPDX-License-Identifier: GPL-3.0-or-later
#
# The stage that has plans verified, from the proposal down along the front, and chooses one.
# The validation inputs only ever say no.  Takes bound=, and cut=yes if there is no time to ask
# for more: then the choice is the fastest that was verified on the way.
#
# Writes "requests", "front", "choice", and in "setbacks" the better plans that failed.

function read_results(    row) {
	load("inputs")
	for (row = 1; row <= rows["inputs"]; row++)
		role[get("inputs", row, "input")] = get("inputs", row, "role")
	load("plans")
	for (row = 1; row <= rows["plans"]; row++) {
		result_row[get("plans", row, "plan"), get("plans", row, "stage")] = row

		# Such a failure changes what is proposed next.
		if (role[get("plans", row, "failed_on")] == "validation" && get("plans", row, "stage") == "settle")
			validation_chose = 1
	}
	load("timings")
	for (row = 1; row <= rows["timings"]; row++)
		if (get("timings", row, "scope") == "training")
			timing_row[get("timings", row, "plan"), get("timings", row, "stage")] = row
	load("points")
	for (row = 1; row <= rows["points"]; row++)
		point_row[get("points", row, "plan")] = row
	load("proposal")
	load("faults")
}

# One that passed on the shortest input may have a loop that has since failed on another.
function has_fault(plan,    row, member, i) {
	for (row = 1; row <= rows["faults"]; row++)
		for (i = split(plan, member, " "); i > 0; i--)
			if (fault_key(member[i]) == fault_key(get("faults", row, "single")))
				return 1
	return 0
}

# It was verified on the way, and nothing speaks against it since.
function is_verified(row,    plan) {
	plan = get("plans", row, "plan")
	return get("plans", row, "stage") get("plans", row, "verdict") == "verifyok" && !has_fault(plan) &&
		!((plan, "settle") in result_row && plan in is_tried)
}

function of_result(plan, stage, column) {
	return get("plans", result_row[plan, stage], column)
}

function of_timing(plan, stage, column) {
	return get_number("timings", timing_row[plan, stage], column)
}

function of_point(plan, column) {
	return get_number("points", point_row[plan], column)
}

function expected_of(plan) {
	if (plan in point_row)
		return of_point(plan, "expected")
	return plan == "last" ? of_timing(plan, "verify", "speedup") : of_result(plan, "verify", "expected") + 0
}

# If that is yet to be found out, the stage ends here.
function holds_at(plan, stage) {
	is_tried[plan] = 1
	if ((plan, stage) in result_row)
		return of_result(plan, stage, "verdict") == "ok"
	if (cut != "yes") {
		put("requests", "action", stage)
		put("requests", "plan", plan)
		put("requests", "expected", expected_of(plan))
		end_row("requests")
	}
	exit
}

function list_plan(plan, stage) {
	if (!(plan in stage_of))
		listed[++listed_count] = plan
	stage_of[plan] = stage
}

function note_setback(plan, stage) {
	put("setbacks", "plan", plan)
	put("setbacks", "stage", stage)
	put("setbacks", "step", plan in point_row ? get("points", point_row[plan], "step") : "")
	end_row("setbacks")
	if (role[of_result(plan, stage, "failed_on")] == "validation")
		validation_chose = 1
}

# The fastest that is not tried yet.
function best_point(most_loss, most_speedup,    row, plan, speedup, best) {
	for (row = 1; row <= rows["points"]; row++) {
		plan = get("points", row, "plan")
		speedup = of_point(plan, "expected")
		if (plan in is_tried || of_point(plan, "qos") > most_loss || speedup > most_speedup ||
		    speedup < MIN_GAIN)
			continue
		if (best == "" || speedup > of_point(best, "expected") ||
		    (speedup == of_point(best, "expected") && of_point(plan, "qos") < of_point(best, "qos")))
			best = plan
	}
	return best
}

function next_point(plan) {
	return of_point(plan, "qos") ? best_point(of_point(plan, "qos") * LOSS_STEP, of_point(plan, "expected")) : ""
}

# After a near miss, a plan with less loss.  Where training gave no hint of the failure, its losses
# say little of which plan is safer, so any that is somewhat slower may be.
function fallback_from(plan,    qos, milder) {
	qos = of_result(plan, "settle", "qos")
	if (qos != "-" && qos + 0 < GROSS_FAILURE * bound)
		milder = next_point(plan)
	else
		milder = best_point(of_point(plan, "qos"), of_point(plan, "expected") / FALLBACK_SPACING)
	return milder != "" || ++last_resorts > MAX_LAST_RESORTS ? milder : best_point(bound + 0, 1e300)
}

# The plans after those were chosen anew, so they are no longer among the points.
function note_given_up(    row, plan) {
	for (row = 1; row <= rows["plans"]; row++)
		if (get("plans", row, "stage") == "settle" && role[get("plans", row, "failed_on")] == "validation" &&
		    !((plan = get("plans", row, "plan")) in point_row)) {
			is_tried[plan] = 1
			note_setback(plan, "settle")
		}
}

# After one that is no faster, the rest promise even less, and each try is a chance to be lucky.
function settle_best(    plan) {
	plan = get("proposal", 1, "plan")
	if (!(plan in point_row) || plan == "none")
		return
	while (plan != "" && !holds_at(plan, "settle")) {
		note_setback(plan, "settle")
		plan = of_result(plan, "settle", "verdict") == "no-gain" ? "" : fallback_from(plan)
	}
	if (plan != "")
		list_plan(chosen = plan, "settle")
}

function is_clearly_faster(plan, stage) {
	return chosen == "" || of_timing(plan, stage, "low") > of_timing(chosen, "settle", "high")
}

# A plan that was verified on the way, or is an earlier search's, may beat the one that was
# expected to be the fastest.  Its luck in one timing is not enough.
function settle_rivals(    row, plan, rival) {
	for (row = 1; row <= rows["plans"]; row++) {
		plan = get("plans", row, "plan")
		if (is_verified(row) && is_clearly_faster(plan, "verify") &&
		    (rival == "" || of_timing(plan, "verify", "low") > of_timing(rival, "verify", "low")))
			rival = plan
	}
	if (rival == "")
		return
	if (!holds_at(rival, "settle"))
		note_setback(rival, "settle")
	else if (chosen == "" || of_timing(rival, "settle", "speedup") > of_timing(chosen, "settle", "speedup"))
		list_plan(chosen = rival, "settle")
}

function is_milder(qos, speedup) {
	return qos < of_point(chosen, "qos") * LOSS_STEP && speedup * MIN_SPACING <= of_point(chosen, "expected")
}

# As a factor of speedup, from the original and from the plans on the front.
function distance_of(speedup,    i, other, least) {
	least = speedup
	for (i = 1; i <= listed_count; i++) {
		other = expected_of(listed[i])
		least = min(least, max(speedup / other, other / speedup))
	}
	return least
}

function loneliest_point(    row, plan, speedup, distance, best, most) {
	most = MIN_SPACING
	for (row = 1; row <= rows["points"]; row++) {
		plan = get("points", row, "plan")
		speedup = of_point(plan, "expected")
		if (!(plan in is_tried) && is_milder(of_point(plan, "qos"), speedup) &&
		    (distance = distance_of(speedup)) > most) {
			best = plan
			most = distance
		}
	}
	return best
}

function training_loss_of(plan,    row, worst) {
	for (row = 1; row <= rows["losses"]; row++)
		if (get("losses", row, "plan") == plan && role[get("losses", row, "input")] == "training")
			worst = max(worst, get("losses", row, "qos") + 0)
	return worst + 0
}

# Those that were verified on the way cost nothing more, so they come first.
function verify_front(    row, plan, tries) {
	if (!(chosen in point_row))
		return
	load("losses")
	for (row = 1; row <= rows["plans"] && listed_count < MAX_POINTS; row++) {
		plan = get("plans", row, "plan")
		if (is_verified(row) && is_milder(training_loss_of(plan), expected_of(plan))) {
			is_tried[plan] = 1
			list_plan(plan, "verify")
		}
	}
	while (listed_count < WANTED_POINTS && (plan = loneliest_point()) != "" && ++tries < MAX_POINTS)
		if (holds_at(plan, "verify"))
			list_plan(plan, "verify")
}

function choose_among_verified(    row, plan, stage, best) {
	for (row = 1; row <= rows["plans"]; row++) {
		plan = get("plans", row, "plan")
		stage = (plan, "settle") in result_row ? "settle" : "verify"
		if (get("plans", row, "stage") != stage || of_result(plan, stage, "verdict") != "ok" ||
		    (stage == "verify" && has_fault(plan)))
			continue
		list_plan(plan, stage)
		if (best == "" || of_timing(plan, stage, "speedup") > of_timing(best, stage_of[best], "speedup"))
			best = plan
	}
	if (chosen != "")
		return
	chosen = best
	for (row = 1; row <= rows["plans"]; row++)
		if (get("plans", row, "stage") == "verify" && get("plans", row, "verdict") != "ok" &&
		    get("plans", row, "plan") != "last" &&
		    (best == "" || get_number("plans", row, "expected") > of_result(best, stage_of[best], "expected") + 0))
			note_setback(get("plans", row, "plan"), "verify")
}

BEGIN {
	WANTED_POINTS = 3
	MAX_POINTS = 5
	MIN_GAIN = 1.01

	# The next point along the front has at most this much of the loss, and is this much slower.
	LOSS_STEP = 0.85
	MIN_SPACING = 1.15
	FALLBACK_SPACING = 1.05

	# A loss of this many times the bound is one loop gone wrong, and not too many small errors.
	GROSS_FAILURE = 2

	# Points off the front that are tried when none on it holds.
	MAX_LAST_RESORTS = 8

	need_parameters("bound cut", bound SUBSEP cut)
	read_results()
	create("requests")
	create("setbacks")
	note_given_up()
	if (rows["proposal"])
		settle_best()
	settle_rivals()
	verify_front()
	exit
}

END {
	if (cut == "yes")
		choose_among_verified()
	create("front")
	for (i = 1; i <= listed_count; i++) {
		put("front", "plan", listed[i])
		put("front", "stage", stage_of[listed[i]])
		put("front", "chosen", listed[i] == chosen ? "yes" : "no")
		end_row("front")
	}
	create("choice")
	put("choice", "plan", chosen == "" ? "none" : chosen)
	put("choice", "stage", chosen == "" ? "" : stage_of[chosen])
	put("choice", "validation_chose", validation_chose ? "yes" : "no")
	end_row("choice")
}
