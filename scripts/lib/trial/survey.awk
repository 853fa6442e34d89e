# SPDX-License-Identifier: GPL-3.0-or-later
#
# Reads the sorted rows that a switch build writes to PERFORATE_SURVEY, one for each copy of a
# token.  Prints one for each token of the tree $ROOT, with the columns that name it in a profile.

BEGIN {
	FS = OFS = "\t"
	root = ENVIRON["ROOT"] "/"
	print "loop", "target", "file", "line", "column", "text", "shape", "units", "function", "notes",
		"calls", "statements", "hazards"
}

function relative(path) {
	return index(path, root) == 1 ? substr(path, length(root) + 1) : path
}

function joined(list, item, separator) {
	if (index(separator list separator, separator item separator))
		return list
	return list (list == "" ? "" : separator) item
}

function print_token() {
	if (key != "")
		print key, units, routine, notes, sprintf("%.0f\t%.0f\t%.0f", calls, statements, hazards)
	units = notes = ""
	calls = statements = hazards = 0
}

NF != 12 || index($2, root) != 1 { next }

{
	file = relative($2)
	token = (file ~ /^#/ ? "./" : "") file ":" $3 ":" $4 OFS $1 OFS file OFS $3 OFS $4 OFS $5 OFS $6
	if (token != key) {
		print_token()
		key = token
		routine = $8
	}

	# Units where it was not reached may use it too, and its own file leads a build to those.
	units = joined(joined(units, file "/", "|"), relative($7), "|")
	count = split($9, note, ",")
	for (i = 1; i <= count; i++)
		notes = joined(notes, note[i], ",")
	calls += $10
	statements += $11
	hazards += $12
}

END { print_token() }
