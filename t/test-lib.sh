# shellcheck shell=sh
# Sourced by every test script, after it has set test_description.

ROOT=$(cd "$(dirname "$0")/.." && pwd)
BUILD=${PERFORATE_BUILD:-$ROOT/build}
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
