#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash disable=SC2034 source-path=SCRIPTDIR/../..
#
# usage: nodes.sh [NODES...]
#
# The time of a search on one node of a private Slurm, over that on eight, from the submission to
# the results.  The nodes have one processor each, and share this machine; so the program waits.

set -eu

here=$(cd "$(dirname "$0")" && pwd)
. "$here/lib/common.sh"

TARGET=4

test_set_prereq () {
	has_slurm=yes
}

eventually () {
	until "$@"
	do
		sleep 0.1
	done
}

has_slurm=no
. "$root/t/lib-slurm.sh"
test $has_slurm = yes || refuse "Slurm is not installed, or the name of this machine is not on loopback"

# search_on NODES: adds "NODES SECONDS" to $work/times, and leaves the losses in $work/losses.NODES
search_on () {
	local results="${BENCH_KEEP:-$work}/on-$1" began

	began=$(date +%s)
	quietly "$root/scripts/qos-search.sh" --sbatch --exclude="$(seq -s , -f n%g $(($1 + 1)) $NODE_COUNT)" \
		--out "$results" "$work/waiting/waiting.conf" 0.02
	eventually grep -Eq "$tab(done|failed)$tab" "$results/summary.tsv"
	echo "$1 $(($(date +%s) - began))" >>"$work/times"
	quietly "$root/scripts/qos-batch.sh" wait "$results"
	echo "on $(count_of "$1" node): $(sed -n '$s/.* //p' "$work/times") s," \
		"$(find "$results/trials" -name 'trial-*.origin' | wc -l) trials," \
		"speedup $("$tool" plan figure "$results/plan.conf" speedup)"
	{ "$tool" plan read "$results/plan.conf" && cut -f 1-3 "$results/inputs.tsv" &&
		cut -f 1-3,5,8 "$results/single.tsv" | sort; } >"$work/losses.$1"
}

mkdir "$work/waiting" "$work/slurm"
cp "$here/lib/waiting.c" "$work/waiting"
cat >"$work/waiting/waiting.conf" <<'END'
build = "cc -O2 -o waiting waiting.c";
run = "./waiting $INPUT";
inputs = { train_args = ["1", "2", "3", "4"]; validate_args = ["1.5", "3.5"]; };
END

chmod 755 "$work"
PLAIN=$work/slurm NODE_COUNT=8 NODE_PROCESSORS=1
trap '(set +e; stop_slurm); rm -rf "$work"' EXIT
start_slurm
test $# -gt 0 || set -- 1 8
for nodes
do
	search_on "$nodes"
done
test "$*" = '1 8' || exit 0
diff "$work/losses.1" "$work/losses.8" || die "the plans or their losses differ"
awk -v target=$TARGET '{ seconds[$1] = $2 } END {
	printf "the same plan and losses; ratio %.2f; the target is %s\n", seconds[1] / seconds[8], target
	exit seconds[1] / seconds[8] < target
}' "$work/times"
