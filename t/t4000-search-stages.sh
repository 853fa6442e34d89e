#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck disable=SC2016,SC2034 # test bodies are expanded when they run

test_description='The decisions of the search, on written tables: no compiler and no clock'

# shellcheck source=test-lib.sh
. "$(dirname "$0")/test-lib.sh"
# shellcheck source=lib-search.sh
. "$ROOT/t/lib-search.sh"

lib=$ROOT/scripts/lib tables=$PWD/tables tab='	' newline='
'
# shellcheck source=/dev/null
. "$lib/search/tables.sh"

# program BOUND 'ROLE...' LOOP... <MODEL: a loop is "SHARE[:NOTES[:inner]]"; see model.awk
program () {
	bound=$1 roles=$2 margin='' classic=no workers=1 kinds=loop && shift 2 &&
	cat >program.awk &&
	rm -rf "$tables" && mkdir "$tables" &&
	for table in inputs loops trials counts checks faults plans losses timings
	do
		create_table $table || return
	done &&
	id=0 &&
	for role in $roles
	do
		id=$((id + 1)) && add_row inputs $id "$id.in" "$role" $id || return
	done &&
	id=0 &&
	for loop
	do
		id=$((id + 1)) && IFS=: read -r share notes inner <<-EOF &&
		$loop
		EOF
		counted=no && case $notes in *counted*) counted=yes ;; esac &&
		add_row loops "$id" "a.c:$id" "a.c:$id:1" "f$id" no "$share" "$share" 1 0 100 yes "$counted" \
			"$(test -z "$inner" && echo no || echo yes)" "shape$id" a.c "$notes" - - 1 1 "$id/1" || return
	done &&
	decide gather
}

decide () {
	run_stage "$@" bound="$bound" base=0 noise=0 margin="$margin" classic="$classic" workers="$workers" \
		kinds="$kinds"
}

serve () {
	TABLES=$tables awk -v bound="$bound" -f program.awk -f "$FIXTURES/search/model.awk" "$tables/requests.tsv"
}

# drive STAGE [PARAMETER=VALUE...]: until it asks for no more
drive () {
	while decide "$@" || return
		has_rows requests
	do
		serve || return
	done
}

# results CUT
results () {
	decide screen && decide combine && decide front cut="$1" &&
	in_tables "$tables" -v on=- -v front_name=front -f "$lib/search/names.awk" -f "$lib/report/results.awk"
}

whole () {
	drive screen &&
	while drive combine && decide front cut=no || return
		has_rows requests
	do
		serve || return
	done &&
	results no
}

# chooses PLAN
chooses () {
	whole && is "$1" "$(query choice plan)"
}

# why LOOP
why () {
	query left_whole why function="f$1"
}

# settings LOOP: all that were tried alone, in order
settings () {
	query singles single id="$1" | cut -d : -f 2 | paste -s -d ' ' -
}

test_expect_success 'each loop gets the kind and the rate that suit it' '
	program 0.01 training 0.2:counted 0.2:counted 0.2:counted,sums 0.4:counted <<-\EOF &&
	function loses(loop, strategy, rate, is_scaled, input) {
		if (loop == 1) return strategy != "truncate-end"
		if (loop == 2) return strategy != "truncate-start" || rate > 0.9
		if (loop == 3) return is_scaled ? 0 : rate
		return strategy != "modulo" || rate > 0.3
	}
	EOF
	chooses "1:truncate-end,15/16 2:truncate-start,7/8 3:modulo,15/16,extrapolate 4:modulo,1/4"
'

test_expect_success 'trials go where they can pay: a harmless ladder is leapt, and a crash ends one' '
	program 0.1 "training training" 0.05 0.05 0.05:counted <<-\EOF &&
	function loses(loop, strategy, rate, is_scaled, input) {
		return loop == 1 ? 0 : loop == 2 ? "crash" : input * rate * rate / 10
	}
	EOF
	whole &&
	is "modulo,1/2 modulo,15/16" "$(settings 1)" &&
	is "modulo,1/2" "$(settings 2)" &&
	is 1 "$(query trials input plan=2:modulo,1/2)" &&
	is "it broke" "$(why 2)" &&
	is "0.1125 over-bound 2.in" "$(query single "qos verdict only_input" loop=a.c:3 strategy=modulo rate=3/4 | xargs)" &&
	is "" "$(query single rate loop=a.c:3 rate=7/8)"
