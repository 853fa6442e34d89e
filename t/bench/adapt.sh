#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
#
# Whether the adaptive example keeps its frame rate under load, and is exact without it.

set -eu

root=$(dirname "$(readlink -f "$0")")/../..
out=${PERFORATE_BUILD:-$root/build}/bench/adapt

mkdir -p "$out"
"$root/doc/examples/adaptive/trace.sh" "$out" 2>"$out/log"
cd "$out"
awk -v rate="$(cat rate)" '
	FNR == 1 { next }
	$1 >= 4 && $1 < 10 { loaded[FILENAME]++ }
	FILENAME == "adaptive.tsv" && ($1 < 4 || $1 >= 11) { calm++; exact += $2 == 0 }
	$2 > 0 { perforated++ }
	$3 != "-" && $3 > loss { loss = $3 }
	END {
		kept = loaded["adaptive.tsv"] / 6 / rate
		printf "under load, of %d frames a second: plain %.2f, adaptive %.2f (target 0.95)\n",
			rate, loaded["plain.tsv"] / 6 / rate, kept
		printf "exact frames without load: %.2f (target 0.95)\n", exact / calm
		printf "worst sampled loss: %.4f\n", loss
		if (!perforated)
			print "no frame was perforated, so the run shows nothing"
		exit !perforated || kept < 0.95 || exact < 0.95 * calm
	}' plain.tsv adaptive.tsv
