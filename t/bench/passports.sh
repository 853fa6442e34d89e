#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash source-path=SCRIPTDIR
#
# The processor time of passports with 100,000 observations, over that with 10,000.

set -eu
here=$(cd "$(dirname "$0")" && pwd)
. "$here/lib/common.sh"

TARGET=15
PAIRS=5

# write_runs COUNT: half are runs and half their inputs; a rule joins the two
write_runs () {
	awk -v count="$1" 'BEGIN {
		print "synthesis Runs : observation.(m), request.(q) ="
		for (i = 1; i <= count / 2; i++)
			printf "(Done,(Build,Rank,Exact),r%d,Wide,o,%d,%d) in $m (Data,r%d,{(Size,0,%d)}) in $m\n",
				i, 100 * i, 100 * i + 80, i, 400 + i
		print "(Window,(Build,Rank,Exact),Wide,0,100000) in $q"
		print "(Done,*,$r,*,*,$a,$b) in $m, (Data,$r,$p) in $m, (Size,0,$n) in $p => (Pace,$r,($b-$a)/$n) in $m;"
	}'
}

# write_inputs COUNT
write_inputs () {
	awk -v count="$1" 'BEGIN {
		print "synthesis Workload : observation.(m) ="
		for (i = 1; i <= count; i++)
			printf "(Input,%d,1,{(Size,0,%d)}) in $m\n", i, i % 1000 + 1
		print ";"
	}'
}

# seconds_for KIND COUNT SUBCOMMAND [OPTION]
seconds_for () {
	measure "$tool" passport "$3" ${4:+"$4"} --set=n=1000 -- "$here/../fixtures/cal/pipeline.cal" \
		"$here"/../../conf/passports/*.cal "$work/$1-$2.cal" | cut -d ' ' -f 2
}

for count in 10000 100000
do
	write_runs $count >"$work/runs-$count.cal"
	write_inputs $count >"$work/inputs-$count.cal"
done
while read -r kind subcommand option
do
	for _ in $(seq $PAIRS)
	do
		echo "$(seconds_for "$kind" 10000 "$subcommand" "$option") $(seconds_for "$kind" 100000 "$subcommand" "$option")"
	done >"$work/times"
	ratio=$(awk '{ print $2 / ($1 + 1e-6) }' "$work/times" | median | cut -d ' ' -f 1)
	printf '%5.1f times, %6.2f s  %s of %s\n' "$ratio" \
		"$(cut -d ' ' -f 2 "$work/times" | median | cut -d ' ' -f 1)" "$subcommand" "$kind"
	holds "$ratio <= $TARGET" || status=1
done <<EOF
runs eval
runs stale
inputs plan --bound=0.1
EOF
echo "the target is at most $TARGET times"
exit $status
