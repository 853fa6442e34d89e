# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash disable=SC2034 # other files use its variables
#
# The platform's side of an actor: it makes one run, here or through Slurm, and records in
# observations.cal what the actor's passport says of it.

# A run that the scheduler loses is asked for so often in all.
SCHEDULER_TRIES=3

# observe <TERMS: one write, so that a kill leaves no half of a passport
observe () {
	local log="$home/observations.cal" terms

	terms=$(sed "s/.*/  & in \$m/")
	test -n "$terms" || return 0
	test -s "$log" || replace_file "$log" '// perforate-passport 1' '// What "passport.sh run" has seen.'
	printf 'synthesis Seen : observation.(m) =\n%s;\n' "$terms" >"$scratch_space/seen"
	cat "$scratch_space/seen" >>"$log"
}

# data_id PATH [PROPERTIES]: by its contents and what is said of it, by default its bytes
data_id () {
	local contents

	if test -d "$1"
	then
		contents=$(digest_tree "$1")
	else
		contents=$(sha256sum <"$1")
	fi
	echo "\"$(digest "$contents" "${2:-$(size_in_bytes "$1")}")\""
}

size_in_bytes () {
	echo "{(Size,0,$(bytes_of "$1"))}"
}

# properties_for BOX INPUT PREDICTED_PROPERTIES
properties_for () {
	if test "$(plan_rows box "$1" | cut -f 4)" = bytes
	then
		size_in_bytes "$2"
	else
		printf '%s\n' "$3"
	fi
}

# bytes_of PATH
bytes_of () {
	find -L "$1" -type f -printf '%s\n' | awk '{ sum += $1 } END { printf "%.0f\n", sum }'
}

# on_node NODE COMMAND...
on_node () {
	local node="$1"

	shift
	if test "$slurm" = yes && test "$node" != -
	then
		eval "set -- $srun_options --nodes=1 --ntasks=1 --exclusive --nodelist=\"\$node\" \"\$@\""
		set -- srun --job-name=perforate --quiet "$@"
	fi
	"$@" </dev/null >&2 5>&-
}

# tell_actor OPTION...: the fields of a run
tell_actor () {
	local carried='{}'

	test ! -f "$scratch_space/state" || carried=$(cat "$scratch_space/state")
	eval "set -- \"\$@\" --state=\"\$carried\" -- \"\$root/conf/passports/actor.cal\" $files"
	"$tool" passport act ${actor:+"--actor=$actor"} "$@" >"$scratch_space/acted"
	sed 1q "$scratch_space/acted" >"$scratch_space/state"
	sed 1d "$scratch_space/acted" | observe
}

# record_run COMPONENT UNIT INPUT_ID DIRECTORY: from its file "result"
record_run () {
	local start ending seconds output='""' result=Bad

	read -r start ending <"$4/result"
	unpack "$ending" _ _ seconds _
	! ended_well "$ending" || result=Good output=$(data_id "$4/stage-output")
	tell_actor --component="$1" --location="$2" --input="$3" --output="$output" --start="$start" \
		--finish="$(calculate %.3f "$start + 1000 * $seconds")" --result="{($result)}"
}

# record_scheduler_fault COMPONENT UNIT INPUT_ID START
record_scheduler_fault () {
	echo "(SchedulerFault,$1,$3,$4)" | observe
	tell_actor --component="$1" --location="$2" --input="$3" --output='""' --start="$4" \
		--finish="$(date +%s%3N)" --result='{(Bad)}'
}

# path_from PATH ORIGIN: a relative one starts at the passport that has it
path_from () {
	case $1 in
	/*) printf '%s\n' "$1" ;;
	*) printf '%s\n' "$(dirname "$(readlink -f "$2")")/$1" ;;
	esac
}

# application_of BOX: a path, or the name of a ready-made one
application_of () {
	local path origin

	path=$(plan_rows box "$1" | cut -f 5)
	origin=$(plan_rows box "$1" | cut -f 6)
	case $path in
	-)
		refuse "no passport says how to run $1: measure it, or assert" \
			"(Application,$1,\"FILE.conf\") in the role configuration"
		;;
	*/* | *.conf) path_from "$path" "$origin" ;;
	*) printf '%s\n' "$path" ;;
	esac
}

# call_stage NODE DIRECTORY BOX INPUT ACTION...: true unless the scheduler lost it
call_stage () {
	local node="$1" place="$2" box="$3" input="$4" application

	shift 4
	application=$(application_of "$box") || exit
	on_node "$node" "$lib/passport/stage.sh" "$place/result" "$works/$box" "$application" \
		"$input" "$@" || :
	test -f "$place/result" || return
	test -s "$place/result" || die "cannot run $box"
}

# reference_for BOX: the one input in the folder that its passport names, if that is still there
reference_for () {
	local path origin

	IFS=$tab read -r _ _ _ _ path origin <<-EOF
	$(plan_rows time "$input_number $1")
	EOF
	test "${path:--}" != - || return 0
	path=$(path_from "$path" "$origin")
	test ! -d "$path" || find "$path" -mindepth 1 -maxdepth 1 -print -quit
}

# act BOX VARIANT INPUT PROPERTIES DIRECTORY [EXACT_ENDING]: leaves "result" there, and "stage-output"
act () {
	local component="(Build,$1,$2)" properties unit node id start try

	IFS=$tab read -r _ unit node _ <<-EOF
	$(plan_rows box "$1")
	EOF
	properties=$(properties_for "$1" "$3" "$4")
	id=$(data_id "$3" "$properties")
	printf '%s\n' "(Data,$id,$properties)" | observe
	for try in $(seq $SCHEDULER_TRIES)
	do
		"$tool" remove "$5"
		mkdir -p "$5"
		say "running $1 ($2) on $unit"
		start=$(date +%s%3N)
		if call_stage "$node" "$5" "$1" "$3" run "$2" "$net_directory/$1/plan.conf" \
			"$5/stage-output" "${6-}" "$(reference_for "$1")"
		then
			record_run "$component" "$unit" "$id" "$5"
			return
		fi
		record_scheduler_fault "$component" "$unit" "$id" "$start"
		warn "try $try of $1 on $unit was stopped from outside"
	done
	die "$1 could not be run on $unit"
}
