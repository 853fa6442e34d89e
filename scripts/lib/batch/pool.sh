# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash disable=SC2034 # other files use its variables
#
# A search's side of its workers.  The search goes on as it does on one machine, but each
# measurement first takes a seat, here or on a worker.  The search keeps the answer in its store,
# so nothing else outlasts it.  When a worker fails or dies, the measurement takes another seat.
#
# They meet in the folder $pool, and need no locks between nodes:
#
#	pulse			grows while the search's job lives
#	invitation		what a worker needs to know of the search, for the shell to read
#	JOB/pulse		grows while that worker lives
#	JOB/offer		"RANK SEATS", once it is ready
#	JOB/SEAT.task		a call to make, for the shell to read
#	JOB/XXXXXX/output	what the call printed
#	JOB/XXXXXX/end		"STATUS ORIGIN", once it has ended

PULSE_SECONDS=5
SILENCE_SECONDS=60

# Each seat in use costs a few processes on the search's node.
MAX_SEATS=256

# A node's rank says how like the search's own it is.  Each includes those before it.
SAME_RESULTS=1
SAME_PROCESSOR=2
SAME_MACHINE=3
WHOLE_MACHINE=4

is_ahead=no aheads=0

# keep_pulse FOLDER: until that is gone, or we are
keep_pulse () {
	: >"$1/pulse"
	while kill -0 $$ && echo >>"$1/pulse"
	do
		sleep $PULSE_SECONDS
	done >/dev/null 2>&1 9>&- &
}

# withdraw FOLDER: the other side may be writing in it, so it first loses its name
withdraw () {
	local gone="${1%/*}/.${1##*/}.$$"

	! mv "$1" "$gone" 2>/dev/null || "$tool" remove "$gone" || :
}

# open_pool FOLDER HIRING_COMMAND
open_pool () {
	pool=$1 hiring=$2
	withdraw "$pool"
	mkdir -p "$pool"
	keep_pulse "$pool"
}

close_pool () {
	withdraw "$pool"
}

# Once the source and inputs are copied.  Unconfined, trials might all write to one file.
invite_workers () {
	mkdir "$state/seats" "$state/making"
	test "$barrier" != none || return 0
	test -f "$pool/invitation" || { $hiring & }
	replace_file "$pool/invitation" "set --$(shell_words "$out" "${trials##*/}" "$training_inputs" \
		"$validation_inputs" "$barrier" "$processor" "$(nproc)")"
}

count_offered_seats () {
	local offer rank count

	for offer in "$pool"/*/offer
	do
		read -r rank count 2>/dev/null <"$offer" || continue
		seats=$((seats + count < MAX_SEATS ? seats + count : MAX_SEATS))
		timed_seats=$((timed_seats + (rank == WHOLE_MACHINE && timed_seats < MAX_SEATS)))
	done
}

# run_ahead COMMAND...
run_ahead () {
	local is_ahead=yes slot="ahead-$aheads"

	"$@"
}

# start_ahead COMMAND...: its failures are for the search to meet, when it comes to that work
start_ahead () {
	aheads=$((aheads + 1))
	run_ahead "$@" >/dev/null 2>&1 &
}

# rank_for FUNCTION INPUTS [KIND]: sets $need, to nothing for a call that has to stay here.  The
# original's output is the measure of all others, and may depend on the number of its threads.
rank_for () {
	case ${1#measure_}/${3-} in
	trial/* | memcheck/* | filled/* | output/*) need=$SAME_RESULTS ;;
	profile/* | survey/* | instructions/*) need=$SAME_PROCESSOR ;;
	baseline/plain | times/* | time_pair/*) need=$WHOLE_MACHINE ;;
	baseline/* | habits/* | outputs/* | reference/* | noise/* | digest/*) need=$SAME_MACHINE ;;
	*) need='' ;;
	esac
}

# Sets $nodes to "NAME:SEATS" for each that has the rank $need.
list_nodes () {
	local offer rank count

	nodes=''
	test "$is_ahead" = yes || nodes=here:$jobs
	test "$need" != here || return 0
	for offer in "$pool"/*/offer
	do
		read -r rank count 2>/dev/null <"$offer" || continue
		test "$rank" -ge "$need" || continue
		offer=${offer%/offer}
		nodes="$nodes ${offer##*/}:$count"
	done
}

