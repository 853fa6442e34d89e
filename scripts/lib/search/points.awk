# SPDX-License-Identifier: GPL-3.0-or-later
#
# A point is a plan that has been tried in the switch build, on all the training inputs.  Loops
# share their work and their errors, so neither figure follows from the singles'.  Its figures
# are under the name point(PLAN), and its verdict is "ok" if training may accept its loss.

function point(plan) {
	return "(" plan ")"
}

function members_of(plan, member) {
	return split(plan == "none" ? "" : plan, member, " ")
}

# The single of PLAN on that site, or "none".
function member_on(plan, site,    member, i) {
	for (i = members_of(plan, member); i > 0; i--)
		if (site_of(member[i]) == site)
			return member[i]
	return "none"
}

# With SINGLE, which may be "none", in place of any on SITE.
function replaced(plan, site, single,    member, size, i, result) {
	size = members_of(plan, member)
	for (i = 1; i <= size; i++) {
		if (single != "none" && site_of(member[i]) >= site) {
			result = result " " single
			single = "none"
		}
		if (site_of(member[i]) != site)
			result = result " " member[i]
	}
	if (single != "none")
		result = result " " single
	return result == "" ? "none" : substr(result, 2)
}

function with(plan, single) {
	return replaced(plan, site_of(single), single)
}

function without(plan, single) {
	return replaced(plan, site_of(single), "none")
}

# One loop may raise a number that another lowers, and then the two look harmless together.  That
# is luck, which other inputs will not share.  With signs at random, losses add as their squares do.
function relies_on_luck(plan,    member, i, squares) {
	for (i = members_of(plan, member); i > 0; i--)
		squares += added_loss(member[i]) ^ 2
	return margin > 1 && base + sqrt(squares) > training_bound
}

# On the scale of the training bound, so that a loss which varies counts for more.
function risk_of(name) {
	return is_margin_given ? loss[name] : max(loss[name], base + (reach[name] - base) / margin)
}

function hardest_input(passed_over,    i, input, best) {
	for (i = 1; i <= training_count; i++)
		if (!((input = training[i]) in passed_over) &&
		    (best == "" || trial_loss(current, input) > trial_loss(current, best)))
			best = input
	return best
}

function fails_on(plan, input) {
	return of_trial(plan, input, "verdict") != "ok" || trial_loss(plan, input) > training_bound
}

# The first input on which it fails, or "".  FIRST is tried first, and then those where the current
# plan loses most.  If a trial is yet to be made, the stage ends here.
function failing_input(plan, first,    i, input, is_passed, missing) {
	for (i = 1; i <= training_count && missing < workers + 0; i++) {
		input = i == 1 && first != "" ? first : hardest_input(is_passed)
		is_passed[input] = 1
		if (!has_trial(plan, input))
			missing++
		else if (!missing && fails_on(plan, input))
			return input
	}
	if (!missing)
		return ""
	look_beyond(plan)
	exit
}

# A validation input that has turned a final plan down has taken part in the choice.  From then on
# every plan must pass it, which shows the knobs at fault as no retreat along the steps would.
function read_objectors(    row, input, is_validation) {
	for (row = 1; row <= rows["inputs"]; row++)
		is_validation[get("inputs", row, "input")] = get("inputs", row, "role") == "validation"
	for (row = 1; row <= rows["plans"]; row++)
		if (is_validation[input = get("plans", row, "failed_on")] && get("plans", row, "stage") == "settle" &&
		    get("plans", row, "verdict") == "over-bound") {
			objector[++objector_count] = input
			is_validation[input] = 0
		}
}

# If a trial is yet to be made, the stage ends here.
function meets_objection(plan,    i) {
	for (i = 1; i <= objector_count; i++) {
		if (!has_trial(plan, objector[i]))
			exit
		if (fails_on(plan, objector[i]))
			return 1
	}
	return 0
}

function feels_rounding(single, input) {
	return of_trial(single, input, "verdict") != "ok" || abs(trial_loss(single, input) - base) > negligible
}

# A plan's trials run without its relaxed arithmetic, which must therefore be harmless alone on every
# input that has a say.  If a trial is yet to be made, the stage ends here.
function has_harmful_rounding(plan,    member, i, j, input, is_missing) {
	for (i = members_of(plan, member); i > 0; i--) {
		if (of_site(site_of(member[i]), "target") != "function")
			continue
		for (j = 1; j <= training_count + objector_count; j++) {
			input = j <= training_count ? training[j] : objector[j - training_count]
			if (!has_trial(member[i], input))
				is_missing = 1
			else if (feels_rounding(member[i], input))
				return 1
		}
	}
	if (is_missing)
		exit
	return 0
}

# For a plan that has been tried on this input only.  Its count is in proportion to the current plan's.
function summarise_partly(name, plan, input) {
	summarise(name, plan, input)
	if (count[name] != "-" && count[point(current)] != "-")
		count[name] *= count[point(current)] * (1 - trial_saving(current, input))
}

function rule_out(name, why) {
	verdict[name] = "over-bound"
	reason[name] = why
	loss[name] = count[name] = "-"
}

