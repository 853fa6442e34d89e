# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=sh
# Helpers for the tests of the files that perforate reads.

# A single quote, which the body of a test cannot hold.
# shellcheck disable=SC2034
Q="'"

# application LINE...: writes app.conf, whose own first two lines are build and run.
application () {
	printf '%s\n' 'build = "make";' 'run = "./go";' "$@" >app.conf
}

# property_is NAME VALUE [FILE]: a script that reads the application file gets this value.
property_is () {
	"$TOOL" app "${3:-app.conf}" >assignments &&
	printf '%s\n' "$2" >expect &&
	(eval "$(cat assignments)" && eval "printf '%s\\n' \"\$app_$1\"") >actual &&
	test_cmp expect actual
}

# fails_with STATUS MESSAGE ARGUMENT...: the tool prints no result, and says this.
fails_with () {
	expected_status=$1 message=$2 &&
	shift 2 &&
	test_expect_code "$expected_status" "$TOOL" "$@" >out 2>err &&
	cat err &&
	test_must_be_empty out &&
	grep -q '^perforate: ' err &&
	grep -qF -e "$message" err
}

build_print_knobs () {
	"$CC" -D_GNU_SOURCE -I"$ROOT/libperf" -o print-knobs "$FIXTURES/print-knobs.c" \
		"$BUILD"/libperf/base/*.o "$BUILD"/libperf/plan/plan*.o "$BUILD"/libperf/plan/config*.o \
		"$BUILD"/libperf/plan/option.o "$BUILD"/libperf/runtime/knob.o -lconfig -lm
}

application_refused () {
	fails_with 2 "$1" app app.conf
}

# records LINE...: prints the lines, with a tab for each ";".
records () {
	printf '%s\n' "$@" | tr ';' '\t'
}
