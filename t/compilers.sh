#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# compilers.sh BUILD GCC...: builds the plugin for each GCC, and checks loops and probes with it.
#
# The C++ and Fortran compilers are found by name beside each GCC; a missing one is
# reported and left out.  A cross compiler's programs run under qemu-user.

set -eu
test $# -ge 2 || { echo "usage: $0 BUILD GCC..." >&2; exit 2; }
root=$(cd "$(dirname "$0")/.." && pwd)
loops=$root/t/fixtures/loops
mkdir -p "$1"
build=$(realpath "$1")
shift
status=0

# sibling GCC NAME: g++-11 for gcc-11, say.
sibling () {
	echo "$1" | sed "s/\(.*\)gcc/\1$2/"
}

# Threads and the CPU's counter are what differs between targets.
check_probes () {
	rm -rf "$folder/profile"
	"$CXX" -O2 -pthread -fplugin="$folder/perforate.so" -o "$folder/guest" "$loops/guest.cc" &&
	PERFORATE_OUT=$folder/profile $RUN "$folder/guest" threads &&
	awk -F '\t' '$1 == "loop" && $8 == "leaf" && $2 == 40000 && $3 == 280000 && $4 > 0 { found = 1 }
		END { exit !found }' "$folder"/profile/*.profile
}

# check_shapes EXTENSION
check_shapes () {
	set -- "$loops"/*shapes."$1" "$loops/openmp.$1"
	test -f "$3" || set -- "$1" "$2"
	FLAGS='-fchecking=2 -fopenmp' LEVELS=${LEVELS:--O0 -O2} "$loops/check.sh" \
		"$folder/perforate.so" "$@" >"$folder/shapes.tap"
}

for CC
do
	target=$("$CC" -dumpmachine)
	name=$("$CC" -dumpfullversion)-$target
	folder=$build/$name
	CXX=$(sibling "$CC" g++) FC=$(sibling "$CC" gfortran) RUN=''
	test "${target%%-*}" = "$(uname -m)" || RUN="qemu-${target%%-*} -L /usr/$target"
	env -u CC -u CXX make -s -C "$root" BUILD="$folder" TARGET_GCC="$CC" "$folder/perforate.so"
	export CC CXX FC RUN
	for language in "c $CC" "cc $CXX" "f90 $FC"
	do
		if ! command -v "${language#* }" >/dev/null
		then
			echo "$name: skipped: there is no ${language#* }"
		elif check_shapes "${language%% *}"
		then
			echo "$name: .${language%% *} loops: $(tail -n 1 "$folder/shapes.tap" | cut -c 3-)"
		else
			echo "$name: .${language%% *} loops FAILED"
			grep -v '^ok' "$folder/shapes.tap"
			status=1
		fi
	done
	if check_probes
	then
		echo "$name: probes count and time"
	else
		echo "$name: probes FAILED"
		status=1
	fi
done
exit $status
