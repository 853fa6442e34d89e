# SPDX-License-Identifier: GPL-3.0-or-later
#
# Prints KNOB<TAB>SHAPE<TAB>UNITS for each single of plan=.

BEGIN {
	load("loops")
	for (row = 1; row <= rows["loops"]; row++)
		row_of[get("loops", row, "id")] = row
	count = plan == "none" ? 0 : split(plan, member, " ")
	for (i = 1; i <= count; i++) {
		split(member[i], part, ":")
		row = row_of[part[1]]
		print get("loops", row, "loop") "," part[2] "\t" get("loops", row, "shape") "\t" \
			get("loops", row, "units")
	}
	exit
}
