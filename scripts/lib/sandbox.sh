# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash disable=SC2034,SC2154 # the files here share variables
#
# A perforated program can do anything, so it runs among copies:
#
#	SANDBOX/tree		of the build; its working directory
#	SANDBOX/input		of the input
#	SANDBOX/scratch		$OUTPUT, stdout, stderr, $TMPDIR and profiles
#
# Each run begins by undoing whatever the last one did.

# Workers that run at the same time have different slots.
slot=0

NO_LIMITS='0 0 0 0 0'

MAX_ATTEMPTS=5

# sandbox_of KIND
sandbox_of () {
	printf '%s\n' "$sandboxes/$1-$slot"
}

# input_in DIRECTORY INPUT: the value of $INPUT
input_in () {
	local name

	name=$(input_name "$2")
	printf '%s\n' "${name:+$1/$name}"
}

# run_program KIND INPUT LIMITS [PREFIX...]: prints how it ended.  An ending that may
# not be the program's own doing counts only if the next is the same.
run_program () {
	local attempt=1 result ending last='' pauses=--end-if-paused

	while :
	do
		result=$(run_once "$@")
		ending=${result% * * * * * *}
		was_disturbed "$result" "$3" || break
		test "$ending" != "$last" || break
		test $attempt -lt $MAX_ATTEMPTS ||
			die "runs keep being stopped from outside, last thus: $(describe_ending "$result")"

		# Where jobs take turns on a node, a long run is always paused.
		attempt=$((attempt + 1)) last=$ending pauses=''
	done
	printf '%s\n' "$result"
}

run_once () {
	local kind="$1" input="$2" limits="$3" box scratch

	shift 3
	box=$(sandbox_of "$kind")
	scratch=$box/scratch
	"$tool" remove "$scratch"
	mkdir -p "$scratch/tmp" "$scratch/profiles"
	"$tool" mirror "$work/builds/$kind" "$box/tree"
	"$tool" mirror "$work/inputs/$input" "$box/input"

	INPUT=$(input_in "$box/input" "$input") OUTPUT=$scratch/output TMPDIR=$scratch/tmp \
		PERFORATE_OUT=$scratch/profiles \
		supervise --directory "$box/tree" --sandbox "$box" --limits "$limits" ${pauses:+"$pauses"} \
		--stdout "$scratch/stdout" --stderr "$scratch/stderr" "$@" sh -c "$app_run"
}

# output_in SCRATCH: the path of what the last run wrote, or else of what it printed
output_in () {
	if test -e "$1/output"
	then
		printf '%s\n' "$1/output"
	else
		printf '%s\n' "$1/stdout"
	fi
}

# keep_log KIND: saves what the last run printed, and prints the log's path
keep_log () {
	local scratch log="$logs/run-$1.log"

	scratch=$(sandbox_of "$1")/scratch
	{
		printf '$ %s\n' "$app_run"
		tail -q -c 65536 "$scratch/stdout" "$scratch/stderr"
		test ! -f "$scratch/extract-stderr" || tail -c 65536 "$scratch/extract-stderr"
	} >"$log"
	printf '%s\n' "$log"
}

# run_unperforated KIND INPUT: the same, for a run that must succeed
run_unperforated () {
	local result which="the $1 build, with no loop perforated,"

	need_build "$1"
	result=$(run_program "$1" "$2" "$NO_LIMITS")
	test "$1" != plain || which="the original program"
	ended_well "$result" || die_with_log "$(keep_log "$1")" \
		"$which failed$(on_input "$2"): $(describe_ending "$result")"
	printf '%s\n' "$result"
}

# need_profile KIND DIRECTORY: a process that died leaves only a marker there
need_profile () {
	local cause="the plugin never ran on the program that it starts, or no loop of that program ran"

	test -z "$(find "$2" -name '*.profile')" || return 0
	test -z "$(find "$2" -name '*.running')" ||
		cause="the program was killed, or does not end through exit()"
	die_with_log "$(keep_log "$1")" "the run left no profile: $cause"
}

# collect_profiles KIND: runs the training inputs, and leaves their profiles in $work/profiles
collect_profiles () {
	local input profiles

	profiles=$(sandbox_of "$1")/scratch/profiles
	"$tool" remove "$work/profiles"
	mkdir "$work/profiles"
	for input in $training_inputs
	do
		need_build "$1"
		say "profiling$(on_input "$input")"
		run_unperforated "$1" "$input" >/dev/null
		need_profile "$1" "$profiles"
		find "$profiles" -type f -exec mv -t "$work/profiles" {} +
	done
}
