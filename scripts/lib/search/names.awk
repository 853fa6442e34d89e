# SPDX-License-Identifier: GPL-3.0-or-later
#
# The parts of a single's name, and the sites that such names refer to.

function read_sites(    row) {
	load("sites")
	for (row = 1; row <= rows["sites"]; row++)
		site_row[get("sites", row, "id")] = row
}

function of_site(site, column) {
	return get("sites", site_row[site], column)
}

function has_note(notes, note) {
	return index("," notes ",", "," note ",")
}

function site_of(single) {
	return substr(single, 1, index(single, ":") - 1) + 0
}

function setting_of(single) {
	return substr(single, index(single, ":") + 1)
}

# An option's setting has the number of its value, since that may hold anything.
function option_value(single,    value) {
	split(of_site(site_of(single), "members"), value, "\037")
	return substr(value[substr(single, index(single, ",") + 1) + 1], 2)
}

function shown_setting(single) {
	return setting_of(single) ~ /^option,/ ? "option," (option_value(single) == "" ? "''" : option_value(single)) : \
		setting_of(single)
}

function knob_of(single) {
	return of_site(site_of(single), "name") "," shown_setting(single)
}

# No other rate will fill what a loop leaves unset, but holding may.
function fault_key(single) {
	return site_of(single) (single ~ /,(hold|interpolate)$/ ? " filled" : "")
}

# The loss that 95% of inputs stay within, if they vary as these COUNT do and by a normal law.
# This is Student's bound for one more sample, with a close formula for his t.
function likely_worst(count, sum, squares,    freedom, t, deviation) {
	freedom = count - 1
	t = 1.645 + 1.45 / freedom + 2.2 / freedom ^ 2
	deviation = sqrt(max(squares - sum ^ 2 / count, 0) / freedom)
	return sum / count + t * deviation * sqrt(1 + 1 / count)
}

# For their spread to tell what another may lose.
function enough_inputs() {
	return 4
}

# It needs the table "inputs".
function shortest_training_input(    row, best) {
	for (row = 1; row <= rows["inputs"]; row++)
		if (get("inputs", row, "role") == "training" &&
		    (best == "" || get_number("inputs", row, "seconds") < get_number("inputs", best, "seconds")))
			best = row
	return get("inputs", best, "input")
}
