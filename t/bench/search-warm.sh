#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash source-path=SCRIPTDIR
#
# usage: search-warm.sh [PROGRAM]
#
# After an edit to a file with no planned loop, the time until the last plan is verified again,
# over that of the first search.

set -eu
here=$(cd "$(dirname "$0")" && pwd)
. "$here/lib/common.sh"
. "$here/lib/whole-search.sh"

TARGET=0.2

program=${1:-zopfli}
cache=${XDG_CACHE_HOME:-$HOME/.cache}/perforate
enter_program "$program"

# The edit is to a cache of our own.
mkdir -p "$work/perforate/sources"
cp -a "$cache/sources/$app_source" "$work/perforate/sources"
ln -s "$cache/inputs" "$work/perforate"
export XDG_CACHE_HOME="$work"

stamped_search "$root"
fresh=$(search_seconds) before=$(plan_speedup)
edited=$(find "$work/perforate/sources" -name '*.[ch]' -o -name '*.cc' | sort | while read -r file
do
	grep -qF "${file##*/}:" "$work/results/plan.conf" || echo "$file"
done | sed 1q)
test -n "$edited" || die "each file of $program has a planned loop"
echo '/* An edit. */' >>"$edited"

stamped_search "$root" --budget "$((fresh / 2))s"
grep -q "starting from the last" "$work/progress" || die "the search did not start from its last plan"
warm=$(second_of '\[verified; ')
echo "$program: verified again after $warm s, against $fresh s: a ratio of $(calculate %.2f "$warm / $fresh");" \
	"the target is $TARGET"
echo "  speedup $(plan_speedup), against $before"
holds "$warm <= $TARGET * $fresh"
