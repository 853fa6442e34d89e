#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck disable=SC2016,SC2034 # test bodies are expanded when they run

test_description='Batches and workers on a Slurm of two nodes'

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

# findings_of RESULTS...: the verdicts and losses, but for how the clock ranks loops that are within the bound
findings_of () {
	for results
	do
		planned_loops "$results/plan.conf" &&
		columns "$results/inputs.tsv" input qos &&
		columns "$results/single.tsv" loop strategy rate extrapolate qos verdict |
			sed 's/ no-gain$/ ok/' || return
	done
}

# at_site RULE [VALUE]: until the test ends; see the fixture
at_site () {
	echo "${2-}" >"site/$1" &&
	test_when_finished "rm site/$1"
}

# with_workers DIRECTORY OPTION...: submits a search whose original waits until a worker is ready
with_workers () {
	results=$1 && shift &&
	rm -f held/* site/calls &&
	POOL=$PWD/$results/batch/pools/1 search --classic --jobs 1 --out "$results" "$@" second/second.conf 0.06
}

# nodes_of RECORD...: where they were made
nodes_of () {
	cut -f 1 "$@" | sort -u | xargs
}

# on_other_processors COMMAND...: each node's GCC then makes something else of -march=native
on_other_processors () {
	mkdir -p "$PLAIN/native" &&
	cat >"$PLAIN/native/gcc" <<-EOF &&
	#!/bin/sh
	test "\$1" != -march=native || echo "\$SLURMD_NODENAME"
	exec $(command -v gcc) "\$@"
	EOF
	chmod +x "$PLAIN/native/gcc" &&
	PATH=$PLAIN/native:$PATH "$@"
}

# login SUBCOMMAND DIRECTORY: with none of our environment
login () {
	(cd / && env -i PATH="$PATH" SLURM_CONF="$SLURM_CONF" SQUEUE_NAMES=other SCANCEL_PARTITION=other \
		"$ROOT/scripts/qos-batch.sh" "$1" "$SHARNESS_TRASH_DIRECTORY/$2")
}

make_plain_folder
cleanup stop_slurm
let_trials_write
SLURM_SETTINGS=MaxArraySize=3

test_expect_success 'Slurm starts, on loopback alone' '
	start_slurm &&
	port=$(sed -n "s/^SlurmctldPort=//p" "$SLURM_CONF") &&
	is 7F "$(awk -v ports="$(ports_from "$port")\$" \
		"\$4 == \"0A\" && \$2 ~ ports { print substr(\$2, 7, 2) }" /proc/net/tcp | sort -u)" &&
	mkdir site &&
	for command in sbatch squeue scancel sinfo
	do
		ln -s "$FIXTURES/slurm/site.sh" site/$command || return
	done &&
	ln -s "$PWD/site" "$PLAIN/site" &&
	PATH=$PLAIN/site:$PATH
'

test_expect_success 'three programs at two bounds, here' '
	named_project first two-loops &&
	named_project second verdicts &&
	named_project third harmless &&
	mkdir held && GATE=$PWD/gate HELD=$PWD/held && export GATE HELD &&
	for program in $PROGRAMS
	do
		before_run $program ". \"\$APP_DIR/gate.sh\"" &&
		printf "\t\$(CC) -o \$@ \$< && echo \$(SLURMD_NODENAME) >built-on\n" >>"${program%/*}/Makefile" &&
		cp "$FIXTURES/slurm/gate.sh" "${program%/*}" || return
	done &&
	batch --no-memcheck --no-patch --classic --out here $PROGRAMS 0.02 0.06 &&
	findings_of here/*/0.0? >expect &&
	findings_of here/second/0.06 >expect-second &&
	is "bad-output crash hang ok over-bound refused" \
		"$(awk "NF == 6 { print \$6 }" expect | sort -u | xargs)"
'

test_expect_success 'the same on Slurm, with a node killed, a job requeued and another cancelled' '
	echo search >gate &&
	batch --no-memcheck --no-patch --classic --tasks 1 --out "on slurm" $PROGRAMS 0.02 0.06 &&
	eventually is_held first.search &&
	eventually is_held second.search &&
	batch status "on slurm" >status &&
	shows "first 0.02 running .* third 0.02 pending search" <status &&

	scancel "$(jobs_in PENDING third.search | cut -d " " -f 1)" &&
	scontrol requeue "$(jobs_in RUNNING search | sed -n "s/ n2\$//p")" &&
	kill_node n1 &&
	rm gate &&
	revive_node n1 &&

	batch wait "on slurm" &&
	findings_of "on slurm"/*/0.0? >actual &&
	test_cmp expect actual &&
	grep "restarted" "on slurm"/batch/logs/*.search.*.log &&
	grep "submitting again" "on slurm"/batch/logs/summary.*.log &&
	is NO "$(squeue -h -t all -o "%j %h" | sed -n "s/.*\.search //p" | sort -u)" &&
	test ! -e held/foreign &&
	eventually none_working_in "on slurm"
'

test_expect_success 'workers make trials and time pairs, each with the builds of its own node' '
	(unset PERFORATE_TEST_CLOCK && with_workers spread --tasks 4 --sbatch --exclusive) &&
	batch wait spread &&
	grep -E "(bad-output|crash|over-bound)$" expect-second >expect-failures &&
	findings_of spread | grep -E "(bad-output|crash|over-bound)$" >actual &&
	test_cmp expect-failures actual &&
	is "n1 n2" "$(nodes_of spread/trials/*/trial-*.origin)" &&
	is "n1 n2" "$(sed -n "s/^apply-.* on //p" held/runs | sort -u | xargs)" &&
	test ! -e held/foreign &&
	is "" "$(find spread/batch -name builds)"
