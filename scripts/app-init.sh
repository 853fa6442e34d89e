#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash source-path=SCRIPTDIR/..
#
# Writes an application file for the current directory.

set -eu

root=$(dirname "$(dirname "$(readlink -f "$0")")")
. "$root/scripts/lib/common.sh"

usage () {
	cat <<EOF
usage: perforate init [FILE]

Writes a commented application file, perforate.conf unless FILE is given, for
the program in the current directory.  It guesses how that is built; you say how
it is run.  An existing file is never replaced.
EOF
}

# Sets $configure and $build, as text for the file.
guess_build () {
	# shellcheck disable=SC2016 # for the commands to expand
	local jobs='-j\"$JOBS\"'

	configure='' build="make $jobs"
	if test -f CMakeLists.txt
	then
		configure='cmake -B perforate-build -DCMAKE_BUILD_TYPE=Release'
		build="cmake --build perforate-build $jobs"
	elif test -f meson.build
	then
		configure='meson setup --buildtype=release perforate-build'
		build="ninja -C perforate-build $jobs"
	elif test -f Makefile || test -f makefile || test -f GNUmakefile
	then
		:
	elif test -f configure
	then
		configure=./configure
	elif test -f configure.ac
	then
		configure='autoreconf -i && ./configure'
	elif has_files '*.f90'
	then
		build='gfortran -O2 -o program *.f90'
	elif has_files '*.cpp'
	then
		build='g++ -O2 -o program *.cpp'
	elif has_files '*.cc'
	then
		build='g++ -O2 -o program *.cc'
	elif has_files '*.c'
	then
		build='gcc -O2 -o program *.c -lm'
	else
		warn "there is no build file or source here; correct the build command"
	fi
}

# has_files PATTERN
has_files () {
	test -n "$(find . -maxdepth 1 -name "$1")"
}

print_application () {
	local source disabled='# '

	test -z "$configure" || disabled=''
	source=$(realpath --relative-to="$(dirname -- "$file")" . | sed 's/[\\"]/\\&/g')
	printf '%s\n' "# How perforate builds, runs and judges this program.  See perforate.conf(5)." \
		"format = 1;" "" "source = { path = \"$source\"; };" "" \
		"# Commands run in a private copy of the source, and need no flag for the plugin." \
		"${disabled}configure = \"${configure:-./configure}\";" "build = \"$build\";"
	cat <<'EOF'

# Correct this.  The program may read "$INPUT", and write "$OUTPUT" or its stdout.
# A run should take between 0.1 and a few seconds.
run = "./program \"$INPUT\"";

# The program's own ways to trade quality for speed, to search with all the rest.
# Each is a variable of the commands, as in: ./program --tolerance \"$TOLERANCE\"
# Its first value is the original's.
# options = (
# 	{ name = "TOLERANCE"; values = ["1e-9", "1e-6", "1e-3"]; },
# 	{ name = "CFLAGS"; values = ["-O2", "-O3 -march=native"]; build = true; }
# );

# Two or more training inputs that differ as real ones do guide the search.
# Validation inputs only test its result.
# inputs = {
# 	train = ["small.in", "dense.in"];
# 	validate = ["other.in"];
# };

# Without this, all that the program prints and writes is judged, apart from times.
# These pick out the results; each has --help, and doc/extractors.md has examples:
#   text-numbers [--line REGEX] [--after TEXT] [--last]   from a log
#   csv-numbers [--column NAME]                           from a table
#   psnr, signal-loss, pnm-pixels, wav-samples            from pictures and sound
#   signal-loss --align                                   for a sound that a codec has delayed
#   file-size                                             for a compressor
# qos = {
# 	extract = "text-numbers --after energy";   # leave out counters
# 	metric = "distortion";                     # or quantities, worst, absolute; see doc/loss.md
# 	better = "lower";                          # then a lower number is no loss
# 	limits = ["asymmetry under 1e-6"];         # beside the bound
# };
EOF
}

case ${1-} in
-h | --help)
	usage
	exit 0
	;;
-*) refuse "unknown option '$1'; try --help" ;;
esac
test $# -le 1 || refuse "give at most one FILE; try --help"
file=${1:-perforate.conf}
need_plain_path "$PWD/$file"
if test -e "$file" || test -L "$file"
then
	refuse "$file exists already"
fi
test -d "$(dirname -- "$file")" || refuse "the folder of $file does not exist"

guess_build
print_application >"$file"
say "wrote $file; correct its run command, and then:"
say "  perforate search $(shell_quote "$(dirname -- "$file")/${file##*/}") 5%"
