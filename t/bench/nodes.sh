#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash disable=SC2034 source-path=SCRIPTDIR/../..
#
# usage: nodes.sh [MILLISECONDS]
#
# The time of a search on one node of a private Slurm, over that on eight, from the submission to
# the results.  The nodes have one processor each, and share this machine; so the program waits, for
# that long in each run.  The two searches go on at once.  With longer runs, the nodes' builds and
# bookkeeping get less in each other's way.

set -eu

here=$(cd "$(dirname "$0")" && pwd)
. "$here/lib/common.sh"

TARGET=4
MILLISECONDS=${1:-800}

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

# search_on COUNT OTHER_NODES: adds "COUNT SECONDS" to $work/times, and leaves the losses in $work/losses.COUNT
search_on () {
	local results="$work/on-$1" log="$work/on-$1.log" began seconds

	began=$(date +%s)
	"$root/scripts/qos-search.sh" --sbatch --exclude="$2" --out "$results" "$work/waiting/waiting.conf" 0.02 \
		2>"$log" || die_with_log "$log" "the submission failed"
	until grep -Eq "$tab(done|failed)$tab" "$results/summary.tsv"
	do
		sleep 1
	done
	seconds=$(($(date +%s) - began))
	echo "$1 $seconds" >>"$work/times"
	"$root/scripts/qos-batch.sh" wait "$results" >"$log" 2>&1 || die_with_log "$log" "the search failed"
	echo "on $(count_of "$1" node): $seconds s," \
		"$(find "$results/trials" -name 'trial-*.origin' | wc -l) trials," \
		"speedup $("$tool" plan figure "$results/plan.conf" speedup)"
	{ "$tool" plan read "$results/plan.conf" && cut -f 1-3 "$results/inputs.tsv"; } >"$work/losses.$1"
}

# compare_trials TABLE TABLE: of those that both made.  The clock chooses among equally short inputs.
compare_trials () {
	awk -F "$tab" '
		{ knob = $1 FS $2 FS $3 FS $8 FS $15 FS $19 }
		NR == FNR { loss[knob] = $5; next }
		FNR > 1 && knob in loss { both++; if (loss[knob] != $5) { print; differ++ } }
		END { print both + 0, "trials of one knob were in both"; exit differ || !both }' "$1" "$2"
}

mkdir "$work/waiting" "$work/slurm"
cp "$here/lib/waiting.c" "$work/waiting"
cat >"$work/waiting/waiting.conf" <<END
build = "cc -O2 -o waiting waiting.c";
run = "./waiting $MILLISECONDS \$INPUT";
inputs = { train_args = ["1", "2", "3", "4"]; validate_args = ["1.5", "3.5"]; };
END

chmod 755 "$work"
PLAIN=$work/slurm NODE_COUNT=9 NODE_PROCESSORS=1
trap '(set +e; stop_slurm); rm -rf "$work"' EXIT
start_slurm
search_on 1 'n[2-9]' &
search_on 8 n1
wait $!
diff "$work/losses.1" "$work/losses.8" || die "the plans or their losses differ"
compare_trials "$work/on-1/single.tsv" "$work/on-8/single.tsv" || die "the trials' losses differ"
awk -v target=$TARGET '{ seconds[$1] = $2 } END {
	printf "the same plan and losses; ratio %.2f; the target is %s\n", seconds[1] / seconds[8], target
	exit seconds[1] / seconds[8] < target
}' "$work/times"
