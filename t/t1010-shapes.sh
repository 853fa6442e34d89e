#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck disable=SC2016,SC2034 # test bodies are expanded when they run

test_description='common loop shapes keep exactly the right iterations'

# shellcheck source=test-lib.sh
. "$(dirname "$0")/test-lib.sh"
# shellcheck source=lib-plugin.sh
. "$ROOT/t/lib-plugin.sh"

for source in shapes.c shapes.cc shapes.f90
do
	for level in -O0 -O2 -O3
	do
		test_expect_success "$source at $level, under every strategy" '
			shapes_hold $level "" "$LOOPS/$source"
		'
	done
done

test_expect_success 'at the other levels, and at rates with odd periods' '
	shapes_hold "-O1 -Os -Ofast" "modulo,2/3 truncate-start,2/5" "$LOOPS/shapes.c"
'

test_expect_success 'the check notices a loop that was left whole' '
	write_script whole <<-\EOF &&
	for word
	do
		case $word in -fplugin-arg*shapes.c:17,*) ;; *) set -- "$@" "$word" ;; esac
		shift
	done
	exec gcc "$@"
	EOF
	test_expect_code 1 env CC=./whole LEVELS=-O2 MODES=apply KNOBS=modulo,1/2 \
		"$LOOPS/check.sh" "$PLUGIN" "$LOOPS/shapes.c" >out &&
	grep "^# up: wanted" out
'

test_done