# claim_seat NODE:SEATS: sets $node, $seat and $taken.  A timed run takes them all.
claim_seat () {
	local count="${1#*:}" next=0

	node=${1%:*} taken=''
	while test "$next" -lt "$count"
	do
		if claim "$state/seats/$node.$next"
		then
			taken="$taken $node.$next" seat=$next
			test "$is_timed" = yes || return 0
		elif test "$is_timed" = yes
		then
			release_seats
			return 1
		fi
		next=$((next + 1))
	done
	test -n "$taken"
}

release_seats () {
	local each

	set --
	for each in $taken
	do
		set -- "$@" "$state/seats/$each"
	done
	test $# = 0 || rm "$@"
	taken=''
}

# find_seat PLAN: a node that has built it is best, and next one that has nothing else to do
find_seat () {
	local each built

	for each in ${1:+$nodes}
	do
		read -r built 2>/dev/null <"$state/seats/${each%:*}.plan" || continue
		test "$built" != "$1" || ! claim_seat "$each" || return 0
	done
	for each in $nodes
	do
		test -z "$1" || test ! -e "$state/seats/${each%:*}.0" || continue
		claim_seat "$each" || continue
		test -z "$1" || echo "$1" >"$state/seats/$node.plan"
		return 0
	done
	return 1
}

# take_seat FUNCTION INPUTS [KIND KNOBS]
take_seat () {
	local nodes plan=''

	! has_plan "${3-}" || plan=$(digest "$3" "$4")
	while list_nodes && ! find_seat "$plan"
	do
		test -n "$nodes" && kill -0 $$ || exit 1
		sleep 0.05
	done
}

# in_own_seat FUNCTION INPUTS [ARGUMENT...]: with all the records that it needs in turn
in_own_seat () {
	local pool='' slot="seat-$seat"

	on_this_node "$@"
}

# read_answer FOLDER <OUTPUT: once part of that is printed, there can be no second try
read_answer () {
	read -r status origin <"$1/end" || return
	test "$status" != 0 || cat || die "cannot copy the answer in $1; is the disk full?"
}

# ask_worker FUNCTION INPUTS [ARGUMENT...]: sets $status to the call's, or to "lost"
ask_worker () {
	local box="$pool/$node" answer input key keys=''

	for input in $2
	do
		read -r key <"$work/inputs/$input.key"
		keys="$keys $key"
	done
	status=lost
	answer=$(mktemp -d "$box/XXXXXX" 2>/dev/null) || return 0
	{
		printf 'set --'
		shell_words "${answer##*/}" "${trials##*/}$keys" "$invocation" "${path-}" "$app_run" "$variant" \
			"$noise" "${shortest_input-}" "$@"
	} >"$answer/task" && mv "$answer/task" "$box/$seat.task" &&
		"$tool" await "$answer/end" "$box/pulse" $SILENCE_SECONDS &&
		read_answer "$answer" <"$answer/output" || status=lost
	rm -rf "$answer"
}

# drop_worker WHY
drop_worker () {
	! claim "$state/seats/$node.dropped" || say "going on without the worker of job ${node%-*}, which $1"
	withdraw "$pool/$node"
}

# on_a_free_node FUNCTION INPUTS [ARGUMENT...]
on_a_free_node () {
	local need is_timed=no node seat taken status=lost

	rank_for "$@"
	test -n "$need" || test "$is_ahead" = no || exit 1
	test -n "$need" || { on_this_node "$@"; return; }
	test "$need" != $WHOLE_MACHINE || is_timed=yes
	until test "$status" = 0
	do
		take_seat "$@"
		origin=''
		if test "$node" = here
		then
			apart in_own_seat "$@"
		else
			ask_worker "$@"
		fi
		release_seats
		case $node/$status in
		*/0) ;;
		here/*) exit "$status" ;;
		*/lost) drop_worker "has gone" ;;
		*)
			# If the fault is the program's, it shows here, with its message.
			drop_worker "failed; see its log"
			need=here
			;;
		esac
	done
}

# unless_being_made COMMAND...: for the record at $path, which was perhaps begun ahead
unless_being_made () {
	(
		flock 4
		test -s "$path" || "$@"
	) 4>"$state/making/${path##*/}"
}
