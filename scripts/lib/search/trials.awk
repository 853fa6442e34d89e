# SPDX-License-Identifier: GPL-3.0-or-later
#
# The trials so far, as the stages see them.
#
# A stage runs nothing.  It goes through its whole method each time, and where a measurement is
# not in the tables yet, it asks for that in the table "requests".  So its decisions follow from
# the tables alone, and whatever they hold is a state from which the search can go on or end.
#
# Takes bound=, base= and noise= as losses: the last two are there with no loop perforated.

function read_trials(    row, input) {
	need_parameters("bound base noise", bound SUBSEP base SUBSEP noise)

	# Losses below this are all as good as none: then the gain decides.
	negligible = bound / 50 + noise + 1e-12

	load("inputs")
	read_sites()
	load("trials")
	for (row = 1; row <= rows["inputs"]; row++)
		if (get("inputs", row, "role") == "training") {
			training[++training_count] = input = get("inputs", row, "input")
			seconds_of[input] = get_number("inputs", row, "seconds")
		}
	for (row = 1; row <= rows["trials"]; row++)
		trial_row[get("trials", row, "plan"), get("trials", row, "input")] = row
	create("requests")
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
	if (plan == "none" || (plan, input) in trial_row)
		return 1
	ask("trial", plan, input)
	return 0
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

function trial_loss(plan, input) {
	return plan == "none" ? base + 0 : of_trial(plan, input, "qos") + 0
}

function is_counted(plan, input) {
	return plan == "none" || of_trial(plan, input, "count") != "-"
}

# The share of the statements that it saves.  A run that left no count is taken to save none.
function trial_saving(plan, input) {
	return plan == "none" || !is_counted(plan, input) ? 0 : 1 - 1 / of_trial(plan, input, "count")
}

# Gives NAME the verdict, reason, loss, second worst loss and count of PLAN's trials on the input
# ONLY, or on all.  The count is the speedup in statements, and "reach" what an unseen input may lose.
function summarise(name, plan, only,    i, input, qos, logs, counted, tried, sum, squares) {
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
		sum += qos
		squares += qos ^ 2
		if (is_counted(plan, input)) {
			logs += log(of_trial(plan, input, "count"))
			counted++
		}
	}
	reach[name] = tried < 3 ? loss[name] : max(loss[name], likely_worst(tried, sum, squares))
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
