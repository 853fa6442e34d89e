# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash disable=SC2034,SC2154 # the files here share variables
#
# Rounds of improvement.  A greedy pass cannot take a move back, and never sees the
# loops that matter only once the hot ones have shrunk.

MAX_ROUNDS=4
SWAPS_PER_ROUND=6

# Of the time that is left: a loop with this much is a candidate after all.
LATE_SHARE=0.02

# A member that adds less has been made idle by those after it.
MIN_MEMBER_GAIN=1.005

look_again () {
	local share

	share=$(calculate %.6g "$LATE_SHARE / $(field "$current" expected)")
	holds "$share >= $MIN_SHARE" || screen_loops "$share" try_others
}

# point_without MEMBER: of the plan
point_without () {
	name_point "$(members_without "$(field "$current" members)" "$1")"
}

# weigh_members: judges the plan without each member, and notes what that one gives
weigh_members () {
	local member point points=''

	for member in $(field "$current" members)
	do
		points="$points $(point_without "$member")"
	done
	# shellcheck disable=SC2086 # the names of rows are ours
	judge_points $points
	for member in $(field "$current" members)
	do
		point=$(point_without "$member")
		set_fields "$point" kept=yes
		! has_loss "$point" || set_fields "$member" weighed_in="$current" \
			own_gain="$(gain_of_member "$member" "$current" "$point")" \
			own_loss="$(calculate %.9g "$(field "$current" qos) - $(field "$point" qos)")"
	done
}

# One at a time, since two loops may each be idle only beside the other.
drop_idle_members () {
	local member point

	has_time || return 0
	weigh_members
	for member in $(field "$current" members)
	do
		test "$(field "$member" own_gain)" != - || continue
		holds "$(field "$member" own_gain) < $MIN_MEMBER_GAIN" || continue
		point=$(point_without "$member")
		judge_points "$point"
		if has_loss "$point" && ! breaks_limit "$point" && holds "$(field "$point" qos) <= $bound &&
			$(gain_of_member "$member" "$current" "$point") < $MIN_MEMBER_GAIN"
		then
			set_fields "$current" kept=no
			record_step "$member" "$point" drop ok "the others have left it nothing to gain"
			reopen_singles
		fi
	done
}

# beats_plan POINT
beats_plan () {
	has_loss "$1" && holds "$(gain_over "$1" "$current") >= $MIN_STEP_GAIN"
}

# make_room SINGLE: prints the point with it in which the others have given way enough
make_room () {
	local point members

	point=$(move_to "$1")
	while test "$(field "$point" verdict)" = over-bound && beats_plan "$point"
	do
		members=$(print_table single 'row verdict qos gain' |
			run_awk retreat members="$(field "$point" members)" keep="$1" base="$base_loss")
		test -n "$members" || break
		point=$(try_members "$members")
	done
	echo "$point"
}

# describe_swap POINT SINGLE
describe_swap () {
	local member others=''

	for member in $(members_without "$(field "$current" members)" "$2")
	do
		case " $(field "$1" members) " in
		*" $member "*) ;;
		*) others=${others:+$others and }$(field "$member" knob) ;;
		esac
	done
	printf '%s\n' "${others:+in place of $others}"
}

# try_swap SINGLE
try_swap () {
	local point member

	set_fields "$1" swapped_on="$current"
	point=$(make_room "$1")
	test "$(field "$point" verdict)" = ok && beats_plan "$point" || return 0
	for member in $1 $(field "$point" members)
	do
		confirm_single "$member"
		all_ok "$member" || return 0
	done
	judge_points "$point"
	test "$(field "$point" verdict)" = ok && beats_plan "$point" || return 0
	record_step "$1" "$point" swap ok "$(describe_swap "$point" "$1")"
	reopen_singles
}

# Small cheap gains can use up the bound that one large gain needed.
swap_in_singles () {
	local single

	for single in $(print_table single 'row verdict closed qos gain swapped_on' |
		awk -v bound="$training_bound" -v plan="$current" -v members="$(field "$current" members)" '
			$2 == "ok" && index(members, $1) { planned[substr($1, 1, index($1, "-"))] = $5 }
			$2 == "ok" && $3 == "over-bound" && $4 <= bound + 0 && $6 != plan { gain[$1] = $5 }
			END {
				for (row in gain) {
					loop = substr(row, 1, index(row, "-"))
					print row, (loop in planned ? 1 / planned[loop] : 1) - 1 / gain[row]
				}
			}' | sort -k 2,2gr -k 1,1 | head -n $SWAPS_PER_ROUND | cut -d ' ' -f 1)
	do
		has_time || return 0
		! all_ok "$single" || try_swap "$single"
	done
}

improve_plan () {
	local round before

	for round in $(seq $MAX_ROUNDS)
	do
		before=$current
		say "improving the plan, round $round"
		look_again
		add_greedily
		swap_in_singles
		drop_idle_members
		test "$current" != "$before" || break
	done
}

# A member that was only vouched for is tried itself, if a clock can tell its gain.
confirm_large_members () {
	local member

	for member in $(field "$current" members)
	do
		test "$(field "$member" confirmed)" = vouched || continue
		holds "$(field "$member" gain) >= $MIN_GAIN_TO_TIME" || continue
		has_time || return 0
		set_fields "$member" confirmed=-
		confirm_single "$member"
	done
}

# Each member had only a brief memcheck, or none at its present rate.
blame_memory_error () {
	local members result member input

	members=$(field "$current" members)
	unpack "$training_inputs" input _
	result=$(check_memory "$(knobs_of "$members")" "$input" full)
	for member in $members
	do
		test "${result%% *}" != ok && all_ok "$members" && has_time || return 0
		confirm_memory "$member" "$(knobs_of "$member")" "$input" full
	done
}

combine_singles () {
	choose_margin
	while :
	do
		begin_plan
		add_greedily
		improve_plan
		test -n "$(field "$current" members)" || return 0
		confirm_large_members
		blame_memory_error
		! all_ok "$(field "$current" members)" || break
		say "a loop of the plan has failed, so the combining starts again without it"
	done
}
