#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck disable=SC2016,SC2034 # test bodies are expanded when they run

test_description='hints say which loops could run in parallel, and what that would gain'

# shellcheck source=test-lib.sh
. "$(dirname "$0")/test-lib.sh"
# shellcheck source=lib-plugin.sh
. "$ROOT/t/lib-plugin.sh"

# hints COMPILER ARGUMENT...: builds and runs a program, with its output in "out".  Leaves
# the line, kind and detail of each loop that has a hint in "hints".
hints () {
	with_plugin "$@" -o program -lm &&
	rm -rf profile.d &&
	PERFORATE_OUT=profile.d ./program >out &&
	awk -F '\t' -v OFS='\t' '
		$1 == "unit" { rows = 0 }
		$1 == "loop" { line[++rows] = $5 ~ /(hints|orders)\.(c|f)/ ? $6 : 0 }
		$1 == "hint" && line[$2] { print line[$2], $3, $4 }' profile.d/*.profile >hints
}

# The line, kind and detail that each comment of a source asks for.
expected () {
	awk -v OFS='\t' 'match($0, /(\/\/|!) (independent|reduction|dependent|unknown)/) {
		kind = detail = substr($0, RSTART)
		sub(/^[^ ]* /, "", kind)
		sub(/:.*/, "", kind)
		print NR, kind, sub(/^[^:]*: /, "", detail) ? detail : ""
	}' "$1"
}

# Every loop has the hint that SOURCE asks for, with any detail if it names none.
hints_match () {
	expected "$1" >expect &&
	test -s expect &&
	awk -F '\t' -v OFS='\t' '
		NR == FNR { has_detail[$1] = $3 != ""; next }
		{ print $1, $2, has_detail[$1] ? $3 : "" }' expect hints | sort -n >actual &&
	test_cmp expect actual
}

# No loop is called parallel that SOURCE says is not.
hints_are_safe () {
	expected "$1" >expect &&
	test -s expect &&
	awk -F '\t' '
		NR == FNR { kind[$1] = $2; next }
		kind[$1] == "independent" || $2 == kind[$1] { next }
		$2 ~ /independent|reduction/ { print; wrong = 1 }
		END { exit wrong }' expect hints
}

for mode in profile count
do
	test_expect_success "C loops get their hints in mode=$mode" '
		hints "$CC" -O2 +mode=$mode "$LOOPS/hints.c" &&
		hints_match "$LOOPS/hints.c"
	'

	test_expect_success "C++ loops get their hints in mode=$mode" '
		hints "$CXX" -O2 +mode=$mode "$LOOPS/hints.cc" &&
		hints_match "$LOOPS/hints.cc"
	'

	test_expect_success "Fortran loops get their hints in mode=$mode" '
		hints "$FC" -O2 +mode=$mode "$LOOPS/hints.f90" &&
		hints_match "$LOOPS/hints.f90"
	'
done

test_expect_success 'hints are the same with -flto and -g' '
	hints "$CC" -O3 -g -flto "$LOOPS/hints.c" &&
	hints_match "$LOOPS/hints.c"
'

for flags in -O0 -Og '-O2 -fwrapv -fno-strict-aliasing'
do
	test_expect_success "hints with $flags know less, but nothing false" '
		hints "$CC" $flags "$LOOPS/hints.c" &&
		hints_are_safe "$LOOPS/hints.c" &&
		grep independent hints &&
		grep "reduction.sum (+)" hints
	'
done

for level in -O0 -O2
do
	test_expect_success "random loops called parallel at $level can run backwards" '
		awk -v seed="${HINTS_SEED:-1}" -v count=150 -f "$LOOPS/orders.awk" >orders.c &&
		hints "$CC" $level -I"$LOOPS" orders.c &&
		awk -F "\t" "NR == FNR { kind[\$1] = \$2; next } { print kind[\$1], \$2, \$1 }" \
			hints out >results &&
		! grep -E "^(independent|reduction) differs" results &&
		test "$(grep -c "^independent same" results)" -ge 5 &&
		test "$(grep -c "^reduction same" results)" -ge 5 &&
		test "$(grep -c differs results)" -ge 50
	'
done

"$CC" -D_GNU_SOURCE -I"$ROOT/libperf" -Wl,--enable-new-dtags -o estimate "$FIXTURES/loops/estimate.c" \
	"$ROOT/libperf/report/parallel.c" -lgsl -lgslcblas -ldl -lm

# estimates WHAT SPEEDUP TOTAL LOOP ENTRIES ITERATIONS CORES REGION
estimates () {
	what=$1 speedup=$2
	shift 2
	arguments=$*
	test_expect_success "the estimate: $what" 'prints $speedup ./estimate $arguments'
}

estimates 'even shares at no cost reach the bound, 10 / (2 + 8/4)' 2.5000 10 8 1 1000 4 0
estimates 'three iterations on two cores, 9 / 6' 1.5000 9 9 1 3 2 0
estimates 'cores beyond the trip count are idle, 9 / 3' 3.0000 9 9 5 15 64 0
estimates 'regions can cost more than they save, 1 / (0.5 + 2)' 0.4000 1 1 1e6 8e6 2 2e-6
estimates 'an entry without iterations still pays, 10 / (10 + 2.5)' 0.8000 10 4 5 0 8 0.5
estimates 'a loop that never ran changes nothing' 1.0000 10 0 0 0 8 0.5

test_expect_success 'the cost of a region is measured with libgomp, or else assumed' '
	./estimate 1 >out &&
	grep "^measured [0-9]" out &&
	"$CC" -shared -fPIC -o libgomp.so.1 "$LOOPS/stepped-gomp.c" &&
	prints "measured 5e-06" env LD_LIBRARY_PATH=. LD_PRELOAD=libgomp.so.1 ./estimate 2 &&
	echo "int nothing;" | "$CC" -shared -x c -o libgomp.so.1 - &&
	prints "assumed 2e-06" env LD_LIBRARY_PATH=. ./estimate 2
'

test_expect_success 'the example kernels give the same results with OpenMP' '
	"$CC" -O2 -o serial "$ROOT/doc/examples/parallel/kernels.c" -lm &&
	"$CC" -O2 -fopenmp -o openmp "$ROOT/doc/examples/parallel/kernels.c" -lm &&
	for kernel in map sum short three
	do
		./serial $kernel 1 >expect &&
		test -s expect &&
		OMP_NUM_THREADS=2 OMP_WAIT_POLICY=passive ./openmp $kernel 1 >actual &&
		test_cmp expect actual || return 1
	done
'

test_done
