# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=sh
#
# For the tests of predicted noise.

PERFORATE_BUILD=$BUILD
export PERFORATE_BUILD

noise () {
	"$ROOT/scripts/noise.sh" "$@"
}

# predict KEY=VALUE...: into the file "predicted"
predict () {
	noise predict "$@" >predicted
}

# near QUANTITY VALUE [TOLERANCE]: in the last prediction
near () {
	awk -v name="$1" -v value="$2" -v tolerance="${3-1e-6}" '
		$1 == name { found = $2; is_near = (found - value) ^ 2 <= tolerance ^ 2 }
		END {
			if (!is_near)
				print name " is " found ", and not " value >"/dev/stderr"
			exit !is_near
		}' predicted
}

# refuses PATTERN ARGUMENT...
refuses () {
	pattern=$1 && shift &&
	test_expect_code 2 noise "$@" >out 2>err &&
	test_must_be_empty out &&
	{ grep -e "$pattern" err || ! cat err; }
}