'

test_expect_success 'they came in arrays that the site allows, and only our own jobs were listed' '
	is "0-3 0-1 0-1" "$(sed -n "s/^sbatch.*--array=\([^ ]*\).*/\1/p" site/calls | xargs)" &&
	grep "^squeue" site/calls &&
	! grep "^squeue" site/calls | grep -v -e "--user=$(id -u) "
'

test_expect_success 'a node that differs only makes trials, and when it is killed another makes them' '
	printf ". \"\$FIXTURES/search/clock.sh\"\nPULSE_SECONDS=1 SILENCE_SECONDS=15\n" >impatient &&
	echo worker >gate &&
	(
		export FIXTURES PERFORATE_TEST_CLOCK="$PWD/impatient" &&
		on_other_processors with_workers bereft --tasks 1 --sbatch --exclusive
	) &&
	eventually is_held second.worker &&
	is "1 1" "$(cat bereft/batch/pools/1/*/offer)" &&
	batch status bereft | shows "running with 1 worker" &&
	node=$(jobs_in RUNNING worker | cut -d " " -f 2) &&
	kill_node "$node" &&
	rm gate &&
	batch wait bereft &&
	revive_node "$node" &&
	findings_of bereft >actual &&
	test_cmp expect-second actual &&
	grep "without the worker of job [0-9]*, which has gone" bereft/batch/logs/1-0.06.log
'

test_expect_success 'a node whose results differ is given no trials' '
	(export ODD_STEP=worker && on_other_processors with_workers odd --tasks 1) &&
	batch wait odd &&
	findings_of odd >actual &&
	test_cmp expect-second actual &&
	grep "output on 1.in is not the same on this node" odd/batch/logs/*.worker.*.log &&
	is 1 "$(nodes_of odd/trials/*/trial-*.origin | wc -w)"
'

