#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# edits.sh PLUGIN FIRST_SEED PROGRAMS [KIND...]: compares knobs with the same edits in the source.
#
# Each seed gives a program of 100 cases of each kind, and picks its language and optimisation
# level.  Apply, switch and level builds must print what the edited source does, and with their
# knobs off what the original does.  A program that fails is left in the current folder.

set -u
test $# -ge 3 || { echo "usage: $0 PLUGIN FIRST_SEED PROGRAMS [KIND...]" >&2; exit 2; }
plugin=$1 first=$2 programs=$3
shift 3
test $# -gt 0 || set -- cap constant call hold fast-math
here=$(cd "$(dirname "$0")" && pwd)
kept=$PWD
scratch=$(mktemp -d) || exit 2
trap 'rm -rf "$scratch"' EXIT
cp "$here/../fixtures/loops/edits.h" "$scratch" && cd "$scratch" || exit 2
status=0

# pick N WORD...: the word that N selects.
pick () {
	shift $(($1 % ($# - 1) + 1))
	echo "$1"
}

# build NAME SOURCE [PLUGIN_ARGUMENT...]
build () {
	name=$1 source=$2
	shift 2
	for argument
	do
		shift
		set -- "$@" "-fplugin-arg-perforate-$argument"
	done
	"$compiler" "$level" -w -ffp-contract=off -fchecking=2 ${1:+"-fplugin=$plugin"} "$@" \
		-o "$name" "$source" -lm 2>"$name.err"
	! grep . "$name.err"
}

# agrees EXPECTED_FILE COMMAND...
agrees () {
	expected=$1
	shift
	"$@" >actual 2>&1 && diff "$expected" actual && return
	echo "that was: $*" | cut -c 1-100
	false
}

check_program () {
	awk -v seed="$seed" -v count=100 -v kind="$kind" -v original="$program" -v edited="edited-$program" \
		-f "$here/edits.awk" >knobs &&
	{ echo 'loops = (' && sed 's/.*/"&"/; $!s/$/,/' knobs && echo ');'; } >plan.conf &&
	build plain "$program" && ./plain >before &&
	build edited "edited-$program" && ./edited >after &&
	build apply "$program" plan=plan.conf && agrees after ./apply || return
	test "$kind" != fast-math || return 0
	! cmp -s before after &&
	build switch "$program" mode=switch kinds=all statements="$(pick $((seed / 2)) on off)" &&
	agrees before env PERFORATE_OUT=profiles ./switch &&
	agrees after env PERFORATE_OUT=profiles PERFORATE_LOOPS="$(cat knobs)" ./switch &&
	build levels "$program" level=plan.conf &&
	agrees before ./levels && agrees after env PERFORATE_LEVEL=1 ./levels
}

for kind
do
	failed=0
	for seed in $(seq "$first" $((first + programs - 1)))
	do
		compiler=$(pick "$seed" gcc gcc g++) program=$kind-$seed.$(pick "$seed" c c cc)
		level=$(pick "$seed" -O0 -O2 -O0 -O1 -O0 -O3 -Og)
		check_program >log 2>&1 && continue
		failed=$((failed + 1)) status=1
		echo "$program, at $level:"
		sed 12q log
		cp "$program" "edited-$program" edits.h "$kept"
	done
	echo "$((programs * 100)) cases of $kind in $programs programs; $failed programs failed"
done
exit $status
