#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
#
# Stands in for cc1, cc1plus or f951, whichever it is called as, and adds the plugin.
#
# GCC's driver looks for these in COMPILER_PATH first.  Wrapping them, and not
# the driver, reaches a build whatever it calls its compiler: cc, g++-12, a
# triplet, mpicc, or an absolute path frozen into a configured tree.

compiler=$(unset COMPILER_PATH && "${COLLECT_GCC:-gcc}" -print-prog-name="${0##*/}") || exit

# A build that already ships a plan must be measured without it.
compiles=yes
for argument
do
	shift
	case $argument in
	-fplugin=perforate | -fplugin=*perforate.so | -fplugin-arg-perforate-*) continue ;;
	-E) test "${0##*/}" = f951 || compiles= ;;
	esac

	# These builds are never timed.  Unrolling our tests and counts would double their compile time.
	case $PERFORATE_BUILD_KIND/$argument in
	switch*/-O3 | count/-O3) argument=-O2 ;;
	switch*/-funroll*loops | count/-funroll*loops) continue ;;
	esac
	set -- "$@" "$argument"
done

test -z "$compiles" || printf '%s\n' "$@" >>"$PERFORATE_BUILD_ARGUMENTS"
test -s "$PERFORATE_BUILD_DRIVER" || command -v "${COLLECT_GCC:-gcc}" >"$PERFORATE_BUILD_DRIVER"

case ${compiles:+$PERFORATE_BUILD_KIND} in
'' | plain | patched)
	;;
switch*)
	set -- "$@" -fplugin="$PERFORATE_BUILD_PLUGIN" -fplugin-arg-perforate-mode=switch \
		-fplugin-arg-perforate-statements=on -fplugin-arg-perforate-prefix-map=off \
		${PERFORATE_BUILD_SWITCHED:+"-fplugin-arg-perforate-kinds=$PERFORATE_BUILD_SWITCHED"}
	;;
profile | count | record)
	set -- "$@" -fplugin="$PERFORATE_BUILD_PLUGIN" \
		-fplugin-arg-perforate-mode="$PERFORATE_BUILD_KIND" -fplugin-arg-perforate-prefix-map=off
	;;
*)
	test "$PERFORATE_BUILD_KIND" != filled || set -- "$@" -ftrivial-auto-var-init=pattern
	set -- "$@" -fplugin="$PERFORATE_BUILD_PLUGIN" \
		-fplugin-arg-perforate-plan="$PERFORATE_BUILD_PLAN" \
		-fplugin-arg-perforate-tally="${PERFORATE_BUILD_PLAN%.plan}.tally" \
		-fplugin-arg-perforate-edits="${PERFORATE_BUILD_PLAN%.plan}.edits"
	;;
esac
exec "$compiler" "$@"
