# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=sh
#
# For the tests of batches, and of PARSEC's harness.

batch () {
	"$ROOT/scripts/qos-batch.sh" "$@"
}

# shows PATTERN <TABLE: whose long rows are folded
shows () {
	tr -s '\n ' ' ' | grep -e "$1"
}

# columns TSV NAME...: without the header, and separated by blanks
columns () {
	file=$1 && shift &&
	awk -F '\t' -v names="$*" '
		NR == 1 {
			for (i = 1; i <= NF; i++)
				column[$i] = i
			count = split(names, name, " ")
		}
		NR > 1 {
			for (i = 1; i <= count; i++)
				printf "%s%s", column[name[i]] ? $column[name[i]] : "?", i < count ? " " : "\n"
		}' "$file"
}

# named_project NAME FIXTURE: with the application file NAME/NAME.conf
named_project () {
	new_project "$1" "$2" &&
	mv "$1/app.conf" "$1/$1.conf"
}

# before_run FILE COMMAND: which has no quotes but double ones, and no bar
before_run () {
	COMMAND=$2 awk '/^run = "/ {
		command = ENVIRON["COMMAND"]
		gsub(/"/, "\\\"", command)
		$0 = "run = \"" command "; " substr($0, 8)
	} 1' "$1" >"$1.new" &&
	mv "$1.new" "$1"
}

# stand_in FOLDER VERSION: sets PARSECDIR
stand_in () {
	"$FIXTURES/parsec/make-tree.sh" "$1" "$2" &&
	PARSECDIR=$PWD/$1 && export PARSECDIR
}

# Neither PARSEC's builds nor a socket can be under a path like the test's own.
make_plain_folder () {
	PLAIN=$(mktemp -d "$TMPDIR/XXXXXX") &&
	chmod 755 "$PLAIN" &&
	cleanup "rm -rf $PLAIN"
}
