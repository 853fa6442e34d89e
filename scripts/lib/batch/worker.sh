# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash disable=SC2034 # other files use its variables
#
# A worker makes the measurements that a search asks of it; pool.sh has the other side.
#
# It shares the search's store and nothing else.  It has its own copies of the source and inputs,
# and runs only what it has built itself.  So no build meets another processor, and the two runs of
# a timed pair come from one node.

# The search copies its source anew for each bound, perhaps while we copy from that.
COPY_PAUSES='5 30'

# Runs that were cut off may still write, for a moment.
REMOVAL_PAUSES='1 5'

# The counts of a program with threads vary a little.
STATEMENTS_TOLERANCE=0.02

# copy_search PROGRAM_KEY: that key covers the compiler and the environment too
copy_search () {
	"$tool" mirror "$out/work/source" "$work/source" && "$tool" mirror "$out/work/inputs" "$work/inputs" &&
		test "$(digest_program)" = "$1"
}

# join_search OUT PROGRAM_KEY TRAINING VALIDATION BARRIER PROCESSOR PROCESSORS: the search's.  Sets $rank.
join_search () {
	local search_barrier="$5" search_processor="$6" search_processors="$7" slurm_pauses="$COPY_PAUSES"

	out=$1 training_inputs=$3 validation_inputs=$4 all_inputs=$3$4
	persistently copy_search "$2" || die "this node has another compiler or other tools than the search's"
	ln -s "$out/work/patches" "$work/patches"
	enter_store "$2"
	key_inputs
	install_compilers
	test "$barrier" = "$search_barrier" || die "this node confines trials in another way than the search's"
	rank=$SAME_RESULTS
	test "$processor" = "$search_processor" || return 0
	rank=$SAME_PROCESSOR
	test "$(nproc)" = "$search_processors" || return 0
	rank=$SAME_MACHINE
	! has_whole_node || rank=$WHOLE_MACHINE
}

# need_likeness KIND INPUT.  With -march=native or other threads, a program may round differently
# or run other loops, and a trial would be blamed for that.
need_likeness () {
	local here there loss statements search_loss search_statements

	here=$(baseline_here "$2" "$1")
	there=$(recall measure_baseline "$2" "$1")
	unpack "$here" loss statements _
	unpack "$there" search_loss search_statements _
	holds "($loss - $search_loss) ^ 2 <= (3 * $noise) ^ 2" ||
		die "the program's output$(on_input "$2") is not the same on this node as on the search's"
	test "$statements" = - || test "$search_statements" = - ||
		holds "($statements / $search_statements - 1) ^ 2 <= $STATEMENTS_TOLERANCE ^ 2" ||
		die "the program does other work$(on_input "$2") on this node than on the search's"
}

# has_keys KEYS INPUTS
has_keys () {
	local input key keys="${trials##*/}"

	for input in $2
	do
		read -r key <"$work/inputs/$input.key"
		keys="$keys $key"
	done
	test "$keys" = "$1"
}

# need_keys KEYS INPUTS: a search that resumes may find that an input's records are out of date
need_keys () {
	! has_keys "$@" || return 0
	(
		flock 7
		! has_keys "$@" || exit 0
		rm -f "$state"/habits.* "$state"/known.* "$state"/alike.*
		key_inputs
	) 7>"$state/keys.lock"
	has_keys "$@" || die "the search has another source or other inputs than when this worker joined"
}

# make_call FUNCTION INPUTS [ARGUMENT...]
make_call () {
	local need input alike="$state/alike.$2.${3-}$variant"

	for input in $2
	do
		test "$1" = measure_habits || need_habits "$input"
	done
	rank_for "$@"
	if test "$need" = "$SAME_RESULTS" && test "$rank" -lt "$SAME_MACHINE" && test ! -e "$alike"
	then
		as_original need_likeness plain "$2"
		test "$3" != switch || need_likeness switch "$2"
		: >"$alike"
	fi
	on_this_node "$@"
}

# do_task ANSWER KEYS INVOCATION RECORD RUN VARIANT NOISE SHORTEST_INPUT FUNCTION INPUTS [ARGUMENT...]
do_task () {
	local keys="$2"

	invocation=$3 path=$4 app_run=$5 variant=$6 noise=$7 shortest_input=$8
	shift 8
	need_keys "$keys" "$2"
	make_call "$@"
}

# serve_seat NUMBER: until the search ends, or drops us
serve_seat () {
	local seat="$1" status

	while "$tool" await "$box/$seat.task" "$meeting/pulse" "$SILENCE_SECONDS" &&
		mv "$box/$seat.task" "$box/$seat.taken"
	do
		# shellcheck source=/dev/null
		. "$box/$seat.taken"
		apart do_task "$@" >"$box/$1/output"
		{ printf '%s ' "$status" && present_origin; } >"$box/$1/ending"
		mv "$box/$1/ending" "$box/$1/end"
	done
}

# Its builds' logs stay, since its own may name them.
leave_search () {
	local slurm_pauses="$REMOVAL_PAUSES"

	trap '' HUP INT TERM
	withdraw "$box"
	test "$1" = 0 || cp -R "$logs" "$control/logs/worker-$SLURM_JOB_ID" 2>/dev/null || :
	persistently "$tool" remove "$home"
}

# run_worker_job PROGRAM
run_worker_job () {
	meeting=$control/pools/$1 box=$control/pools/$1/$SLURM_JOB_ID-${SLURM_RESTART_COUNT:-0}
	"$tool" await "$meeting/invitation" "$meeting/pulse" "$SILENCE_SECONDS" || {
		say "its search has ended"
		return
	}
	load_program "$1" 0
	enter_application
	home=$(make_directory "${scratch_disk:-$control/workers}")
	home=$home/perforate-$(digest "$box")
	mkdir -m 700 "$home"
	open_workspace "$home"
	trap 'leave_search $?' EXIT
	trap 'exit 0' HUP INT TERM
	# shellcheck source=/dev/null
	. "$meeting/invitation"
	join_search "$@"

	# Nearly every measurement needs these, and the search is not to wait for a latecomer's builds.
	need_build plain
	need_build switch
	mkdir "$box"
	keep_pulse "$box"
	replace_file "$box/offer" "$rank $jobs"
	say "ready"
	# shellcheck disable=SC2046 # a list of numbers
	in_parallel serve_seat $(seq 0 $((jobs - 1)))
}
