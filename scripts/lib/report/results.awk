# SPDX-License-Identifier: GPL-3.0-or-later
#
# Turns the search's tables into the user's.  Takes on=, the alternative that the search was on or
# "-", and front_name=, the folder of the plans on the front.

function index_by(table, columns,    name, count, row, i, key) {
	load(table)
	count = split(columns, name, " ")
	for (row = 1; row <= rows[table]; row++) {
		key = table
		for (i = 1; i <= count; i++)
			key = key SUBSEP get(table, row, name[i])
		row_of[key] = row
	}
}

function has(table, key) {
	return (table SUBSEP key) in row_of
}

function of(table, key, column) {
	return get(table, row_of[table SUBSEP key], column)
}

# Also as one of a group.
function is_member(plan, site,    member, i) {
	for (i = split(plan, member, " "); i > 0 && plan ~ /^[0-9]/; i--)
		if (of_site(site_of(member[i]), "target") == "group" && index(" " of_site(site_of(member[i]), "members") " ", " " site " "))
			return 1
	return index(" " plan, " " site ":") || (plan == "last" && site in is_in_last)
}

# The later of its verifications, as a key; or empty.
function result_of(plan) {
	return has("plans", plan SUBSEP "settle") ? plan SUBSEP "settle" : \
		has("plans", plan SUBSEP "verify") ? plan SUBSEP "verify" : ""
}

function put_timing(table, key, speedup, low, high) {
	put(table, speedup, of("timings", key, "speedup"))
	put(table, low, of("timings", key, "low"))
	put(table, high, of("timings", key, "high"))
}

function put_origin(table, key) {
	put_from(table, "timings", row_of["timings" SUBSEP key], "host compiler load")
}

# A single that was verified as a plan by itself has been timed, and has that verdict.
function merge_verification(row,    key) {
	key = result_of(get("singles", row, "single"))
	if (key == "" || !has("timings", key SUBSEP "training"))
		return
	cell["singles", row, "basis"] = "measured"
	cell["singles", row, "speedup"] = of("timings", key SUBSEP "training", "speedup")
	cell["singles", row, "low"] = of("timings", key SUBSEP "training", "low")
	cell["singles", row, "high"] = of("timings", key SUBSEP "training", "high")
	if (get("singles", row, "verdict") == "ok" && of("plans", key, "verdict") == "no-gain") {
		cell["singles", row, "verdict"] = "no-gain"
		cell["singles", row, "reason"] = of("plans", key, "reason")
	}
}

function write_singles(    row, site, input) {
	create("single")
	for (row = 1; row <= rows["singles"]; row++) {
		merge_verification(row)
		site = get("singles", row, "id")
		input = get("singles", row, "only_input")
		put_from("single", "sites", site_row[site], "share target")
		put("single", "loop", of_site(site, "name"))
		put_from("single", "singles", row,
			 "strategy rate qos speedup verdict extrapolate basis estimate reason instructions host compiler load modifier")
		put("single", "speedup_low", get("singles", row, "low"))
		put("single", "speedup_high", get("singles", row, "high"))
		put("single", "only_input", input == "-" ? "" : of("inputs", input, "name"))
		end_row("single")
	}
}

# The step that led to a verified plan gets its measured figures, or its failure.
function put_step(table, row,    key, is_measured) {
	put_from(table, "steps", row, "step action verdict reason")
	put(table, "cumulative_qos", get("steps", row, "qos"))
	if (get("steps", row, "expected") != "-") {
		put(table, "cumulative_speedup", sprintf("%.4f", get("steps", row, "expected")))
		put(table, "cumulative_basis", "estimate")
	}
	key = get("steps", row, "verdict") == "ok" ? result_of(get("steps", row, "plan")) : ""
	if (key != "" && of("plans", key, "verdict") != "ok") {
		put_from(table, "plans", row_of["plans" SUBSEP key], "verdict reason")
	} else if (key != "") {
		put(table, "cumulative_basis", "measured")
		put(table, "cumulative_speedup", of("timings", key SUBSEP "training", "speedup"))
		return key SUBSEP "training"
	}
	return ""
}

function write_steps(    row, single, timing) {
	create("cumulative")
	for (row = 1; row <= rows["steps"]; row++) {
		single = get("steps", row, "single")
		if ((timing = put_step("cumulative", row)) != "")
			put_timing("cumulative", timing, "cumulative_speedup", "cumulative_low", "cumulative_high")
		put("cumulative", "loop", of_site(site_of(single), "name"))
		put("cumulative", "target", of_site(site_of(single), "target"))
		put_from("cumulative", "singles", row_of["singles", single], "strategy rate qos speedup extrapolate basis modifier")
		end_row("cumulative")
	}
}

