# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash disable=SC2034,SC2154 # the files here share variables
#
# --classic: the method of Misailovic et al., "Quality of Service Profiling" (ICSE 2010).
# One input, one strategy and one rate.  The loops are ranked once, by the harmonic mean
# of gain and of unused bound, and each joins the plan if that stays within the bound.

classic_order () {
	print_table single 'row verdict qos gain' | awk -v bound="$bound" '$2 == "ok" && $4 > 1 {
		room = bound > 0 ? 1 - $3 / bound : 1
		print $1, 2 * ($4 - 1) * room / ($4 - 1 + room)
	}' | sort -s -k 2,2gr | cut -d ' ' -f 1
}

combine_classically () {
	local single point

	margin=${margin:-1}
	choose_margin
	begin_plan
	for single in $(classic_order)
	do
		has_time || break
		point=$(move_to "$single")
		if all_ok "$point"
		then
			confirm_single "$single"
			all_ok "$single" || continue
			judge_points "$point"
		fi
		record_step "$single" "$point" add
	done
}
