#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck disable=SC2016,SC2034 # test bodies are expanded when they run

test_description='Whole searches: strategies, rates, and what comes after the greedy pass'

# shellcheck source=test-lib.sh
. "$(dirname "$0")/test-lib.sh"
# shellcheck source=lib-search.sh
. "$ROOT/t/lib-search.sh"

test_expect_success 'each loop gets the strategy and the rate that suit it' '
	new_project all strategies &&
	search --out all.out all/app.conf 0.01 >report &&
	setting () {
		planned_setting all.out/plan.conf "$(loop_named "$1" all/program.c)"
	} &&
	is truncate-end,15/16 "$(setting early)" &&
	is truncate-start,7/8 "$(setting late)" &&
	is modulo,1/4 "$(setting most)" &&
	setting total | grep "15/16,extrapolate" &&
	is "modulo random truncate-end truncate-start" \
		"$(sed 1d all.out/single.tsv | cut -f 2 | sort -u | paste -s -d " " -)" &&
	says "Keeps the last 1/8 of the iterations; it had about 1000000 each time" &&
	says "Keeps 3 of every 4 iterations"
'

test_expect_success '--classic tries one strategy at one rate, on one input' '
	new_project classic two-loops &&
	search --classic --out classic.out --train classic/1.in --train classic/9.in \
		classic/app.conf 0.045 >report &&
	is "modulo	1/2" "$(sed 1d classic.out/single.tsv | cut -f 2,3 | sort -u)" &&
	is 1.in "$(sed 1d classic.out/inputs.tsv | cut -f 1)" &&

	# The harmonic mean of 0.2 and 0.78 beats that of 0.5 and 0.11.
	is 1 "$(cell classic.out/cumulative.tsv "$(loop_named second classic/program.c)" step)" &&
	is over-bound "$(cell classic.out/cumulative.tsv "$(loop_named first classic/program.c)" verdict)" &&
	is "$(loop_named second classic/program.c)" "$(planned_loops classic.out/plan.conf)" &&
	grep "method: *classic" report
'

test_expect_success "a macro's loop is perforated in one function, if not in all" '
	new_project parts parts &&
	search --out parts.out parts/app.conf 0.01 &&
	loop=$(loop_named generated parts/program.c)3 &&
	is over-bound "$(cell parts.out/single.tsv "$loop" verdict)" &&
	is "$loop@fill_spare" "$("$TOOL" plan read parts.out/plan.conf | cut -d , -f 1)"
'

test_expect_success 'a loop whose time goes into a library counts by its time' '
	new_project library library &&
	(cd library && "$CC" -O2 -fplugin="$PLUGIN" -fplugin-arg-perforate-mode=count program.c && ./a.out) &&
	"$TOOL" profile --format tsv --all library/perforate.out >counts &&
	awk -F "\t" -v OFS="\t" "
		\$1 == \"loop\" { for (i = 1; i <= NF; i++) if (\$i == \"coverage\") at = i }
		/program.c:/ { \$at = 0.9 } /^work.h:/ { \$at = 0.1 } 1" counts >times &&
	mkdir loops &&
	{ cat times && echo "# input: 1" && awk -f "$ROOT/scripts/lib/search/select.awk" counts; } |
		TABLES=loops STAGES=$ROOT/scripts/lib/search awk -f "$ROOT/scripts/lib/search/tables.awk" \
			-f "$ROOT/scripts/lib/search/candidates.awk" min_share=0.01 groups=yes &&
	sed -n 2p loops/loops.tsv | grep "$(loop_named searches library/program.c).*	0.00[0-9]*	0.9000"
'

test_expect_success VALGRIND 'a loop that the optimiser removes is no gain, beside one that is' '
	new_project idle idle &&
	full_search --no-patch --out idle.out idle/app.conf 0.01 >report &&
	loop=$(loop_named removed idle/program.c) &&
	holds "$(cell idle.out/single.tsv "$loop" estimate) > 1.2" &&
	says "no-gain .*saves too few instructions" &&
	is "$(loop_named harmless idle/work.h)" "$(planned_loops idle.out/plan.conf)"
