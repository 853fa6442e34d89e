# SPDX-License-Identifier: GPL-3.0-or-later
#
# Prints $COLUMN_NAMES of the rows of the table $TABLE that meet each line of $CONDITIONS, which
# is COLUMN=VALUE.

BEGIN {
	table = ENVIRON["TABLE"]
	load(table)
	columns = split(ENVIRON["COLUMN_NAMES"], name, " ")
	conditions = split(ENVIRON["CONDITIONS"], condition, "\n")
	for (row = 1; row <= rows[table]; row++) {
		is_wanted = 1
		for (i = 1; i <= conditions; i++) {
			at = index(condition[i], "=")
			if (get(table, row, substr(condition[i], 1, at - 1)) "" != substr(condition[i], at + 1))
				is_wanted = 0
		}
		for (i = 1; is_wanted && i <= columns; i++)
			printf "%s%s", get(table, row, name[i]), i < columns ? "\t" : "\n"
	}
	exit
}
