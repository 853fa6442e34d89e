#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck disable=SC2016,SC2034,SC2059 # test bodies are expanded when they run; data are formats

test_description='The extractors for pictures and sound'

# shellcheck source=test-lib.sh
. "$(dirname "$0")/test-lib.sh"
# shellcheck source=lib-search.sh
. "$ROOT/t/lib-search.sh"
# shellcheck source=lib-extractors.sh
. "$ROOT/t/lib-extractors.sh"

test_expect_success 'PNM: all six kinds, 16 bits, comments and several images' '
	gives "1 0 1|0 1 1" "P1\n# c\n3 2\n101\n0 1 1" pnm-pixels &&
	gives "0 7|300 2" "P2 2#c\r\n2 300\r\n0 7 300 2\r\n" pnm-pixels &&
	gives "1 2 3 4 5 6" "P3 2 1 9 1 2 3 4 5 6\n" pnm-pixels &&
	gives "1 0 1 0 0 0 0 1 1|0 0 0 0 0 0 0 0 0" "P4 9 2\n\241\200\000\177" pnm-pixels &&
	gives "10 35|32 255" "P5 2 2 255\n\n# \377" pnm-pixels &&
	gives "258 0 65535|7" "P6 1 1 65535#c\n\1\2\0\0\377\377P5 1 1 255\n\7\n" pnm-pixels
'

test_expect_success 'PNM: faults are named by offset, however large the header claims to be' '
	refuses ": offset 0: not a PNM image, which starts with P1 to P6" "P7" pnm-pixels &&
	refuses ": offset 3: the width is not from 1 to 100000000" "P5 18446744073709551617" pnm-pixels &&
	refuses ": offset 5: expected the height" "P5 1 -1" pnm-pixels &&
	refuses ": offset 7: the maximum value is not from 1 to 65535" "P5 1 1 0\n" pnm-pixels &&
	refuses ": offset 26: the file ends before the last sample" \
		"P6 99999999 99999999 255\nx" pnm-pixels &&
	refuses ": offset 9: a sample is not from 0 to 9" "P5 1 1 9\n\12" pnm-pixels &&
	refuses ": offset 11: what follows the image is not another one" "P2 1 1 9 1 2" pnm-pixels
'

test_expect_success 'WAV: integers of four widths and floats of two' '
	gives "-128|0|127" "$(wav "$(layout 1 1 8)" "$(le 1 0 128 255)")" wav-samples &&
	gives "1 -1|32767 -32768" "$(wav "$(layout 1 2 16)" "$(le 2 1 -1 32767 -32768)")" wav-samples &&
	gives "-2|66051" "$(wav "$(layout 1 1 24)" "\376\377\377\3\2\1")" wav-samples &&
	gives "-2147483648" "$(wav "$(layout 1 1 32)" "\0\0\0\200")" wav-samples &&
	gives "0.5 -1.5" "$(wav "$(layout 3 2 32)" "$(le 4 0x3f000000 0xbfc00000)")" wav-samples &&
	gives "0.25" "$(wav "$(layout 3 1 64)" "$(le 8 0x3fd0000000000000)")" wav-samples
'

test_expect_success 'WAV: the extensible format, other chunks and streamed sizes' '
	extension="$(le 2 22 32)$(le 4 4 3 0x100000 0xaa000080 0x719b3800)" &&
	gives 0.5 "$(wav "$(layout 65534 1 32)$extension" "\0\0\0\77" "$(chunk LIST odd)")" wav-samples &&
	start="RIFF$(le 4 -1)WAVE$(chunk "fmt " "$(layout 1 1 24)")data" &&
	for claim in 0 0x7ffff000 0xffffffff
	do
		gives "5|-6" "$start$(le 4 $claim)$(le 3 5 -6)" wav-samples &&
		gives 5 "$start$(le 4 $claim)$(le 3 5)\0" wav-samples || return 1
	done
'

test_expect_success 'WAV: what is cut short or malformed is refused' '
	start="RIFF$(le 4 -1)WAVE$(chunk "fmt " "$(layout 1 1 16)")" &&
	refuses ": offset 46: the file ends after 1 of its 4 frames" \
		"${start}data$(le 4 8)xx" wav-samples &&
	refuses ": offset 47: the samples end within a frame" "${start}data$(le 4 -1)xxx" wav-samples &&
	refuses ": offset 68: there are no samples" \
		"$(wav "$(layout 1 1 8)" "" "$(chunk LIST INFO)")" wav-samples &&
	refuses ": sample 1 is NaN or infinite" \
		"$(wav "$(layout 3 1 32)" "$(le 4 -1)")" wav-samples &&
	refuses ": a picture, not a sound" "P1 1 1 0" wav-samples &&
	for format in "$start" "$(wav "$(layout 1 0 8)" xx)" "$(wav "$(layout 99 1 8)" xx)"
	do
		printf "$format" | test_expect_code 1 extract wav-samples 2>err &&
		grep "^perforate: standard input: offset 0: ." err || return 1
	done
