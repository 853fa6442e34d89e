# SPDX-License-Identifier: GPL-3.0-or-later
#
# The stage that lists every site that may take a knob, the most costly first: loops, groups of
# them, the constants that were sifted out, calls, functions and options.  Takes kinds=.
#
# Writes "sites".

function set(column, value) {
	site[count, column] = value
}

function begin_site(id, target, cost) {
	count++
	set("id", id)
	set("target", target)
	set("share", sprintf("%.4f", min(cost, 1)))
	set("cost", sprintf("%.6f", min(cost, 1)))
	set("weight", 1)
	set("guard", 0)
	set("innermost", "no")
	set("lead", lead)
	set("typicality", 1)
}

function copy(table, row, columns,    name, i) {
	for (i = split(columns, name, " "); i > 0; i--)
		set(name[i], get(table, row, name[i]))
}

function add_loop(row) {
	begin_site(get("loops", row, "id"), "loop", 0)
	copy("loops", row, "name position function part share cost weight guard trips strided counted innermost " \
	     "shape units notes pattern refusal lead typicality")
}

# What all of the loops in ROW can do, and what any of them risks.
function shared_notes(row, size,    name, i, j, having, notes) {
	for (i = split("counted sums fills io lock free library", name, " "); i > 0; i--) {
		having = 0
		for (j = 1; j <= size; j++)
			having += has_note(get("loops", row[j], "notes"), name[i]) > 0
		if (having == size || (having && name[i] ~ /io|lock|free|library/))
			notes = name[i] (notes == "" ? "" : ",") notes
	}
	return notes
}

# LIST has the rows of its loops, the largest first.
function add_group(list,    row, size, i, cost, share, guard, members, is_unstrided, is_inner) {
	size = split(list, row, " ")
	for (i = 1; i <= size; i++) {
		cost += get("loops", row[i], "cost")
		share += get("loops", row[i], "share")
		guard += get("loops", row[i], "guard")
		is_unstrided += get("loops", row[i], "strided") != "yes"
		is_inner += get("loops", row[i], "innermost") == "yes"
		members = members (i > 1 ? " " : "") get("loops", row[i], "id")
	}
	if (size < 2 || cost < LEAST_GROUP_SHARE || list in is_grouped)
		return
	is_grouped[list] = 1
	begin_site(GROUP_IDS * ++group_count[get("loops", row[1], "id")] + get("loops", row[1], "id"), "group", cost)
	copy("loops", row[1], "name position lead typicality")
	set("function", get("loops", row[1], "function") " and " size - 1 " more loop" (size > 2 ? "s" : ""))
	set("share", sprintf("%.4f", min(share, 1)))
	set("guard", guard)
	set("strided", is_unstrided ? "no" : "yes")
	set("innermost", is_inner ? "yes" : "no")
	set("notes", shared_notes(row, size))
	set("counted", has_note(site[count, "notes"], "counted") ? "yes" : "no")
	set("members", members)
}

# A loop that fills an array may skip just what the loops that read it skip.  Those make the same
# passes.  And loops that are each too small for a trial may be large together.
function add_groups(    row, notes, key, alike, has_producer, small_sums, small_others) {
	for (row = 1; row <= rows["loops"]; row++) {
		notes = get("loops", row, "notes")
		if (get("loops", row, "refusal") != "-" || get("loops", row, "part") == "yes" || notes ~ /io|lock|free/ ||
		    get("loops", row, "trips") + 0 < LEAST_GROUP_TRIPS)
			continue
		key = get("loops", row, "passes")
		alike[key] = alike[key] " " row
		has_producer[key] += has_note(notes, "fills")
		if (get("loops", row, "cost") + 0 >= SMALL_SHARE || get("loops", row, "innermost") != "yes")
			continue
		if (has_note(notes, "sums"))
			small_sums = small_sums " " row
		else
			small_others = small_others " " row
	}
	for (row = 1; row <= rows["loops"]; row++)
		if (has_producer[key = get("loops", row, "passes")])
			add_group(alike[key])
	add_group(small_sums)
	add_group(small_others)
}

# sum_within(FUNCTION, "cost" or "share"): of its innermost loops
function sum_within(name, column,    row, sum) {
	for (row = 1; row <= rows["loops"]; row++)
		if (get("loops", row, "function") == name && get("loops", row, "innermost") == "yes")
			sum += get("loops", row, column)
	return sum + 0
}

function add_token(row,    id, target, cost, notes) {
	id = get("tokens", row, "id")
	target = get("tokens", row, "target")
	notes = get("tokens", row, "notes")
	if (target == "constant") {
		cost = 2 * sifted_saving[id]
		notes = notes sifted_kinds[id]
	} else if (target == "call") {
		cost = get("tokens", row, "share") + 0
		notes = notes == "-" ? "" : "scale," notes
	} else {
		# One that was tried for its share stays listed, however little time it then proves to take.
		cost = sum_within(get("tokens", row, "function"), "cost")
		if (max(cost, sum_within(get("tokens", row, "function"), "share")) < LEAST_FUNCTION_SHARE)
			return
	}
	if (cost <= 0)
		return
	begin_site(id, target, cost)
	copy("tokens", row, "name position function value shape units")
	set("notes", notes)
}

function add_option(row) {
	begin_site(OPTION_IDS + row, "option", 1)
	copy("options", row, "name notes members")
	set("position", get("options", row, "name"))
	set("function", "(option)")
}

function write_sites(    column, columns, i, j, ranked) {
	for (i = 1; i <= count; i++) {
		for (j = i; j > 1 && site[ranked[j - 1], "cost"] + 0 < site[i, "cost"] + 0; j--)
			ranked[j] = ranked[j - 1]
		ranked[j] = i
	}
	create("sites")
	for (i = 1; i <= count; i++) {
		for (j = 1; j <= width["sites"]; j++)
			put("sites", column_at["sites", j], site[ranked[i], column_at["sites", j]])
		end_row("sites")
	}
}

BEGIN {
	SMALL_SHARE = 0.01
	LEAST_GROUP_SHARE = 0.05
	LEAST_GROUP_TRIPS = 4

	# Each costs a build and a timing.
	LEAST_FUNCTION_SHARE = 0.2

	# Loops are numbered from 1, and tokens from 1000001.
	OPTION_IDS = 2000000
	GROUP_IDS = 3000000

	need_parameters("kinds", kinds)
	split("inputs loops tokens sifted options", needed, " ")
	for (i in needed)
		load(needed[i])
	lead = shortest_training_input()
	for (row = 1; row <= rows["sifted"]; row++) {
		id = get("sifted", row, "id")
		sifted_kinds[id] = sifted_kinds[id] "," get("sifted", row, "kind")
		sifted_saving[id] = max(sifted_saving[id], get_number("sifted", row, "saving"))
	}
	for (row = 1; has_note(kinds, "option") && row <= rows["options"]; row++)
		add_option(row)
	for (row = 1; row <= rows["loops"]; row++)
		add_loop(row)
	if (has_note(kinds, "group"))
		add_groups()
	for (row = 1; row <= rows["tokens"]; row++)
		add_token(row)
	write_sites()
	exit
}
