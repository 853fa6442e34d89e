# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash disable=SC2034 # other files use its variables
#
# A batch on Slurm goes in rounds, each with these jobs:
#
#	search		for each program, its searches, on a node of their own
#	worker		submitted by a search, to make its measurements; see pool.sh
#	summary		after the searches, however they end: another round for whatever is not done
#
# One search job is all that a round needs, since it goes on to the programs that have none.  So
# where Slurm limits the number of jobs, a round has as many as there is room for.

# It gives up after this many rounds in a row that have added nothing, or this many in all.
MAX_IDLE_ROUNDS=2
MAX_ROUNDS_IN_ALL=50

# Sites ask that scripts call Slurm no more often than this.
POLL_SECONDS=60

# job_name STEP PROGRAM
job_name () {
	local name

	name=$(row_field "$(row_of "$2" "${bounds%% *}")" application)
	printf '%s' "$2-$name.$1" | tr -c 'A-Za-z0-9._-' _
}

# submit_search_job PROGRAM
submit_search_job () {
	submit_job "$(job_name search "$1")" "search $1" --cpus-per-task="$task_processors" --exclusive
}

# submit_summary_job IDS: after those
submit_summary_job () {
	submit_job summary summary --dependency="afterany:$(printf '%s\n' "$1" | paste -s -d : -)"
}

# longer_pause SECONDS
longer_pause () {
	echo $((2 * $1 < POLL_SECONDS ? 2 * $1 : POLL_SECONDS))
}

# pause_until SECONDS COMMAND...
pause_until () {
	local left="$1"

	shift
	while test "$left" -gt 0 && ! "$@"
	do
		sleep 1
		left=$((left - 1))
	done
}

# submit_first_job PROGRAM: as soon as the user's other jobs leave room
submit_first_job () {
	local pause=2

	until submit_search_job "$1"
	do
		is_queue_full || return
		test "$pause" -gt 2 || say "$refusal${newline}waiting for room in Slurm's queue"
		pause_until "$pause" is_cancelled
		! is_cancelled || die "cancelled; to go on: $(batch_command resume)"
		pause=$(longer_pause "$pause")
	done
}

# With the lock held.
submit_round () {
	local job refusal program

	"$tool" remove "$control/unclaimed" "$control/pools" "$control/workers"
	mkdir "$control/unclaimed"
	: >"$control/submitted"
	# shellcheck disable=SC2046 # a list of numbers
	set -- $(open_programs)
	persistently submit_first_job "$1" || {
		say "$refusal"
		refuse "Slurm did not take the job $(job_name search "$1"), so none of the batch is queued"
	}
	shift
	submit_summary_job "$job" || warn "Slurm took no summary job, so if a job ends early," \
		"the batch needs: $(batch_command resume)"
	while test $# -gt 0 && submit_search_job "$1"
	do
		shift
	done
	test $# = 0 || say "$refusal${newline}the jobs that Slurm took will go on to $(count_of $# 'more program')"
	for program
	do
		: >"$control/unclaimed/$program"
	done
}

# Lets whoever is submitting the round finish.
await_submission () {
	lock_batch "$lock_seconds" || die "cannot get the lock of $batch"
	exec 6>&-
}

# hire_workers PROGRAM: the round's own jobs come first, where there is little room
hire_workers () {
	local job refusal

	await_submission
	test -z "${SLURM_RESTART_COUNT-}" || dismiss_workers "$1"
	submit_copies "$array_size" "$(job_name worker "$1")" "worker $1" --cpus-per-task="$task_processors"
}

# dismiss_workers PROGRAM
dismiss_workers () {
	local queue

	queue=$(queued_jobs)
	cancel_jobs "$queue" " $1-[^ ]*\\.worker "
}

# search_with_workers PROGRAM
search_with_workers () {
	open_pool "$control/pools/$1" "hire_workers $1"
	search_bounds "$1"
	close_pool
	dismiss_workers "$1"
}

# A worker whose node died has left its builds.
end_batch () {
	"$tool" remove "$control/workers" 2>/dev/null || :
	: >"$control/ended"
}

# run_search_job PROGRAM
run_search_job () {
	local program queue

	watch_for_cancel
	apart search_with_workers "$1"
	await_submission
	for program in $(open_programs)
	do
		# Only one of those who try can remove it.
		! rm "$control/unclaimed/$program" 2>/dev/null || apart search_with_workers "$program"
	done
	lock_batch "$lock_seconds" || die "cannot get the lock of $batch"
	write_summary
	test -z "$(open_programs)" || return 0
	queue=$(queued_jobs)
	cancel_jobs "$queue" ' PENDING '
	end_batch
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
	find "$control/logs" -name "$1-*.search.*.log" -newer "$control/submitted" \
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
	end_batch
}

# It was submitted after the first search job, to be sure of its place.  So others may still run.
run_summary_job () {
	local queue searches job refusal

	await_submission
	queue=$(queued_jobs)
	searches=$(job_ids "$queue" '\.search ')
	if test -n "$searches"
	then
		persistently submit_summary_job "$searches" || die "$refusal"
		return
	fi
	cancel_jobs "$queue"
	lock_batch "$lock_seconds" || die "cannot get the lock of $batch"
	apart write_summary
	if is_cancelled || test -z "$(open_programs)"
	then
		end_batch
	elif deserves_another_round
	then
		say "submitting again what is not done"
		apart submit_round
		test "$status" = 0 || give_up "Slurm took no more jobs"
	else
		give_up "its jobs kept ending with nothing gained"
	fi
}