'

test_expect_success 'an error of 1 in 4 samples of 100 is 46.02 dB, and a loss of 1/2 over 5/2' '
	echo "P2 2 2 100 3 4 0 0" >original &&
	gives 46.0205999 "P5 2 2 100\n\3\4\1\0" psnr original - &&
	gives 0.2 "P5 2 2 100\n\3\4\1\0" signal-loss original in &&
	gives 200 "P2 2 2 1000 30 40 0 0" psnr original in &&
	gives 0 "P2 2 2 1000 30 40 0 0" signal-loss original in &&
	gives 1 "P2 2 2 100 0 0 0 0" signal-loss in original &&
	gives 0 "P2 2 2 100 0 0 0 0" signal-loss in in
'

test_expect_success 'a sound at half the level is 12.04 dB and a loss of 1/2, in any encoding' '
	printf "$(wav "$(layout 1 1 16)" "$(le 2 16384 -16384)")" >original &&
	half=$(wav "$(layout 3 1 32)" "$(le 4 0x3e800000 0xbe800000)") &&
	gives 12.0411998 "$half" psnr original in &&
	gives 0.5 "$half" signal-loss original in
'

test_expect_success 'aligning takes off a delay and padding, and counts a missing end as lost' '
	printf "$(wav "$(layout 1 2 16)" "$(le 2 3 0 -1 1 2 -1 0 3)")" >original &&
	late=$(wav "$(layout 1 2 16)" "$(le 2 0 0 0 0 3 0 -1 1 2 -1 0 3 1 1)") &&
	gives 0 "$late" signal-loss --align original in &&
	gives 200 "$late" psnr --align original in &&
	gives 0.6 "$(wav "$(layout 1 2 16)" "$(le 2 0 0 3 0 -1 1 2 -1)")" signal-loss --align original in &&
	refuses ": 7 2-channel frames at 8000 Hz instead of 4 2-channel frames at 8000 Hz; after a codec, use signal-loss --align" \
		"$late" signal-loss original &&
	refuses ": 4 1-channel frames at 8000 Hz instead of 4 2-channel frames at 8000 Hz" \
		"$(wav "$(layout 1 1 8)" xxxx)" signal-loss --align original
'

test_expect_success FFMPEG 'delays up to the limit are found in a sound of several blocks' '
	generate anoisesrc=d=1.5:c=pink:r=44100:seed=1 -f wav -y original &&
	for delay in 0 481 8192
	do
		ffmpeg -v error -i original -af adelay=${delay}S,apad=pad_len=383 -f wav -y late &&
		is 0 "$(extract signal-loss --align original late)" || return 1
	done
'

test_expect_success 'other dimensions cannot be compared' '
	echo "P2 2 1 9 3 4" >image &&
	printf "$(wav "$(layout 1 1 8)" xx)" >sound &&
	refuses ": a 1x2 grey image instead of a 2x1 grey image" "P2 1 2 9 3 4" psnr image &&
	refuses ": the count of images is 2 instead of 1" "P2 2 1 9 3 4 P1 1 1 0" psnr image &&
	refuses ": 2 1-channel frames at 9 Hz instead of 2 1-channel frames at 8000 Hz" \
		"$(wav "$(layout 1 1 8 9)" xx)" signal-loss sound &&
	refuses ": offset 0: not a picture or sound in a known format" "a text" psnr image &&
	test_expect_code 1 extract psnr image sound
'

test_expect_success FFMPEG 'files from FFmpeg hold the samples that it gives raw' '
	generate testsrc=7x5 -frames:v 2 -c:v ppm -f image2pipe - | extract pnm-pixels >actual &&
	generate testsrc=7x5 -frames:v 2 -f rawvideo - | od -An -v -tu1 -w21 | extract text-numbers >expect &&
	test_cmp expect actual &&
	generate sine=d=0.01 -ac 3 -c:a pcm_s32le -f wav - | extract wav-samples >actual &&
	generate sine=d=0.01 -ac 3 -f s32le - | od -An -v -td4 -w12 --endian=little |
	extract text-numbers >expect &&
	test_cmp expect actual
'

# convert FILE OPTION... FILE
convert () {
	ffmpeg -y -nostdin -v error -i "$@"
}

