# SPDX-License-Identifier: GPL-3.0-or-later
#
# What the measurements say of the plan's knobs: writes "members" and "insights".  Takes bound= and
# noise=, and reads the plugin's facts about loops from $FACTS, as "KNOB<TAB>FACT".

function of_single(single, column) {
	return get("singles", single_row[single], column)
}

function has_figures(single) {
	return of_single(single, "qos") != "-" && of_single(single, "speedup") != "-"
}

function loss_of(single) {
	return of_single(single, "qos") + 0
}

function saving_of(single) {
	return 1 - 1 / of_single(single, "speedup")
}

function shown(loss) {
	return sprintf(loss ^ 2 >= 1e-6 ? "%.4f" : loss ? "%.1e" : "%d", loss)
}

function percent(share) {
	return sprintf(share < 0.1 ? "%.1f%%" : "%.0f%%", 100 * share)
}

function say(single, topic, text) {
	put("insights", "single", single)
	put("insights", "topic", topic)
	put("insights", "text", text)
	end_row("insights")
}

# A knob that was verified as a plan by itself has been timed.
function take_timings(    row, single) {
	for (row = 1; row <= rows["timings"]; row++) {
		single = get("timings", row, "plan")
		if (single in single_row && get("timings", row, "scope") == "all") {
			cell["singles", single_row[single], "speedup"] = get("timings", row, "speedup")
			cell["singles", single_row[single], "basis"] = "measured"
		}
	}
}

function read_facts(    line, part) {
	while ((getline line <ENVIRON["FACTS"]) > 0) {
		split(line, part, "\t")
		if (part[2] ~ /^sum /)
			sums[part[1]] = sums[part[1]] (sums[part[1]] == "" ? "" : ", ") substr(part[2], 5)
		has_fact[part[1], part[2]] = 1
	}
}

function size_of(single,    part) {
	return split(of_single(single, "rate"), part, "/") == 2 ? part[1] / part[2] : part[1] + 0
}

# The settings of its site that are of the same kind, in LADDER.
function ladder_of(single, ladder,    row, other, count, i) {
	for (row = 1; row <= rows["singles"]; row++) {
		other = get("singles", row, "single")
		if (site_of(other) != site_of(single) || of_single(other, "strategy") != of_single(single, "strategy") ||
		    of_single(other, "modifier") != of_single(single, "modifier"))
			continue
		for (i = ++count; i > 1 && size_of(ladder[i - 1]) > size_of(other); i--)
			ladder[i] = ladder[i - 1]
		ladder[i] = other
	}
	return count
}

function is_lossless(single,    ladder, i) {
	for (i = ladder_of(single, ladder); i > 0; i--)
		if (!has_figures(ladder[i]) || loss_of(ladder[i]) > noise + 0)
			return 0
	return 1
}

function say_ladder(single,    ladder, count, i, text) {
	count = ladder_of(single, ladder)
	for (i = 1; i <= count; i++)
		text = text (i > 1 ? "; " : "") of_single(ladder[i], "rate") ": " \
			(has_figures(ladder[i]) ? shown(loss_of(ladder[i])) : of_single(ladder[i], "verdict"))
	if (count > 1)
		say(single, "ladder", "Its losses at " text ".")
}

function kept_trips(single) {
	if (of_single(single, "strategy") == "cap")
		return of_single(single, "rate")
	return int(of_site(site_of(single), "trips") * (1 - size_of(single)) + 0.999)
}

function writes_less(    row) {
	for (row = 1; row <= rows["losses"]; row++)
		if (get("losses", row, "plan") == chosen && get("losses", row, "written") != "-" &&
		    get_number("losses", row, "written") < 1)
			return 1
	return 0
}

function say_why(single,    knob, target, is_small) {
	knob = knob_of(single)
	target = of_site(site_of(single), "target")
	is_small = loss_of(single) <= bound / 4
	if (target ~ /option|function/ || !has_figures(single))
		return
	if (has_note(of_site(site_of(single), "notes"), "io") && (!((knob, "repeats") in has_fact) || writes_less())) {
		say(single, "why", "It reads or writes files, so what it leaves out may be input or output. Make sure that it is not.")
	} else if ((knob, "choice") in has_fact) {
		say(single, "why", "Its result only steers a choice: it picks the best of its candidates, and now sees fewer.")
	} else if ((knob, "repeats") in has_fact && is_small && of_single(single, "strategy") != "random") {
		say(single, "why", "The loop has " (loss_of(single) > bound / 100 ? "nearly " : "") "converged by iteration " \
		    kept_trips(single) ": the rest change the output by " shown(loss_of(single)) ".")
	} else if (is_lossless(single)) {
		say(single, "why", "The work is redundant on these inputs: no setting that was tried loses anything.")
	} else if (sums[knob] != "") {
		say(single, "why", "It samples a sum: " sums[knob] "." (of_single(single, "extrapolate") == "yes" ? "" : \
		    " That is not scaled up, so it steers a choice, goes into a ratio, or is not judged."))
	} else if (of_single(single, "modifier") ~ /hold|interpolate/) {
		say(single, "why", "Neighbouring iterations store similar values.")
	} else if (target == "call") {
		say(single, "why", "What the call gives changes little from one time to the next, or counts for little.")
	} else if (target == "constant") {
		say(single, "why", "The number steers how much work is done: the new value saves " percent(saving_of(single)) " of it.")
	}
	say_ladder(single)
}

