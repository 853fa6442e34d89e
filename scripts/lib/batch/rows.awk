# SPDX-License-Identifier: GPL-3.0-or-later
#
# Prints a TSV row for each file of NAME=VALUE lines.  $COLUMN_NAMES lists the columns.

FNR == 1 { value[++rows, "row"] = FILENAME }

{
	equals = index($0, "=")
	value[rows, substr($0, 1, equals - 1)] = substr($0, equals + 1)
}

END {
	count = split(ENVIRON["COLUMN_NAMES"], name, " ")
	for (row = 0; row <= rows; row++)
		for (i = 1; i <= count; i++) {
			text = row ? value[row, name[i]] : name[i]
			gsub(/\t/, " ", text)
			printf "%s%s", text == "" ? "-" : text, i < count ? "\t" : "\n"
		}
}
