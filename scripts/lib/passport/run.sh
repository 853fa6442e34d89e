# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash disable=SC2034 # other files use its variables
#
# "passport.sh run": runs the plan on each input, beside the exact pipeline, and judges the two
# last outputs by the last stage's metric.
#
# Each run has a folder in $runs, named for all that led to it; so the exact pipeline, and any
# stages that two plans start with, run once.

MAX_REPLANS=5

# ending_in DIRECTORY
ending_in () {
	cut -d ' ' -f 2- "$1/result"
}

# milliseconds_in DIRECTORY
milliseconds_in () {
	awk '{ printf "%.3f\n", 1000 * $4 }' "$1/result"
}

# need_run BOX VARIANT INPUT PROPERTIES [EXACT_DIRECTORY]: sets $directory
need_run () {
	directory=$runs/$(digest "$1" "$2" "$3" "$(plan_rows box "$1" | cut -f 2)")
	test -s "$directory/result" || act "$1" "$2" "$3" "$4" "$directory" ${5:+"$(ending_in "$5")"}
}

# judge_stage BOX EXACT_INPUT EXACT_DIRECTORY DIRECTORY: prints the loss, or Failed
judge_stage () {
	local judgement="$4/judged-${3##*/}" outcome rest

	mkdir -p "$judgement"
	test -s "$judgement/result" ||
		call_stage - "$judgement" "$1" "$2" judge "$3/stage-output" "$4/stage-output" ||
		die "judging the output of $1 was stopped from outside"
	read -r outcome rest <"$judgement/result"
	if test "$outcome" = loss
	then
		calculate %.12f "$rest" | sed 's/0*$//; s/\.$//'
	else
		say "the output of $1 is bad: $rest"
		echo Failed
	fi
}

# adjust_prediction BOX DIRECTORY: prints "NUMBER MS LOW HIGH" at the speed that the machine had
# during that run, or "NUMBER" alone if nothing tells that
adjust_prediction () {
	local now=0

	test ! -s "$2/stage-output.reference" || now=$(median_of <"$2/stage-output.reference")
	printf '%s\n' "$(plan_rows time "$input_number $1")" | awk -v number="$input_number" -v now="$now" '
		{ pace = $4 + 0 > 0 ? now / $4 : 0 }
		pace { print number, $1 * pace, $2 * pace, $3 * pace; next }
		{ print number }'
}

# run_visit BOX PROPERTIES: one stage of both pipelines.  It moves $exact_input and $planned_input
# on, or empties the latter if the planned one fails.
run_visit () {
	local chosen directory exact loss

	chosen=$(plan_rows box "$1" | cut -f 1)
	need_run "$1" Exact "$exact_input" "$2"
	ended_well "$(ending_in "$directory")" || die "$1 fails even with no loop perforated"
	exact=$directory
	need_run "$1" "$chosen" "$planned_input" "$2" "$exact"
	if ! ended_well "$(ending_in "$directory")"
	then
		# That tells whether the variant is to blame, or what came before it.
		need_run "$1" Exact "$planned_input" "$2" "$exact"
		planned_input='' input_loss=Failed
		return
	fi
	if test "$chosen" != Exact && test "$planned_input" = "$exact_input"
	then
		loss=$(judge_stage "$1" "$exact_input" "$exact" "$directory")
		echo "(Measured,(Build,$1,$chosen),$(data_id "$exact_input" "$(properties_for "$1" "$exact_input" "$2")"),$loss)" | observe
	fi
	if test "$1" = "$last_box" && test "$directory" != "$exact"
	then
		input_loss=$(judge_stage "$1" "$exact_input" "$exact" "$directory")
	fi
	adjust_prediction "$1" "$directory" >>"$scratch_space/adjusted"
	exact_time="$exact_time + $(milliseconds_in "$exact")"
	planned_time="$planned_time + $(milliseconds_in "$directory")"
	exact_input=$exact/stage-output planned_input=$directory/stage-output
}

# file_of NUMBER: of that input
file_of () {
	local id path origin

	IFS=$tab read -r id _ path origin <<-EOF
	$(plan_rows input "$1")
	EOF
	test "$path" != - || refuse "the input $id has no (File,\"PATH\") among its properties"
	absolute_input "$(path_from "$path" "$origin")"
}

