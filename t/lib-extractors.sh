# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=sh disable=SC2034,SC2059 # the tests use its variables; data are formats
#
# For the tests of the extractors.

SQ=\'

extract () {
	PATH=$ROOT/scripts/helpers:$PATH "$@"
}

# gives ROWS FORMAT COMMAND...: for that stdin; "|" separates the ROWS
gives () {
	rows=$1 && printf -- "$2" >in && shift 2 &&
	extract "$@" <in >actual &&
	is "$rows" "$(paste -s -d '|' actual)"
}

# refuses MESSAGE FORMAT COMMAND...: for a file "in", whose name starts the message
refuses () {
	message=$1 && printf -- "$2" >in && shift 2 &&
	test_expect_code 1 extract "$@" in >actual 2>err &&
	test_must_be_empty actual &&
	is "perforate: in$message" "$(cat err)"
}

# le SIZE NUMBER...: a format for their little-endian bytes
le () {
	size=$1 && shift &&
	for number
	do
		for byte in $(seq 0 $((size - 1)))
		do
			printf '\\%03o' $((number >> 8 * byte & 255))
		done
	done
}

# layout ENCODING CHANNELS BITS [RATE]: the first 16 bytes of a WAV format
layout () {
	le 2 "$1" "$2" && le 4 "${4-8000}" 0 && le 2 $(($2 * $3 / 8)) "$3"
}

# chunk TAG FORMAT
chunk () {
	length=$(printf -- "$2" | wc -c) &&
	printf %s "$1$(le 4 "$length")$2" &&
	le $((length % 2)) 0
}

# wav LAYOUT SAMPLES [CHUNKS]
wav () {
	chunk RIFF "WAVE$(chunk "fmt " "$1")${3-}$(chunk data "$2")${3-}"
}

# generate SOURCE OPTION... FILE
generate () {
	ffmpeg -y -nostdin -v error -f lavfi -i "$@"
}

# bmp HEIGHT PIXELS: a format for a picture 4 pixels wide, at 24 bits
bmp () {
	printf %s "BM$(le 4 0 0 54 40 4 "$1")$(le 2 1 24)$(le 4 0 0 0 0 0 0)$2"
}

HDR='#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 2\n\200\100\40\201\200\0\0\203'