# Returns its name.  One that fails has the figures of the input that showed it.
function judge_point(plan, first,    name, input) {
	name = point(plan)
	if (name in verdict)
		return name
	if (plan == "none") {
		verdict[name] = "ok"
		reason[name] = "-"
		loss[name] = reach[name] = base + 0
		count[name] = 1
	} else if (relies_on_luck(plan)) {
		rule_out(name, "it would need losses that cancel")
	} else if (has_harmful_rounding(plan)) {
		rule_out(name, ROUNDING_REASON)
	} else if ((input = failing_input(plan, first)) == "") {
		summarise(name, plan)
		if (varies_too_much(name, plan)) {
			verdict[name] = "over-bound"
			reason[name] = "its loss varies too much between the inputs"
		} else if (meets_objection(plan)) {
			verdict[name] = "over-bound"
			reason[name] = "it loses too much on a validation input"
		}
	} else {
		summarise_partly(name, plan, input)
		if (verdict[name] == "ok") {
			verdict[name] = "over-bound"
			reason[name] = "it leaves no margin for other inputs"
		}
	}
	return name
}

# The count shows how the members overlap, and their gains what a statement is worth.
function expected(plan, name,    member, i, counts, gains, unseen, together) {
	for (i = members_of(plan, member); i > 0; i--) {
		counts += log(count[member[i]])
		gains += log(member[i] in is_unseen ? count[member[i]] : gain[member[i]])
		if (member[i] in is_unseen)
			unseen += log(gain[member[i]] / count[member[i]])
	}
	together = count[name == "" ? point(plan) : name]
	return exp(unseen + (together == "-" || counts <= 0 ? gains : log(together) * gains / counts))
}

# The statements that SINGLE saves beside the others, at what its statements are worth alone.
function gain_of_member(single, plan,    rest) {
	rest = without(plan, single)
	if (count[point(plan)] == "-" || count[point(rest)] == "-" || count[single] <= 1 || single in is_unseen)
		return expected(plan) / expected(rest)
	return (count[point(plan)] / count[point(rest)]) ^ (log(gain[single]) / log(count[single]))
}

function time_of(single) {
	return single == "none" ? 1 : 1 / gain[single]
}

# The share of the original's time that SINGLE saves in PLAN, over what its site has in REST.  The
# site's probe shows how much of its saving alone is left beside the others.
function saving_on_probe(single, plan, rest,    input, old, alone, part) {
	input = probe[site_of(single)]
	old = member_on(rest, site_of(single))
	alone = trial_saving(single, input) - trial_saving(old, input)
	part = 1
	if (single in is_unseen)
		part = 1 - trial_saving(rest, input)
	else if (alone > 0 && is_counted(plan, input) && is_counted(rest, input))
		part = (trial_saving(plan, input) - trial_saving(rest, input)) / alone
	return part * (time_of(old) - time_of(single))
}

function all_ok(plan,    member, i) {
	for (i = members_of(plan, member); i > 0; i--)
		if (verdict[member[i]] != "ok" || fault_key(member[i]) in is_faulty)
			return 0
	return 1
}

# For the front.
function keep_point(plan) {
	if (!(plan in is_kept))
		kept[++kept_count] = plan
	is_kept[plan] = 1
}

# A row of cumulative.tsv.  If its verdict is "ok", its plan becomes the current one.
function record_step(single, plan, action, step_verdict, why,    name) {
	if (!((name = point(plan)) in verdict))
		summarise_partly(name = "probed", plan, probe[site_of(single)])
	put("steps", "step", ++step_count)
	put("steps", "single", single)
	put("steps", "plan", plan)
	put("steps", "action", action)
	put("steps", "verdict", step_verdict)
	put("steps", "reason", why)
	put("steps", "qos", loss[name])
	put("steps", "expected", has_loss(name) ? expected(plan, name) : "")
	end_row("steps")
	if (step_verdict != "ok") {
		fate[single] = "in the plan, " step_verdict (why == "-" ? "" : ": " why)
		return
	}
	current = plan
	if (plan != "none" && has_only_options(plan))
		reach_of_options = reach[name]
	step_of[plan] = step_count
	delete fate[single]
	keep_point(plan)
}

function is_point(plan) {
	return is_kept[plan] && point(plan) in verdict && verdict[point(plan)] == "ok" && all_ok(plan)
}

function is_as_bold_as(plan, other,    member, i, own) {
	for (i = members_of(other, member); i > 0; i--)
		if ((own = member_on(plan, site_of(member[i]))) == "none" || rate[own] < rate[member[i]])
			return 0
	return 1
}

# It only builds on a plan that broke the bound when it was verified.
function is_doomed(plan,    row, failed) {
	for (row = 1; row <= rows["plans"]; row++) {
		failed = get("plans", row, "plan")
		if (failed ~ /^[0-9]/ && get("plans", row, "verdict") == "over-bound" && is_as_bold_as(plan, failed))
			return 1
	}
	return 0
}

# The plan that is most worth verifying on the way.
function write_milestone(    i, best) {
	best = is_doomed(current) ? "none" : current
	for (i = 1; best != current && i <= kept_count; i++)
		if (is_point(kept[i]) && !is_doomed(kept[i]) && expected(kept[i]) > expected(best))
			best = kept[i]
	create("milestone")
	put("milestone", "plan", best)
	put("milestone", "expected", expected(best))
	end_row("milestone")
}

function write_points(    i, plan) {
	create("points")
	for (i = 1; i <= kept_count; i++) {
		plan = kept[i]
		if (!is_point(plan))
			continue
		put("points", "plan", plan)
		put("points", "qos", loss[point(plan)])
		put("points", "expected", expected(plan))
		put("points", "step", plan in step_of ? step_of[plan] : "")
		end_row("points")
	}
}
