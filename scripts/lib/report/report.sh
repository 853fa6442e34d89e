# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash disable=SC2034 # other files use its variables
#
# report.txt: what to do, what the plan is made of, and why not the rest.

MAX_SOURCE_LINES=8

# The share of its output that a plan may lose unnoticed before the report says so.
LEAST_UNJUDGED=0.1

MEMBERS_LEGEND='The speedup and loss are of each knob alone, on the worst training input that was tried; then
comes what it adds to the rest of the plan. A "~" marks an estimate from counts.'

PARTS_LEGEND="Those are shares of the time: the original's, and what is left with the patch. A function has the
time of its own loops, with that of the callees that have none."

# show_table TABLE [FIELDS, as for cut]
show_table () {
	if has_rows "$1"
	then
		cut -f "${2:-1-}" "$tables/$1.tsv" | run_awk report/table
	else
		echo "  (none)"
	fi
}

heading () {
	printf '\n%s\n\n' "$1"
}

# explain_ending ENDING
explain_ending () {
	local more="Run the same command again to go on from here."

	case $1 in
	running) echo "The search was still running. This is the best plan that it had verified." ;;
	interrupt) echo "The search was interrupted. $more" ;;
	budget)
		if has_rows trials || has_rows plans
		then
			echo "The budget cut the search short. $more"
		else
			echo "The budget cut the search short before any trial: $(needed_budget). $more"
		fi
		;;
	esac
}

explain_setbacks () {
	local count plan stage step input others=''

	has_rows setbacks || return 0
	count=$(query setbacks plan | wc -l)
	IFS=$tab read -r plan stage step <<-EOF
	$(query setbacks 'plan stage step')
	EOF
	test "$step" = - && step="a plan of $(count_of "$(knobs_of "$plan" | wc -l)" knob)" || step="step $step"
	test "$count" = 1 || others=" So did $(count_of $((count - 1)) 'other plan')."
	printf '%s\n' "Backed off from $step, which failed the final check ($(
		query plans 'verdict reason' plan="$plan" stage="$stage" | sed "s/$tab/: /")).$others"

	# The knob that leaves memory unset has been found and dropped already.
	test -z "$(query plans plan plan="$plan" stage="$stage" verdict=memory-error)" || return 0
	input=$(query plans failed_on plan="$plan" stage="$stage")
	input=$(query inputs name input="$input" role=validation)
	test -z "$input" ||
		printf '%s\n' "Train on $input too, and validate on another: the search then avoids what harms it."
}

# explain_unjudged PLAN STAGE: a smaller output is no surprise where the loss is as large
explain_unjudged () {
	local share input

	unpack "$(query losses 'written qos input' plan="$1" stage="$2" |
		awk -v least=$LEAST_UNJUDGED '$1 != "-" && 1 - $1 > least + 2 * $2 { print $1, $3 }' | sort -g)" share input
	test -n "$share" || return 0
	printf '%s %s\n%s\n' "With the plan, the program writes $(calculate %.0f "100 * (1 - $share)")% less$(on_input "$input")," \
		"and the loss does not show it." \
		"A search drops any work whose result is not judged: make sure that all of the output is."
}

# explain_doubts PLAN STAGE: of the metric, which whoever reviews the patch must see too
explain_doubts () {
	query insights text topic=weak
	explain_unjudged "$1" "$2"
}

# explain_empty_plan ENDING
explain_empty_plan () {
	local loop=loop

	test -z "$only$exclude" || loop='selected loop'
	if test "$1" != finished
	then
		echo "No plan was verified in time."
	elif ! has_rows singles
	then
		echo "No $loop has 1% or more of the executed statements."
	elif has_rows setbacks
	then
		echo "No plan passed the final check."
	else
		echo "No $loop passed every check; each one's reason is below."
	fi
	echo "The plan is empty."
	test "$1" = finished || return 0
	echo
	test -z "$only$exclude" || echo "Without --only and --exclude, the search would try the rest of the program."
	test "$kinds" = "$ALL_KINDS" || echo "Without --kinds or --classic, it would try more kinds of change."
	test -n "$app_options" || echo "It can also try the program's own options, if you name them with --option."
	echo "If most trials are over-bound or bad-output, try a higher bound, or an --extract that prints only what matters."
}