# Knobs in a nest multiply, and each then saves the same share of what is left.
function say_company(single,    beside) {
	if (of_site(site_of(single), "target") == "group")
		say(single, "needs", "These loops were tried as one, and may need each other.")
	if (!is_weighed || of_single(single, "own_gain") == "-" || !has_figures(single))
		return
	beside = 1 - 1 / of_single(single, "own_gain")
	if (saving_of(single) >= LEAST_OVERLAP && beside < saving_of(single) / 2)
		say(single, "overlaps", "It overlaps the others: alone it saves " percent(saving_of(single)) \
		    " of the work, and beside them only " percent(max(beside, 0)) " of what they leave.")
	if (of_single(single, "own_loss") < -bound / 10)
		say(single, "needs", "The others need it: without it, the loss is larger by " shown(-of_single(single, "own_loss")) ".")
}

function phrase_for(single,    site, text) {
	site = site_of(single)
	text = of_single(single, "phrase")
	if (of_site(site, "target") == "constant")
		return text ", in place of " of_site(site, "value") "."
	if (of_site(site, "target") ~ /option|function/)
		return text "."
	return text (of_site(site, "trips") == "-" ? "" : "; it had about " of_site(site, "trips") " each time") \
		sprintf(". It was %.1f%% of the statements.", 100 * of_site(site, "share"))
}

function write_member(number, single) {
	put("members", "number", number)
	put("members", "single", single)
	put("members", "setting", shown_setting(single))
	put("members", "phrase", phrase_for(single))
	put_from("members", "sites", site_row[site_of(single)], "position function")
	put_from("members", "singles", single_row[single], "speedup basis qos")
	if (is_weighed && of_single(single, "own_gain") != "-") {
		put("members", "own_speedup", of_single(single, "own_gain"))
		put("members", "own_basis", "estimate")
		put("members", "own_qos", of_single(single, "own_loss"))
	}
	end_row("members")
	say_why(single)
	say_company(single)
}

function worth_of(single) {
	return of_single(single, is_weighed && of_single(single, "own_gain") != "-" ? "own_gain" : "speedup") + 0
}

# The one that adds most comes first.
function write_members(    member, size, i, j, ranked) {
	size = chosen ~ /^[0-9]/ ? split(chosen, member, " ") : 0
	for (i = 1; i <= size; i++) {
		is_planned[site_of(member[i])] = 1
		for (j = i; j > 1 && worth_of(ranked[j - 1]) < worth_of(member[i]); j--)
			ranked[j] = ranked[j - 1]
		ranked[j] = member[i]
	}
	for (i = 1; i <= size; i++)
		write_member(i, ranked[i])
}

# Each site once, and only the first few of each sort.
function say_other(single, sort, text) {
	if (site_of(single) in is_planned || site_of(single) in is_told || ++told[sort] > MOST_OTHERS)
		return
	is_told[site_of(single)] = 1
	say("", "other", knob_of(single) " " text)
}

# The steps tell of the plan that was proposed, and not of one that the search fell back to.
function say_others(    row, single) {
	for (row = 1; row <= rows["steps"] && is_proposed; row++) {
		single = get("steps", row, "single")
		if (get("steps", row, "verdict") == "no-gain" && single in single_row && has_figures(single) &&
		    saving_of(single) >= LEAST_OVERLAP)
			say_other(single, "overlap", "saves " percent(saving_of(single)) " alone, and next to nothing beside the plan.")
	}
	for (row = 1; row <= rows["trials"]; row++) {
		single = get("trials", row, "plan")
		if (single in single_row && get("trials", row, "count") != "-" && get("trials", row, "count") + 0 < 1 / SLOWER &&
		    of_site(site_of(single), "target") ~ /loop|call|group/)
			say_other(single, "slower", sprintf("leaves work out, yet on one input the program then does %.2f times as much, " \
				"as it does when it converges later.", 1 / get("trials", row, "count")))
	}
}

function say_weakness(    row, most) {
	for (row = 1; row <= rows["trials"]; row++)
		if (get("trials", row, "plan") == chosen && get("trials", row, "count") != "-")
			most = most == "" ? get("trials", row, "count") + 0 : min(most, get("trials", row, "count") + 0)
	if (most >= WEAK_GAIN)
		say("", "weak", sprintf("Leaving out %d%% of the work stays within the bound, so the input or the metric " \
			"is probably too weak. Check that the inputs are as hard as real ones, that what is judged " \
			"would show a bad result, and that you can really spare that much.", 100 * (1 - 1 / most)))
}

BEGIN {
	LEAST_OVERLAP = 0.05
	SLOWER = 1.05
	WEAK_GAIN = 10
	MOST_OTHERS = 5

	need_parameters("bound noise", bound SUBSEP noise)
	read_sites()
	split("singles timings steps proposal choice trials losses", needed, " ")
	for (i in needed)
		load(needed[i])
	for (row = 1; row <= rows["singles"]; row++)
		single_row[get("singles", row, "single")] = row
	take_timings()
	read_facts()
	chosen = get("choice", 1, "plan")
	is_proposed = rows["proposal"] && get("proposal", 1, "plan") == chosen && chosen != "none"
	is_weighed = is_proposed && chosen ~ / /
	create("members")
	create("insights")
	say_weakness()
	write_members()
	say_others()
	exit
}
