# SPDX-License-Identifier: GPL-3.0-or-later
#
# Prints the loop that starts at line first= of a source file, as far as its indentation
# tells, and at most most= lines of it.

function indent_of(text) {
	return match(text, /[^ ]/) ? RSTART - 1 : length(text)
}

NR >= first + 0 {
	sub(/^\357\273\277/, "")
	sub(/[ \t\r\\]+$/, "")
	gsub(/\t/, "    ")
	gsub(/[\001-\037\177]/, "?")
	if (NR == first)
		margin = indent_of($0)
	outside = NR > first + 0 && $0 != "" && indent_of($0) <= margin && $0 !~ /^ *[{#]/
	if (outside && tolower($0) !~ /^ *(}|end *do)/)
		exit
	if (NR == first + most) {
		print "           ..."
		exit
	}
	printf "%s", blanks
	blanks = ""
	text = substr($0, (indent_of($0) < margin ? indent_of($0) : margin) + 1)
	if (length(text) > 89) {
		text = substr(text, 1, 86)
		sub(/[\300-\377][\200-\277]*$/, "", text)
		text = text "..."
	}
	if (text == "")
		blanks = sprintf("    %5d\n", NR)
	else
		printf "    %5d  %s\n", NR, text
	if (outside)
		exit
}
