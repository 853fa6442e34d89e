# SPDX-License-Identifier: GPL-3.0-or-later
#
# Tables for the stages, in the directory $TABLES; columns.txt declares them.  A column or a
# parameter that does not exist is an error, and never reads as empty.

function fail(message) {
	print "perforate: internal error: " message >"/dev/stderr"
	has_failed = 1
	exit 70
}

function need_parameters(names, values,    name, value, count, i) {
	count = split(names, name, " ")
	split(values, value, SUBSEP)
	for (i = 1; i <= count; i++)
		if (value[i] == "")
			fail("the parameter " name[i] " is missing")
}

function path_of(table) {
	return ENVIRON["TABLES"] "/" table ".tsv"
}

# Its rows count from 1 to rows[TABLE].  A table that is missing has none.
function load(table, path,    line, name, value, count, i) {
	if (path == "")
		path = path_of(table)
	rows[table] = 0
	if ((getline line <path) > 0)
		count = split(line, name, "\t")
	while ((getline line <path) > 0) {
		if (split(line, value, "\t") != count)
			fail(path ": row " rows[table] + 1 " does not have " count " fields")
		rows[table]++
		for (i = 1; i <= count; i++)
			cell[table, rows[table], name[i]] = value[i]
	}
	close(path)
}

function get(table, row, column) {
	if (!((table, row, column) in cell))
		fail("the table " table " has no " column " in row " row)
	return cell[table, row, column]
}

function get_number(table, row, column,    text) {
	text = get(table, row, column)
	if (text !~ /^-?[0-9.]/)
		fail("the " column " in row " row " of " table " is '" text "', and no number")
	return text + 0
}

# Starts TABLE anew.
function create(table,    path, line, word, count, i) {
	path = ENVIRON["STAGES"] "/columns.txt"
	while ((getline line <path) > 0)
		if ((count = split(line, word, /[ \t]+/)) && word[1] == table)
			break
	close(path)
	if (word[1] != table)
		fail("no table is called " table)
	width[table] = count - 1
	for (i = 2; i <= count; i++) {
		column_at[table, i - 1] = word[i]
		is_declared[table, word[i]] = 1
		put(table, word[i], word[i])
	}
	end_row(table)
}

function put(table, column, value) {
	if (!((table, column) in is_declared))
		fail("the table " table " has no column " column)
	draft[table, column] = value
}

# Copies these COLUMNS of a row of SOURCE.
function put_from(table, source, row, columns,    name, i) {
	for (i = split(columns, name, " "); i > 0; i--)
		put(table, name[i], get(source, row, name[i]))
}

function end_row(table,    i, value) {
	for (i = 1; i <= width[table]; i++) {
		value = draft[table, column_at[table, i]]
		delete draft[table, column_at[table, i]]
		printf "%s%s", value == "" ? "-" : value, (i < width[table] ? "\t" : "\n") >path_of(table)
	}
}

function max(a, b) {
	return a > b ? a : b
}

function min(a, b) {
	return a < b ? a : b
}

function abs(a) {
	return a < 0 ? -a : a
}

BEGIN { CONVFMT = OFMT = "%.9g" }

END {
	if (has_failed)
		exit 70
}
