# SPDX-License-Identifier: GPL-3.0-or-later
#
# Aligns TSV, header included, for reading.  Columns are known by their names:
# figures are rounded and set to the right, and a "basis" column is not shown but
# puts a "~" before an estimate in the column to its left.  Where a table is too wide, the
# columns of prose go on a line of their own.  With html=yes it is a table of a page.

BEGIN {
	FS = "\t"
	WIDTH = 100
}

# In characters, for UTF-8.
function width_of(text) {
	gsub(/[\200-\277]/, "", text)
	return length(text)
}

function blanks(count,    text) {
	for (text = ""; count > 0; count--)
		text = text " "
	return text
}

function show(name, text) {
	if (text == "-")
		return name ~ /^(reason|why)$/ ? "" : text
	if (name ~ /share$/)
		return sprintf("%.1f%%", 100 * text)
	if (name ~ /qos$/)
		return sprintf(text ^ 2 < 1e6 && (text == 0 || text ^ 2 >= 1e-6) ? "%.4f" : "%.1e", text)
	if (name ~ /speedup/)
		return sprintf("%.2f", text)
	return text
}

function title(name) {
	sub(/qos$/, "loss", name)
	sub(/^cumulative_/, "total ", name)
	sub(/^speedup_/, "", name)
	sub(/_speedup$/, "", name)
	sub(/^corrected_/, "corrected ", name)
	sub(/^least_/, "least ", name)
	sub(/^own$/, "adds", name)
	sub(/^own_/, "adds ", name)
	sub(/_share$/, "", name)
	sub(/^number$/, "#", name)
	return name
}

NR == 1 { columns = split($0, names, FS) }

{
	for (i = 1; i <= columns; i++) {
		text = NR == 1 ? title($i) : show(names[i], $i)
		if (names[i + 1] ~ /basis$/ && $(i + 1) == "estimate")
			text = "~" text
		cell[NR, i] = text
		if (width_of(text) > width[i])
			width[i] = width_of(text)
	}
}

function is_figure(name) {
	return name ~ /^(step|number|pairs|label|loops)$|share$|qos$|speedup/
}

function total_width(    i, total) {
	for (i = 1; i <= columns; i++)
		total += names[i] ~ /basis$/ || i in is_moved ? 0 : width[i] + 2
	return total
}

function move_columns(    movable, count, i, j) {
	count = split("why reason function plan alternative setting file position input", movable, " ")
	for (j = 1; j <= count && total_width() > WIDTH; j++)
		for (i = 1; i <= columns; i++)
			if (names[i] == movable[j])
				is_moved[i] = 1
}

function print_row(row,    i, line, rest, padding) {
	for (i = 1; i <= columns; i++) {
		padding = blanks(width[i] - width_of(cell[row, i]))
		if (i in is_moved && row > 1 && cell[row, i] !~ /^-?$/)
			rest = rest (rest == "" ? "" : ": ") cell[row, i]
		else if (!(i in is_moved) && names[i] !~ /basis$/)
			line = line "  " (is_figure(names[i]) ? padding cell[row, i] : cell[row, i] padding)
	}
	sub(/ +$/, "", line)
	print line (rest == "" ? "" : "\n      " rest)
}

function print_html_row(row,    i, text, tag) {
	tag = row == 1 ? "th" : "td"
	printf "<tr>"
	for (i = 1; i <= columns; i++) {
		text = cell[row, i]
		gsub(/&/, "\\&amp;", text)
		gsub(/</, "\\&lt;", text)
		if (names[i] !~ /basis$/)
			printf "<%s%s>%s</%s>", tag, is_figure(names[i]) ? " class=\"figure\"" : "", text, tag
	}
	print "</tr>"
}

END {
	if (html == "yes") {
		print "<table>"
		for (row = 1; row <= NR; row++)
			print_html_row(row)
		print "</table>"
		exit
	}
	move_columns()
	for (row = 1; row <= NR; row++)
		print_row(row)
}
