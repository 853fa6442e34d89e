# SPDX-License-Identifier: GPL-3.0-or-later
#
# Reads a survey, with the column "selected", after the line "# survey".  Writes the table "tokens":
# its constants, its functions, and the calls that are repeated, costly and free of hazards.

BEGIN {
	FS = "\t"
	FIRST_ID = 1000000
	LEAST_CALLS = 4
	LEAST_CALL_SHARE = 0.002
	create("tokens")
}

function field(name) {
	return $column[name]
}

function number_in(text) {
	gsub(/'/, "", text)
	sub(/[dD]/, "e", text)
	return sprintf("%.17g", text)
}

function is_costly_call() {
	return field("calls") >= LEAST_CALLS && field("hazards") == 0 && share >= LEAST_CALL_SHARE && share <= 1.5
}

$0 == "# survey" { has_begun = 1 }
!has_begun { next }
/^# statements: / { statements = substr($0, 15) + 0 }
/^# / && NF == 1 { next }

$1 == "loop" {
	for (i = 1; i <= NF; i++)
		column[$i] = i
	next
}

{
	id++
	share = statements ? field("statements") / statements : 0
}

field("selected") == "yes" && (field("target") != "call" || is_costly_call()) {
	put("tokens", "id", FIRST_ID + id)
	put("tokens", "name", field("loop"))
	put("tokens", "position", field("file") ":" field("line") ":" field("column"))
	put("tokens", "value", field("target") == "constant" ? number_in(field("text")) + 0 : field("text"))
	put("tokens", "share", share)
	for (i = split("target function shape units notes", copied, " "); i > 0; i--)
		put("tokens", copied[i], field(copied[i]))
	end_row("tokens")
}
