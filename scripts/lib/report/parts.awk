# SPDX-License-Identifier: GPL-3.0-or-later
#
# Reads the original's profile and then the patched program's, and writes "parts": the functions
# that have knobs or much of the time that is left.

BEGIN {
	FS = "\t"
	LEAST_SHARE = 0.05
}

$1 == "loop" {
	for (i = 1; i <= NF; i++)
		column[$i] = i
	profile = FILENAME == ARGV[1] ? "original" : "left"
	next
}

!/^#/ && $column["self_seconds"] + 0 > 0 {
	name = $column["function"]
	share[profile, name] += $column["self_seconds"]
	whole[profile] += $column["self_seconds"]
	file[name] = $column["file"]
}

function share_of(profile, name) {
	return whole[profile] ? share[profile, name] / whole[profile] : 0
}

function comes_first(a, b) {
	return share_of("left", a) != share_of("left", b) ? share_of("left", a) > share_of("left", b) : a < b
}

END {
	load("members")
	for (row = 1; row <= rows["members"]; row++) {
		name = get("members", row, "function")
		knobs[name] = knobs[name] (knobs[name] == "" ? "" : " ") get("members", row, "number")
	}
	for (name in file) {
		if (!(name in knobs) && share_of("left", name) < LEAST_SHARE)
			continue
		for (i = ++count; i > 1 && comes_first(name, ranked[i - 1]); i--)
			ranked[i] = ranked[i - 1]
		ranked[i] = name
	}
	create("parts")
	for (i = 1; i <= count && whole["left"]; i++) {
		put("parts", "function", ranked[i])
		put("parts", "file", file[ranked[i]])
		put("parts", "knobs", knobs[ranked[i]])
		put("parts", "original_share", whole["original"] ? share_of("original", ranked[i]) : "")
		put("parts", "left_share", share_of("left", ranked[i]))
		end_row("parts")
	}
}