# no_cut_passes FILE STEP: each STEP-th truncation of it is an error, the longest first
no_cut_passes () {
	for length in $(seq $(($(wc -c <"$1") - 1)) "-$2" 1)
	do
		head -c "$length" "$1" >in
		test_expect_code 1 "$TOOL" psnr in in 2>err ||
		{ echo "$1 passes with $length bytes" && return 1; }
	done
}

test_expect_success 'BMP in either order of rows, HDR, and one image after another' '
	gives "0 0 0 0 0 0 0 0 0 0 0 9|3 2 1 0 0 0 0 0 0 0 0 0" \
		"$(bmp 2 "$(le 3 0x030201 0 0 0 0 0 0 9)")" pnm-pixels &&
	gives "3 2 1 0 0 0 0 0 0 0 0 0|0 0 0 0 0 0 0 0 0 0 0 9" \
		"$(bmp -2 "$(le 3 0x030201 0 0 0 0 0 0 9)")" pnm-pixels &&
	cp in picture.bmp &&
	no_cut_passes picture.bmp 1 &&
	gives "1 0.5 0.25 4 0 0" "$HDR" pnm-pixels &&
	cp in picture.hdr &&
	no_cut_passes picture.hdr 1 &&
	printf "#?RGBE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 8\n\2\2\0\10\210a\210b\210c\210\210" >runs.hdr &&
	is "97 98 99 97" "$(extract pnm-pixels runs.hdr | cut -d " " -f 1-4)" &&
	no_cut_passes runs.hdr 1 &&
	gives "1 0.5 0.25 4 0 0|1 0.5 0.25 4 0 0" "$HDR$HDR\n" pnm-pixels &&
	refuses ": offset 53: what follows the image is not another one" "${HDR}done" pnm-pixels &&
	refuses ": offset 54: more than the limit of 134217728 samples" "$(bmp 16000000 "")" pnm-pixels
'

test_expect_success FFMPEG 'PNG, BMP and GIF hold the pixels that FFmpeg reads from them' '
	for case in png:gray:pgm:gray png:monob:pgm:gray png:gray16be:pgm:gray16be \
		png:rgb24:ppm:rgb24 png:rgb48be:ppm:rgb48be png:pal8:ppm:rgb24 \
		bmp:bgr24:ppm:rgb24 bmp:bgra:ppm:rgb24 bmp:pal8:ppm:rgb24 gif:rgb8:ppm:rgb24
	do
		set -- $(echo $case | tr : " ") &&
		generate testsrc=20x9 -frames:v 1 -pix_fmt $2 picture.$1 &&
		convert picture.$1 -pix_fmt $4 plain.$3 &&
		is "$case 200" "$case $(extract psnr plain.$3 picture.$1)" &&
		no_cut_passes picture.$1 37 || return 1
	done &&
	convert plain.ppm -flags +ildct interlaced.png &&
	is 0 "$(extract signal-loss plain.ppm interlaced.png)"
'

test_expect_success FFMPEG 'a JPEG is near its source, and is not patched up when damaged' '
	generate testsrc=32x16 -frames:v 1 plain.ppm &&
	convert plain.ppm -q:v 1 -pix_fmt yuvj444p picture.jpg &&
	extract psnr plain.ppm picture.jpg | awk "{ near = \$1 > 35 && \$1 < 60 } END { exit !near }" &&
	no_cut_passes picture.jpg 23 &&
	{ head -c -40 picture.jpg && printf "\377\331"; } >closed.jpg &&
	test_expect_code 1 extract psnr plain.ppm closed.jpg 2>err &&
	grep "closed.jpg: .*premature end" err
'

test_expect_success FFMPEG 'every frame of a film counts' '
	generate testsrc=40x30:r=2 -frames:v 3 film.gif &&
	convert film.gif -fps_mode passthrough -c:v ppm -f image2pipe film.ppm &&
	is 200 "$(extract psnr film.ppm film.gif)" &&
	convert film.gif -fps_mode passthrough -c:v png -f image2pipe film.png &&
	is 200 "$(extract psnr film.ppm film.png)" &&
	generate testsrc=40x30 -frames:v 3 -f mjpeg film.jpg &&
	is 90 "$(extract pnm-pixels film.jpg | wc -l)" &&
	convert film.gif film.apng &&
	test_expect_code 1 extract pnm-pixels film.apng 2>err &&
	grep "an animated PNG" err
'

# png FILE LAYOUT BYTE...: a picture of two pixels
png () {
	file=$1 pixel_layout=$2 && shift 2 &&
	printf "$(le 1 "$@")" |
	ffmpeg -y -v error -f rawvideo -pixel_format "$pixel_layout" -video_size 2x1 -i - "$file"
}

