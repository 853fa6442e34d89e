# SPDX-License-Identifier: GPL-3.0-or-later
#
# Adds the column "selected" to the TSV of profiles and of a survey.  $ONLY and $EXCLUDE have a pattern on each
# line: a file, a folder, a function or a loop.  One that names no loop is an error.

BEGIN {
	FS = OFS = "\t"
	only_count = split(ENVIRON["ONLY"], only, "\n")
	exclude_count = split(ENVIRON["EXCLUDE"], exclude, "\n")
}

function get(name) {
	return $column[name]
}

function ends_with(text, end) {
	return length(text) >= length(end) && substr(text, length(text) - length(end) + 1) == end
}

function names_file(name) {
	sub(/^(\.\/)+/, "", name)
	return ends_with("/" get("file"), (name ~ /^\// ? "" : "/") name)
}

function names_folder(name) {
	sub(/^(\.\/)+/, "", name)
	sub(/\/+$/, "", name)
	return name ~ /^\// ? index(get("file"), name "/") == 1 : index("/" get("file"), "/" name "/")
}

# As in a knob, the scope and the template arguments may be left out.
function names_function(name,    whole, plain) {
	plain = whole = "::" get("function")
	while (gsub(/<[^<>]*>/, "", plain))
		;
	return ends_with(whole, "::" name) || ends_with(plain, "::" name)
}

# A name as the profile gives it may have a tag, or rule out folders.
function is_listed_name(name) {
	return name == get("loop") || index(get("loop"), name "@") == 1 ||
		(name ~ /@.*~/ && ends_with("/" get("loop"), "/" name))
}

function names_loop(name,    numbers) {
	if (is_listed_name(name))
		return 1
	if (match(name, /@[^@\/]*$/)) {
		if (!names_function(substr(name, RSTART + 1)))
			return 0
		sub(/@[^@\/]*$/, "", name)
	}
	if (!match(name, /:[0-9]+(:[0-9]+)?$/))
		return 0
	split(substr(name, RSTART + 1), numbers, ":")
	return numbers[1] == get("line") && (!(2 in numbers) || numbers[2] == get("column")) &&
		names_file(substr(name, 1, RSTART - 1))
}

function any_names(patterns, count,    i, name, found) {
	for (i = 1; i <= count; i++) {
		name = patterns[i]
		if (names_file(name) || names_folder(name) || names_function(name) || names_loop(name))
			found = used[name] = 1
	}
	return found
}

function check_used(option, patterns, count,    i) {
	for (i = 1; i <= count; i++)
		if (!(patterns[i] in used)) {
			print "perforate: " option " '" patterns[i] "' names no file, folder, " \
				"function or loop among the program's loops, constants and calls" >"/dev/stderr"
			exit 2
		}
}

/^# / && NF == 1 { print; next }

$1 == "loop" {
	for (i = 1; i <= NF; i++)
		column[$i] = i
	print $0, "selected"
	next
}

{
	wanted = any_names(only, only_count) || !only_count
	print $0, (any_names(exclude, exclude_count) || !wanted ? "no" : "yes")
}

END {
	check_used("--only", only, only_count)
	check_used("--exclude", exclude, exclude_count)
}
