#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash source-path=SCRIPTDIR/../..
# patches.sh PLUGIN FIRST_SEED PROGRAMS [KIND...]: compares patches with the plugin's own work.
#
# Each seed gives a program of 100 cases of each kind: "loop" from generate.c, and the others from
# edits.awk.  Patched and built without the plugin, it must print what a build with the knobs does.
# A program that fails is left in the current folder.

set -u
test $# -ge 3 || { echo "usage: $0 PLUGIN FIRST_SEED PROGRAMS [KIND...]" >&2; exit 2; }
plugin=$1 first=$2 programs=$3
shift 3
test $# -gt 0 || set -- loop cap constant call hold fast-math
here=$(cd "$(dirname "$0")" && pwd)
root=$here/../.. kept=$PWD status=0
. "$root/scripts/lib/common.sh"
. "$root/scripts/lib/patch/diff.sh"
scratch=$(mktemp -d) || exit 2
trap 'rm -rf "$scratch"' EXIT
cp "$here/../fixtures/loops/edits.h" "$here/../fixtures/loops/prelude.h" "$scratch" && cd "$scratch" &&
gcc -o generate "$here/generate.c" || exit 2

# pick N WORD...: the word that N selects.
pick () {
	shift $(($1 % ($# - 1) + 1))
	echo "$1"
}

# Half the programs have their tests and steps written out, as a real one would.
write_loops () {
	./generate "$seed" 100 | awk -v is_plain=$((seed % 2)) '
		/^#define (TEST|STEP)/ { macro[$2] = substr($0, 14) }
		!/^#/ && is_plain { sub(/TEST/, macro["TEST"]); sub(/STEP/, macro["STEP"]) }
		{ print }' >"$program"
	awk -v seed="$seed" 'BEGIN {
		srand(seed)
		count = split("modulo,1/2 modulo,3/4 modulo,2/3 modulo,1/4 modulo,15/16 random,1/2 truncate-end,1/2 " \
			"truncate-start,3/4 truncate-end,1/3 truncate-end,7/8 truncate-start,3/5 truncate-start,1/4", knob, " ")
	}
	/\/\/ (COUNTED|WALKED)$/ { print FILENAME ":" NR "," knob[1 + int(rand() * (/COUNTED/ ? count : 6))] }' "$program"
}

apply_knobs () {
	rm -f edits
	{ echo 'loops = (' && sed 's/.*/"&"/; $!s/$/,/' knobs && echo ');'; } >plan.conf
	"$compiler" "$level" -w -ffp-contract=off "-fplugin=$plugin" -fplugin-arg-perforate-plan=plan.conf \
		-fplugin-arg-perforate-edits=edits -o applied "$program" -lm
}

check_program () {
	if test "$kind" = loop
	then
		write_loops
	else
		awk -v seed="$seed" -v count=100 -v kind="$kind" -v original="$program" -v edited=/dev/null -f "$here/edits.awk"
	fi >knobs &&
	apply_knobs &&
	edits_below . . <edits | diff_edits . /dev/null patch.diff >refused || return
	if test -s refused
	then
		cut -f 2 refused >>reasons
		cut -f 1 refused | grep -vxF -f - knobs >rest && mv rest knobs &&
		apply_knobs && edits_below . . <edits | diff_edits . /dev/null patch.diff || return
	fi
	written=$((written + $(awk -F "$tab" '$4 != "fact" { print $1 }' edits | sort -u | wc -l)))
	patch -s -p1 -o "patched-$program" <patch.diff &&
	"$compiler" "$level" -w -ffp-contract=off -o patched "patched-$program" -lm &&
	./applied >expected && timeout 20 ./patched | head -n 50000 >actual && diff -u -F '^case' expected actual
}

for kind
do
	failed=0 written=0
	: >reasons
	for seed in $(seq "$first" $((first + programs - 1)))
	do
		compiler=$(pick "$seed" gcc gcc g++) program=$kind-$seed.$(pick "$seed" c c cc)
		level=$(pick "$seed" -O2 -O0 -O0 -O1 -O0)
		check_program >log 2>&1 && continue
		failed=$((failed + 1)) status=1
		echo "$program, at $level:"
		sed 12q log
		cp "$program" "patched-$program" edits.h prelude.h "$kept"
	done
	echo "$written of $((programs * 100)) cases of $kind were written; $failed programs failed"
	sort reasons | uniq -c
done
exit $status
