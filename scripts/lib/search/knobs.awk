# SPDX-License-Identifier: GPL-3.0-or-later
#
# Prints KNOB<TAB>SHAPE<TAB>UNITS for each site of plan=, and NAME=VALUE<TAB>option for an option.
# A group's setting overrules those of its loops.

function print_knob(table, row, setting) {
	print get(table, row, "name") "," setting "\t" get(table, row, "shape") "\t" get(table, row, "units")
}

function note_member(single,    site, loop, i) {
	site = site_of(single)
	if (!(site in site_row)) {
		planned[site] = setting_of(single)
	} else if (of_site(site, "target") == "option") {
		print of_site(site, "name") "=" option_value(single) "\toption"
	} else if (of_site(site, "target") == "group") {
		for (i = split(of_site(site, "members"), loop, " "); i > 0; i--)
			planned[loop[i]] = setting_of(single)
	} else {
		planned[site] = setting_of(single)
	}
}

BEGIN {
	read_sites()

	# Groups have the highest numbers, and so come last.
	count = plan == "none" ? 0 : split(plan, member, " ")
	for (i = 1; i <= count; i++)
		note_member(member[i])
	for (site in planned) {
		if (site in site_row) {
			print_knob("sites", site_row[site], planned[site])
			continue
		}

		# The constants that are being sifted are no sites yet.
		if (!("tokens" in rows))
			for (load("tokens"); row < rows["tokens"];)
				token_row[get("tokens", ++row, "id")] = row
		print_knob("tokens", token_row[site], planned[site])
	}
	exit
}
