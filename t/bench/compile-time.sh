#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# Compile time with the plugin over compile time without, on files of x264 and on C++.
# Each figure is the median ratio of CPU time over interleaved rounds.

set -eu
export LC_ALL=C
here=$(cd "$(dirname "$0")" && pwd)
plugin=${PERFORATE_BUILD:-$here/../../build}/perforate.so
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
rounds=5
status=0

"$here/../../scripts/helpers/debian-fetch" source x264 "$scratch/x264" >"$scratch/log" 2>&1 ||
	{ cat "$scratch/log" >&2; exit 1; }
cd "$scratch/x264"
./configure --disable-asm --bit-depth=8 --disable-opencl --disable-cli >"$scratch/log"
cp "$here/../fixtures/loops/more-shapes.cc" .

compile_x264 () {
	for file in common/pixel.c common/mc.c encoder/me.c encoder/macroblock.c encoder/ratecontrol.c
	do
		"${CC:-gcc}" -O3 -ffast-math -fno-tree-vectorize -I. -DHIGH_BIT_DEPTH=0 -DBIT_DEPTH=8 \
			-w -c -o out.o "$file" "$@"
	done
}

compile_cxx () {
	"${CXX:-g++}" -O2 -w -c -o out.o more-shapes.cc "$@"
}

# The CPU seconds of a command, from what "times" says of the shell's children.
cpu_seconds () {
	("$@" && times) | awk 'NR == 2 { split($0, part, /[ms] ?/); print 60 * (part[1] + part[3]) + part[2] + part[4] }'
}

# knobs FILE...: a plan of the first five "for" loops of each file.
knobs () {
	for file
	do
		grep -nE '^[[:space:]]*for ?\(' "$file" | head -n 5 |
			sed "s|:.*|\",|; s|^|\"$file:|"
	done | sed '1s/^/loops = (/; $s/,$/);/'
}

# compare JOB MODE LIMIT FLAG
compare () {
	for _ in $(seq $rounds)
	do
		echo "$(cpu_seconds "compile_$1") $(cpu_seconds "compile_$1" -fplugin="$plugin" "$4")"
	done | awk '{ print $2 / $1 }' | sort -n | awk -v job="$1" -v mode="$2" -v limit="$3" '
		{ ratio[NR] = $1 }
		END {
			median = ratio[int((NR + 1) / 2)]
			printf "%-5s %-8s %6.2f  (%.2f to %.2f)  %s\n", job, mode, median, ratio[1], ratio[NR],
				(limit ? "target " limit : "")
			exit !median || (limit && median > limit)
		}' || status=1
}

knobs common/pixel.c common/mc.c encoder/me.c more-shapes.cc >plan.conf
for job in x264 cxx
do
	compare $job apply 1.10 -fplugin-arg-perforate-plan=plan.conf
	compare $job profile 1.5 -fplugin-arg-perforate-mode=profile
	compare $job switch 0 -fplugin-arg-perforate-mode=switch
done
exit $status
