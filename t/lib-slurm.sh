# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=sh
#
# A private Slurm in $PLAIN, with the nodes n1, n2 and so on, that listens on loopback alone.

NODE_COUNT=2
NODE_PROCESSORS=2

# More lines for its configuration.
SLURM_SETTINGS=''

PATH=$PATH:/usr/sbin

# With no configuration, Slurm's commands would look for one on the network.
SLURM_CONF=/dev/null
export SLURM_CONF

# The daemons listen at the address of the machine's name, so that must be loopback.
OWN_NAME=$(uname -n | cut -d . -f 1)
OWN_ADDRESS=$(getent -s files ahostsv4 "$(uname -n)" | sed -n '1s/^\(127\.[0-9.]*\).*/\1/p')

command -v slurmctld >/dev/null && command -v slurmd >/dev/null && command -v sbatch >/dev/null &&
	command -v mungekey >/dev/null && test -n "$OWN_ADDRESS" && test_set_prereq SLURM

# ports_from FIRST: a pattern for the controller's and the nodes', as the kernel lists them
ports_from () {
	echo ":($(seq "$1" $(($1 + NODE_COUNT)) | xargs printf '%04X\n' | paste -s -d '|' -))"
}

# The first of them, below those that the kernel hands out.
free_ports () {
	port=$((10000 + $$ % 2000 * 10))
	while grep -qE "$(ports_from $port) " /proc/net/tcp
	do
		port=$((port + 10))
	done
	echo $port
}

node_names () {
	seq -f n%g $NODE_COUNT
}

write_slurm_conf () {
	port=$(free_ports) &&
	cat <<-EOF
	ClusterName=test
	SlurmctldHost=$OWN_NAME($OWN_ADDRESS)
	SlurmctldPort=$port
	CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
	SlurmUser=$(id -un)
	SlurmdUser=$(id -un)
	AuthInfo=socket=$PLAIN/munge.sock,cred_expire=20
	MessageTimeout=100
	BatchStartTimeout=600
	StateSaveLocation=$PLAIN/state
	SlurmdSpoolDir=$PLAIN/spool-%n
	SlurmctldPidFile=$PLAIN/ctld.pid
	SlurmdPidFile=$PLAIN/%n.pid
	SlurmctldLogFile=$PLAIN/ctld.log
	SlurmdLogFile=$PLAIN/%n.log
	ProctrackType=proctrack/linuxproc
	SelectType=select/cons_tres
	SelectTypeParameters=CR_CPU
	SlurmdParameters=config_overrides
	SchedulerParameters=batch_sched_delay=0,sched_interval=1
	MailProg=/bin/true
	$SLURM_SETTINGS
	$(for node in $(node_names)
	do
		echo "NodeName=$node NodeHostname=$OWN_NAME NodeAddr=$OWN_ADDRESS" \
			"Port=$((port + ${node#n})) CPUs=$NODE_PROCESSORS"
	done)
	PartitionName=batch Nodes=ALL Default=YES
	PartitionName=closed Nodes=ALL State=DOWN
	EOF
}

has_idle_nodes () {
	test "$(sinfo -h -p batch -t idle -o %D)" = "$1"
}

start_slurm () {
	SLURM_CONF=$PLAIN/slurm.conf &&
	write_slurm_conf >"$SLURM_CONF" &&
	mkdir "$PLAIN/state" &&
	mungekey -c -k "$PLAIN/munge.key" &&
	munged --socket="$PLAIN/munge.sock" --key-file="$PLAIN/munge.key" --pid-file="$PLAIN/munge.pid" \
		--log-file="$PLAIN/munge.log" --seed-file="$PLAIN/munge.rand" --origin=127.0.0.1 &&
	slurmctld -c &&
	for node in $(node_names)
	do
		mkdir "$PLAIN/spool-$node" && slurmd -N "$node" || return
	done &&
	eventually has_idle_nodes $NODE_COUNT
}

has_ended () {
	! ps -o stat= -p "$1" | grep -qv Z
}

is_queue_empty () {
	test -z "$(squeue -h)"
}

stop_slurm () {
	if test -s "$PLAIN/ctld.pid"
	then
		scancel --user="$(id -un)"
		eventually is_queue_empty
	fi
	for daemon in $(node_names) ctld munge
	do
		pid=$(cat "$PLAIN/$daemon.pid" 2>/dev/null) || continue
		kill "$pid" && eventually has_ended "$pid"
	done
	return 0
}

# processes_on NODE: those of its jobs, and the daemons that watch them
processes_on () {
	grep -lzx "SLURM_CONF=$SLURM_CONF" /proc/[0-9]*/environ 2>/dev/null |
		xargs -r grep -lzx "SLURMD_NODENAME=$1" 2>/dev/null | cut -d / -f 3
}

# kill_node NODE: as a loss of power would, with no chance to tell anyone
kill_node () {
	# shellcheck disable=SC2046 # lists of numbers
	kill -KILL "$(cat "$PLAIN/$1.pid")" $(for pid in $(processes_on "$1")
	do
		ps -o pid=,comm= -p "$(ps -o ppid= -p "$pid" | tr -d ' ')" 2>/dev/null |
			awk '$2 == "slurmstepd" { print $1 }'
	done) $(processes_on "$1")
	rm "$PLAIN/$1.pid" &&
	scontrol update NodeName="$1" State=DOWN Reason=killed
}

# revive_node NODE
revive_node () {
	slurmd -c -N "$1" &&
	scontrol update NodeName="$1" State=RESUME
}
