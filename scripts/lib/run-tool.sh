#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash source-path=SCRIPTDIR/../..
#
# Runs perforate-tool for the extractors in scripts/helpers.

set -eu

root=$(readlink -f "${0%/*}/../..")
. "$root/scripts/lib/common.sh"

find_programs
exec "$tool" "$@"
