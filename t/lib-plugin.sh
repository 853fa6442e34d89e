# shellcheck shell=sh
# SPDX-License-Identifier: GPL-3.0-or-later
# For tests that compile with the plugin.

LOOPS=$FIXTURES/loops

# with_plugin COMPILER ARGUMENT...: a word such as +mode=switch is an argument of the plugin.
with_plugin () {
	compiler=$1
	shift
	for word
	do
		case $word in
		+*) word=-fplugin-arg-perforate-${word#+} ;;
		esac
		set -- "$@" "$word"
		shift
	done
	"$compiler" -fchecking=2 -fplugin="$PLUGIN" "$@"
}

# knob FILE MARK: FILE:LINE of the line that ends in the comment MARK.
knob () {
	echo "${1##*/}:$(grep -nE "(//|!) $2\$" "$1" | cut -d: -f1)"
}

# profile COMMAND...: runs it, leaving its output in "out" and the table of all loops in "table".
profile () {
	rm -rf profile.d &&
	PERFORATE_OUT=profile.d "$@" >out &&
	"$TOOL" profile --all --format tsv profile.d >table
}

# figures KNOB COLUMN...: those columns of the loop's row in "table".
figures () {
	loop=$1
	shift
	awk -F '\t' -v loop="$loop:" -v wanted="$*" '
		NR == 1 { for (i = 1; i <= NF; i++) column[$i] = i }
		index("/" $1, "/" loop) {
			count = split(wanted, name, " ")
			for (i = 1; i <= count; i++)
				printf "%s%s", $column[name[i]], i < count ? " " : "\n"
		}' table
}

# prints TEXT COMMAND...: the command succeeds, and that is all of its output.
prints () {
	printf '%s\n' "$1" >expect &&
	shift &&
	"$@" >actual &&
	test_cmp expect actual
}

# shapes_hold LEVELS KNOBS SOURCE...: each marked loop keeps exactly the right iterations.
shapes_hold () {
	levels=$1 knobs=$2
	shift 2
	LEVELS=$levels KNOBS=$knobs FLAGS="-fchecking=2 ${FLAGS:-}" "$LOOPS/check.sh" "$PLUGIN" "$@"
}

has_lines () {
	prints "$1" grep -c '' "$2"
}

write_script () {
	{ echo '#!/bin/sh' && cat; } >"$1" && chmod +x "$1"
}
