# SPDX-License-Identifier: GPL-3.0-or-later
#
# Aligns TSV, header included, for reading.  Columns are known by their names:
# figures are rounded and set to the right, and a "basis" column is not shown but
# puts a "~" before an estimate in the column to its left.

BEGIN { FS = "\t" }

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
	if (name == "share")
		return sprintf("%.1f%%", 100 * text)
	if (name ~ /qos$/)
		return sprintf(text + 0 < 1000 ? "%.4f" : "%.1e", text)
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

END {
	for (row = 1; row <= NR; row++) {
		line = ""
		for (i = 1; i <= columns; i++) {
			if (names[i] ~ /basis$/)
				continue
			padding = blanks(width[i] - width_of(cell[row, i]))
			if (names[i] ~ /^(step|share|pairs|label|loops)$|qos$|speedup/)
				line = line "  " padding cell[row, i]
			else
				line = line "  " cell[row, i] padding
		}
		sub(/ +$/, "", line)
		print line
	}
}