# speedup_in_words PLAN STAGE SCOPE
speedup_in_words () {
	figures_of "$@" | awk '{ printf "%.2f (95%% interval %.2f to %.2f)\n", $1, $2, $3 }'
}

# Numbers with a better direction measure the output, and multiplying them mends nothing.
explain_bias () {
	local role=validation bias factor

	unpack "$(query biases 'bias corrected_qos' input=factor)" bias factor
	test -n "$factor" && test -z "$app_better" && holds "$bias != 0" || return 0
	test -n "$validation_inputs" || role=training
	query each_input 'qos corrected_qos' role=$role | awk -v role=$role -v bias="$bias" -v factor="$factor" '
		$1 > before + 0 { before = $1 }
		$2 == "-" { failed = 1 }
		$2 != "-" && $2 > after + 0 { after = $2 }
		END {
			printf "Bias %+.4f on the training inputs.", bias
			if (failed || after >= 0.8 * before)
				print " No constant factor would mend the loss."
			else
				printf " Multiplying the results by %.6g would take the worst\n" \
					"%s loss from %.3g to %.3g; the plan does not do that for you.\n",
					factor, role, before, after
		}'
}

# A mean can hide it.
explain_worst_item () {
	query each_input 'worst_qos worst_item input' | sort -s -k 1,1gr |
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

explain_outlook () {
	query outlook 'inputs likely_worst' | awk -v bound="$bound" '{
		if ($2 == "-")
			printf "With %d input%s, there are too few to tell what another may lose: give 4 or more.\n",
				$1, $1 == 1 ? "" : "s"
		else if ($2 == 0)
			printf "None of these %d inputs loses anything, which does not tell what another may.\n", $1
		else
			printf "By the spread of these %d inputs, a hard one that is unseen may lose about %.2g%s.\n",
				$1, $2, ($2 > bound + 0 ? ", which is over the bound" : "")
	}'
}

# explain_plan PLAN STAGE
explain_plan () {
	local why speedup high host compiler load

	why=$(why_unvalidated)
	IFS=$tab read -r speedup _ high host compiler load <<-EOF
	$(figures_of "$1" "$2" all)
	EOF
	echo "Speedup $(speedup_in_words "$1" "$2" all): wall clock, geometric mean over the inputs."
	printf '%s\n' "Timed on $host, at a load of $load, with $compiler."
	test "$2" = settle || echo "Those are the few runs that verified it; it was not timed again."
	holds "$high <= 1.1 * $speedup" || test "$2" != settle ||
		echo "The times vary so much that the speedup is uncertain; is the machine busy?"
	test -z "$validation_inputs" ||
		echo "On the validation inputs alone, $(speedup_in_words "$1" "$2" validation)."
	test -z "$why" || echo "The plan is unvalidated: $why."
	test -z "$on" || echo "That is on top of '$on'. Together they are" \
		"$(speedup_in_words "$1" "$2" total) times as fast as the original command."
	echo "Loss $(show_loss "$(loss_of "$1" "$2")") on the worst input, within the bound of $bound."
	explain_worst_item
	explain_outlook
	echo "Check for unset memory: $(memory_checks_of "$1" "$2")."
	explain_bias
}

# explain_result ENDING PLAN STAGE
explain_result () {
	local notes

	notes=$(explain_doubts "$2" "$3" && explain_ending "$1" &&
		{ test ! -f "$state/remarks" || cat "$state/remarks"; } && explain_setbacks)
	test -z "$notes" || printf '%s\n\n' "$notes"
	if test "$2" = none
	then
		explain_empty_plan "$1"
	else
		explain_plan "$2" "$3"
	fi
	explain_better_alternative
}

