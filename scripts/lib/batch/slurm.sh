# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash disable=SC2034 # other files use its variables
#
# Slurm's commands, for the jobs of one batch.  rounds.sh says which jobs there are.

# Seconds before each new try of a command that fails, when nobody is there to try again.
PATIENT_PAUSES='10 30 60 120'
slurm_pauses=''

# How sbatch says that the user, the account or the whole cluster has too many jobs for now.
QUEUE_IS_FULL='SubmitJob|temporarily unavailable'

# They would hide our jobs, or change what a submission is.
MISLEADING_VARIABLES='SQUEUE_.*|SCANCEL_.*|SBATCH_(WAIT|ARRAY_INX)'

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

# run_slurm COMMAND OPTION...: on the cluster that took the batch's first job.  A job's $TMPDIR
# may end with it, and so is not passed on.
run_slurm () (
	# shellcheck disable=SC2046 # a word for each name
	unset $(exported_names | grep -Ex "$MISLEADING_VARIABLES") ${SLURM_JOB_ID:+TMPDIR}
	if test -f "$control/cluster"
	then
		unset SLURM_CLUSTERS SBATCH_CLUSTERS
		read -r cluster <"$control/cluster"
		set -- "$@" ${cluster:+"--clusters=$cluster"}
	fi
	exec "$@" 6>&- 9>&-
)

# Prints "ID STATE NAME REASON" for each job of the batch.  They are known by their working
# directory, which needs no list that a kill could leave short, and no id that Slurm may reuse.
# Without --all, those in a hidden partition would be missing.
queued_jobs () {
	local queue

	test -f "$control/submitted" || return 0
	need_slurm
	queue=$(persistently run_slurm squeue --user="$(stat -c %u "$control/submitted")" --all --noheader \
		--format="%F$tab%T$tab%j$tab%r$tab%Z") || die "cannot read Slurm's queue"
	printf '%s\n' "$queue" | CONTROL=$control awk -F "$tab" '$5 == ENVIRON["CONTROL"] {
		print $1, $2, $3, $4
	}'
}

# job_ids QUEUE [PATTERN]: of those whose lines have it, but not our own
job_ids () {
	printf '%s' "$1" | grep -e "${2-}" | awk -v own="${SLURM_JOB_ID-}" '$1 != own { print $1 }' | sort -u
}

# cancel_jobs QUEUE [PATTERN]
cancel_jobs () {
	local ids

	ids=$(job_ids "$@")
	# shellcheck disable=SC2086 # a list of numbers
	test -z "$ids" || run_slurm scancel $ids || warn "Slurm did not cancel every job"
}

# submit_job NAME 'STEP [PROGRAM]' OPTION...: sets $job to its id, or is false and sets $refusal.
# The user's options come after our defaults, and before those that the batch depends on.
submit_job () {
	local name="$1" task="$2" answer

	shift 2
	eval "set -- --export=ALL $slurm_options \"\$@\""
	answer=$(printf '#!/bin/sh\nexec%s %s\n' "$(shell_words "$lib/batch/task.sh" "$batch")" "$task" |
		run_slurm sbatch "$@" --requeue --nodes=1 --ntasks=1 --parsable --job-name="$name" \
			--chdir="$control" --output='logs/%x.%j.log' --open-mode=append 2>&1) || {
		refusal=$answer
		return 1
	}

	# Sites add their own remarks to "ID" or "ID;CLUSTER".
	printf '%s\n' "$answer" | grep -Evx '[0-9]+(;.*)?' >&2 || :
	answer=$(printf '%s\n' "$answer" | grep -Ex '[0-9]+(;.*)?' | tail -n 1)
	job=${answer%%;*} answer=${answer#"$job"}
	test -f "$control/cluster" || replace_file "$control/cluster" "${answer#;}"
}

is_queue_full () {
	printf '%s\n' "$refusal" | grep -Eq "$QUEUE_IS_FULL"
}

# submit_copies COUNT NAME 'STEP [PROGRAM]' OPTION...: or as many as there is room for.  Sites limit
# both the size of an array and the number of jobs, so a refused array is tried at half its size.
submit_copies () {
	local left="$1" size="$1" array

	shift
	while test "$left" -gt 0 && test "$size" -gt 0
	do
		size=$((size < left ? size : left))
		array=--array=0-$((size - 1))
		test $size -gt 1 || array=''
		if submit_job "$@" $array
		then
			left=$((left - size))
		else
			size=$((size / 2))
		fi
	done
	test "$left" = 0 || say "$refusal${newline}Slurm took $(count_of "$left" job) fewer than we asked for"
}

# No other job can then run beside this one.
has_whole_node () {
	test "$(run_slurm sinfo --all --noheader --nodes="$SLURMD_NODENAME" --format=%c | grep -x '[0-9]*' | sed 1q)" = \
		"$SLURM_CPUS_ON_NODE"
}