test_expect_success FFMPEG 'alpha is judged by itself, and a picture without it is opaque' '
	png original.png ya8 3 255 4 255 &&
	png darker.png ya8 3 255 3 255 &&
	png holed.png ya8 3 255 4 0 &&
	png plain.png gray 3 4 &&
	is "3 4|255 0" "$(extract pnm-pixels holed.png | paste -s -d "|")" &&
	is 0.2 "$(extract signal-loss original.png darker.png)" &&
	is 51.1411036 "$(extract psnr original.png darker.png)" &&
	is 0.707106781 "$(extract signal-loss original.png holed.png)" &&
	is 3.01029996 "$(extract psnr original.png holed.png)" &&
	is 0 "$(extract signal-loss original.png plain.png)" &&
	is 0.707106781 "$(extract signal-loss plain.png holed.png)" &&
	is 1 "$(extract signal-loss holed.png plain.png)"
'

test_expect_success FFMPEG 'FLAC, AIFF, AU and RF64 hold the samples of a WAV; Ogg is near them' '
	generate sine=d=0.2:r=48000 -ac 2 sound.wav &&
	extract wav-samples sound.wav >expect &&
	for format in flac aiff au "wav -rf64 always"
	do
		convert sound.wav -f $format sound &&
		extract wav-samples sound >actual &&
		test_cmp expect actual &&
		no_cut_passes sound 1999 || return 1
	done &&
	for format in flac aiff au
	do
		convert sound.wav -f $format - | extract wav-samples >actual &&
		test_cmp expect actual || return 1
	done &&
	for codec in libvorbis libopus
	do
		convert sound.wav -c:a $codec sound.ogg &&
		extract signal-loss sound.wav sound.ogg |
		awk "{ near = \$1 > 0 && \$1 < 0.1 } END { exit !near }" &&
		no_cut_passes sound.ogg 199 || return 1
	done &&
	cat sound.ogg sound.ogg | test_expect_code 1 extract wav-samples 2>err &&
	grep "more follows the end" err &&
	convert sound.wav -c:a adpcm_ima_wav packed.wav &&
	test_expect_code 1 extract wav-samples packed.wav 2>err &&
	grep "the sound is compressed" err
'

test_expect_success 'pictures and sound are told from text and from raw numbers' '
	"$CC" -D_GNU_SOURCE -I"$ROOT/libperf" -o is-signal "$FIXTURES/extract/is-signal.c" \
		"$BUILD"/libperf/base/*.o "$BUILD"/libperf/qos/numbers.o "$BUILD"/libperf/qos/scanner.o \
		"$BUILD"/libperf/extract/signal*.o "$BUILD"/libperf/extract/pnm.o -lgsl -lgslcblas -ldl -lm &&
	for format in "P2\n9 9\n255\n-1" "P6\n# c\n9 9\n255\n" "P1 2 1 01" "P5 1 1 255\nx" "P6 9 9 255\n\1" \
		"P2 1 1 9 3\nP2 1 1 9 4\n" "\211PNG\r\n\32\n" "\377\330\377\340\0\20JFIF" "GIF89a\1\0" \
		"$(bmp 1 "")" "$HDR" "$(wav "$(layout 1 1 8)" xx)" "fLaC\0" "OggS\0"
	do
		printf "$format" | ./is-signal || { echo "missed: $format" && return 1; }
	done &&
	for format in "" P "P1 wins" "P1\nP2\n" "P1 10 20\nP2 30 40\n" "P3 1 2 3\nP4 4 5 6\n" "P50 12 99 7\n" \
		"P4 1 2\nP5 3 4\nP6 5 6\n" "P5 10 20 30\n" "BMI 23" "BMI 23 is within the range\n" \
		"GIF89a files: 3\n" "OggS pages: 3\n" "RIFF 12 WAVE 3\n" "$(le 4 -9985 1 2 3)" \
		"$(le 2 -9985 0xe0ff 0x0400 1 2 3)" "$(le 4 0x4d42 1 2 3 4 5)"
	do
		printf "$format" | test_expect_code 1 ./is-signal || { echo "taken: $format" && return 1; }
	done
'

test_expect_success 'the tool starts without the libraries for pictures and sound' '
	cp "$TOOL" alone &&
	ldd alone >libraries &&
	grep libconfig libraries &&
	! grep -E "png|jpeg|gif|stb|sndfile" libraries &&
	printf "$HDR" | test_expect_code 1 ./alone pnm-pixels 2>err &&
	grep "cannot load its decoder: .*perforate-media.so" err
'

test_done
