# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash disable=SC2034,SC2154 # the files here share variables
#
# Each candidate alone, in the switch build: its loss and an estimate of its gain.
#
# A single is one trial, in the row single/LOOP-LADDER-RUNG.  A ladder is a strategy,
# with or without extrapolation, and its rungs are the rates.  Of its figures,
# "count" is the speedup by executed statements, "estimate" allows for what those
# miss, and "gain" is our best belief, which confirm.sh improves.

MIN_SHARE=0.01

# Of the least share: what a trial, or a step up a ladder, must save to be worth trying.
MIN_SAVING=0.3

# Of one macro's loops, a larger one is also tried by itself.
PART_SHARES=2

STRATEGIES='modulo truncate-end truncate-start random'
HIGHER_RATES='3/4 7/8 15/16'
LOWER_RATE=1/4

# How many of a loop's ladders, the best at 1/2, are tried at other rates.
CLIMBED_LADDERS=2

# A loop with this share gets one more.
LARGE_SHARE=0.25

# The candidates that are ours to screen, as an address for sed: all, unless we are a guest.
portion=''

# profile_by KIND
profile_by () {
	collect_profiles "$1"
	"$tool" profile --format tsv --all --variants --root "$(source_root "$1")" "$work/profiles"
}

measure_profile () {
	profile_by count
}

measure_times () {
	profile_by profile
}

# list_loops GROUPS: fills the table "loop", down to those that a second look may want
list_loops () {
	local counts times

	counts=$(record_of measure_profile "$training_inputs")
	ONLY=$only EXCLUDE=$exclude run_awk search/select <"$counts" >"$state/selected"
	times=$(record_of measure_times "$training_inputs")
	cat "$times" "$state/selected" |
		(cd "$state/loop" && run_awk search/candidates min_share=0.0002 groups="$1")
}

# single_row LOOP STRATEGY RATE EXTRAPOLATE: named so that modulo at 1/2 comes first
single_row () {
	local ladder=0 rung=0 word

	for word in $STRATEGIES
	do
		test "$word" != "$2" || break
		ladder=$((ladder + 2))
	done
	test "$4" = no || ladder=$((ladder + 1))
	for word in 1/2 $HIGHER_RATES
	do
		test "$word" != "$3" || break
		rung=$((rung + 1))
	done
	echo "single/$1-$ladder-$rung"
}

# new_single LOOP STRATEGY RATE EXTRAPOLATE: prints the row
new_single () {
	local row setting="$2,$3"

	row=$(single_row "$@")
	test "$4" = no || setting=$setting,extrapolate
	cp "$state/loop/$1" "$state/$row"
	set_fields "$row" knob="$(field "$row" loop),$setting" setting="$setting" \
		strategy="$2" rate="$3" extrapolate="$4"
	echo "$row"
}

# judge_single ROW INPUTS
judge_single () {
	local row="$1" knobs first result verdict loss second count reason

	knobs=$(knobs_of "$row")
	result=$(try_knobs switch "$knobs" "$2" "$bound")
	unpack "$2" first _
	note_origin "$row" "$(record_of measure_trial "$first" switch "$knobs")"
	unpack "$result" verdict loss second count reason
	set_fields "$row" verdict="$verdict" qos="$loss" second_qos="$second" count="$count" \
		reason="$reason"
	test "$loss" != - || return 0
	result=$(print_rows 'verdict count weight cost guard strided strategy rate' "$row" |
		run_awk estimate least="$min_saving")
	set_fields "$row" "$result"
}

# screen_single LOOP STRATEGY RATE EXTRAPOLATE
screen_single () {
	local row

	row=$(new_single "$@")
	judge_single "$row" "$training_inputs"
}

# has_loss ROW: the program ran, and its output could be judged
has_loss () {
	test "$(field "$1" qos)" != -
}

# breaks_limit ROW: on single numbers, whatever its loss
breaks_limit () {
	field "$1" reason | grep -q "the limit '"
}

# Scaling a sum can only mend a loss, and only where there is a sum.
may_extrapolate () {
	case $(field "$1" notes) in
	*sums*)
		is_pruned "$1" || breaks_limit "$1" ||
			{ has_loss "$1" && ! is_outdone "$1" && holds "$(field "$1" qos) > $bound / 100"; }
		;;
	*) false ;;
	esac
}

# screen_strategies LOOP: at 1/2.  Whatever breaks under modulo breaks under random,
# and extrapolation that mends nothing under one strategy is not tried again.
screen_strategies () {
	local first="single/$1-0-0" extrapolate=yes strategy row scaled

	for strategy in $STRATEGIES
	do
		case $strategy in
		truncate-*) test "$(field "$first" counted)" = yes || continue ;;
		random) has_loss "$first" || continue ;;
		esac
		row=$(single_row "$1" "$strategy" 1/2 no)
		test "$row" = "$first" || audition_single "$1" "$strategy" 1/2 no
		if test $extrapolate = yes && may_extrapolate "$row"
		then
			audition_single "$1" "$strategy" 1/2 yes
			scaled=$(single_row "$1" "$strategy" 1/2 yes)
			is_pruned "$row" || is_pruned "$scaled" ||
				{ has_loss "$scaled" && holds "$(field "$scaled" qos) < $(field "$row" qos)"; } ||
				extrapolate=no
		fi
	done
}

