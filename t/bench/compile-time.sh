#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# What the plugin adds to compiling a file of x264 and a file of C++: instructions of
# the compiler and the assembler, with the plugin over without.  Clocks vary by more
# than the targets allow; Cachegrind's counts repeat.

set -eu
export LC_ALL=C
here=$(cd "$(dirname "$0")" && pwd)
plugin=${PERFORATE_BUILD:-$here/../../build}/perforate.so
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
status=0

quietly () {
	"$@" >"$scratch/log" 2>&1 || { cat "$scratch/log" >&2; exit 1; }
}

quietly "$here/../../scripts/helpers/debian-fetch" source x264 "$scratch/x264"
cd "$scratch/x264"
quietly ./configure --disable-asm --bit-depth=8 --disable-opencl --disable-bashcompletion
cp "$here/../fixtures/loops/shapes.cc" .

# instructions FILE FLAG...
instructions () {
	rm -f counts.*
	quietly valgrind --tool=cachegrind --cache-sim=no --trace-children=yes \
		--cachegrind-out-file=counts.%p "${CC:-gcc}" -c -o out.o "$@"
	awk '$1 == "summary:" { sum += $2 } END { printf "%.0f\n", sum }' counts.*
}

# report FILE MODE LIMIT INSTRUCTIONS; a LIMIT of 0 only reports.
report () {
	awk -v file="$1" -v mode="$2" -v limit="$3" -v count="$4" -v plain="$plain" 'BEGIN {
		ratio = count / plain
		printf "%-12s %-8s %6.3f%s\n", file, mode, ratio, (limit + 0 ? "  target " limit : "")
		exit count + 0 == 0 || (limit + 0 && ratio > limit + 0)
	}' || status=1
}

# compare FILE FLAG...: the apply build perforates the file's first five "for" loops.
compare () {
	loops=$(grep -nE '^[[:space:]]*for ?\(' "$1" | head -n 5 | sed "s|:.*||; s|^|loop=$1:|")
	plain=$(instructions "$@")
	report "$1" apply 1.10 "$(PERFORATE_ARGS=$loops && export PERFORATE_ARGS &&
		instructions "$@" -fplugin="$plugin")"
	report "$1" profile 1.5 "$(instructions "$@" -fplugin="$plugin")"
	report "$1" switch 0 "$(instructions "$@" -fplugin="$plugin" -fplugin-arg-perforate-mode=switch)"
}

compare common/mc.c -O3 -ffast-math -fno-tree-vectorize -I. -DHIGH_BIT_DEPTH=0 -DBIT_DEPTH=8
compare shapes.cc -O2
exit $status
