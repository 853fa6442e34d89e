# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash disable=SC2034 # other files use its variables
#
# What a batch does for one of its programs.  Each piece runs apart, so that its
# failure is its own.

# load_program PROGRAM BOUND
load_program () {
	local arguments

	cd "$batch_directory" || exit
	eval "arguments=\$arguments_$1"
	eval "describe_search $arguments"
	out=$(workspace_of "$1") bound=$2
}

# update_row ROW NAME=VALUE...: in place of what earlier attempts noted
update_row () {
	local row="$1"

	shift
	replace_file "$row" "$(sed '/^published_speedup=/q' "$row")" "$@"
}

# The worst on the inputs that did not fit the factor, if there are any.
corrected_loss () {
	test -z "$app_better" || return 0
	query each_input corrected_qos ${validation_inputs:+role=validation} | sed '/^-$/d' | sort -g | tail -n 1
}

# search_bound PROGRAM BOUND
search_bound () {
	local row results validated=no plan stage speedup low high host compiler load

	row=$(row_of "$1" "$2")
	results=$(row_field "$row" results)
	load_program "$1" "$2"
	whole_search "$(readlink -m "$batch/$results")"
	test -n "$(why_unvalidated)" || validated=yes
	IFS=$tab read -r plan stage <<-EOF
	$(query choice 'plan stage')
	EOF
	IFS=$tab read -r speedup low high host compiler load <<-EOF
	$(figures_of "$plan" "$stage" all)
	EOF
	update_row "$row" state=done validated=$validated corrected_qos="$(corrected_loss)" \
		loops="$(knobs_of "$plan" | grep -c . || :)" qos="$(loss_of "$plan" "$stage")" \
		speedup="$speedup" speedup_low="$low" speedup_high="$high" \
		host="$host" compiler="$compiler" load="$load"
}

# logged LOG COMMAND...: its progress goes there too
logged () {
	local log="$1"

	shift
	"$@" 2>&1 | tee "$log" >&2
}

# log_of PROGRAM BOUND
log_of () {
	printf '%s\n' "$control/logs/$1-$2.log"
}

# first_error LOG
first_error () {
	sed -n '/^perforate: warning: /d; s/^perforate: //p' "$1" | sed 1q
}

# note_failure PROGRAM BOUND
note_failure () {
	local workspace reason

	# On a full disk this makes room, for the note and for the other programs.
	workspace=$(workspace_of "$1")
	test ! -f "$workspace/$SEARCH_MARKER" ||
		flock --nonblock "$workspace/perforate-search-lock" \
			"$tool" remove "$workspace/work/sandboxes" || :
	reason=$(first_error "$(log_of "$1" "$2")")
	update_row "$(row_of "$1" "$2")" state=failed \
		reason="${reason:-it ended without a message; is the disk full?}"
}

# search_bounds PROGRAM: the later ones find the builds, and the trials that they share
search_bounds () {
	local each

	for each in $(open_bounds "$1")
	do
		say "== $(row_field "$(row_of "$1" "$each")" application), at $each"
		apart logged "$(log_of "$1" "$each")" search_bound "$1" "$each"
		is_done "$1" "$each" || apart note_failure "$1" "$each"
		apart write_summary
	done
}

# fetch_program PROGRAM
fetch_program () {
	load_program "$1" 0
	enter_application
	work=$control logs=$control/logs
	fetch_ahead
	: >"$control/fetched"
}

# Nodes often have no network, and so could not do what fails here.
fetch_for_nodes () {
	local program each log="$control/logs/fetching.log" faults=0

	for program in $(open_programs)
	do
		apart logged "$log" fetch_program "$program"
		! rm "$control/fetched" 2>/dev/null || continue
		faults=$((faults + 1))
		for each in $(open_bounds "$program")
		do
			update_row "$(row_of "$program" "$each")" state=failed reason="$(first_error "$log")"
		done
	done
	test $faults -gt 0 || return 0
	write_summary
	refuse "the source or inputs of $(count_of $faults program) cannot be had here, so no job was submitted"
}