# show_command WORD...: as it can be pasted, on as many lines as it needs
show_command () {
	local word line='  ' quoted

	for word
	do
		quoted=$(shell_quote "$word")
		if test "$line" != '  ' && test $((${#line} + ${#quoted})) -gt 97
		then
			printf '%s\\\n' "$line"
			line='    '
		fi
		line="$line$quoted "
	done
	printf '%s\n' "${line% }"
}

# show_plan_command check|patch: with those of the search's options that it needs
show_plan_command () {
	local command="$1" word

	eval "set -- $options"
	for word
	do
		shift
		case ${application:+$word} in
		--train* | --validate* | --extract=* | --metric=* | --limit=* | --option=* | --build-option=*)
			set -- "$@" "$word"
			;;
		esac
		case $word in
		--writable=* | --unconfined) set -- "$@" "$word" ;;
		esac
	done
	show_command perforate "$command" "$@" "${application:-$(from_here "$app_file_name")}" "$(from_here "$plan_name")"
}

# from_here NAME: that result, by the shorter way from the user's folder
from_here () {
	printf '%s\n' "${published#"$(pwd -P)/"}/$1"
}

# A second figure for the same change needs a word.
compare_patch_with_plan () {
	local low high

	unpack "$(figures_of "$(query choice plan)" "$(query choice stage)" all)" _ low high _
	awk -v low="$low" -v high="$high" 'NR == 2 && $2 <= high + 0 && $3 >= low + 0 {
		print "Its speedup is from runs of its own, and agrees with the plan\047s within their noise."
	}' "$state/patch/result"
}

# explain_next KNOBS
explain_next () {
	local settings

	settings=$(printf '%s\n' "$1" | sed -n "s/${tab}option\$//p")
	if test -n "$settings"
	then
		printf '%s\n\n' "Give the program's options these values:"
		printf '%s\n' "$settings" | while IFS= read -r settings
		do
			printf '  %s\n' "${settings%%=*}=$(shell_quote "${settings#*=}")"
		done
		echo
	fi
	test -n "$(printf '%s\n' "$1" | without_options)" || return 0
	if test -s "$state/patch/diff"
	then
		printf '%s\n\n  %s\n\n' "Read the patch, and apply it in the source's folder:" \
			"patch -p1 <$(shell_quote "$(from_here "$patch_name")")"
		describe_patch "$state/patch"
		compare_patch_with_plan
	elif test -d "$state/patch"
	then
		echo "No knob could be written as a patch."
	else
		printf '%s\n\n' "This prints the plan as a patch of the source:"
		show_plan_command patch
	fi
	test ! -d "$state/patch" || describe_omissions "$state/patch"
	printf '\n%s\n\n' "Or leave the source as it is, and add to the compiler's flags:"
	printf ' %s\n' "$(shell_words "-fplugin=$plugin" "-fplugin-arg-perforate-plan=$published/$plan_name")"
	printf '\n%s\n\n' "This then tests that the plan still holds:"
	show_plan_command check
}

# The fastest alternative within the bound, if the plan is slower.
explain_better_alternative () {
	local ours

	ours=$(query each_point speedup chosen=yes)
	query each_point 'alternative qos speedup speedup_low speedup_high' kind=alternative verdict=ok |
		sort -k 3,3gr | awk -v ours="${ours:-1}" '$3 > ours + 0 && $4 > 1 {
			printf "\nThe program\047s own alternative \047%s\047 beats perforation: a speedup of\n", $1
			printf "%.2f (95%% interval %.2f to %.2f) at a loss of %.3g.", $3, $4, $5, $2
			print " Use it, and try --on " $1 " to perforate on top."
			exit
		}'
}

# show_source POSITION: the first lines of that loop
show_source () {
	local position="${1%:*}" file

	file=${position%:*}
	case $file in
	/*) ;;
	*) file=$(source_root plain)/$file ;;
	esac
	test ! -f "$file" || run_awk report/excerpt first="${position##*:}" most=$MAX_SOURCE_LINES <"$file"
}

# explain_member SINGLE
explain_member () {
	local name target function position

	IFS=$tab read -r name target function position <<-EOF
	$(query sites 'name target function position' id="${1%%:*}")
	EOF
	printf '%s. ' "$(query members number single="$1")"
	case $target in
	option) printf '%s\n\n' "The option $name" ;;
	group) printf '%s\n\n' "$(knobs_of "$1" | sed "s/$tab.*//; 1!s/^/   /")" ;;
	*)
		printf '%s\n\n' "$name,${1#*:}$(test "$function" = - || printf %s ", in $function")"
		show_source "$position"
		echo
		;;
	esac
	{ query members phrase single="$1" && query insights text single="$1"; } | sed 's/^/    /'
	explain_noise "$name" "$1"
	echo
}

