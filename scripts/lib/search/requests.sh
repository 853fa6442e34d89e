# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash disable=SC2034 # other files use its variables
#
# Makes the measurements that a stage has asked for, and adds them to the tables.

# origin_of RECORD: its host, compiler and load, separated by tabs
origin_of () {
	if test -s "$1.origin"
	then
		print_lines "$1.origin"
	else
		tab_separated - - -
	fi
}

# add_trial PLAN INPUT: sets $record.  Relaxed arithmetic is tried only alone.
add_trial () {
	local knobs result verdict loss count reason

	knobs=$(knobs_of "$1")
	if test "${1#*:}" = fast-math
	then
		need_record measure_trial "$2" apply "$knobs"
		result=$(read_trial "$record" "$2" apply)
	else
		need_record measure_trial "$2" switch "$(switchable "$knobs")"
		result=$(read_trial "$record" "$2" switch)
	fi
	unpack "$result" verdict loss count reason
	test "${1#*:}" != fast-math || count=1
	add_row trials "$1" "$2" "$verdict" "$loss" "$count" "$reason" "$(origin_of "$record")"
}

# serve_trial PLAN INPUT
serve_trial () {
	local record

	add_trial "$1" "$2"
	printf '%s\n' "$record" >>"$state/screened"
}

# Most of these change the output at random, and say nothing of how it is judged.
serve_sift () {
	local record

	add_trial "$1" "$2"
}

# serve_instructions PLAN INPUT
serve_instructions () {
	local knobs count

	if test "$1" = none
	then
		count=$(instructions_of plain '' "$2")
	else
		knobs=$(knobs_of "$1")
		count=$(instructions_of apply "$knobs" "$2")
	fi
	add_row counts "$1" "$2" "$count"
}

# serve_clock SINGLE INPUT EXPECTED: on the training inputs, until it is clear whether it gains
serve_clock () {
	local knobs pairs verdict reason figures='- - -'

	knobs=$(knobs_of "$1")
	pairs=$(record_of measure_pairs "$training_inputs" apply "$knobs" "$clock" \
		"$(effort_for "$QUICK_EFFORT" "$3")")
	read -r verdict reason <"$pairs"
	test "$verdict" != pair || figures=$(speedup_of "$pairs" "$clock") verdict=ok reason=-
	# shellcheck disable=SC2086 # three numbers
	add_row checks "$1" "$verdict" $figures "$reason" "$(origin_of "$pairs")"
}

# serve_request NUMBER: that line of $state/serving
serve_request () {
	local action plan input expected

	IFS=$tab read -r action plan input expected <<-EOF
	$(sed -n "$1p" "$state/serving")
	EOF
	"serve_$action" "$plan" "$input" "$expected"
}

# serve_requests [MOST]: from the first on.  Nothing runs beside one that is timed.
serve_requests () {
	local requests action plan expected count

	kill -0 $$
	close_if_due
	requests=$(query requests 'action plan input expected')
	IFS=$tab read -r action plan _ expected <<-EOF
	$requests
	EOF
	case $action in
	verify | settle)
		verify_plan "$plan" "$action" "$expected"
		;;
	clock)
		serve_clock "$plan" - "$expected"
		;;
	*)
		printf '%s\n' "$requests" | grep -v '^clock' | sed "${1:-\$}q" >"$state/serving"
		count=$(wc -l <"$state/serving")
		runs_since_verifying=$((runs_since_verifying + count))
		# shellcheck disable=SC2046 # a list of numbers
		spread serve_request $(seq "$count")
		;;
	esac
}
