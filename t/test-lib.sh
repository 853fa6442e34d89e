# shellcheck shell=sh
# Sourced by every test script, after it has set test_description.

ROOT=$(cd "$(dirname "$0")/.." && pwd)
BUILD=${PERFORATE_BUILD:-$ROOT/build}

# The script starts again under the reaper, which gives it a time limit and a $TMPDIR, and
# leaves none of its processes, however it ends.  A script that this one runs gets its own.
if test "${PERFORATE_TEST_REAPED-}" != "$0"
then
	case $- in
	*x*) set -- -x "$0" "$@" ;;
	*) set -- "$0" "$@" ;;
	esac
	exec "$BUILD/test-reaper" "${0##*/}" "${PERFORATE_TEST_SECONDS:-1800}" \
		env PERFORATE_TEST_REAPED="$0" sh "$@"
fi
unset PERFORATE_TEST_REAPED

PLUGIN=$BUILD/perforate.so
TOOL=$BUILD/perforate-tool
FIXTURES=$ROOT/t/fixtures
: "${CC:=gcc}" "${CXX:=g++}" "${FC:=gfortran}"
export ROOT BUILD PLUGIN TOOL FIXTURES

unset PERFORATE_ARGS PERFORATE_LOOPS PERFORATE_OUT PARSECDIR MAKEFLAGS MAKELEVEL MFLAGS

cd "$ROOT/t" || exit 1
export SHARNESS_TEST_SRCDIR="$ROOT/t"
# shellcheck source=/dev/null
. /usr/share/sharness/sharness.sh
