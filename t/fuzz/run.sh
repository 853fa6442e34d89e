#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# run.sh PLUGIN FIRST_SEED PROGRAMS: the differential fuzzer.
#
# Each seed gives a program of 100 loops, and picks its language, its optimisation
# level and two knobs.  The trace of each build must be the kept iterations of the
# original's.  A program that fails is left in the current folder.

set -u
test $# -eq 3 || { echo "usage: $0 PLUGIN FIRST_SEED PROGRAMS" >&2; exit 2; }
plugin=$1 seed=$2 end=$(($2 + $3))
here=$(cd "$(dirname "$0")" && pwd)
loops=$here/../fixtures/loops
scratch=$(mktemp -d) || exit 2
trap 'rm -rf "$scratch"' EXIT
failed=0

# pick N WORD...: the word that N selects.
pick () {
	shift $(($1 % ($# - 1) + 1))
	echo "$1"
}

gcc -O1 -o "$scratch/generate" "$here/generate.c" && cp "$loops/prelude.h" "$scratch" || exit 2

while test "$seed" -lt "$end"
do
	program=fuzz-$seed.$(pick "$seed" c c cc)
	level=$(pick "$seed" -O2 -O0 -O3 -O1 -Os -Ofast -Og)
	knobs="$(pick "$seed" modulo,1/2 modulo,3/4 modulo,2/3 modulo,1/4 modulo,15/16)
		$(pick $((seed / 2)) truncate-end,1/2 truncate-start,3/4 random,1/2 truncate-end,1/3 \
			truncate-start,1/4 truncate-end,7/8 modulo,1/3 truncate-start,3/5)"

	# A guard that always lets a knob through changes how it is built, and not what it keeps.
	case $((seed % 5)),$knobs in
	0,*truncate*) knobs=$knobs,min-trips:1 ;;
	esac
	"$scratch/generate" "$seed" 100 >"$scratch/$program" || exit 2
	if ! FLAGS='-w -fchecking=2' LEVELS=$level KNOBS=$knobs \
		MODES="apply switch $(pick $((seed / 3)) adapt record)" \
		"$loops/check.sh" "$plugin" "$scratch/$program" >"$scratch/log" 2>&1
	then
		failed=$((failed + 1))
		grep -v '^ok' "$scratch/log"
		cp "$scratch/$program" "$scratch/prelude.h" .
	fi
	seed=$((seed + 1))
	echo "fuzz: $((end - seed)) programs to go, $failed failed" >&2
done
echo "$(($3 * 100)) loops in $3 programs; $failed programs failed"
test "$failed" -eq 0
