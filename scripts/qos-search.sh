#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash source-path=SCRIPTDIR/..
#
# Finds the loops that a program can do less of.  doc/method.md says how.

set -eu

root=$(dirname "$(dirname "$(readlink -f "$0")")")
. "$root/scripts/lib/common.sh"
. "$root/scripts/lib/search/search.sh"
. "$root/scripts/lib/batch/batch.sh"

usage () {
	cat <<EOF
usage: perforate search [OPTION...] APP BOUND
       perforate search [OPTION...] --build COMMAND --run COMMAND BOUND

Finds loops to perforate so that the program is faster and its output loses no
more than BOUND, written as 0.10 or 10%.  APP is an application file, or one of:
$(known_applications).
The second form searches the current directory.  The same command again resumes.

  --out DIR          where results and trials go (perforate-results/NAME)
  --build COMMAND    builds the program
  --run COMMAND      runs it; it may read "\$INPUT" and write "\$OUTPUT"
  --extract COMMAND  prints what matters (stdout, and all files that it writes)
  --train FILE       an input that guides the search; repeatable
  --validate FILE    an input that only tests the result; repeatable
  --train-args TEXT  a training input that is a string of arguments, for \$INPUT
  --validate-args TEXT
                     likewise, for validation
$(describe_shared_options)
EOF
}

# As a batch of one, in the search's own directory.
submit_search () {
	need_slurm
	enter_application
	need_buildable_path "$out"
	(open_workspace "$out")
	bounds=$bound
	begin_batch "$out"
	add_program . "$options$operands"
	start_batch
}

describe_search "$@"
test -z "$sizes" || test "$app_source_kind" = parsec ||
	refuse "--size is for PARSEC's programs, and $app_name is not one"
if test "$slurm" = yes
then
	submit_search
else
	whole_search
	cat "$out/report.txt"
	say "the results are in $out"
	test "$ending" != interrupt || exit 130
fi
