# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash disable=SC2034 # other files use its variables
#
# A perforated program can do anything, so it runs among copies:
#
#	SANDBOX/tree		of the build; its working directory
#	SANDBOX/input		of the input
#	SANDBOX/outside		what it has written anywhere else
#	SANDBOX/scratch		results/ with $OUTPUT, stdout, stderr, $TMPDIR and profiles
#
# Each run begins by undoing whatever the last one did.

# Workers that run at the same time have different slots.
slot=0

NO_LIMITS='0 0 0 0 0'

MAX_ATTEMPTS=5

# In place of the original's habits on the input; see outputs.sh.
habits_file=''

# In place of the build's KIND.options, for a switch build.
trial_options=''

# load_options KIND: sets $settings, which goes before a command
load_options () {
	settings=$trial_options
	test -n "$settings" || test -z "$app_options" || settings=$(cat "$work/builds/$1.options")
}

# sandbox_of KIND
sandbox_of () {
	printf '%s\n' "$sandboxes/$1-$slot"
}

# enter_sandbox KIND: sets $box to the same, and $scratch.  Each trial is spared many subshells.
enter_sandbox () {
	box=$sandboxes/$1-$slot
	scratch=$box/scratch
}

# input_in DIRECTORY INPUT: the value of $INPUT
input_in () {
	local name

	name=$(input_name "$2")
	test -f "$work/inputs/$2.arguments" || name=${name:+$1/$name}
	printf '%s\n' "$name"
}

# in_sandbox SANDBOX OPTION... COMMAND...: as supervise
in_sandbox () {
	local box="$1"

	shift
	confined "$box" "$box/outside" --directory "$box/tree" --sandbox "$box" "$@"
}

# as_usual RESULT HABITS: the original's exit status counts as 0, whatever it is
as_usual () {
	local usual=0 code rest

	test ! -f "$2" || read -r usual <"$2"
	unpack "$1" _ code rest
	if test "$usual" = 0 || ! is_own_status "$1"
	then
		printf '%s\n' "$1"
	elif test "$code" = "$usual"
	then
		echo "exit 0 $rest"
	else
		echo "unusual $code $rest"
	fi
}

# run_program KIND INPUT LIMITS [PREFIX...]: prints how it ended.  An ending that may
# not be the program's own doing counts only if the next is the same.
run_program () {
	local attempt=1 result ending last='' pauses=--end-if-paused
	local habits="${habits_file:-$state/habits.$2}"

	while :
	do
		result=$(run_once "$@")
		ending=${result% * * * * * * *}
		was_disturbed "$result" "$3" || break
		test "$ending" != "$last" || break
		test $attempt -lt $MAX_ATTEMPTS ||
			die "runs keep being stopped from outside, last thus: $(describe_ending "$result")"

		# Where jobs take turns on a node, a long run is always paused.
		attempt=$((attempt + 1)) last=$ending pauses=''
	done
	as_usual "$result" "$habits"
}

# remove_old_outputs SANDBOX HABITS
remove_old_outputs () {
	local box="$1" habit file

	test -f "$2" || return 0
	set -- "$2"
	while IFS= read -r habit
	do
		file=${habit#remove }
		test "$file" = "$habit" || set -- "$@" "$box/$file"
	done <"$1"
	shift
	test $# = 0 || printf '%s\0' "$@" | xargs -0 rm -f
}

run_once () {
	local kind="$1" input="$2" limits="$3" box scratch settings

	shift 3
	load_options "$kind"
	enter_sandbox "$kind"
	"$tool" remove "$scratch" "$box/outside"
	mkdir -p "$scratch/tmp" "$scratch/profiles" "$scratch/results"
	"$tool" mirror "$work/builds/$kind" "$box/tree" "$work/inputs/$input" "$box/input"
	test ! -d "$work/builds/$kind.outside" ||
		"$tool" mirror --keep-links "$work/builds/$kind.outside" "$box/outside"
	remove_old_outputs "$box" "$habits"

	INPUT=$(input_in "$box/input" "$input") OUTPUT=$scratch/results/output TMPDIR=$scratch/tmp \
		PERFORATE_OUT=$scratch/profiles \
		in_sandbox "$box" --limits "$limits" ${pauses:+"$pauses"} \
		--stdout "$scratch/stdout" --stderr "$scratch/stderr" "$@" sh -c "$settings$app_run"
}

# output_in SCRATCH: the path of what the last run wrote, or else of what it printed
output_in () {
	if test -e "$1/results/output"
	then
		printf '%s\n' "$1/results/output"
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

# die_of_run KIND INPUT WHICH RESULT
die_of_run () {
	local log

	log=$(keep_log "$1")
	explain_barrier "$log"
	die_with_log "$log" "$3 failed$(on_input "$2"): $(describe_ending "$4")"
}

# run_unperforated KIND INPUT: as run_program, for a run that must succeed
run_unperforated () {
	need_build "$1"
	run_as_built "$@"
}

run_as_built () {
	local result which="the $1 build, with no loop perforated,"

	result=$(run_program "$1" "$2" "$NO_LIMITS")
	test "$1" != plain || which="the original program"

	# With no habits to go by, as for a profile alone, any status will do that comes with no complaint.
	ended_well "$result" ||
		{ test ! -f "$state/habits.$2" && is_own_status "$result" && test ! -s "$(sandbox_of "$1")/scratch/stderr"; } ||
		die_of_run "$1" "$2" "$which" "$result"
	printf '%s\n' "$result"
}

# need_profile KIND DIRECTORY
need_profile () {
	local cause="the plugin never ran on the program that it starts, or no loop of that program ran.  \
Does the build choose a compiler other than GCC?"

	test -z "$(find "$2" -name '*.profile')" || return 0
	die_with_log "$(keep_log "$1")" "the run left no profile: $cause"
}

# collect_profiles KIND INPUTS DIRECTORY
collect_profiles () {
	local input profiles

	profiles=$(sandbox_of "$1")/scratch/profiles
	"$tool" remove "$3"
	mkdir "$3"
	for input in $2
	do
		need_build "$1"
		say "profiling$(on_input "$input")"
		run_unperforated "$1" "$input" >/dev/null
		need_profile "$1" "$profiles"
		find "$profiles" -type f -exec mv -t "$3" {} +
	done
}

# profile_by KIND INPUTS
profile_by () {
	collect_profiles "$1" "$2" "$state/profiles.$slot"
	"$tool" profile --format tsv --all --variants --root "$(source_root "$1")" "$state/profiles.$slot"
}

measure_profile () {
	profile_by count "$1"
}

measure_times () {
	profile_by profile "$1"
}
