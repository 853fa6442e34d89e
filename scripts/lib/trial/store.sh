# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash disable=SC2034 # other files use its variables
#
# The store, $trials: a record for each finished measurement, named by all that it
# depends on.  RECORD.origin has the host, the compiler and the load that it was made with.
#
# RECORD.busy marks times that were taken on a busy machine.  They serve the search that took
# them, and the next one takes them again.
#
# A record gets its name only when it is whole, and never changes.  So a search resumes
# by starting again, since each decision follows from the same records; and whoever
# makes a record, on whatever node, spares the search that work.

is_resumed=no

# drop_doubtful_builds PROGRAM.  Builds hold their own absolute path, and a machine that went down
# may not have written them whole.  Another machine's may be for another processor, and a plan that
# is built here would then be timed against them.
drop_doubtful_builds () {
	local made_for

	made_for="$1 $work $host $(cat /proc/sys/kernel/random/boot_id 2>/dev/null || :)"
	test "$(cat "$work/program" 2>/dev/null)" != "$made_for" || return 0
	"$tool" remove "$work/program" "$work/builds"
	printf '%s\n' "$made_for" >"$work/program"
}

# Its name, and what -march=native makes of it.
digest_processor () {
	digest "$(grep -E '^(model name|CPU part)' /proc/cpuinfo | sort -u)" \
		"$(gcc -march=native -Q --help=target 2>/dev/null || :)"
}

# enter_store PROGRAM: sets $trials, $host and $processor, and $other_processor if the store began
# with another kind or number of them
enter_store () {
	trials=$out/trials/$1
	invocation=$(uname -n)-$$-$(date +%s%N)
	host=${SLURMD_NODENAME:-$(uname -n)}
	processor=$(digest_processor)
	other_processor=$processor-$(nproc)
	mkdir -p "$trials"
	test -s "$trials/processor" || replace_file "$trials/processor" "$other_processor"
	test "$(cat "$trials/processor")" != "$other_processor" || other_processor=''
}

# Once the source and inputs are copied.
key_store () {
	local program

	program=$(digest_program)
	if test -d "$out/trials/$program"
	then
		is_resumed=yes
		say "resuming from the trials in $out"
	elif test -d "$out/trials"
	then
		say "the source or its build has changed, so the earlier trials do not apply"
	fi
	enter_store "$program"
	drop_doubtful_builds "$program"
	key_inputs
}

# All that decides how the program is run and judged.
digest_method () {
	digest "$(digest_command "$original_run")" "$(digest_command "$app_extract")" \
		"$(digest_command "$app_compare")" "$app_metric" "$app_weights" "$app_better" "$app_limits" \
		"$(library_settings)" "${PERFORATE_WRITABLE-}"
}

key_inputs () {
	local method input contents key

	method=$(digest_method)
	for input in $all_inputs
	do
		if test -f "$work/inputs/$input.arguments"
		then
			contents=$(digest_command "$(input_name "$input")")
		else
			contents=$(digest_tree "$work/inputs/$input")
		fi
		key=$(digest "$method" "$contents")
		while test -f "$trials/outdated-$key"
		do
			key=$(digest "$key")
		done
		echo "$key" >"$work/inputs/$input.key"
	done
}

# outdate_input INPUT: something that no key covers has changed what the program does with it
outdate_input () {
	replace_file "$trials/outdated-$(cat "$work/inputs/$1.key")" "$(date)"
	rm -f "$state/habits.$1" "$state"/known.*
	key_inputs
}

present_origin () {
	local compiler=- load

	test ! -s "$work/builds/compiler" || read -r compiler <"$work/builds/compiler"
	read -r load _ </proc/loadavg
	printf '%s\t%s\t%s\n' "$host" "$compiler" "$load"
}

# is_outdated RECORD
is_outdated () {
	local taken_by

	test -s "$1.busy" && read -r taken_by <"$1.busy" && test "$taken_by" != "$invocation"
}

# For the record that is being measured.
note_busy () {
	echo "$invocation" >"$path.busy"
}

# make_record FUNCTION INPUTS [ARGUMENT...]: at $path
make_record () {
	local partial="$state/${path##*/}.$slot" origin=''

	on_a_node "$@" >"$partial"
	"$tool" keep "$partial" "$path" "${origin:-$(present_origin)}"
}

# need_record FUNCTION INPUTS [ARGUMENT...]: sets $record to a file with what that call prints.
# A resumed search does little else, so this starts as few processes as it can.
need_record () {
	local measure="$1" inputs="$2" input key keys='' path attempt=1

	shift 2
	for input in $inputs
	do
		read -r key <"$work/inputs/$input.key"
		keys=${keys:+$keys$newline}$key
	done
	key=$(printf '%s\0' "$keys$variant" "$@" | sha256sum)
	key=$trials/${measure#measure_}-${key%"${key#????????????????????????}"}
	path=$key
	while is_outdated "$path"
	do
		attempt=$((attempt + 1))
		path=$key~$attempt
	done
	test -s "$path" || ${pool:+unless_being_made} make_record "$measure" "$inputs" "$@"
	record=$path
}

# record_of FUNCTION INPUTS [ARGUMENT...]: prints that file's path
record_of () {
	local record

	need_record "$@"
	printf '%s\n' "$record"
}

# remembered NAME COMMAND...: the one line that it prints, for what every trial asks again.  Workers
# may add that line at the same time, and then the first counts.
remembered () {
	local known="$state/known.$1" line

	shift
	if test -s "$known"
	then
		IFS= read -r line <"$known"
	else
		line=$("$@")
		test -z "$line" || printf '%s\n' "$line" >>"$known"
	fi
	printf '%s\n' "$line"
}

# recall FUNCTION INPUTS [ARGUMENT...]: what that call prints, or printed before
recall () {
	local record

	need_record "$@"
	print_lines "$record"
}
