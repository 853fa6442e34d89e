#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
#
# usage: photos.sh JPEG WIDTH...
#
# Leaves the photograph at each width, as WIDTH.ppm.  The system's cwebp and dwebp convert it.

set -eu

photo=${1:?usage: photos.sh JPEG WIDTH...}
shift
for width
do
	cwebp -quiet -z 0 -resize "$width" 0 -o - "$photo" | dwebp -quiet -ppm -o "$width.ppm" -- -
done