test_expect_success 'a limit of five jobs slows a batch, and fails nothing' '
	at_site limit 5 &&
	sbatch --hold --array=0-2 --wrap true &&
	others=$(sbatch --hold --array=0-1 --parsable --wrap true) &&
	{ batch --no-memcheck --no-patch --classic --slurm --out here $PROGRAMS 0.02 2>log & } &&
	eventually grep "waiting for room" log &&
	scancel "$others" &&
	wait $! &&
	grep "will go on to 2 more programs" log &&
	batch wait here &&
	scancel --user="$(id -un)" &&
	findings_of here/*/0.0? >actual &&
	test_cmp expect actual &&
	is 1 "$(find here/batch/logs -name "*.search.*" | wc -l)"
'

test_expect_success 'options reach Slurm, and another login can look and cancel, on another cluster too' '
	at_site far &&
	batch --partition closed --account physics --time 90 --sbatch --comment="a b" \
		--sbatch --clusters=near,far --out waiting third/third.conf 0.1 &&
	is "closed physics 1:30:00 a b" "$(squeue --clusters=far -h -o "%P %a %l %k" | sed 1d | sort -u)" &&
	login status waiting >status &&
	shows "third 0.1 pending search" <status &&
	test_expect_code 2 login resume waiting 2>err &&
	grep "still has jobs" err &&
	login cancel waiting &&
	is "CLUSTER: far" "$(squeue --clusters=far -h)" &&
	login status waiting | grep cancelled &&
	login resume waiting &&
	squeue --clusters=far -o %j | grep third.search &&
	login cancel waiting
'

test_expect_success 'waiting asks Slurm once, until the end is near' '
	batch --partition closed --out patient third/third.conf 0.1 &&
	mkdir slow && echo "echo >>\"$PWD/pauses\"" >slow/sleep && chmod +x slow/sleep &&
	ln -s "$PWD/slow" "$PLAIN/slow" &&
	rm site/calls && : >pauses &&
	{ PATH=$PLAIN/slow:$PATH "$ROOT/scripts/qos-batch.sh" wait patient & } &&
	eventually awk "END { exit NR < 100 }" pauses &&
	kill $! &&
	holds "$(grep -c ^squeue site/calls) <= 1 + $(wc -l <pauses) / 60" &&
	batch cancel patient
'

test_expect_success 'a submission that is refused leaves nothing queued' '
	test_expect_code 2 batch --partition absent --out refused third/third.conf 0.1 2>err &&
	grep "invalid partition" err &&
	is_queue_empty
'

test_expect_success 'nothing is submitted for a source that cannot be fetched' '
	printf "source = { debian = \"absent\"; };\nbuild = \"make\";\nrun = \"true\";\n" >absent.conf &&
	mkdir offline && echo "echo debian-fetch: fetching absent needs apt-get >&2; exit 1" >offline/debian-fetch &&
	chmod +x offline/debian-fetch && ln -s "$PWD/offline" "$PLAIN/offline" &&
	rm site/calls &&
	(PATH=$PLAIN/offline:$PATH && test_expect_code 2 batch --slurm --out unfetched absent.conf 0.1 2>err) &&
	grep "needs apt-get" err &&
	batch status unfetched | shows "failed fetching the source failed" &&
	! grep -s ^sbatch site/calls
'

test_expect_success 'what modules set reaches a job that inherits nothing, after a resume too' '
	named_project broken harmless &&
	sed -i "s/^build = .*/build = \"env \| grep =\/opt\/module; false\";/" broken/broken.conf &&
	set -- CPATH LIBRARY_PATH LD_LIBRARY_PATH PKG_CONFIG_PATH COMPILER_PATH FFTW_ROOT &&
	(
		for name in "$@"
		do
			export "$name=/opt/module" || exit
		done &&
		export API_TOKEN=hush &&
		search --tasks 1 --partition closed --sbatch --export=NONE --out failing broken/broken.conf 0.1
	) &&
	batch cancel failing &&
	! grep -r hush failing &&
	sed -i "s/ --partition=closed//" failing/batch/settings &&
	login resume failing &&
	test_expect_code 1 batch wait failing >out &&
	shows "broken .*failed .*the build (plain) failed" <out &&
	for name
	do
		grep "^$name=/opt/module" failing/logs/build-plain.log || return
	done
'

test_done