'

test_expect_success 'an option with a large gain is the first step, ahead of cheaper knobs' '
	program 0.1 training 0.2 <<-\EOF &&
	function loses(loop, strategy, rate, is_scaled, input) { return strategy == "option" ? 0.05 : 0 }
	EOF
	kinds=loop,option && create_table options && add_row options PRESET run "$(printf "=slow\037=fast")" &&
	decide gather &&
	add_row trials 2000001:option,1 1 ok 0.05 4 - - - - &&
	drive screen && decide combine &&
	is 2000001:option,1 "$(query steps single step=1)"
'

# Whichever way it is perforated, loop 1 loses 0.04, and loop 2 a hundredth for each unit of input.
TWO_LOOPS='function loses(loop, strategy, rate, is_scaled, input) { return loop == 1 ? 0.04 : units[input] / 100 }'

# two_loops BOUND ROLES UNITS
two_loops () {
	program "$1" "$2" 0.66 0.33 <<-EOF
	$TWO_LOOPS
	BEGIN { split("$3", units, " ") }
	EOF
}

test_expect_success 'a small gain does not crowd out a large one' '
	two_loops 0.045 training 1 &&
	chooses 1:modulo,15/16 &&
	is "in place of a.c:2,modulo,15/16" "$(query steps reason action=swap)"
'

test_expect_success 'a loop that is fine alone is left out when the sum breaks the bound' '
	two_loops 0.06 training 4 &&
	chooses 1:modulo,15/16 &&
	is 0.08 "$(query cumulative cumulative_qos loop=a.c:2 verdict=over-bound | sort -u)" &&
	is "in the plan, over-bound" "$(why 2)"
'

test_expect_success 'training inputs that disagree leave a margin, and then losses may not cancel' '
	two_loops 0.10 "training training" "2 4" &&
	chooses 1:modulo,15/16 &&
	is 1.41 "$(query proposal margin)" &&
	is "in the plan, over-bound: it leaves no margin for other inputs" "$(why 2)" &&
	two_loops 0.056 "training training" "-2 -4" &&
	margin=1.3 &&
	chooses 1:modulo,15/16 &&
	is "in the plan, over-bound: it would need losses that cancel" "$(why 2)"
'

test_expect_success 'validation can only turn a plan down, and has then taken part' '
	two_loops 0.10 "training validation" "4 5" &&
	chooses "1:modulo,15/16 2:modulo,15/16" &&
	is no "$(query choice validation_chose)" &&
	for units in "4 9" "0 50"
	do
		two_loops $(test "$units" = "4 9" && echo 0.10 || echo 0.05) "training validation" "$units" &&
		chooses 1:modulo,15/16 &&
		is yes "$(query choice validation_chose)" &&
		why 2 | grep "^its plan failed the final check (over-bound" &&
		! query front plan | grep 2: || return 1
	done
'

test_expect_success 'an input that has turned a plan down costs only the knobs that harm it' '
	program 0.1 "training validation" 0.3 0.25 0.2 0.1 <<-\EOF &&
	function loses(loop, strategy, rate, is_scaled, input) {
		return input == 2 && (loop == 3 || (loop == 1 && rate > 0.8)) ? 0.3 : loop == 1 ? rate / 20 : 0.001
	}
	EOF
	chooses "1:modulo,3/4 2:modulo,15/16 4:modulo,15/16" &&
	is 2 "$(query plans plan stage=settle | wc -l)" &&
	is yes "$(query choice validation_chose)"
'

