# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash disable=SC2034 # other files use its variables
#
# A batch on Slurm.  A round has three steps for each program, and then one job for all:
#
#	prepare		builds and profiles
#	screen		an array, whose tasks share nodes since they measure only loss
#	search		the searches themselves, on a node of their own
#	summary		the tables, and another round for whatever is not done
#
# Each waits for the one before to end, however it ends.  The first two only fill the
# store, so whatever they leave undone the search does itself.

# It gives up after this many rounds in a row that have added nothing, or this many in all.
MAX_IDLE_ROUNDS=2
MAX_ROUNDS_IN_ALL=50

# Seconds before each new try of a command that fails, when nobody is there to try again.
PATIENT_PAUSES='10 30 60 120'
slurm_pauses=''

# persistently COMMAND...
persistently () {
	local pause

	for pause in $slurm_pauses
	do
		! "$@" || return 0
		sleep "$pause"
	done
	"$@"
}

need_slurm () {
	local command

	for command in sbatch squeue scancel
	do
		command -v $command >/dev/null || refuse "Slurm's $command is not on the PATH"
	done
}

# Prints "ID STATE NAME REASON" for each job of the batch.  They are known by their working
# directory, which needs no list that a kill could leave short, and no id that Slurm may reuse.
queued_jobs () {
	local queue

	need_slurm
	queue=$(persistently env -u SQUEUE_STATES -u SQUEUE_USERS -u SQUEUE_PARTITION -u SQUEUE_ACCOUNT \
		squeue --all --noheader --format="%F$tab%T$tab%j$tab%r$tab%Z") ||
		die "cannot read Slurm's queue"
	printf '%s\n' "$queue" | CONTROL=$control awk -F "$tab" '$5 == ENVIRON["CONTROL"] {
		print $1, $2, $3, $4
	}'
}

# All but ourselves.
cancel_jobs () {
	local queued

	queued=$(queued_jobs)
	printf '%s' "$queued" | awk -v own="${SLURM_JOB_ID-}" '$1 != own { print $1 }' | sort -u | xargs -r scancel
}

# job_name STEP PROGRAM
job_name () {
	local name

	name=$(row_field "$(row_of "$2" "${bounds%% *}")" application)
	printf '%s' "$2-$name.$1" | tr -c 'A-Za-z0-9._-' _
}

# run_sbatch 'STEP [PROGRAM]' OPTION...
run_sbatch () {
	local task="$1"

	shift
	printf '#!/bin/sh\nexec%s %s\n' "$(shell_words "$lib/batch/task.sh" "$batch")" "$task" | sbatch "$@" 6>&-
}

# submit_job NAME 'STEP [PROGRAM]' OPTION...: prints its id.  Our options come last, and so prevail.
submit_job () {
	local name="$1" task="$2" id

	shift 2
	eval "set -- $slurm_options \"\$@\""
	id=$(persistently run_sbatch "$task" --requeue --nodes=1 --ntasks=1 "$@" --parsable \
		--job-name="$name" --chdir="$control" --output='logs/%x.%j.log' --open-mode=append) || {
		cancel_jobs
		refuse "Slurm did not take the job $name, so none of the batch is queued"
	}
	echo "${id%;*}"
}

# submit_program PROGRAM: prints the ids, each after a colon
submit_program () {
	local processors="--cpus-per-task=$task_processors" exclusive='' prepare screen search

	test "$timed_preparation" = no || exclusive=--exclusive
	prepare=$(submit_job "$(job_name prepare "$1")" "prepare $1" "$processors" $exclusive)
	screen=$(submit_job "$(job_name screen "$1")" "screen $1" "$processors" \
		--array="1-$array_size" --dependency="afterany:$prepare")
	search=$(submit_job "$(job_name search "$1")" "search $1" "$processors" --exclusive \
		--dependency="afterany:$prepare:$screen")
	echo ":$prepare:$screen:$search"
}

submit_round () {
	local program ids='' more

	need_slurm
	: >"$control/submitted"
	for program in $(open_programs)
	do
		more=$(submit_program "$program")
		ids=$ids$more
	done
	submit_job summary summary --dependency="afterany$ids" >/dev/null
}

# A number that grows with each trial stored and each search done.
measure_progress () {
	local program

	for program in $(seq "$program_count")
	do
		find "$(workspace_of "$program")/trials" -type f 2>/dev/null || :
	done | cat - "$control"/rows/* | grep -c -e '^/' -e '^state=done$' || :
}

# Notes how far this round got, and is true if another is worth its cost.
deserves_another_round () {
	measure_progress >>"$control/progress"
	test "$(wc -l <"$control/progress")" -lt $MAX_ROUNDS_IN_ALL &&
		test "$(uniq -c "$control/progress" | awk 'END { print $1 }')" -le $MAX_IDLE_ROUNDS
}

# last_words PROGRAM: what Slurm said as it ended the latest of its jobs
last_words () {
	find "$control/logs" -name "$1-*.*.*.log" -newer "$control/submitted" \
		-exec sed -n 's/.*\*\*\* JOB .* ON [^ ]* \(CANCELLED\) AT [^ ]*\(.*\) \*\*\*$/\1\2/p' {} + |
		tail -n 1 | tr '[:upper:]' '[:lower:]'
}

# give_up REASON: on all that is not done, and has no reason of its own
give_up () {
	local program each row words

	for program in $(open_programs)
	do
		words=$(last_words "$program")
		for each in $(open_bounds "$program")
		do
			row=$(row_of "$program" "$each")
			test "$(row_field "$row" state)" = failed ||
				update_row "$row" state=failed reason="$1${words:+; the last was $words}"
		done
	done
	write_summary
}

# The last job of a round.
close_round () {
	lock_batch "$lock_seconds" || die "cannot get the lock of $batch"
	apart write_summary
	! is_cancelled && test -n "$(open_programs)" || return "$status"
	if deserves_another_round
	then
		say "submitting again what is not done"
		apart submit_round
		test "$status" = 0 || give_up "Slurm took no more jobs"
	else
		give_up "its jobs kept ending with nothing gained"
	fi
}
