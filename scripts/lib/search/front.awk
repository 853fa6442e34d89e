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
	return plan in point_row ? of_point(plan, "expected") : of_timing(plan, "verify", "speedup")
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

function next_point(plan, spacing) {
	return of_point(plan, "qos") ? best_point(of_point(plan, "qos") * LOSS_STEP, of_point(plan, "expected") / spacing) : ""
}

# After a near miss, a plan with less loss.  Where training gave no hint of the failure, its losses
# say little of which plan is safer, so any that is somewhat slower may be.
function fallback_from(plan,    qos, milder) {
	qos = of_result(plan, "settle", "qos")
	if (qos != "-" && qos + 0 < GROSS_FAILURE * bound)
		milder = next_point(plan, 1)
	else
		milder = best_point(of_point(plan, "qos"), of_point(plan, "expected") / FALLBACK_SPACING)
	return milder != "" || ++last_resorts > MAX_LAST_RESORTS ? milder : best_point(bound + 0, 1e300)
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
		if (get("plans", row, "stage") get("plans", row, "verdict") == "verifyok" &&
		    !((plan, "settle") in result_row && plan in is_tried) && is_clearly_faster(plan, "verify") &&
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

function verify_front(    plan, spacing, tries) {
	plan = chosen
	if (!(plan in point_row))
		return
	spacing = max(of_point(plan, "expected") ^ (1 / MAX_POINTS), MIN_SPACING)
	while (++tries < MAX_POINTS && (plan = next_point(plan, spacing)) != "")
		if (holds_at(plan, "verify"))
			list_plan(plan, "verify")
}

function choose_among_verified(    row, plan, stage, best) {
	for (row = 1; row <= rows["plans"]; row++) {
		plan = get("plans", row, "plan")
		stage = (plan, "settle") in result_row ? "settle" : "verify"
		if (get("plans", row, "stage") != stage || of_result(plan, stage, "verdict") != "ok")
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
