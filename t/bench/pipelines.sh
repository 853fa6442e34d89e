#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash source-path=SCRIPTDIR
#
# Predicted against observed time, for two pipelines of real programs.  Each is run at three sizes
# that were not measured: one between the measured ones, and twice and four times the largest.

set -eu
here=$(cd "$(dirname "$0")" && pwd)
. "$here/lib/common.sh"

MOST_ERROR=0.10
LEAST_HELD=5
ROUNDS=5
RUNS=3

example=$root/doc/examples/pipeline
home=$work/passports

passport () {
	local subcommand="$1"

	shift
	"$root/scripts/passport.sh" "$subcommand" --out "$home" "$@" 2>"$work/log" ||
		die_with_log "$work/log" "passport.sh $subcommand failed"
}

# measure_on APP ENDING 'WIDTH...'
measure_on () {
	local application="$1" ending="$2" widths="$3" width

	set --
	for width in $widths
	do
		set -- "$@" --input "$work/$width.$ending"
	done
	say "measuring ${application##*/}"
	(cd "$work" && passport measure --rounds $ROUNDS "$@" "$application" >/dev/null)
}

# run_net NET WIDTH: prints the plan and the run, as TSV
run_net () {
	cat >"$work/job.cal" <<-EOF
	synthesis Job : observation.(m) =
	  (Input,photo,1,{(Size,0,$(wc -c <"$work/$2.ppm")),(File,"$2.ppm")}) in \$m;
	net Bench = $1;
	EOF
	passport run --bound 0 --format tsv "$work/job.cal" "$home"/*.cal
}

# observe NET WIDTH: adds "NET WIDTH OBSERVED" and both predictions, with their ranges, to the cases
observe () {
	local row figures=''

	say "running $1 at a width of $2"
	for _ in $(seq $RUNS)
	do
		run_net "$1" "$2"
	done >"$work/rows"
	for row in measured_latency latency latency_low latency_high \
		adjusted_latency adjusted_latency_low adjusted_latency_high
	do
		grep -q "^$row$tab" "$work/rows" || die "the run gave no $row"
		figures=$figures$tab$(awk -F '[\t/]' -v row=$row '$1 == row { print $2 / (NF > 2 ? $3 : 1) }' \
			"$work/rows" | median | cut -d ' ' -f 1)
	done
	printf '%s\t%s%s\n' "$1" "$2" "$figures" >>"$work/cases"
}

# summarise TITLE COLUMN: of the prediction that starts there; false if it misses a target
summarise () {
	local error held

	printf '\n%s\n' "$1"
	awk -F "$tab" -v at="$2" -v errors="$work/errors" '{
		error = $at / $3 - 1
		holds = $(at + 1) <= $3 && $3 <= $(at + 2)
		printf "  %-20s %5d wide: %6.0f ms (%.0f to %.0f), observed %6.0f, %+5.1f%%%s\n",
			$1, $2, $at, $(at + 1), $(at + 2), $3, 100 * error, holds ? "" : ", outside"
		print (error < 0 ? -error : error), holds >errors
	}' "$work/cases"
	error=$(cut -d ' ' -f 1 "$work/errors" | median | cut -d ' ' -f 1)
	held=$(awk '{ held += $2 } END { print held }' "$work/errors")
	echo "  median error $(calculate %.1f "100 * $error")%; the range holds in $held of $(wc -l <"$work/cases")"
	holds "$error < $MOST_ERROR && $held >= $LEAST_HELD"
}

quietly "$root/scripts/helpers/debian-fetch" binary forensics-samples-files "$work/samples"
(cd "$work" && "$example/photos.sh" \
	samples/usr/share/forensics-samples/original-files/pic2/IMG_20200608_111614.jpg \
	128 152 182 216 256 362 512 724 860 1024 1448 2048)

measure_on "$example/scale.conf" ppm '362 512 724 1024'
measure_on webp ppm '182 256 362 512'
for width in 860 1448 2048
do
	observe 'Scale .. Webp' $width
done

# On narrower pictures zopfli takes the longer the smaller they are, which no passport can state.
measure_on mkbitmap ppm '128 152 182 256'
for width in 128 152 182 256
do
	run_net Mkbitmap $width >/dev/null
	cp "$home/Bench/run-outputs/1" "$work/$width.pgm"
done
measure_on zopfli pgm '128 152 182 256'
for width in 216 362 512
do
	observe 'Mkbitmap .. Zopfli' $width
done

summarise 'As planned, with whatever the machine has drifted since it was measured:' 4 || :
summarise 'At the speed of the reference runs:' 7 || status=1
echo "the targets, for the latter, are an error under $(calculate %.0f "100 * $MOST_ERROR")%, and $LEAST_HELD that hold"
exit $status
