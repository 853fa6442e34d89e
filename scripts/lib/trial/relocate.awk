# SPDX-License-Identifier: GPL-3.0-or-later
#
# Copies its input, with every path that leads into the directory $FROM leading
# into $TO instead.  Make and Ninja spell a blank in a path as "\ " and "$ ".

function escape(path, blank,    parts, count, i, escaped) {
	count = split(path, parts, / /)
	escaped = parts[1]
	for (i = 2; i <= count; i++)
		escaped = escaped blank parts[i]
	return escaped
}

# "/src" is no part of "/usr/src" or "/src2", but it is of "-I/src".
function stands_alone(before, after) {
	return (before !~ /[A-Za-z0-9_.\200-\377]$/ || before ~ /(^|[ \t"'=])-[A-Za-z]+$/) &&
		after !~ /^[-A-Za-z0-9_.+\200-\377]/
}

BEGIN {
	spellings = split(ENVIRON["FROM"] ~ / / ? " |\\ |$ " : " ", blanks, /\|/)
	for (i = 1; i <= spellings; i++) {
		from[i] = escape(ENVIRON["FROM"], blanks[i])
		to[i] = escape(ENVIRON["TO"], blanks[i])
	}
}

{
	for (i = 1; i <= spellings; i++) {
		done = ""
		rest = $0
		while ((at = index(rest, from[i]))) {
			done = done substr(rest, 1, at - 1)
			rest = substr(rest, at + length(from[i]))
			done = done (stands_alone(done, rest) ? to[i] : from[i])
		}
		$0 = done rest
	}
	print
}
