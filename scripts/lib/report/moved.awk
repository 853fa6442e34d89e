# SPDX-License-Identifier: GPL-3.0-or-later
#
# Reads the plan's output, beside the original's in $ORIGINAL.  Prints a table of the lines whose
# numbers have moved most, as a share of the original's.

function numbers_in(text, number,    count) {
	while (match(text, /[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eEdD][-+]?[0-9]+)?/)) {
		number[++count] = substr(text, RSTART, RLENGTH)
		sub(/[dD]/, "e", number[count])
		text = substr(text, RSTART + RLENGTH)
	}
	return count
}

function change_of(old, new,    before, after, count, i, change, most) {
	if ((count = numbers_in(old, before)) != numbers_in(new, after) || !count)
		return 1
	for (i = 1; i <= count; i++) {
		change = before[i] + 0 ? (after[i] - before[i]) / before[i] : after[i] + 0 != 0
		most = change ^ 2 > most ^ 2 ? change : most
	}
	return most < 0 ? -most : most
}

function shown(text) {
	gsub(/[\001-\037]/, " ", text)
	return text == "" ? "-" : length(text) > 70 ? substr(text, 1, 67) "..." : text
}

BEGIN {
	OFS = "\t"
	MOST_LINES = 10
	LONGEST_LINE = 2000
	print "line", "original", "plan", "moved_share"
}

{
	if ((getline old <ENVIRON["ORIGINAL"]) <= 0)
		old = ""
	if (old "" == $0 "")
		next
	change = change_of(substr(old, 1, LONGEST_LINE), substr($0, 1, LONGEST_LINE))
	for (i = count < MOST_LINES ? ++count : MOST_LINES + 1; i > 1 && change > moved[i - 1]; i--) {
		moved[i] = moved[i - 1]
		row[i] = row[i - 1]
	}
	moved[i] = change
	row[i] = NR OFS shown(old) OFS shown($0) OFS change
}

END {
	for (i = 1; i <= count; i++)
		print row[i]
}