test_expect_success 'a loop that a later one has made idle is dropped' '
	program 0.05 training 0.9 0.6 <<-\EOF &&
	function loses(loop, strategy, rate, is_scaled, input) { return loop == 1 ? 0.04 : 0 }
	BEGIN { within[2] = 1 }
	EOF
	chooses 1:modulo,15/16 &&
	is "add add drop" "$(query steps action verdict=ok | grep -v change | xargs)" &&
	is "the others have left it nothing to gain" "$(query steps reason action=drop)"
'

test_expect_success 'a small loop becomes a candidate once the hot one has shrunk' '
	program 0.01 training 0.99 0.008 0.0005 <<-\EOF &&
	function loses(loop, strategy, rate, is_scaled, input) { return 0 }
	EOF
	chooses "1:modulo,15/16 2:modulo,15/16"
'

test_expect_success 'an innermost loop must gain in a real build: by its count, or else by the clock' '
	for blind in 0 1
	do
		program 0.01 training 0.5::inner 0.4::inner <<-EOF &&
		function loses(loop, strategy, rate, is_scaled, input) { return 0 }
		BEGIN { real[1] = 0; blind = $blind }
		EOF
		chooses 2:modulo,15/16 &&
		why 1 >>reasons &&
		is $((2 * blind)) "$(query checks single | cut -d : -f 1 | sort -u | wc -l)" || return 1
	done &&
	printf "%s\n" "the compiled loop saves too few instructions" "not measurably faster" >expect &&
	test_cmp expect reasons
'

test_expect_success 'a small innermost loop is audited in the finished plan, and never counted alone' '
	program 0.01 training 0.8 0.03::inner 0.03::inner <<-\EOF &&
	function loses(loop, strategy, rate, is_scaled, input) { return 0 }
	BEGIN { real[2] = 0 }
	EOF
	chooses "1:modulo,15/16 3:modulo,15/16" &&
	is "the compiled loop saves too few instructions" "$(why 2)" &&
	is "1:modulo,15/16" "$(query counts plan | cut -d " " -f 1 | sort -u)"
'

test_expect_success 'the audit holds a loop to its share of the time, and not to that of the statements' '
	program 0.01 training 0.3::inner <<-\EOF &&
	function loses(loop, strategy, rate, is_scaled, input) { return 0 }
	BEGIN { real[1] = 0.1 }
	EOF
	sed -i "s/	0.3	0.3	1	/	0.3	0.1	0.333	/" "$tables/loops.tsv" &&
	decide gather &&
	chooses "1:modulo,15/16" &&
	has_rows counts
'

test_expect_success 'a step that fails on one input is spared the others' '
	program 0.05 "training training training" 0.6 0.3 0.2 <<-\EOF &&
	function loses(loop, strategy, rate, is_scaled, input) { return loop == 3 ? 0 : 0.04 }
	BEGIN { within[3] = 1 }
	EOF
	chooses 1:modulo,15/16 &&
	is 1 "$(query trials plan | grep "^1:.* 2:" | sort | uniq -c | awk "{ print \$1 }" | sort -u)" &&
	is "in the plan, over-bound" "$(why 2)"
'

test_expect_success 'a setting that is harmless on its probe meets the other inputs before it joins' '
	program 0.05 "training training" 0.4 <<-\EOF &&
	function loses(loop, strategy, rate, is_scaled, input) { return rate > 0.5 && input == 2 }
	EOF
	chooses 1:modulo,1/2 &&
	is "0 ok 1.in" "$(query single "qos verdict only_input" rate=15/16 | xargs)" &&
	is "1 over-bound" "$(query cumulative "cumulative_qos verdict" rate=15/16 | sort -u | xargs)"
'

test_expect_success 'a plan that was verified on the way is given up once one of its loops shows a fault' '
	program 0.05 training 0.6 <<-\EOF &&
	function loses(loop, strategy, rate, is_scaled, input) { return 0 }
	EOF
	drive screen && decide first least=1.2 && serve &&
	results yes &&
	is 1:modulo,15/16 "$(query choice plan)" &&
	add_row faults 1:modulo,1/2 0 memory-error "it leaks" &&
	results yes &&
	is none "$(query choice plan)"
