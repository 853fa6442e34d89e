#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
#
# usage: compiler.sh COMPILER ARGUMENT...
#
# Runs cc1, cc1plus or f951 with the plugin.  perforate-hook.so starts this in their place.

compiler=$1
shift
export PERFORATE_WRAPPED=yes

# The plugin may need a module's libraries, even if the build has cleared its environment.
test -z "$PERFORATE_BUILD_LIBRARIES" || LD_LIBRARY_PATH=$LD_LIBRARY_PATH:$PERFORATE_BUILD_LIBRARIES

# A build that already ships a plan must be measured without it.
compiles=yes
for argument
do
	shift
	case $argument in
	-fplugin=perforate | -fplugin=*perforate.so | -fplugin-arg-perforate-*) continue ;;
	-E) test "${compiler##*/}" = f951 || compiles= ;;
	esac

	# These builds are never timed.  Unrolling our tests and counts would double their compile time.
	case $PERFORATE_BUILD_KIND/$argument in
	switch*/-O3 | count/-O3) argument=-O2 ;;
	switch*/-funroll*loops | count/-funroll*loops) continue ;;
	esac
	set -- "$@" "$argument"
done

test -z "$compiles" || printf '%s\n' "$@" >>"$PERFORATE_BUILD_ARGUMENTS"
test -s "$PERFORATE_BUILD_DRIVER" || command -v "$COLLECT_GCC" >"$PERFORATE_BUILD_DRIVER"

# Nobody reads the debugging information of these, and it is slow to make.
case ${compiles:+$PERFORATE_BUILD_KIND} in
switch* | count | profile | record | filled) set -- "$@" -g0 ;;
esac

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
