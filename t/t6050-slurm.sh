#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck disable=SC2016,SC2034 # test bodies are expanded when they run

test_description='Batches on a Slurm of two nodes'

# shellcheck source=test-lib.sh
. "$(dirname "$0")/test-lib.sh"
# shellcheck source=lib-search.sh
. "$ROOT/t/lib-search.sh"
# shellcheck source=lib-batch.sh
. "$ROOT/t/lib-batch.sh"
# shellcheck source=lib-slurm.sh
. "$ROOT/t/lib-slurm.sh"

if ! test_have_prereq SLURM
then
	skip_all='Slurm is not installed, or the name of this machine is not on loopback'
	test_done
fi

PROGRAMS='first/first.conf second/second.conf third/third.conf'

# jobs_in STATE PATTERN: "ID NODE" of those whose name has it
jobs_in () {
	squeue -h -r -t "$1" -o '%i %N %j' | awk -v name="$2" '$NF ~ name { print $1, $2 }'
}

has_job () {
	test -n "$(jobs_in "$@")"
}

# is_held PATTERN: a trial in such a job has reached the gate
is_held () {
	cat held/* 2>/dev/null | grep -q "$1"
}

# findings BATCH: the verdicts and losses, but for how the clock ranks loops that are within the bound
findings () {
	columns "$1/summary.tsv" application bound state loops qos &&
	for table in "$1"/*/*/single.tsv
	do
		columns "$table" loop strategy rate extrapolate qos verdict | sed 's/ no-gain$/ ok/' || return
	done
}

make_plain_folder
cleanup stop_slurm
let_trials_write

test_expect_success 'Slurm starts, on loopback alone' '
	start_slurm &&
	port=$(sed -n "s/^SlurmctldPort=//p" "$SLURM_CONF") &&
	is 7F "$(awk -v ports=":($(printf "%04X|%04X|%04X" $port $((port + 1)) $((port + 2))))\$" \
		"\$4 == \"0A\" && \$2 ~ ports { print substr(\$2, 7, 2) }" /proc/net/tcp | sort -u)"
'

test_expect_success 'three programs at two bounds, here' '
	named_project first two-loops &&
	named_project second verdicts &&
	named_project third harmless &&
	mkdir held && GATE=$PWD/gate HELD=$PWD/held && export GATE HELD &&
	for program in $PROGRAMS
	do
		before_run $program ". \"\$APP_DIR/gate.sh\"" &&
		cat >"${program%/*}/gate.sh" <<-\EOF || return 1
		while test -n "${PERFORATE_LOOPS-}" && test -e "$GATE"
		do
			echo "$SLURM_JOB_NAME" >"$HELD/$SLURM_JOB_ID"
			sleep 0.5
		done
		EOF
	done &&
	batch --no-memcheck --classic --out here $PROGRAMS 0.02 0.06 &&
	findings here >expect &&
	is "bad-output crash hang ok over-bound refused" \
		"$(awk "/:/ { print \$6 }" expect | sort -u | xargs)"
'

test_expect_success 'the same on Slurm, with a node killed, a task requeued and others cancelled' '
	touch gate &&
	batch --no-memcheck --classic --tasks 3 --out "on slurm" $PROGRAMS 0.02 0.06 &&
	eventually is_held first.screen &&
	batch status "on slurm" >status &&
	grep "first *0.02 *running *screen" status &&

	eventually has_job PENDING "third.screen" &&
	scancel "$(jobs_in PENDING third.screen | sed -n "\$s/ .*//p")" &&
	scancel "$(jobs_in PENDING first.search | cut -d " " -f 1)" &&

	eventually sh -c "squeue -h -t RUNNING -w n1 -o %j | grep screen" &&
	eventually sh -c "squeue -h -t RUNNING -w n2 -o %j | grep screen" &&
	scontrol requeue "$(jobs_in RUNNING screen | sed -n "s/ n2\$//p" | sed 1q)" &&
	kill_node n1 &&
	rm gate &&
	revive_node n1 &&

	batch wait "on slurm" &&
	findings "on slurm" >actual &&
	test_cmp expect actual &&
	grep "restarted" "on slurm"/batch/logs/*.screen.*.log &&
	grep "submitting again" "on slurm"/batch/logs/summary.*.log &&
	none_working_in "on slurm"
'

test_expect_success 'the array did the screening, and only nodes of their own did timing' '
	grep "screening" "on slurm"/batch/logs/2-second.screen.*.log &&
	is "n1 n2" "$(cut -f 1 "on slurm"/*/trials/*/trial-*.origin | sort -u | xargs)" &&
	! grep -e "real build" -e timing "on slurm"/batch/logs/*.screen.*.log \
		"on slurm"/batch/logs/*.prepare.*.log &&
	is NO "$(squeue -h -t all -o "%j %h" | sed -n "s/.*\.search //p" | sort -u)" &&
	is OK "$(squeue -h -t all -o "%j %h" | sed -n "s/.*\.screen //p" | sort -u)"
'

test_expect_success 'options reach Slurm, and another login can look and cancel' '
	batch --partition closed --account physics --time 90 --sbatch --comment="a b" \
		--out waiting third/third.conf 0.1 &&
	is "closed physics 1:30:00 a b" "$(squeue -h -o "%P %a %l %k" | sort -u)" &&
	login () {
		(cd / && env -i PATH="$PATH" SLURM_CONF="$SLURM_CONF" "$ROOT/scripts/qos-batch.sh" "$1" \
			"$SHARNESS_TRASH_DIRECTORY/waiting")
	} &&
	login status >status &&
	grep "third *0.1 *pending *prepare" status &&
	test_expect_code 2 login resume 2>err &&
	grep "still has jobs" err &&
	login cancel &&
	is_queue_empty &&
	login status | grep cancelled &&
	login resume &&
	has_job PENDING third.search &&
	login cancel
'

test_expect_success 'a submission that is refused leaves nothing queued' '
	test_expect_code 2 batch --partition absent --out refused third/third.conf 0.1 2>err &&
	grep "invalid partition" err &&
	is_queue_empty
'

test_expect_success 'one search spreads in the same way, and a broken one is reported' '
	(cd third && search --slurm --classic --tasks 2 --out ../alone --build make --run ./program 0.01) &&
	named_project broken harmless &&
	echo "#error" >>broken/program.c &&
	search --tasks 1 --out failing broken/broken.conf 0.1 &&
	batch wait alone &&
	is "$(loop_named harmless third/work.h)" "$(planned_loops alone/plan.conf)" &&
	test_expect_code 1 batch wait failing >out &&
	grep "broken .*failed .*the build (plain) failed" out
'

test_done