'

# held_project DIRECTORY: once there is a plan, its second loop's trials never end, and say so in DIRECTORY.held
held_project () {
	new_project "$1" two-loops &&
	let_trials_write &&
	HELD=$PWD/$1.held && export HELD &&
	second=$(loop_named second "$1/program.c") &&
	cat >"$1/hold.sh" <<-EOF &&
	case \${PERFORATE_LOOPS-} in *$second*) test ! -e "\$HELD.armed" || test ! -e "$PWD/$1.out/plan.conf" || { : >"\$HELD"; sleep 3000; } ;; esac
	EOF
	sed -i 's/^run = "/&. .\/hold.sh; /' "$1/app.conf" &&
	cat "$FIXTURES/search/clock.sh" - >"$1.clock" <<-\EOF
	FEW_CANDIDATES=0 FIRST_BATCH=1
	limits_after () { echo 0 0 0 0 0; }
	EOF
}

# The shell would have a command in the background ignore SIGINT.
test_expect_success 'a plan is published as soon as it is verified, and Ctrl-C ends with it' '
	held_project stopped && : >stopped.held.armed &&
	{
		PERFORATE_TEST_CLOCK=$PWD/stopped.clock env --default-signal=INT setsid \
			"$ROOT/scripts/qos-search.sh" --no-memcheck --jobs 1 --out stopped.out stopped/app.conf 0.1 \
			>report 2>err &
	} &&
	eventually test -e stopped.held &&
	first=$(loop_named first stopped/program.c) &&
	is "$first" "$(planned_loops stopped.out/plan.conf)" &&
	grep "still running" stopped.out/report.txt &&
	grep "^\[verified; best [0-9.]*\]" err &&
	kill -INT -$! &&
	test_expect_code 130 wait $! &&
	grep "was interrupted" report &&
	grep "^Speedup" report &&
	says "${second}.*not reached in time" &&
	is "$first" "$(planned_loops stopped.out/plan.conf)" &&
	is 1 "$(ls stopped.out/results | wc -l)" &&
	none_working_in stopped.out
'

test_expect_success 'the same command goes on, and after an edit starts from that plan' '
	rm stopped.held.armed &&
	search --out stopped.out stopped/app.conf 0.1 >report &&
	is "$first $second" "$(planned_loops stopped.out/plan.conf)" &&
	! grep "in time" report &&
	echo "/* An edit. */" >>stopped/work.h &&
	search --out stopped.out stopped/app.conf 0.1 2>err &&
	is "building verified building" "$(grep -e "(apply)" -e "^.verified" -e "(count)" err |
		grep -o "building\|verified" | sed 3q | xargs)" &&
	is "$first $second" "$(planned_loops stopped.out/plan.conf)"
'

test_expect_success 'a budget that is too small for any trial ends the search, and says what is needed' '
	new_project budget harmless &&
	sed -i "s/\"make\"/\"sleep 3000\"/" budget/app.conf &&
	search --budget 2s --out budget.out budget/app.conf 0.01 >report &&
	says "The budget cut the search short before any trial: .* it needs over 12s" &&
	is "" "$(planned_loops budget.out/plan.conf)" &&
	none_working_in budget.out &&
	sed -i "s/sleep 3000/make/" budget/app.conf &&
	search --budget 1.5h --out budget.out budget/app.conf 0.01 >report &&
	! grep budget.cut report &&
	grep "^Speedup" report
'

test_expect_success 'with a budget, the largest gains are combined before constants are sifted' '
	new_project early two-loops &&
	search --kinds loop,constant --budget 1h --out early.out early/app.conf 0.10 >report 2>err &&
	is "a plan of 2 knobs" "$(grep -o "a plan of 2 knobs\|looking for constants" err | sed 1q)" &&
	grep "looking for constants" err
'

test_done
