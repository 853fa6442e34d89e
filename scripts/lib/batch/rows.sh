# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash disable=SC2034 # other files use its variables
#
# Rows that are filled in bit by bit, as those of a batch's directory are.  Each is a
# file of NAME=VALUE lines under $state, and a later line overrides an earlier.

# set_fields ROW NAME=VALUE...
set_fields () {
	local file="$state/$1"

	shift
	printf '%s\n' "$@" >>"$file"
}

# field ROW NAME
field () {
	local line value=-

	while IFS= read -r line
	do
		case $line in
		"$2="*) value=${line#*=} ;;
		esac
	done <"$state/$1"
	printf '%s\n' "$value"
}

# rows_of TABLE: in order
rows_of () {
	(cd "$state" && find "$1" -type f | sort)
}

# print_rows 'COLUMN...' ROWS: as TSV with a header; the column "row" is the row's own name
print_rows () {
	# shellcheck disable=SC2086 # the names of rows are ours
	(cd "$state" && COLUMN_NAMES=$1 run_awk batch/rows $2 /dev/null)
}

# print_table TABLE 'COLUMN...'
print_table () {
	print_rows "$2" "$(rows_of "$1")"
}
