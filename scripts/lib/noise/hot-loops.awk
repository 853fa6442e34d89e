# SPDX-License-Identifier: GPL-3.0-or-later
#
# Reads a count profile after select.awk, and prints the loops to analyse: the with= hottest that
# have a pattern, and without= that have none.  Those go by their own statements, or every
# loop around the work would be among them.  Each has the share least= or more.

BEGIN {
	FS = OFS = "\t"
	print "loop", "pattern", "share", "trips", "executions"
}

function get(name) {
	return $column[name]
}

/^# statements: / { statements = substr($0, 15) + 0 }
/^# / && NF == 1 { next }

!columns {
	for (columns = 1; columns <= NF; columns++)
		column[$columns] = columns
	next
}

get("selected") == "yes" && get("eligible") == "yes" && get("iterations") > 0 {
	row[++rows] = get("loop") OFS get("pattern") OFS get("coverage") OFS get("trips") OFS get("entries")
	has_pattern[rows] = get("pattern") != "-"
	weight[rows] = get(has_pattern[rows] ? "statements" : "self_statements") + 0
	if (!has_pattern[rows] && get("notes") ~ /io|lock|free/ && least > 0)
		rows--
}

function print_hottest(wanted, top,    count, best, i) {
	for (count = 0; count < top + 0; count++) {
		best = 0
		for (i = 1; i <= rows; i++)
			if (has_pattern[i] == wanted && !(i in shown) && (!best || weight[i] > weight[best]))
				best = i
		if (!best || weight[best] < least * statements)
			return
		shown[best] = 1
		print row[best]
	}
}

END {
	print_hottest(1, with)
	print_hottest(0, without)
}
