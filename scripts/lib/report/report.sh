# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash disable=SC2034,SC2154 # the files here share variables
#
# report.txt: what to do, what the plan is made of, and why not the rest.

MAX_SOURCE_LINES=8

# show_rows 'COLUMN...' ROWS
show_rows () {
	if test -n "$2"
	then
		print_rows "$@" | run_awk report/table
	else
		echo "  (none)"
	fi
}

heading () {
	printf '\n%s\n\n' "$1"
}

explain_empty_plan () {
	local loop=loop

	if test -z "$(rows_of single)"
	then
		test -z "$only$exclude" || loop='selected loop'
		grep -qs '^The budget' "$state/remarks" ||
			echo "No $loop has 1% or more of the executed statements."
	elif test -z "$(rows_of step)"
	then
		echo "No loop alone is both within the bound and faster."
	else
		echo "No step of the combination passed every check."
	fi
	echo "The plan is empty."
}

# speedup_in_words ROW
speedup_in_words () {
	print_rows 'speedup speedup_low speedup_high' "$1" |
		awk 'NR == 2 { printf "%.2f (95%% interval %.2f to %.2f)\n", $1, $2, $3 }'
}

# Numbers with a better direction measure the output, and multiplying them mends nothing.
explain_bias () {
	local role=validation

	test "$(field plan factor)" != - && test -z "$app_better" || return 0
	test -n "$validation_inputs" || role=training
	print_table input 'role qos corrected_qos' | awk -v role=$role \
		-v bias="$(field plan bias)" -v factor="$(field plan factor)" '
		$1 == role && $2 > before + 0 { before = $2 }
		$1 == role && $3 == "-" { failed = 1 }
		$1 == role && $3 != "-" && $3 > after + 0 { after = $3 }
		END {
			printf "Bias %+.4f on the training inputs.", bias
			if (failed || after >= 0.8 * before)
				print " No constant factor would mend the loss."
			else
				printf " Multiplying the results by %.6g would take the worst\n" \
					"%s loss from %.4f to %.4f; the plan does not do that for you.\n",
					factor, role, before, after
		}'
}

# A mean can hide it.
explain_worst_item () {
	print_table input 'worst_qos worst_item input' | sed 1d | sort -s -k 1,1gr |
		awk -F "$tab" -v metric="$app_metric" 'NR == 1 {
			if ($1 != "-")
				printf "The worst item is off by %s: %s%s.\n",
					metric == "absolute" ? sprintf("%.4g", $1) : sprintf("%.3g%%", 100 * $1),
					$2, $3 == "-" ? "" : ", on " $3
			else if (metric == "command" || metric == "bcubed")
				print "The metric " metric " judges an output as a whole, and so has no worst item."
			else
				print "The worst item is off by 0: none has changed for the worse."
		}'
}

explain_plan () {
	local why

	why=$(why_unvalidated)
	show_rows 'input role qos speedup speedup_low speedup_high pairs' "$(rows_of input)"
	echo
	echo "Speedup $(speedup_in_words plan): wall clock, geometric mean over the inputs."
	printf '%s\n' "Timed on $(field plan host), at a load of $(field plan load), with $(field plan compiler)."
	test -z "$validation_inputs" || echo "On the validation inputs alone, $(speedup_in_words validation)."
	test -z "$why" || echo "The plan is unvalidated: $why."
	test -z "$on" || echo "That is on top of '$on'. Together they are" \
		"$(speedup_in_words "$(field plan front)") times as fast as the original command."
	printf 'Loss %.4f on the worst input, within the bound of %s.\n' "$(field plan qos)" "$bound"
	explain_worst_item
	echo "Check for unset memory: $(memory_checks_of "$(field plan front)")."
	explain_bias
	echo
	echo "To apply it, add to the compiler's flags:"
	echo
	printf '  %s %s\n' "$(shell_quote "-fplugin=$plugin")" \
		"$(shell_quote "-fplugin-arg-perforate-plan=$published/$plan_name")"
}

# The fastest alternative within the bound, if the plan is slower.
explain_better_alternative () {
	local ours=1 row name

	test "$(field plan front)" = - || ours=$(field "$(field plan front)" speedup)
	row=$(print_table front 'row kind verdict speedup speedup_low' | awk -v best="$ours" '
		$2 == "alternative" && $3 == "ok" && $4 > best + 0 && $5 > 1 { best = $4; row = $1 }
		END { print row }')
	test -n "$row" || return 0
	name=$(field "$row" alternative)
	echo
	echo "The program's own alternative '$name' beats perforation: a speedup of"
	echo "$(speedup_in_words "$row") at a loss of $(calculate %.4f "$(field "$row" qos)")." \
		"Use it, and try --on $name to perforate on top."
}

# show_source ROW: the first lines of its loop
show_source () {
	local position file

	position=$(field "$1" position)
	position=${position%:*}
	file=${position%:*}
	case $file in
	/*) ;;
	*) file=$(source_root plain)/$file ;;
	esac
	test ! -f "$file" || run_awk report/excerpt first="${position##*:}" most=$MAX_SOURCE_LINES <"$file"
}

# what_is_kept STRATEGY RATE
what_is_kept () {
	local kept=$((${2#*/} - ${2%/*})) of="${2#*/}"

	case $1 in
	modulo) echo "Keeps $kept of every $of iterations" ;;
	truncate-end) echo "Keeps the first $kept/$of of the iterations" ;;
	truncate-start) echo "Keeps the last $kept/$of of the iterations" ;;
	random) echo "Keeps a random $kept/$of of the iterations" ;;
	esac
}

