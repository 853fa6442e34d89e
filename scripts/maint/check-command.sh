#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
#
# usage: check-command.sh SCRIPT
#
# Shellcheck's findings in SCRIPT, and the unset variables of the parts that it sources.  Their other
# findings come from checking each alone: here they would be of code that only other commands use.

findings=$(shellcheck --external-sources --source-path=SCRIPTDIR --check-sourced --format=gcc "$1")
test $? -le 1 && ! printf '%s\n' "$findings" | grep -F -e "$1:" -e '[SC2154]'