# climb_ladder LOOP STRATEGY EXTRAPOLATE: down if 1/2 is costly, and up while that pays
climb_ladder () {
	local row rate

	row=$(single_row "$1" "$2" 1/2 "$3")
	! breaks_limit "$row" && holds "$(field "$row" qos) < $bound / 5" || audition_single "$1" "$2" $LOWER_RATE "$3"
	for rate in $HIGHER_RATES
	do
		has_loss "$row" && ! is_outdone "$row" && holds "$(field "$row" qos) <= $bound &&
			$(field "$row" saving) * (($rate) / ($(field "$row" rate)) - 1) >= $min_saving" ||
			return 0
		audition_single "$1" "$2" "$rate" "$3"
		row=$(single_row "$1" "$2" "$rate" "$3")
	done
}

# singles_of LOOP_OR_LADDER: as in single/00003 or single/00003-2
singles_of () {
	(cd "$state" && printf '%s\n' "$1"-*)
}

# best_singles LOOP: those with a loss, the most gain for it first
best_singles () {
	print_rows 'row qos gain saving verdict' "$(singles_of "single/$1")" |
		awk -v base="$base_loss" -v negligible="$negligible_loss" '
		NR > 1 && $2 != "-" && $5 != "outdone" {
			gain = 1 - 1 / $3
			loss = $2 > base + 0 ? $2 - base : base - $2
			printf "%.6g %s\n", (gain > $4 / 10 ? gain : $4 / 10) / (loss + negligible), $1
		}' | sort -s -k 1,1gr | cut -d ' ' -f 2
}

# try_default LOOP
try_default () {
	local refusal row="single/$1-0-0"

	has_time || return 0
	refusal=$(field "loop/$1" refusal)
	if test "$refusal" = -
	then
		screen_single "$1" modulo 1/2 no
	else
		new_single "$1" modulo 1/2 no >/dev/null
		set_fields "$row" verdict=refused reason="$refusal"
	fi
	finish_item "$(describe_row "$row")"
}

# try_others LOOP
try_others () {
	local row ladders=$CLIMBED_LADDERS

	has_time || return 0
	holds "$(field "loop/$1" cost) < $LARGE_SHARE" || ladders=$((ladders + 1))
	! has_loss "single/$1-0-0" || choose_audition "$1"
	screen_strategies "$1"
	for row in $(best_singles "$1" | head -n $ladders)
	do
		climb_ladder "$1" "$(field "$row" strategy)" "$(field "$row" extrapolate)"
	done
	shelve_pruned "$1"
	row=$(best_singles "$1" | head -n 1)
	finish_item "$(describe_row "${row:-single/$1-0-0}")"
}

# new_candidates MIN_SHARE: the numbers of the loops that have it, and no trial yet
new_candidates () {
	local number

	for number in $(print_table loop 'row cost part' | awk -v least="$1" -v parts=$PART_SHARES '
		NR > 1 && $2 >= least * ($3 == "yes" ? parts : 1) { print substr($1, 6) }')
	do
		test -f "$state/single/$number-0-0" || echo "$number"
	done
}

# worth_more_trials LOOP...: one that slows the program at little loss has misled it,
# which another strategy may not
worth_more_trials () {
	local number row

	for number
	do
		row=single/$number-0-0
		test -f "$state/$row" || continue
		test "$(field "$row" verdict)" != refused || continue
		if ! has_loss "$row" || holds "$(field "$row" saving) >= $min_saving ||
			($(field "$row" saving) <= -$min_saving && $(field "$row" qos) <= $bound)"
		then
			echo "$number"
		fi
	done
}

# Trials are judged against these, which workers would otherwise each measure.
prepare_screening () {
	local input

	for input in $training_inputs
	do
		limits_for switch "$input" >/dev/null
	done
}

# screen_loops MIN_SHARE [FUNCTION]: modulo at 1/2 for each, and then the function
screen_loops () {
	local min_saving further="${2-}"

	min_saving=$(calculate %.6g "$1 * $MIN_SAVING")
	# shellcheck disable=SC2046 # a list of numbers
	set -- $(new_candidates "$1" | sed -n "${portion}p")
	test $# -gt 0 && has_time || return 0

	prepare_screening
	begin_stage screening $#
	in_parallel try_default "$@"
	test -n "$further" || return 0

	# shellcheck disable=SC2046
	set -- $(worth_more_trials "$@")
	begin_stage "strategies and rates" $#
	in_parallel "$further" "$@"
}
