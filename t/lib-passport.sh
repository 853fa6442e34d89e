# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=sh disable=SC2034 # the tests use these
#
# For the tests of passports.

PERFORATE_BUILD=$BUILD
export PERFORATE_BUILD

CAL=$FIXTURES/cal

passport () {
	PERFORATE_TEST_CLOCK=$CAL/clock.sh "$ROOT/scripts/passport.sh" "$@"
}

# For a test that asks nothing of the times but that they are there.
passport_by_real_clock () {
	env -u PERFORATE_TEST_CLOCK "$ROOT/scripts/passport.sh" "$@"
}

# ends_with STATUS PATTERN ARGUMENT...
ends_with () {
	status=$1 pattern=$2 && shift 2 &&
	test_expect_code "$status" passport "$@" >out 2>err &&
	{ grep -e "$pattern" err || ! cat err; }
}

# refused PATTERN ARGUMENT...
refused () {
	ends_with 2 "$@"
}

# planned ARGUMENT...: the plan's TSV, on one line
planned () {
	passport plan --format tsv "$@" >plan.tsv &&
	cut -f 2- plan.tsv | tr '\t' : | paste -s -d ' ' -
}