'

test_expect_success 'an outer loop is trusted, until its plan falls far short' '
	program 0.01 training 0.7 0.2 <<-\EOF &&
	function loses(loop, strategy, rate, is_scaled, input) { return 0 }
	EOF
	chooses "1:modulo,15/16 2:modulo,15/16" &&
	! has_rows counts &&
	program 0.01 training 0.7 0.2 <<-\EOF &&
	function loses(loop, strategy, rate, is_scaled, input) { return 0 }
	BEGIN { real[1] = 0 }
	EOF
	chooses 2:modulo,15/16
'

test_expect_success 'a plan that promises much more than an earlier one, and is no faster, has its knobs checked' '
	for high in 3.1 4.5
	do
		program 0.01 training 0.7 0.2 <<-\EOF &&
		function loses(loop, strategy, rate, is_scaled, input) { return 0 }
		BEGIN { real[2] = 0 }
		EOF
		drive screen &&
		add_row plans 1:modulo,15/16 verify ok 0 2.9 - - &&
		add_row timings 1:modulo,15/16 verify training 2.9 2.8 3 2 - - - &&
		add_row plans "1:modulo,15/16 2:modulo,15/16" verify ok 0 6.4 - - &&
		add_row timings "1:modulo,15/16 2:modulo,15/16" verify training 3 2.8 $high 2 - - - &&
		drive combine &&
		query proposal plan >>proposed || return 1
	done &&
	printf "%s\n" 1:modulo,15/16 "1:modulo,15/16 2:modulo,15/16" >expect &&
	test_cmp expect proposed
'

test_expect_success 'a loop that leaves memory unset is out at every rate, and only its trial says so' '
	program 0.01 training 0.6 0.3 <<-\EOF &&
	function loses(loop, strategy, rate, is_scaled, input) { return 0 }
	BEGIN { leaks[1] = 1 }
	EOF
	chooses 2:modulo,15/16 &&
	is "it leaks" "$(why 1)" &&
	is "add add drop" "$(query steps action verdict=ok | xargs)" &&
	is 15/16 "$(query single rate verdict=memory-error)"
'

test_expect_success 'the published method ranks once, by the harmonic mean' '
	two_loops 0.045 training 1 &&
	classic=yes &&
	chooses 2:modulo,1/2 &&
	is "2:modulo,1/2 ok 1:modulo,1/2 over-bound" "$(query steps "single verdict" | xargs)" &&
	is modulo,1/2 "$(settings 1)"
'

test_expect_success 'the front goes down from the plan, in steps of loss and of speed' '
	program 0.08 training 1 <<-\EOF &&
	function loses(loop, strategy, rate, is_scaled, input) { return rate / 10 }
	EOF
	chooses 1:modulo,3/4 &&
	is "0.025 no 1 0.05 no 2 0.075 yes 3" "$(query each_point "qos chosen level" | xargs)"
'

# seeded SEED: twelve loops with losses of all sizes
seeded () {
	# shellcheck disable=SC2046 # a word for each loop
	program 0.05 "training training training validation" \
		$(awk -v seed="$1" 'BEGIN { srand(seed); for (i = 1; i <= 12; i++)
			printf "%.4f:%s:%s\n", 0.3 / i, rand() < 0.5 ? "counted" : "", rand() < 0.5 ? "inner" : "" }') <<-EOF
	function loses(loop, strategy, rate, is_scaled, input) {
		return size[loop] > 0.85 ? "hang" : size[loop] ^ 3 * rate * (length(strategy) + input) / 100
	}
	BEGIN { srand($1); for (i = 1; i <= 12; i++) size[i] = rand() }
	EOF
}

test_expect_success 'seeded programs get the same plan from one worker and from eight, within the bound' '
	for seed in 1 2 3
	do
		seeded $seed && whole && cat "$tables/single.tsv" "$tables/cumulative.tsv" "$tables/choice.tsv" >expect &&
		holds "$(query each_point qos chosen=yes) <= 0.05 && $(query each_point speedup chosen=yes) > 1.1" &&
		is 12 $(($(query left_whole why | grep -c "[a-z]") + $(query choice plan | wc -w))) &&
		seeded $seed && workers=8 && whole &&
		cat "$tables/single.tsv" "$tables/cumulative.tsv" "$tables/choice.tsv" >actual &&
		test_cmp expect actual || return 1
	done
