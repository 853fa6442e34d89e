# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash disable=SC2034 # other files use its variables
#
# The search's tables, in $tables, and the stages that read and write them.  columns.txt declares
# the tables, and tables.awk is how a stage sees them.

SCREENING_PARTS='trials kinds singles skipping ladders'

# in_tables DIRECTORY AWK_ARGUMENT...
in_tables () {
	local directory="$1"

	shift
	TABLES=$directory STAGES=$lib/search awk -f "$lib/search/tables.awk" "$@"
}

# run_stage NAME [PARAMETER=VALUE...]
run_stage () {
	local name="$1" parameter parts='' part

	shift
	for parameter
	do
		shift
		set -- "$@" -v "$parameter"
	done
	case $name in
	sift) parts='trials kinds' ;;
	screen) parts=$SCREENING_PARTS ;;
	first) parts="$SCREENING_PARTS margin" ;;
	combine) parts="$SCREENING_PARTS margin points checks greedy improve foresight" ;;
	esac
	for part in names $parts "$name"
	do
		set -- "$@" -f "$lib/search/$part.awk"
	done
	in_tables "$tables" "$@"
}

# columns_of TABLE: separated by blanks
columns_of () {
	local name columns

	while read -r name columns
	do
		test "$name" != "$1" || { echo "$columns" && return; }
	done <"$lib/search/columns.txt"
	die "internal error: no table is called $1"
}

# tab_separated VALUE...
tab_separated () {
	local value line=''

	for value
	do
		line=$line$tab${value:--}
	done
	printf '%s\n' "${line#"$tab"}"
}

# create_table TABLE
create_table () {
	local columns

	columns=$(columns_of "$1")
	# shellcheck disable=SC2086 # a word for each
	tab_separated $columns >"$tables/$1.tsv"
}

# add_row TABLE VALUE...: in one write, since workers share the table.  A stage checks the count.
add_row () {
	local table="$1" line

	shift
	line=$(tab_separated "$@")
	printf '%s\n' "$line" >>"$tables/$table.tsv"
}

# query TABLE 'COLUMN...' [COLUMN=VALUE...]: as TSV, without a header
query () {
	local table="$1" columns="$2" IFS="$newline"

	shift 2
	TABLE=$table COLUMN_NAMES=$columns CONDITIONS="$*" in_tables "$tables" -f "$lib/search/query.awk"
}

# has_rows TABLE
has_rows () {
	test -f "$tables/$1.tsv" && { read -r _ && read -r _; } <"$tables/$1.tsv"
}

# knobs_of PLAN: as a build takes them
knobs_of () {
	local knobs=''

	case $1 in
	last) knobs=$(cat "$tables/last.knobs") ;;
	[0-9]*) knobs=$(run_stage knobs plan="$1") ;;
	esac
	printf '%s\n' "$knobs" | sort
}
