#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# Instructions of a perforated loop over those of the same edit in the source.
# Counted by Callgrind, so the figures repeat exactly.

set -u
export LC_ALL=C
here=$(cd "$(dirname "$0")" && pwd)
plugin=${PERFORATE_BUILD:-$here/../../build}/perforate.so
source=$here/lib/kernels.c
line=$(grep -n 'perforated \*/$' "$source" | cut -d: -f1)
kernels='sum difference axpy dot stencil rows histogram'
scratch=$(mktemp -d) || exit 1
trap 'rm -rf "$scratch"' EXIT
status=0

count () {
	valgrind -q --tool=callgrind --compress-strings=no --compress-pos=no \
		--callgrind-out-file="$scratch/$1.counts" "$scratch/$1" "$2" >"$scratch/$1.out"
}

# compare KNOB EDIT PERIOD LIMIT TRIPS...; a LIMIT of 0 only reports.
compare () {
	knob=$1 edit=$2 period=$3 limit=$4
	shift 4
	for level in -O2 -O3
	do
		"${CC:-gcc}" "$level" -DEDIT="$edit" -DPERIOD="$period" -o "$scratch/edited" "$source" &&
		"${CC:-gcc}" "$level" -fplugin="$plugin" -o "$scratch/applied" "$source" \
			-fplugin-arg-perforate-loop="kernels.c:$line,$knob" || exit 1
		for trips
		do
			count edited "$trips" && count applied "$trips" || exit 1
			if test "${knob%,*}" != random && ! cmp -s "$scratch/edited.out" "$scratch/applied.out"
			then
				echo "$knob $level: the two programs give different results" >&2
				exit 1
			fi
			printf '%-19s %s %6d' "$knob" "$level" "$trips"
			awk -v kernels="$kernels" -v limit="$limit" -f "$here/lib/instructions.awk" \
				"$scratch/edited.counts" "$scratch/applied.counts" || status=1
		done
	done
}

heading () {
	printf '\n%s\n%-19s %s %6s' "$1" knob '   ' trips
	# shellcheck disable=SC2086 # one column for each word
	printf ' %10s' $kernels
	echo
}

strided () {
	compare modulo,1/2 MODULO 2 "$@"
	compare modulo,3/4 MODULO 4 "$@"
	compare truncate-end,1/2 TRUNCATE_END 2 "$@"
	compare truncate-start,3/4 TRUNCATE_START 4 "$@"
}

heading 'Instructions, plugin over source edit; the target is 1.03'
strided 1.03 1000 10000
# One vectorised kernel is known to miss 1.03 here; see doc/measurements.md.
heading 'At 100 trips, where the cost of entering shows; above 1.10 is a failure'
strided 1.10 100
heading 'Short loops'
strided 0 16
heading 'Other strategies (random is set against "i += 2")'
compare modulo,1/4 SKIP_LAST_OF 4 0 1000
compare random,1/2 MODULO 2 0 1000
exit $status
