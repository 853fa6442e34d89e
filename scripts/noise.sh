#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash source-path=SCRIPTDIR/..
#
# The error that perforating a loop causes, by calculation.  See doc/noise.md and doc/analyse.md.

set -eu

root=$(dirname "$(dirname "$(readlink -f "$0")")")
. "$root/scripts/lib/common.sh"
. "$root/scripts/lib/noise/analyse.sh"
. "$root/scripts/lib/noise/solve.sh"

usage () {
	cat <<EOF
usage: perforate noise predict KEY=VALUE...
       perforate noise solve [OPTION...] FILE...
       perforate noise analyse [OPTION...] APP | TERMS_DIR [HELD_OUT_DIR]

predict prints the noise of a perforated loop and bounds on it, as lines of
QUANTITY<TAB>VALUE.  The keys are pattern, model, strategy, n, m, eps and the
model's own:

    noise.sh predict pattern=sum model=iid-uniform a=0 b=20 n=40 strategy=modulo,1/2

solve prints a plan with the fastest perforation that meets each specification
in the files.  Its options are:

  --speedup FACTOR   the least noise at this speedup of the loop instead
  --bound NAME       chernoff, chebyshev, hoeffding, simulated, or normal,
                     which assumes normal noise (chernoff)
  --set NAME=NUMBER  a size that is known; repeatable
  --trips N          a usual value of the size that is not (1000)
  --data NAME=FILE   numbers to fit an input to; repeatable
  --source FILE      where the loop is (the file beside the specification)
  --loop LOOP        or its name, as FILE:LINE
  --compile COMMAND  what compiles the loop, without -c or -o (gcc -O2 SOURCE)

analyse records the terms of a program's hot loops, fits models to them, and
prints the predicted noise beside that observed on its validation inputs.  APP
is an application file, or one of: $(known_applications).
TERMS_DIR holds what a build with mode=record left.  Its options are:

  --strategy NAME    modulo, truncate-end, truncate-start or random (modulo)
  --rates RATE,...   the shares of iterations to skip (1/4,1/2,3/4)
  --eps NUMBER       how often a bound may be exceeded (0.01)
  --top N            how many loops with a pattern, and how many without (5)
  --no-propagation   leave out the effect on the output, which takes many runs
  --format FORMAT    text or tsv (text)

and, as for a search, --out, --build, --run, --extract, --train, --validate,
--size, --only, --exclude and --jobs.
EOF
}

for argument
do
	case $argument in
	-h | --help)
		usage
		exit 0
		;;
	esac
done
case ${1-} in
predict)
	find_programs
	exec "$tool" "$@"
	;;
solve)
	shift
	solve "$@"
	;;
analyse | analyze)
	shift
	analyse "$@"
	;;
*) refuse "give the subcommand predict, solve or analyse; try --help" ;;
esac
