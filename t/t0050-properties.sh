#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck disable=SC2016,SC2034 # test bodies are expanded when they run

test_description='seeded random files: the parsers keep values, and never crash'

# shellcheck source=test-lib.sh
. "$(dirname "$0")/test-lib.sh"
# shellcheck source=lib-files.sh
. "$ROOT/t/lib-files.sh"

# For a longer run: PERFORATE_TEST_SEED=7 PERFORATE_TEST_ROUNDS=10000 make test T=t0050
seed=${PERFORATE_TEST_SEED:-1}
rounds=${PERFORATE_TEST_ROUNDS:-200}

generate () {
	awk -v job="$1" -v seed="$seed" -v rounds="$rounds" -f "$FIXTURES/files/random.awk" "${2:-/dev/null}"
}

# survives_damage FILE STATUS COMMAND...: each damaged copy, put at FILE, is either
# read, or refused with STATUS and a message that names it.  Both must happen.
survives_damage () {
	file=$1 refusal=$2 read=0 refused=0
	shift 2
	generate damage "$file" || return
	for round in $(seq "$rounds")
	do
		cp "damaged.$round" "$file" || return
		"$@" >out 2>err
		case $? in
		0) read=$((read + 1)) ;;
		"$refusal") refused=$((refused + 1)) && ! test -s out && grep -q "^perforate: $file:" err ;;
		*) false ;;
		esac || { echo "round $round of seed $seed:" && cat "$file" err && return 1; }
	done
	test "$read" -gt 0 && test "$refused" -gt 0
}

test_expect_success 'any file name survives a plan' '
	generate knobs >expect &&
	test "$(wc -l <expect)" -eq "$rounds" &&
	"$TOOL" plan write <expect >plan.conf &&
	"$TOOL" plan read plan.conf >actual &&
	test_cmp expect actual
'

test_expect_success 'blanks and comments between tokens change nothing' '
	generate layout >plan.conf &&
	seq "$rounds" | sed "s/.*/a.c:&	&/" >expect &&
	"$TOOL" plan read plan.conf >actual &&
	test_cmp expect actual
'

test_expect_success 'a rate keeps its value' '
	generate rates >table &&
	build_print_knobs &&
	cut -f 1 table | xargs ./print-knobs | cut -f 3 >actual &&
	cut -f 2 table >expect &&
	test_cmp expect actual
'

test_expect_success 'a damaged application file is read or refused' '
	application "source = { path = \".\"; }; # here" "cores = 4; /* four */" \
		"inputs = { prepare = \"x\"; train = [\"a\", \"b\"]; };" "qos = { weights = [1, 0.5]; };" &&
	survives_damage app.conf 2 "$TOOL" app app.conf
'

test_expect_success 'a damaged plan is read or refused' '
	echo "bound = 0.1; loops = ({ knob = \"a.c:3:1@f,random,1/4\"; shape = \"ab\"; }, \"b.c:4\");" \
		>plan.conf &&
	survives_damage plan.conf 2 "$TOOL" plan read plan.conf
'

test_expect_success 'a damaged profile is read or refused' '
	mkdir runs &&
	records "perforate-profile;1" "process;1;1000;1000;0;5" "unit;profile;/s;/s/a.c" \
		"loop;1;9;500;/s/a.c;3;2;f;1;0;ab;counted,io;" "loop;9;81;400;/s/a.h;4;3;f;2;1;cd;-;why" \
		end >runs/1.profile &&
	survives_damage runs/1.profile 1 "$TOOL" profile --format tsv runs
'

test_done
