#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# cal.sh BUILD parser|evaluator SECONDS: coverage-guided fuzzing of passports, under sanitizers.
#
# It needs clang with libFuzzer.  The corpus, and any input that fails, stay in BUILD/fuzz-TARGET.

set -eu
test $# -eq 3 || { echo "usage: $0 BUILD parser|evaluator SECONDS" >&2; exit 2; }
root=$(cd "$(dirname "$0")/../.." && pwd)
generated=$(cd "$1/libperf" && pwd)
out=${generated%/*}/fuzz-$2
defines=-DCHUNK_BYTES=0
test "$2" = parser || defines="$defines -DEVALUATE"

mkdir -p "$out/corpus"
cd "$out"
# shellcheck disable=SC2086 # a list of words
"${CLANG:-clang}" -std=gnu11 -g -O1 -w -D_GNU_SOURCE $defines -fsanitize=fuzzer,address,undefined \
	-fno-sanitize-recover=all -I"$root/libperf" -I"$generated" -o fuzzer "$root/t/fuzz/cal.c" \
	"$root"/libperf/base/*.c "$root"/libperf/passport/*.c "$generated"/passport/cal-*.c -lgmp -lm
sed -n 's/^\([a-z][a-z0-9]*\)[|\t].*return .*TOKEN.*/"\1"/p' "$root/libperf/passport/cal-lexer.l" >words
printf '"%s"\n' '->' '=>' ':=' '..' CALReduce Count Input Offer Predicted Objective Reject >>words
exec ./fuzzer -max_total_time="$3" -timeout=20 -max_len=4096 -dict=words -print_final_stats=1 \
	corpus "$root/t/fixtures/cal" "$root/conf/passports"