'

# Prints how often the combining had to wait for trials.
count_waves () {
	waves=0 && drive screen &&
	while decide combine || return
		has_rows requests
	do
		serve && waves=$((waves + 1)) || return
	done &&
	echo $waves
}

test_expect_success 'many workers take the same steps in far fewer waves' '
	seeded 1 && workers=4 && few=$(count_waves) && cp "$tables/steps.tsv" expect &&
	seeded 1 && workers=100 && many=$(count_waves) &&
	test_cmp expect "$tables/steps.tsv" &&
	holds "$many <= 0.6 * $few"
'

test_expect_success 'the first plan is the largest gain so far, and a search that is cut keeps it' '
	program 0.05 training 0.3 0.6 0.1 <<-\EOF &&
	function loses(loop, strategy, rate, is_scaled, input) { return 0 }
	EOF
	for wave in 1 2 3
	do
		decide screen && sed -i "/	3:/d" "$tables/requests.tsv" && serve || return 1
	done &&
	decide first least=1.2 && serve &&
	is 2:modulo,15/16 "$(query plans plan | sed 1q)" &&
	results yes &&
	is "2:modulo,15/16 verify" "$(query choice "plan stage" | xargs)" &&
	is "not reached in time" "$(why 3)" &&
	why 1 | grep "in time$"
'

# constants COUNT: each is 8.0, in the table "tokens"
constants () {
	create_table tokens &&
	for id in $(seq "$1")
	do
		add_row tokens $((1000000 + id)) constant "a.c:$id:5" "a.c:$id:5" f 8 0 "shape$id" a.c real,operand || return
	done
}

test_expect_success 'sifting finds the one constant that saves, even beside one that crashes' '
	program 0.1 training 0.5 </dev/null &&
	kinds=constant && constants 200 &&
	while decide sift && has_rows requests
	do
		query requests plan | while read -r plan
		do
			case " $plan " in
			*" 1000138:"*) add_row trials "$plan" 1 crash - - broke - - - ;;
			*" 1000137:constant,16 "*) add_row trials "$plan" 1 ok 0 2 - - - - ;;
			*) add_row trials "$plan" 1 ok 0 1 - - - - ;;
			esac
		done
	done &&
	is "1000137	raise" "$(query sifted "id kind")" &&
	test "$(query trials plan | wc -l)" -lt 70 &&
	decide gather &&
	is "a.c:137:5" "$(query sites name target=constant)"
'

test_expect_success 'many small loops are a group, as is a producer with its consumer' '
	program 0.1 training 0.3:fills 0.2 0.1 $(yes 0.005:counted:inner | head -n 12) </dev/null &&
	sed -i "/^2	/s,2/1\$,1/1," "$tables/loops.tsv" &&
	kinds=loop,group && decide gather &&
	is "1 2;$(seq -s " " 4 15)" "$(query sites members target=group | paste -s -d ";" -)" &&
	is "a.c:1,modulo,3/4 a.c:2,modulo,3/4" \
		"$(knobs_of "2:modulo,1/2 3000001:modulo,3/4" | cut -f 1 | paste -s -d " " -)"
'

test_expect_success 'of two loops that lose as much at worst, the one whose loss varies is left' '
	program 0.1 "training training training" 0.3 0.3 <<-\EOF &&
	function loses(loop, strategy, rate, is_scaled, input) {
		return strategy != "modulo" || rate != 0.5 ? 1 : loop == 1 && input == 1 ? 0 : 0.07
	}
	EOF
	chooses 2:modulo,1/2 &&
	query steps reason single=1:modulo,1/2 | grep "varies too much"
'

