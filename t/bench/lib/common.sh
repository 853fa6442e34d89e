# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash disable=SC2034 source-path=SCRIPTDIR/../../..
#
# What the benchmarks of the loop profiler share.  Each sets $here before it reads this file.

root=$(cd "$here/../.." && pwd)
. "$root/scripts/lib/common.sh"
. "$root/scripts/lib/app.sh"
. "$root/scripts/lib/trial/copies.sh"
find_programs
export PERFORATE_BUILD="${plugin%/*}"

work=$(mktemp -d)
logs=$work
trap 'rm -rf "$work"' EXIT
trap 'exit 1' HUP INT TERM
status=0

quietly () {
	"$@" >"$work/log" 2>&1 || { cat "$work/log" >&2; die "failed: $*"; }
}

# choose KNOWN [NAME...]: sets $chosen to the names, or to all that are known.
choose () {
	local known="$1" name

	shift
	for name
	do
		case " $known " in
		*" $name "*) ;;
		*) refuse "'$name' is not one of: $known" ;;
		esac
	done
	chosen=${*:-$known}
}

# Containers often have the program, yet forbid its system call.
perf_works () {
	perf record -q -N -o "$work/trial.data" true >/dev/null 2>&1
}

# measure COMMAND...: prints its seconds by the wall clock and on a processor.
# $observer, such as "perf record", stands outside, so its own start is not counted.
measure () {
	local result ending code wall cpu rest

	rm -f "$work/out" "$work/err"
	result=$(${observer-} "$tool" run --stdout "$work/out" --stderr "$work/err" "$@")
	ended_well "$result" || die_with_log "$work/err" "$1: $(describe_ending "$result")"
	unpack "$result" ending code wall cpu rest
	echo "$wall $cpu"
}

# Reads numbers, and prints their median and its 95% interval, which assumes no distribution.
median () {
	sort -g | awk '
		{ value[NR] = $1 }
		END {
			low = int((NR + 1) / 2 - 0.98 * sqrt(NR))
			if (low < 1)
				low = 1
			middle = (value[int((NR + 1) / 2)] + value[int(NR / 2) + 1]) / 2
			printf "%.6f %.6f %.6f\n", middle, value[low], value[NR + 1 - low]
		}'
}

# loop_columns DIRECTORY COLUMN...: of each executed loop, hottest first.
loop_columns () {
	local directory="$1"

	shift
	"$tool" profile --format tsv --root / "$directory" >"$work/loops.tsv"
	awk -F '\t' -v wanted="$*" '
		NR == 1 {
			count = split(wanted, name, " ")
			for (i = 1; i <= NF; i++)
				column[$i] = i
			for (i = 1; i <= count; i++)
				if (!(name[i] in column)) {
					print "the profile has no column " name[i] >"/dev/stderr"
					exit 1
				}
		}
		NR > 1 && !/^#/ {
			for (i = 1; i <= count; i++)
				printf "%s%s", $column[name[i]], i < count ? "\t" : "\n"
		}' "$work/loops.tsv"
}
