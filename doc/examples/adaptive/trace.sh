#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
#
# usage: trace.sh DIRECTORY
#
# Searches frames.c, builds it with the best plans as levels, and plays it on one processor,
# which two other processes share for a while.  A plain build plays the same.  Leaves
# adaptive.tsv, plain.tsv and trace.svg in DIRECTORY.

set -eu

here=$(dirname "$(readlink -f "$0")")
top=$here/../../..
if test -d "$top/scripts"
then
	include=$top/libperf/runtime
else
	include=$here/../../../../include top=$here/../../../../lib/perforate
fi
mkdir -p "${1:?usage: trace.sh DIRECTORY}/source"
plugin=$(readlink -f "${PERFORATE_BUILD:-$top/build}/perforate.so")
cd "$1"
cp "$here/frames.c" "$include/perforate.h" source

(cd source && "$top/scripts/qos-search.sh" --no-memcheck --out ../search --only shade \
	--build 'gcc -O2 -I. -o frames frames.c -lm' --run './frames 20' 0.1) >&2

# shellcheck disable=SC2046 # a word for each level
gcc -O2 -Isource -o adaptive source/frames.c -lm -fplugin="$plugin" $(awk -F '\t' '
	NR == 1 { for (i = 1; i <= NF; i++) column[$i] = i; next }
	$column["level"] != "-" { print "-fplugin-arg-perforate-level=search/" $column["plan"] }
	' search/front.tsv)
gcc -O2 -Isource -o plain source/frames.c -lm

# The target leaves the exact program 40% of its time to spare, when the machine is at its fastest.
processor=$(taskset -cp $$ | sed 's/.*[ ,-]//')
rate=$(for _ in $(seq 10)
do
	taskset -c "$processor" ./plain 100 1000000 | tail -n 1
done | sort -n | awk 'NR == 1 { print int(0.6 * 100 / $1) + 1 }')

for program in plain adaptive
do
	for _ in 1 2
	do
		(sleep 4 && timeout 6 taskset -c "$processor" sh -c 'while :; do :; done') &
	done
	taskset -c "$processor" "./$program" $((14 * rate)) "$rate" >$program.tsv
	wait
done
echo "$rate" >rate
gnuplot -d -e "rate = $rate" "$here/trace.gnuplot" >trace.svg
