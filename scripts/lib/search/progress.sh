# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash disable=SC2034 # other files use its variables
#
# Progress, on stderr: what was just found, the best verified plan, and the time that is left.

# in_words SECONDS
in_words () {
	if test "$1" -ge 100
	then
		echo "$((($1 + 30) / 60)) min"
	else
		echo "$(($1 > 0 ? $1 : 0)) s"
	fi
}

# announce WHAT MESSAGE [SECONDS_LEFT_IN_IT]
announce () {
	local left="${3:+; about $(in_words "${3:-0}") of this left}"

	test -z "$budget" || left="; $(in_words "$(seconds_left)") left"
	say "[$1; ${best_speedup:+best }${best_speedup:-no plan yet}$left] $2"
}

# describe VERDICT LOSS SPEEDUP
describe () {
	printf %s "$1"
	test "$2" = - || printf ', loss %.4g' "$2"
	test "$3" = - || printf ', speedup ~%.2f' "$3"
	echo
}

# show_screened BEGAN: each candidate as it is finished
show_screened () {
	local finished count all id knob verdict loss speedup

	finished=$(query screened 'id knob verdict qos speedup' finished=yes)
	all=$(($(wc -l <"$tables/screened.tsv") - 1))
	count=$(printf '%s' "$finished" | grep -c . || :)
	while IFS=$tab read -r id knob verdict loss speedup
	do
		case "$shown_sites " in
		*" $id "*) continue ;;
		esac
		test -n "$id" || continue
		shown_sites="$shown_sites $id"
		announce "screening $count/$all" "$knob: $(describe "$verdict" "$loss" "$speedup")" \
			$((($(now) - $1) * (all - count) / count))
	done <<-EOF
	$finished
	EOF
}

# Each step as it is taken.
show_steps () {
	local steps step action single loss speedup

	steps=$(query steps 'step action single qos expected' verdict=ok)
	while IFS=$tab read -r step action single loss speedup
	do
		case "$shown_steps " in
		*" $step/$single "*) continue ;;
		esac
		test -n "$step" || continue
		shown_steps="$shown_steps $step/$single"
		announce "step $step, $action" "$(knobs_of "$single" | awk -F "$tab" '
			NR == 1 { printf "%s", $1 }
			END { print (NR > 1 ? " and " NR - 1 " more" : "") }'): $(describe ok "$loss" "$speedup")"
	done <<-EOF
	$steps
	EOF
}
