# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash disable=SC2034 source-path=SCRIPTDIR/../../..
#
# The batch directory, $batch:
#
#	perforate-batch-format	the number of this layout
#	summary.tsv, summary.txt
#	NAME/			a program's search directory, which its bounds share
#	NAME/BOUND/		the results at that bound
#	batch/			$control, which holds:
#		settings	all that another login needs to go on, for the shell to read
#		environment	likewise; see environment.sh
#		rows/N-BOUND	how the search of program N stands; see rows.sh
#		started		made at each start or resumption
#		submitted	made with each round of Slurm's jobs; see rounds.sh
#		cluster		the name of the one that has them, if sbatch gave it
#		unclaimed/N	there while program N has no job in this round
#		pools/N/	where its search meets its workers; see pool.sh
#		workers/	their builds
#		progress	how far each round got
#		ended		made by the last job, which spares others asking Slurm
#		cancelled	there while the batch is to start nothing
#		logs/
#
# A row says "done" only once the results are in place.  Nothing else is believed.

. "$root/scripts/lib/batch/rows.sh"
. "$root/scripts/lib/batch/tasks.sh"
. "$root/scripts/lib/batch/environment.sh"
. "$root/scripts/lib/batch/slurm.sh"
. "$root/scripts/lib/batch/rounds.sh"
. "$root/scripts/lib/batch/summary.sh"

BATCH_FORMAT=1

# open_batch DIRECTORY
open_batch () {
	local format

	test -f "$1/$BATCH_MARKER" || refuse "$1 holds no batch"
	batch=$(cd -- "$1" && pwd -P)
	control=$batch/batch
	format=$(cat "$batch/$BATCH_MARKER")
	test "$format" = $BATCH_FORMAT || refuse "$batch has format '$format'," \
		"and this version knows only $BATCH_FORMAT"
}

# read_batch DIRECTORY
read_batch () {
	open_batch "$1"
	test -s "$control/settings" || refuse "the batch in $batch never started; give its command again"
	batch_directory='' bounds='' on_slurm=no array_size='' task_processors=1 slurm_options=''

	# shellcheck source=/dev/null
	. "$control/settings"
}

# lock_batch SECONDS: held by whoever runs the batch here, or is submitting its jobs
lock_batch () {
	exec 6<>"$control/lock"
	take_lock 6 --exclusive "$1" "$batch"
}

is_running_here () {
	test -f "$control/lock" && ! flock --shared --nonblock "$control/lock" true
}

need_idle_batch () {
	local queued

	lock_batch "$lock_seconds" || refuse "a batch is running in $batch"
	queued=$(queued_jobs)
	test -z "$queued" || refuse "the batch in $batch still has jobs in Slurm's queue;" \
		"wait for them, or cancel it"
	rm -f "$control/submitted" "$control/cluster" "$control/ended"
}

# begin_batch DIRECTORY: in place of any that was there, whose trials stay
begin_batch () {
	local name

	batch=$(make_directory "$1")
	if ! test -f "$batch/$BATCH_MARKER"
	then
		for name in batch summary.tsv summary.txt
		do
			test ! -e "$batch/$name" ||
				refuse "$batch is no batch's directory, yet has a '$name'; choose another --out"
		done
		replace_file "$batch/$BATCH_MARKER" $BATCH_FORMAT
	fi
	open_batch "$batch"
	mkdir -p "$control/logs"
	need_idle_batch
	"$tool" remove "$control/settings" "$control/rows"
	mkdir "$control/rows"
	program_count=0 program_settings='' program_variables=''
}

# workspace_of PROGRAM: its search directory
workspace_of () {
	local folder

	eval "folder=\$folder_$1"
	printf '%s\n' "$batch/$folder"
}

# row_of PROGRAM BOUND
row_of () {
	printf '%s/rows/%05d-%s\n' "$control" "$1" "$2"
}

# add_program FOLDER ARGUMENTS: the application that is loaded, and its search's quoted arguments
add_program () {
	local each results source

	program_count=$((program_count + 1))
	program_settings="$program_settings
folder_$program_count=$(shell_quote "$1")
arguments_$program_count=$(shell_quote "$2")"
	program_variables="$program_variables $(command_variables)"
	source=$(describe_source)
	for each in $bounds
	do
		results=$1/$each
		test "$1" != . || results=.
		replace_file "$(row_of $program_count "$each")" application="$app_name" bound="$each" \
			state=unfinished results="$results" source="$source" \
			published_speedup="$(published_speedup "$each")"
	done
}

# published_speedup BOUND
published_speedup () {
	test "$app_source_kind" != parsec || "$harness" published "$app_source" "$1"
}

save_settings () {
	save_environment "$program_variables"
	replace_file "$control/settings" "batch_directory=$(shell_quote "$PWD")" "bounds=$(shell_quote "$bounds")" \
		"on_slurm=$slurm" "array_size=$tasks" "task_processors=${workers_given:-1}" \
		"slurm_options=$(shell_quote "$sbatch_options")" "program_count=$program_count$program_settings"
}

# row_field ROW NAME
row_field () {
	local state="${1%/*}"

	field "${1##*/}" "$2"
}

# is_done PROGRAM BOUND
is_done () {
	local row

	row=$(row_of "$1" "$2")
	test "$(row_field "$row" state)" = 'done' &&
		test -s "$batch/$(row_field "$row" results)/plan.conf"
}

# open_bounds PROGRAM: those that are not done
open_bounds () {
	local each

	for each in $bounds
	do
		is_done "$1" "$each" || echo "$each"
	done
}

open_programs () {
	local program

	for program in $(seq "$program_count")
	do
		test -z "$(open_bounds "$program")" || echo "$program"
	done
}

is_cancelled () {
	test -e "$control/cancelled"
}

# Through the directory, which reaches us from any login node.
stop_when_cancelled () {
	while kill -0 $$ && ! is_cancelled
	do
		sleep 1
	done
	! is_cancelled || kill $$
}

watch_for_cancel () {
	stop_when_cancelled >/dev/null 2>&1 6>&- &
	watcher=$!
	trap 'kill $watcher 2>/dev/null || :' EXIT
	trap 'die "stopped; to go on: $(batch_command resume)"' HUP INT TERM
}

# Prints the summary, and fails unless all is done.
conclude_batch () {
	test ! -w "$batch" || write_summary
	cat "$batch/summary.txt"
	say "the results are in $batch"
	test -z "$(open_programs)" || exit 1
}

# One program after another, so that nothing runs beside a timed run.
run_batch_here () {
	local program

	watch_for_cancel
	for program in $(open_programs)
	do
		search_bounds "$program"
	done
	conclude_batch
}

# batch_command SUBCOMMAND
batch_command () {
	printf '%s\n' "$(shell_quote "$root/scripts/qos-batch.sh") $1 $(shell_quote "$batch")"
}

# With the lock held: does whatever is not done.
continue_batch () {
	local program each

	rm -f "$control/cancelled" "$control/progress"
	: >"$control/started"
	for program in $(open_programs)
	do
		for each in $(open_bounds "$program")
		do
			update_row "$(row_of "$program" "$each")" state=unfinished
		done
	done
	write_summary
	if test "$on_slurm" = yes && test -n "$(open_programs)"
	then
		need_slurm
		fetch_for_nodes
		submit_round
		say "submitted; the tables will be in $batch/summary.txt"
		say "meanwhile: $(batch_command status)"
	else
		run_batch_here
	fi
}

start_batch () {
	save_settings
	read_batch "$batch"
	continue_batch
}
