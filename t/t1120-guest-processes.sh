#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck disable=SC2016,SC2034,SC2317 # test bodies are expanded when they run

test_description='profiles of programs that fork, spawn and exec'

# shellcheck source=test-lib.sh
. "$(dirname "$0")/test-lib.sh"
# shellcheck source=lib-guest.sh
. "$ROOT/t/lib-guest.sh"

build_each processes processes.c

for way in fork fork_and_raw_exit fork_and_exec vfork_and_exec spawn system
do
	test_counts "children made in a loop, by $way" "processes by_$way" \
		BREEDING 1 4 CALLER 8 60 LEAF 60 420
done
test_counts 'vfork, a failed exec and _exit' 'processes by_vfork_in_vain' BREEDING 1 4 LEAF 40 280
test_counts 'children that go on with the loop' 'processes fork_tree' BRANCHING 1 7 LEAF 14 98
test_counts 'fork in a second thread' 'processes fork_in_thread' BREEDING 1 4 LEAF 160 1120

for function in execl execle execlp execv execve execvp execvpe fexecve
do
	test_counts "$function in a loop" "processes replace $function" LEAVING 1 4 LEAF 9 63
done
test_counts 'an exec that fails, again and again' 'processes failed_exec' TRYING 1 5 LEAF 60 420

# leaves_files COUNT SCENE...
leaves_files () {
	count=$1
	shift
	profile ./processes "$@" && has_files "$count" profile
}

test_expect_success 'each process image leaves one file' '
	in_each_build leaves_files 5 by_fork_and_raw_exit &&
	in_each_build leaves_files 5 by_vfork_and_exec &&
	in_each_build leaves_files 1 by_vfork_in_vain &&
	in_each_build leaves_files 2 replace execv &&
	in_each_build leaves_files 1 failed_exec
'

test_expect_success 'a child is not charged for the statements of its parent' '
	profile count-O2/processes child &&
	five=$(figures "$(marked LEAF)" statements) &&
	profile count-O2/processes by_fork &&
	prints $((five * 12)) figures "$(marked LEAF)" statements
'

test_done