test_expect_success 'from four inputs on, the margin also holds for what their spread lets another lose' '
	for inputs in "training training training training:1:modulo,1/2" "training training training:1:modulo,3/4"
	do
		program 0.1 "${inputs%%:*}" 0.5 <<-\EOF &&
		function loses(loop, strategy, rate, is_scaled, input) {
			return strategy != "modulo" || rate > 0.8 ? 1 : rate * (input == 1 ? 0.091 : 0.065)
		}
		EOF
		chooses "${inputs#*:}" || return 1
	done
'

test_expect_success 'an option need only reach no further than the bound, and knobs may not add to that' '
	program 0.1 "training training training training" 0.2 0.2 <<-\EOF &&
	function loses(loop, strategy, rate, is_scaled, input) {
		if (strategy == "option")
			return input == 1 ? 0.05 : 0.03
		return strategy != "modulo" ? 1 : 0.0009 * (loop == 2 && input == 1)
	}
	BEGIN { share[2000001] = 1 }
	EOF
	create_table options && add_row options LEVEL - "$(printf "=8\037=4")" &&
	kinds=loop,option && decide gather &&
	chooses "1:modulo,15/16 2000001:option,1" &&
	why 2 | grep "varies too much"
'

test_expect_success 'with nothing measured, the results are an empty plan' '
	program 0.05 training 0.3 </dev/null &&
	results yes &&
	is none "$(query choice plan)" &&
	is "not reached in time" "$(why 1)"
'

test_expect_success 'a slip is an error, and never a verdict' '
	test_expect_code 70 query loops shaer 2>err &&
	grep "no shaer" err &&
	test_expect_code 70 run_stage screen bound=0.1 base=0 2>err &&
	grep "parameter noise is missing" err &&
	add_row trials 1:modulo,1/2 1 ok &&
	test_expect_code 70 decide screen 2>err &&
	grep "does not have 9 fields" err &&
	for condition in "- > 1" "ok < 1" " < 1"
	do
		test_expect_code 1 sh -c "root=\$0; . \"\$root/scripts/lib/common.sh\"; holds \"\$1\" || exit 0" \
			"$ROOT" "$condition" || return 1
	done
'

test_expect_success 'the plugin, the runtime and the manual know every kind of knob in the table' '
	program 0.1 training 0.5 </dev/null &&
	create_table sites &&
	add_row sites 1 - - - - - - - - - 100 - - - - - scale:1,scale:2,scale:3 - - - - 0.5 - &&
	cat >settings.awk <<-\EOF &&
	BEGIN {
		read_sites()
		read_kinds()
		for (kind = 1; kind <= rows["kinds"]; kind++)
			for (i = rungs_of(1, kind, rung); i > 0; i--)
				print setting_of(single_at(1, kind, rung[i]))
	}
	EOF
	in_tables "$tables" -v kinds=loop -f "$lib/search/names.awk" -f "$lib/search/kinds.awk" -f settings.awk >settings &&
	sed "s/^/a.c:1,/" settings | "$TOOL" plan write >every.conf &&
	is 120 "$("$TOOL" plan read every.conf | wc -l)" &&
	for strategy in $(cut -d , -f 1 settings | sort -u)
	do
		grep "^| \`${strategy}[\`,]" "$ROOT/doc/loops.md" "$ROOT/doc/knobs.md" || return 1
	done
'

test_expect_success 'a promise far beyond the count does not shut out a further gain' '
	program 0.1 training 0.5 0.45 0.02 <<-\EOF &&
	function loses(loop, strategy, rate, is_scaled, input) { return strategy != "modulo" }
	EOF
	sed -i "/^1	/s/0.5	0.5	1	/0.5	0.99	1.98	/" "$tables/loops.tsv" &&
	decide gather && drive screen && drive combine &&
	test "$(query proposal expected | cut -d . -f 1)" -gt 100 &&
	is "1:modulo,15/16 2:modulo,15/16 3:modulo,15/16" "$(query proposal plan)"
'

