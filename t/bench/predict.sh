#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash source-path=SCRIPTDIR
#
# The processor time of a prediction for 10^7 iterations, over that for 10^6.

set -eu
here=$(cd "$(dirname "$0")" && pwd)
. "$here/lib/common.sh"

TARGET=13
PAIRS=5

# seconds_for N KEY=VALUE...
seconds_for () {
	local n="$1"

	shift
	measure "$tool" predict n="$n" "$@" | cut -d ' ' -f 2
}

while read -r keys
do
	for _ in $(seq $PAIRS)
	do
		echo "$(seconds_for 1000000 "$keys") $(seconds_for 10000000 "$keys")"
	done >"$work/times"
	ratio=$(awk '{ print $2 / ($1 + 1e-6) }' "$work/times" | median | cut -d ' ' -f 1)
	printf '%5.1f times, %6.2f s  %s\n' "$ratio" \
		"$(cut -d ' ' -f 2 "$work/times" | median | cut -d ' ' -f 1)" "$keys"
	holds "$ratio <= $TARGET" || status=1
done <<EOF
pattern=sum;model=overlap;a=0;b=1;w=1000;strategy=large:3
pattern=sum;model=walk;sigma=1;strategy=random,1/2
pattern=mean;model=general;sigma=1;rho=0.9;strategy=small:4
pattern=linear;model=example;strategy=large:2
EOF
echo "the target is at most $TARGET times"
exit $status