# explain_members PLAN
explain_members () {
	local single

	heading "What each knob adds"
	if test "$1" = last
	then
		knobs_of last | cut -f 1 | sed 's/^/  /'
		printf '\n%s\n' "They are the last search's, and this one has verified no faster plan."
		return
	fi
	show_table members 1,3,5-11
	printf '\n%s\n' "$MEMBERS_LEGEND"
	heading "Why each knob is forgiving"
	query members single | while IFS= read -r single
	do
		explain_member "$single"
	done | sed '$d'
}

explain_parts () {
	has_rows parts || return 0
	heading "Where a rewrite by hand would pay"
	show_table parts
	printf '\n%s\n' "$PARTS_LEGEND"
}

explain_others () {
	test -n "$(query insights text topic=other)" || return 0
	heading "Knobs that overlap the plan, or slow the program down"
	query insights text topic=other | sed 's/^/  /'
}

explain_front () {
	local plans plan

	heading "Loss against speedup"
	run_awk report/front-chart bound="$bound" <"$tables/each_point.tsv"
	echo
	show_table each_point 1-11,13
	echo
	echo "Losses are the worst of all the inputs; speedups are over the original command."
	echo "Each plan is $front_name/LABEL.conf."


	plans=$(query each_point 'level plan' | awk '$1 != "-" { print $2 }')
	test -n "$plans" || return 0
	printf '%s\n' '' "To switch among the best of these plans while the program runs (see perforate.h)," \
		"give these in place of the flag that names the plan:" ''
	for plan in $plans
	do
		printf '  %s\n' "$(shell_quote "-fplugin-arg-perforate-level=$published/$plan")"
	done
}

explain_margin () {
	query proposal 'margin training_bound' | awk '$1 != 1 {
		printf "\nThe training inputs were held to a loss of %.4g, which is the bound over a margin of %s.\n", $2, $1
		print "Their losses differ by about that factor, and so may those of unseen inputs; --margin sets it."
	}'
}

explain_program () {
	test "$app_source_kind" != parsec || printf '%s\n' "  source:    $(describe_source)"
	test -z "$app_configure" || printf '%s\n' "  configure: $app_configure"
	printf '%s\n' "  build:     $app_build" "  run:       $app_run"
	test -z "$only" || printf '%s\n' "$only" | sed 's/^/  only:      /'
	test -z "$exclude" || printf '%s\n' "$exclude" | sed 's/^/  exclude:   /'
	test "$classic" = no || echo "  method:    classic"
	test "$classic" = yes || test "$kinds" = "$ALL_KINDS" || echo "  kinds:     $kinds"
	test ! -f "$state/judging" || show_judging
}

report_title () {
	printf '%s\n' "Loop perforation of $(program_name), at a loss of at most $bound"
}

# write_report ENDING
write_report () {
	local plan stage

	IFS=$tab read -r plan stage <<-EOF
	$(query choice 'plan stage')
	EOF
	{
		report_title
		heading Result
		explain_result "$1" "$plan" "$stage"
		if test "$plan" != none
		then
			heading "What to do next"
			explain_next "$(knobs_of "$plan")"
			explain_members "$plan"
			explain_parts
			heading "Each input"
			show_table each_input 1-7
		fi
		explain_others
		! has_rows each_point || explain_front
		heading "Left as they are, each with its most promising trial"
		show_table left_whole
		printf '\n%s\n' "single.tsv has every trial, and cumulative.tsv every step of the search."
		explain_margin
		heading "What was searched"
		explain_program
	} >"$state/report"
	run_awk report/fold <"$state/report"
}