# explain_member SINGLE
explain_member () {
	printf '%s\n\n' "  $(field "$1" knob), in $(field "$1" function)"
	show_source "$1"
	echo
	printf '    %s' "$(what_is_kept "$(field "$1" strategy)" "$(field "$1" rate)")"
	test "$(field "$1" trips)" = - || printf ', of about %s each time' "$(field "$1" trips)"
	test "$(field "$1" extrapolate)" = no || printf ', and scales its sums to make up'
	print_rows 'share speedup basis qos weighed_in own_gain own_loss' "$1" |
		awk -v point="$(field "$(field plan front)" point)" 'NR == 2 {
			printf ".\n    It was %.1f%% of the statements. Alone: speedup %s%.2f, loss %.4f.\n",
				100 * $1, $3 == "estimate" ? "~" : "", $2, $4
			if ($5 == point)
				printf "    Added to the rest of the plan: speedup ~%.2f, loss %+.4f.\n", $6, $7
		}'
	explain_noise "$1"
	echo
}

# Of each loop that is not in the plan, the trial that came nearest.
rejected_singles () {
	print_table single 'row verdict qos confirmed refusal_verdict' |
		awk -v members="$(field plan members)" 'NR > 1 {
			loop = substr($1, 1, index($1, "-"))
			if (index(members, loop))
				next
			nearness = $5 != "-" ? 5 : $4 == "yes" ? 4 : $2 == "ok" ? 3 : $2 == "no-gain" ? 2 : $3 != "-"
			if (!(loop in best) || nearness > near[loop] ||
			    (nearness == near[loop] && $3 + 0 < loss[loop])) {
				best[loop] = $1
				near[loop] = nearness
				loss[loop] = $3 + 0
			}
		}
		END { for (loop in best) print best[loop] }' | sort
}

explain_rejections () {
	local row why

	for row in $(rejected_singles)
	do
		why=$(field "$row" reason)
		case $(field "$row" verdict)/$(field "$row" refusal_verdict)/$why in
		ok/-/*) why="beside the rest it gains too little, or a later check cut it out" ;;
		ok/*)
			why=$(field "$row" refusal_reason)
			why="in the plan, $(field "$row" refusal_verdict)${why:+: $why}"
			;;
		over-bound/*/-) why="it loses too much in every way that was tried" ;;
		esac
		set_fields "$row" why="${why%: -}"
	done
	show_rows 'function position setting share qos speedup basis verdict why' "$(rejected_singles)"
}

explain_front () {
	heading "Loss against speedup"
	run_awk report/front-chart bound="$bound" <"$1"
	echo
	cut -f 1-13 "$1" | run_awk report/table
	echo
	echo "Losses are the worst of all the inputs; speedups are over the original command."
	explain_levels "$1"
}

# explain_levels FRONT_TSV
explain_levels () {
	local plans plan

	plans=$(select_columns 'level plan' <"$1" | awk 'NR > 1 && $1 != "-" { print $2 }')
	test -n "$plans" || return 0
	printf '%s\n' '' "To switch among the best of these plans while the program runs (see perforate.h)," \
		"give these in place of the flag that names the plan:" ''
	for plan in $plans
	do
		printf '  %s\n' "$(shell_quote "-fplugin-arg-perforate-level=$published/$plan")"
	done
}

# write_report FRONT_TSV
write_report () {
	local member

	printf '%s\n' "Loop perforation of $app_name, at a loss of at most $bound" ''
	test "$app_source_kind" != parsec || printf '%s\n' "  source:    $(describe_source)"
	test -z "$app_configure" || printf '%s\n' "  configure: $app_configure"
	printf '%s\n' "  build:     $app_build" "  run:       $app_run"
	test -z "$only" || printf '%s\n' "$only" | sed 's/^/  only:      /'
	test -z "$exclude" || printf '%s\n' "$exclude" | sed 's/^/  exclude:   /'
	test "$classic" = no || echo "  method:    classic"
	show_judging

	heading Result
	if test -f "$state/remarks"
	then
		cat "$state/remarks"
		echo
	fi
	if test -n "$(field plan members)"
	then
		explain_plan
	else
		explain_empty_plan
	fi
	explain_better_alternative
	test "$(wc -l <"$1")" = 1 || explain_front "$1"

	cat <<-EOF

	From here on, a loss is that of the worst training input.  A speedup is measured
	in $clock time, or after a "~" is estimated from counts.
	EOF
	test -z "$(field plan members)" || heading "Loops in the plan"
	for member in $(field plan members)
	do
		explain_member "$member"
	done
	heading "Loops left whole, each with its most promising trial (single.tsv has them all)" |
		sed "$(test -z "$(field plan members)" || echo 1d)"
	explain_rejections
	explain_pruned
	heading "Steps that were taken (cumulative.tsv also has those that were not)"
	show_rows 'step action function position setting cumulative_qos cumulative_speedup
		cumulative_basis verdict reason' "$(print_table step 'row taken' |
		awk '$2 == "yes" { print $1 }')"
	holds "$margin == 1" || printf '\n%s %s\n' \
		"Steps were held to a loss of $(calculate %.4g "$training_bound"):" \
		"a margin of $margin for unseen inputs."
}