# run_input NUMBER: adds "NUMBER WEIGHT LOSS EXACT_MS PLANNED_MS OUTPUT" to the file "outcomes"
run_input () {
	local exact_input planned_input exact_time=0 planned_time=0 input_loss=0 last_box box properties
	local input_number="$1"

	exact_input=$(file_of "$1")
	planned_input=$exact_input
	plan_rows visit "$1" >"$scratch_space/visits"
	last_box=$(tail -n 1 "$scratch_space/visits" | cut -f 1)
	while test -n "$planned_input" && IFS=$tab read -r box properties
	do
		run_visit "$box" "$properties"
	done <"$scratch_space/visits"
	printf '%s\n' "(Measured,$(plan_rows combination),$(plan_rows input "$1" | cut -f 1),$input_loss)" |
		observe
	printf '%s\t%s\t%s\t%s\t%s\t%s\n' "$1" "$(plan_rows input "$1" | cut -f 2)" "$input_loss" \
		"$(calculate %.3f "$exact_time")" "$(calculate %.3f "$planned_time")" "$planned_input" \
		>>"$scratch_space/outcomes"
}

# Prints the first loss that is beyond the bound, if there is one.
excess_loss () {
	awk -F "$tab" -v bound="$bound" '$3 == "Failed" || $3 > bound + 0 { print $3; exit }' \
		"$scratch_space/outcomes"
}

# What is missing shows before anything is built.
run_plan () {
	local number box

	: >"$scratch_space/outcomes"
	: >"$scratch_space/adjusted"
	for box in $(plan_rows visit | cut -f 2 | sort -u)
	do
		application_of "$box" >/dev/null
	done
	for number in $(plan_rows input | cut -f 1)
	do
		file_of "$number" >/dev/null
	done
	for number in $(plan_rows input | cut -f 1)
	do
		test -n "$(excess_loss)" || run_input "$number"
	done
}

publish_outputs () {
	local number output

	"$tool" remove "$net_directory/run-outputs"
	mkdir "$net_directory/run-outputs"
	while IFS=$tab read -r number _ _ _ _ output
	do
		cp -R "$output" "$net_directory/run-outputs/$number"
	done <"$scratch_space/outcomes"
}

report_adjusted () {
	awk -v format="$format" '
		NR == FNR { weight[$1] = $2; next }
		NF == 1 { is_unknown = 1 }
		{ for (i = 2; i <= 4; i++) sum[i] += weight[$1] * $i }
		END {
			if (is_unknown)
				exit
			if (format == "tsv")
				printf "adjusted_latency\t%.3f\nadjusted_latency_low\t%.3f\nadjusted_latency_high\t%.3f\n",
					sum[2], sum[3], sum[4]
			else
				printf "At the speed that the machine had meanwhile, the prediction is %.1f ms (%.1f to %.1f).\n",
					sum[2], sum[3], sum[4]
		}' "$scratch_space/outcomes" "$scratch_space/adjusted"
}

report_run () {
	sed 's/; the plan is unverified$/; the plan is verified/' "$scratch_space/shown"
	awk -F "$tab" -v format="$format" -v bound="$bound" '
		{ exact += $2 * $4; planned += $2 * $5; loss = $3 > loss + 0 ? $3 : loss }
		END {
			if (format == "tsv")
				printf "measured_latency\t%.3f\nmeasured_exact_latency\t%.3f\nmeasured_loss\t%s\n",
					planned, exact, loss + 0
			else
				printf "\nIn one run of each input: latency %.1f ms, against %.1f ms unperforated.\n" \
					"The end-to-end loss is %.4f on the worst, within the bound of %s.\n",
					planned, exact, loss, bound
		}' "$scratch_space/outcomes"
	report_adjusted
}

# Without Slurm, a plan may use only this machine, if that is among the units.
run_pipeline () {
	local runs replans=0 here='' fallback='' loss

	test "$slurm" = no || command -v srun >/dev/null || refuse "Slurm's srun is not on the PATH"
	test "$slurm" = yes || here=--node=$(uname -n)
	open_scratch
	lock_home
	runs=$works/stage-runs
	"$tool" remove "$runs"
	while :
	do
		include_observations
		make_plan ${here:+"$here"} ${fallback:+"$fallback"}
		test -z "$here" || ! plan_rows box | cut -f 4 | grep -qvxF -e - -e "$(uname -n)" ||
			warn "without --slurm every stage runs on this machine, whatever its unit"
		run_plan
		loss=$(excess_loss)
		test -n "$loss" || break
		test -z "$fallback" || die "with the variants that were asked for, no plan is within the bound"
		test $replans -lt $MAX_REPLANS || fallback=--exact
		replans=$((replans + 1))
		say "the loss of $(plan_rows combination) is $loss, so" \
			"$(test -z "$fallback" && echo planning again || echo falling back to Exact)"
	done
	publish_outputs
	"$tool" remove "$runs"
	report_run
	say "the plans and the outputs are in $net_directory"
}