function write_inputs(    row, input, key) {
	create("each_input")
	for (row = 1; row <= rows["inputs"]; row++) {
		input = get("inputs", row, "input")
		key = judged SUBSEP input
		put("each_input", "input", get("inputs", row, "name"))
		put("each_input", "role", get("inputs", row, "role"))
		put("each_input", "qos", 0)
		if (has("losses", key))
			put_from("each_input", "losses", row_of["losses" SUBSEP key], "qos worst_qos worst_item")
		if (has("biases", input))
			put_from("each_input", "biases", row_of["biases", input], "bias corrected_qos")
		if (chosen != "none") {
			put_timing("each_input", key, "speedup", "speedup_low", "speedup_high")
			put_from("each_input", "timings", row_of["timings" SUBSEP key], "pairs host compiler load")
		} else {
			put("each_input", "speedup", 1)
			put("each_input", "speedup_low", 1)
			put("each_input", "speedup_high", 1)
			put("each_input", "pairs", 0)
		}
		end_row("each_input")
	}
}

# The plan was fitted to most of these inputs, so their spread alone would flatter it.
function write_outlook(    row, key, qos, sum, squares, worst, margin) {
	margin = rows["proposal"] && get("proposal", 1, "margin") != "-" ? get_number("proposal", 1, "margin") : 1
	for (row = 1; row <= rows["inputs"]; row++) {
		key = judged SUBSEP get("inputs", row, "input")
		qos = has("losses", key) ? of("losses", key, "qos") + 0 : 0
		sum += qos
		squares += qos ^ 2
		worst = max(worst, qos)
	}
	create("outlook")
	put("outlook", "inputs", rows["inputs"])
	put("outlook", "likely_worst", rows["inputs"] < enough_inputs() ? "" : \
	    margin * max(worst + 0, likely_worst(rows["inputs"], sum, squares)))
	end_row("outlook")
}

# The members that no level can switch.
function fixed_part(plan,    member, size, i, part) {
	size = plan ~ /^[0-9]/ ? split(plan, member, " ") : 0
	for (i = 1; i <= size; i++)
		if (of_site(site_of(member[i]), "target") ~ /option|function/)
			part = part " " member[i]
	return part
}

# Over the original command.
function total_of(key) {
	return has("timings", key SUBSEP "total") ? key SUBSEP "total" : has("timings", key SUBSEP "all") ? key SUBSEP "all" : ""
}

# The least loss first, and those without one last.
function comes_before(a, b,    loss_a, loss_b) {
	loss_a = of("plans", a, "qos")
	loss_b = of("plans", b, "qos")
	if (loss_a == "-" || loss_b == "-")
		return loss_a != "-"
	if (loss_a != loss_b)
		return loss_a + 0 < loss_b + 0
	return total_of(a) != "" && total_of(b) != "" &&
		of("timings", total_of(a), "speedup") + 0 > of("timings", total_of(b), "speedup") + 0
}

function add_point(key,    i) {
	for (i = ++point_count; i > 1 && comes_before(key, points[i - 1]); i--)
		points[i] = points[i - 1]
	points[i] = key
}

# A point is optimal if none with less loss is as fast.  A plan has a level if no other plan is.
function write_point(label, key,    plan, speedup, member) {
	plan = of("plans", key, "plan")
	speedup = total_of(key) != "" && of("plans", key, "verdict") == "ok" ? of("timings", total_of(key), "speedup") + 0 : 0
	put("each_point", "label", label)
	put_from("each_point", "plans", row_of["plans" SUBSEP key], "qos verdict reason")
	if (total_of(key) != "") {
		put_timing("each_point", total_of(key), "speedup", "speedup_low", "speedup_high")
		put_origin("each_point", total_of(key))
	}
	put("each_point", "optimal", speedup > fastest ? "yes" : "no")
	fastest = max(fastest, speedup)
	put("each_point", "chosen", key == judged ? "yes" : "no")
	if (sub(/^option:/, "", plan)) {
		put("each_point", "kind", "alternative")
		put("each_point", "alternative", plan)
		put("each_point", "loops", 0)
		end_row("each_point")
		return
	}
	put("each_point", "kind", "perforation")
	put("each_point", "alternative", on)
	put("each_point", "loops", plan == "last" ? last_count : split(plan, member, " "))
	put("each_point", "plan", front_name "/" label ".conf")
	if (speedup > fastest_plan && fixed_part(plan) == fixed_part(chosen)) {
		put("each_point", "level", ++level)
		fastest_plan = speedup
	}
	end_row("each_point")
	put("plan_files", "file", front_name "/" label ".conf")
	put_from("plan_files", "plans", row_of["plans" SUBSEP key], "plan stage")
	end_row("plan_files")
}

function write_front(    row) {
	for (row = 1; row <= rows["front"]; row++)
		add_point(get("front", row, "plan") SUBSEP get("front", row, "stage"))
	for (row = 1; row <= rows["plans"]; row++)
		if (get("plans", row, "stage") == "option")
			add_point(get("plans", row, "plan") SUBSEP "option")
	create("each_point")
	create("plan_files")
	fastest = fastest_plan = 1
	for (row = 1; row <= point_count; row++)
		write_point(row, points[row])
}

