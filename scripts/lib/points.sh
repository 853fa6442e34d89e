# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash disable=SC2034,SC2154 # the files here share variables
#
# A point is a set of singles, its "members", tried together in the switch build.
# Loops share their work and their errors, so neither figure follows from the singles'.
# "expected" is its speedup, and the verdict is "ok" if training may accept its loss.

MAX_MARGIN=3

# Losses below this share of the bound are all as good as none: then the gain decides.
NEGLIGIBLE_LOSS=0.02

# Sets $margin, unless the user did, and $training_bound.
choose_margin () {
	test -n "$margin" ||
		margin=$(print_table single 'qos second_qos' | run_awk margin bound="$bound" most=$MAX_MARGIN)
	training_bound=$(calculate %.9g "$base_loss + ($bound - $base_loss) / $margin")
}

# name_point MEMBERS: prints the row, which is yet to be judged
name_point () {
	local members row

	# shellcheck disable=SC2086 # the names of rows are ours
	members=$(printf '%s\n' $1 | sort | paste -s -d ' ' -)
	row=point/$(digest "$members")
	set_fields "$row" members="$members"
	echo "$row"
}

# knobs_at ROW: of its members
knobs_at () {
	knobs_of "$(field "$1" members)"
}

# run_point POINT.INPUT
run_point () {
	recall measure_trial "${1#*.}" switch "$(knobs_at "point/${1%.*}")" >/dev/null
}

# judge_point POINT
judge_point () {
	local result verdict loss count reason members

	members=$(field "$1" members)
	result="ok $base_loss - 1 -"
	test -z "$members" ||
		result=$(try_knobs switch "$(knobs_of "$members")" "$training_inputs" "$training_bound")
	unpack "$result" verdict loss _ count reason
	if test "$verdict/$reason" = over-bound/- && holds "$loss <= $bound"
	then
		reason="it leaves no margin for other inputs"
	fi
	set_fields "$1" verdict="$verdict" qos="$loss" count="$count" reason="$reason"
	test "$loss" != - || return 0
	result=$(print_rows 'qos count gain' "$members" | run_awk combine verdict="$verdict" \
		count="$count" base="$base_loss" limit="$training_bound" margin="$margin")
	set_fields "$1" "$result"
}

# judge_points POINT...
judge_points () {
	local point input items=''

	for point
	do
		test -n "$(field "$point" members)" || continue
		for input in $training_inputs
		do
			items="$items ${point#point/}.$input"
		done
	done
	# shellcheck disable=SC2086 # the names of rows are ours
	in_parallel run_point $items
	for point
	do
		judge_point "$point"
	done
}

# try_members MEMBERS: prints the judged point
try_members () {
	local point

	point=$(name_point "$1")
	judge_points "$point"
	echo "$point"
}

# members_without MEMBERS SINGLE: none on that single's loop
members_without () {
	local member

	for member in $1
	do
		test "${member%%-*}" = "${2%%-*}" || printf '%s ' "$member"
	done
}

# members_with MEMBERS SINGLE: in place of any on the same loop
members_with () {
	echo "$(members_without "$1" "$2")$2"
}

# all_ok ROWS
all_ok () {
	! print_rows verdict "$1" | sed 1d | grep -qvx ok
}

# gain_over POINT OTHER
gain_over () {
	calculate %.6f "$(field "$1" expected) / $(field "$2" expected)"
}

# gain_of_member SINGLE POINT POINT_WITHOUT: the statements that it saves beside the
# others, at what its statements are worth alone
gain_of_member () {
	local with without alone

	with=$(field "$2" count) without=$(field "$3" count) alone=$(field "$1" count)
	if test "$with" != - && test "$without" != - && holds "$alone > 1"
	then
		calculate %.6f "($with / $without) ^ (log($(field "$1" gain)) / log($alone))"
	else
		gain_over "$2" "$3"
	fi
}