# relaxed_program INPUT: relaxed arithmetic harms only that one
relaxed_program () {
	program 0.1 "training training validation" 0.4::inner 0.3 <<-EOF &&
	function loses(loop, strategy, rate, is_scaled, input) {
		return strategy == "fast-math" ? 0.2 * (input == $1) : loop == 1 ? 1 : 0.02
	}
	EOF
	create_table tokens &&
	add_row tokens 1000001 function a.c:1:5 a.c:1:5 f1 - 0.4 shape a.c - &&
	kinds=loop,fast-math && decide gather
}

test_expect_success 'relaxed arithmetic that harms a later input is left out, and the other knobs stay' '
	relaxed_program 0 &&
	chooses "2:modulo,15/16 1000001:fast-math" &&
	for input in 2 3
	do
		relaxed_program $input &&
		chooses 2:modulo,15/16 &&
		is $((input == 3 ? 2 : 1)) "$(query plans plan stage=settle | wc -l)" &&
		query singles "reason fate" id=1000001 | grep "another rounding" || return 1
	done
'

test_expect_success 'what builds on a plan that broke the bound is not verified on the way' '
	program 0.1 "training validation" 0.4 0.3 0.2 <<-\EOF &&
	function loses(loop, strategy, rate, is_scaled, input) { return loop == 2 && input == 2 ? 0.2 : 0.001 }
	EOF
	drive screen && drive combine &&
	is "1:modulo,15/16 2:modulo,15/16 3:modulo,15/16" "$(query milestone plan)" &&
	add_row plans "1:modulo,15/16 2:modulo,15/16" verify over-bound 0.2 2.9 2 - &&
	decide combine &&
	is 1:modulo,15/16 "$(query milestone plan)" &&
	is "1:modulo,15/16 2:modulo,15/16 3:modulo,15/16" "$(query proposal plan)"
'

test_expect_success 'a move that has failed is not taken when its loop is looked at again' '
	program 0.1 training 0.6 0.3:counted <<-\EOF &&
	function loses(loop, strategy, rate, is_scaled, input) {
		return loop == 1 ? 0.04 : strategy == "modulo" ? -0.0299 : -0.0301
	}
	BEGIN { within[2] = 1 }
	EOF
	margin=2 &&
	chooses 1:modulo,15/16 &&
	is 1:modulo,15/16 "$(query steps single verdict=ok)"
'

# random_program SEED: its loops overlap, leak, break, gain less than they seem to, and lose either way
random_program () {
	seed=$1 &&
	eval "set -- $(awk -v seed="$seed" 'BEGIN {
		srand(seed)
		for (i = 1; i <= 7; i++)
			printf " %.3f:%s:%s", 0.02 + rand() / 9, rand() < 0.5 ? "counted,sums" : "-", rand() < 0.3 ? "inner" : ""
	}')" &&
	program 0.1 "training training training validation" "$@" <<-EOF
	function draw(number) { srand($seed * 100003 + number); return rand() }
	function loses(loop, strategy, rate, is_scaled, input,    way) {
		way = loop * 100 + length(strategy) * 2 + is_scaled
		if (draw(way) < 0.1)
			return "crash"
		return (draw(way + 1000) - 0.3) * draw(loop) * (1 + draw(way * 10 + input + 10000)) * rate / 12
	}
	BEGIN {
		for (i = 2; i <= 7; i++) {
			if (draw(i + 10) < 0.3) within[i] = i - 1
			if (draw(i + 20) < 0.2) leaks[i] = 1
			if (draw(i + 30) < 0.2) real[i] = draw(i + 40)
		}
		blind = draw(50) < 0.2
	}
	EOF
}

for seed in 1 2 3
do
	test_expect_success "each step holds the bound, and the choice is settled, for random program $seed" '
		random_program $seed &&
		whole &&
		query steps qos verdict=ok >losses &&
		awk "!/^[0-9]/ || \$1 > 0.1 { wrong = 1 } END { exit wrong || !NR }" losses &&
		is "settle ok" "$(query plans "stage verdict" plan="$(query choice plan)" stage=settle | xargs)"
	'
done
test_done