# What became of the best plan that had this single, if one did.
function fate_in_plans(single,    row, plan, key) {
	for (row = 1; row <= rows["setbacks"]; row++) {
		plan = get("setbacks", row, "plan")
		key = plan SUBSEP get("setbacks", row, "stage")
		if (index(" " plan " ", " " single " "))
			return "its plan failed the final check (" of("plans", key, "verdict") ": " of("plans", key, "reason") ")"
	}
	if (!rows["proposal"] || !index(" " get("proposal", 1, "plan") " ", " " single " "))
		return ""
	return result_of(get("proposal", 1, "plan")) == "" ? "its plan was not verified in time" : \
		"a plan without it proved faster"
}

# How far the single came; the furthest speaks for its site.
function nearness_of(row,    verdict, fate) {
	verdict = get("singles", row, "verdict")
	fate = get("singles", row, "fate")
	if (verdict == "memory-error" || verdict == "unchecked")
		return 9
	if (fate_in_plans(get("singles", row, "single")) != "")
		return 8
	if (fate == "not reached in time")
		return 7
	if (fate != "-")
		return fate ~ /^beside/ ? 4 : 6
	if (verdict != "ok" && (get("singles", row, "instructions") != "-" || get("singles", row, "basis") == "measured"))
		return 5
	return verdict == "no-gain" ? 3 : verdict == "ok" ? 2 : get("singles", row, "qos") != "-"
}

function why_of(row, site,    verdict, why) {
	verdict = get("singles", row, "verdict")
	why = fate_in_plans(get("singles", row, "single"))
	if (verdict == "ok" && why != "")
		return why
	if (verdict == "ok") {
		why = get("singles", row, "fate")
		if (rows["setbacks"] && rows["proposal"] && get("proposal", 1, "plan") != chosen)
			sub(/the plan/, "a plan that was given up", why)
		return why
	}
	if (site in is_unfinished && nearness_of(row) < 9)
		return "its other settings were not reached in time"
	why = get("singles", row, "reason")
	return verdict == "over-bound" && why == "-" ? "it loses too much in every way that was tried" : why
}

# A macro's loop is a site as a whole, and again in each function.  Only the largest is listed.
function write_left_whole(    row, site, near, best, nearest, is_listed) {
	for (row = 1; row <= rows["sites"]; row++)
		if (is_member(chosen, get("sites", row, "id")) && get("sites", row, "function") == "-")
			is_listed[get("sites", row, "position")] = 1
	for (row = 1; row <= rows["screened"]; row++)
		if (get("screened", row, "finished") == "no")
			is_unfinished[get("screened", row, "id")] = 1
	for (row = 1; row <= rows["singles"]; row++) {
		site = get("singles", row, "id")
		near = nearness_of(row)
		if (!(site in best) || near > nearest[site] ||
		    (near == nearest[site] && get("singles", row, "qos") + 0 < get("singles", best[site], "qos") + 0)) {
			best[site] = row
			nearest[site] = near
		}
	}
	create("left_whole")
	for (row = 1; row <= rows["sites"]; row++) {
		site = get("sites", row, "id")
		if (is_member(chosen, site) || !(site in best || site in is_unfinished) ||
		    get("sites", row, "position") in is_listed)
			continue
		is_listed[get("sites", row, "position")] = 1
		put_from("left_whole", "sites", row, "function position share")
		put("left_whole", "why", "not reached in time")
		if (site in best) {
			put_from("left_whole", "singles", best[site], "qos speedup basis verdict")
			put("left_whole", "setting", shown_setting(get("singles", best[site], "single")))
			put("left_whole", "why", why_of(best[site], site))
		}
		end_row("left_whole")
	}
}

# An earlier search's plan knows its loops by their shapes, wherever they now are.
function read_last_plan(    path, line, part, has_shape, row) {
	path = ENVIRON["TABLES"] "/last.knobs"
	while ((getline line <path) > 0) {
		split(line, part, "\t")
		has_shape[part[2] == "option" ? substr(part[1], 1, index(part[1], "=") - 1) : part[2]] = 1
		last_count++
	}
	for (row = 1; row <= rows["sites"]; row++)
		if (get("sites", row, get("sites", row, "target") == "option" ? "name" : "shape") in has_shape)
			is_in_last[get("sites", row, "id")] = 1
}

BEGIN {
	need_parameters("on front_name", on SUBSEP front_name)
	index_by("inputs", "input")
	read_sites()
	index_by("singles", "single")
	index_by("plans", "plan stage")
	index_by("losses", "plan stage input")
	index_by("timings", "plan stage scope")
	index_by("biases", "input")
	split("steps proposal screened front setbacks choice", others, " ")
	for (i in others)
		load(others[i])
	read_last_plan()

	chosen = get("choice", 1, "plan")
	judged = chosen != "none" ? chosen SUBSEP get("choice", 1, "stage") : "option:" on SUBSEP "option"
	write_singles()
	write_steps()
	write_inputs()
	write_outlook()
	write_front()
	write_left_whole()
	exit
}
