#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck disable=SC2016,SC2034,SC2059 # test bodies are expanded when they run; data are formats

test_description='The ready-made extractors'

# shellcheck source=test-lib.sh
. "$(dirname "$0")/test-lib.sh"
# shellcheck source=lib-search.sh
. "$ROOT/t/lib-search.sh"

SQ=\'
EXTRACTORS='text-numbers csv-numbers pnm-pixels wav-samples file-size psnr signal-loss'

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

LOG='step 1 error=0.5 max_error=9\nresult: 1.5D+02, 7 ms\nstep 2 L2 4 error = 0.25\ndone\n'

test_expect_success 'text: all numbers, those of some lines, and those of the last' '
	gives "1 0.5 9|150 7|2 4 0.25" "$LOG" text-numbers &&
	gives "1 0.5 9|2 4 0.25" "$LOG" text-numbers --line "^(step|done)" &&
	gives "2 4 0.25" "$LOG" text-numbers --last &&
	gives "1" "\357\273\277a 1\r\na 2 b\r\n" text-numbers --line "^a [0-9]\$" - &&
	gives "0.1 0.30000000000000004 1e+300 nan" ".1 .30000000000000004 1e300 NaN" text-numbers
'

test_expect_success 'text: labels are whole words, and come in the order given' '
	gives "0.5|0.25" "$LOG" text-numbers --after error &&
	gives "0.5 1|0.25 2" "$LOG" text-numbers --after error --after step &&
	gives "0.25 150 4" "$LOG" text-numbers --last --after error --after result: --after L2 &&
	gives "0.5" "$LOG" text-numbers --line "step 1" --after error &&
	gives "-1 3" "x=-1 x2=2 x=3" text-numbers --after x=
'

test_expect_success 'text: no match is an error, and a spoilt last one is not passed over' '
	refuses ": no line matches --line" "$LOG" text-numbers --line energy &&
	refuses ": no line has ${SQ}err$SQ" "$LOG" text-numbers --after step --after err &&
	refuses ": there are no numbers" "x264\n" text-numbers &&
	refuses ":2: no number follows ${SQ}e$SQ" "e 1\ne ***\n" text-numbers --after e --last &&
	refuses ":2: the line matches, but has no numbers" "e 1\ne *\n" text-numbers --line e --last &&
	refuses ":2: a NUL byte; the file must be text, in UTF-8" "1\n\000" text-numbers
'

TABLE='name,"x, ""m""",y\r\n"two\r\nlines",1.5,"-2"\r\n\r\n,,\r\nx264, 3e2 ,4'

test_expect_success 'CSV: quotes, blank records, and columns by name or place' '
	gives "1.5 -2|300 4" "$TABLE" csv-numbers &&
	gives "-2 1.5|4 300" "$TABLE" csv-numbers --column y --column "x, \"m\"" &&
	gives "-2|4" "$TABLE" csv-numbers --column 3 &&
	gives "2 3" "t,T,Price\n1,2,3" csv-numbers --column T --column price
'

test_expect_success 'CSV: separators, decimal commas, encodings and comments' '
	gives "1.5 2|3 -0.25" "\357\273\2771,5;2\n3;-,25\n" csv-numbers &&
	gives "1 2" "a,b\tc\n1\t2\n" csv-numbers &&
	gives "1 2" "1,\t2\n" csv-numbers &&
	gives "1.5" "sep=;\na\n1,5\n" csv-numbers &&
	gives "1 2" "\377\3761\000,\0002\000" csv-numbers &&
	gives "1|2" "# run 7; fast\n#fff,1\n#abc,2\n" csv-numbers
'

test_expect_success 'CSV: a header has no number, or something else above one' '
	gives "1 2|3 4" "1,2\n3,4\n" csv-numbers &&
	gives "1|2" "a,1\nb,2\n" csv-numbers &&
	gives "1 5" "id,2010\n1,5\n" csv-numbers &&
	gives "7" "id,2010\n7,5\n" csv-numbers --column id
'

test_expect_success 'CSV: what is broken or ambiguous is refused by line' '
	refuses ":4: 1 field, but line 1 has 2" "a,b\n\"\n\",2\n3" csv-numbers &&
	refuses ":2: a quote is never closed" "1\n\"2\n3\n" csv-numbers &&
	refuses ":1: text follows a closing quote" "\"1\"2" csv-numbers &&
	refuses ":1: no record follows the header" "a,b\n" csv-numbers &&
	refuses ":1: no column is called ${SQ}c$SQ" "a,b\n1,2" csv-numbers --column c &&
	refuses ":1: more than one column is called ${SQ}a$SQ" "a,a\n1,2" csv-numbers --column a &&
	refuses ":1: there is no column 3 among 2" "1,2" csv-numbers --column 3 &&
	refuses ":2: ${SQ}a?b$SQ in column 1 is not a number" "1\n\"a\nb\"" csv-numbers --column 1 &&
	refuses ":2: ${SQ}2%$SQ in column 2 is not a number; choose with --column" \
		"a,b\n1,2%%" csv-numbers &&
	refuses ":1: $SQ\$2$SQ in column 2 is not a number; choose with --column" "1,\$2" csv-numbers &&
	refuses ":1: ${SQ}1.234$SQ has a $SQ.$SQ, but earlier numbers have a decimal $SQ,$SQ" \
		"0,5;1.234" csv-numbers
'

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

test_expect_success 'sizes are in bytes' '
	printf abc >"a file" &&
	gives "3|2" "\0\0" file-size "a file" in &&
	gives 2 "\0\0" file-size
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

# generate SOURCE OPTION... FILE
generate () {
	ffmpeg -y -nostdin -v error -f lavfi -i "$@"
}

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

# bmp HEIGHT PIXELS: a format for a picture 4 pixels wide, at 24 bits
bmp () {
	printf %s "BM$(le 4 0 0 54 40 4 "$1")$(le 2 1 24)$(le 4 0 0 0 0 0 0)$2"
}

HDR='#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 2\n\200\100\40\201\200\0\0\203'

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
		"$BUILD"/libperf/extract/signal*.o "$BUILD"/libperf/extract/pnm.o -ldl -lm &&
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

test_expect_success 'each has help, and tells wrong usage from an empty or missing file' '
	: >empty &&
	for name in $EXTRACTORS
	do
		case $name in
		psnr | signal-loss) second=empty ;;
		*) second= ;;
		esac &&
		extract $name --help | grep "^usage: $name " &&
		test_expect_code 2 extract $name --nonsense &&
		test_expect_code 1 extract $name empty $second 2>err &&
		grep "^perforate: empty: .* empty" err &&
		test_expect_code 1 extract $name absent $second 2>err &&
		grep "^perforate: absent: No such file" err &&
		test_expect_code 1 extract $name . $second || return 1
	done &&
	test_expect_code 2 extract psnr empty &&
	test_expect_code 2 extract pnm-pixels empty empty &&
	test_expect_code 2 extract text-numbers --line "(" empty &&
	test_expect_code 2 extract text-numbers --after "" empty &&
	test_expect_code 2 extract csv-numbers --column 0 empty
'

# damage FILE: formats for each truncation of it, and for seeded changes to its bytes
damage () {
	od -An -v -to1 "$1" | awk '
		function emit(count,  i) {
			for (i = 1; i <= count; i++)
				printf "\\%s", (i in changed) ? changed[i] : bytes[i]
			print ""
		}
		{ for (i = 1; i <= NF; i++) bytes[++size] = $i }
		END {
			srand(3050)
			for (round = 0; round < size; round++)
				emit(round)
			for (round = 0; round < 100; round++) {
				split("", changed)
				do
					changed[1 + int(rand() * size)] = rand() < 0.5 ? \
						bytes[1 + int(rand() * size)] : sprintf("%03o", rand() * 256)
				while (rand() < 0.5)
				emit(size)
			}
		}'
}

# survives FORMAT COMMAND...: damage gives numbers, or one line of complaint and nothing else
survives () {
	printf -- "$1" >intact && shift &&
	"$TOOL" "$@" intact >/dev/null &&
	damage intact >formats &&
	while read -r format
	do
		printf "$format" >in
		"$TOOL" "$@" in >actual 2>err
		case $? in
		0) test -s actual && ! test -s err ;;
		1) ! test -s actual && { read -r line && ! read -r _; } <err &&
			test "${line#perforate: in:}" != "$line" ;;
		*) false ;;
		esac || { printf '%s\n' "$format" && cat err && return 1; }
	done <formats
}

test_expect_success 'truncation and seeded damage never crash an extractor' '
	images="P1 2 1 01 P3 1 1 9 1 2 3 #c\nP4 9 1\nabP5 2 1 999\n\1a\2b" &&
	sound=$(wav "$(layout 65534 2 32)$(le 2 22 32)$(le 4 3 3 0x100000 0xaa000080 0x719b3800)" \
		"$(le 4 1 2 3 4)" "$(chunk LIST odd)") &&
	survives "$LOG" text-numbers --line "[:=]" --after error --after result --last &&
	survives "$TABLE" csv-numbers &&
	survives "sep=;\n# c\na;b\n1,5;2\n" csv-numbers --column b --column 1 &&
	survives "$images" pnm-pixels &&
	survives "$images" psnr intact &&
	survives "$sound" wav-samples &&
	survives "$(wav "$(layout 1 1 24)" abcdefghi)" signal-loss intact &&
	survives "$(bmp 1 abcdefghijkl)" signal-loss intact &&
	survives "$HDR" pnm-pixels
'

test_expect_success FFMPEG 'nor do they crash the libraries for compressed pictures and sound' '
	for file in small.png small.gif small.jpg small.flac
	do
		case $file in
		*.flac) generate sine=d=0.002 -metadata_header_padding 0 -bitexact $file ;;
		*) generate testsrc=2x2 -frames:v 1 $file ;;
		esac &&
		survives "$(od -An -v -to1 $file | tr -d "\n" | tr " " "\\\\")" psnr intact || return 1
	done
'

test_expect_success 'a search finds them' '
	new_project project two-loops &&
	first=$(loop_named first project/program.c) &&
	search --out out --only "${first%:}" --extract "text-numbers --last" project/app.conf 0 >report &&
	is "over-bound 0.04" "$(cell out/single.tsv "$first" verdict) $(cell out/single.tsv "$first" qos)"
'

test_expect_success 'they work where they are installed, and through a link' '
	(
		. "$ROOT/t/lib-install.sh" &&
		make_built install PREFIX="$PWD/a prefix" &&
		for name in $EXTRACTORS
		do
			ln -s "a prefix/lib/perforate/scripts/helpers/$name" . &&
			"./$name" --help || exit 1
		done &&
		is 3 "$(printf abc | ./file-size)" &&
		is "1 0.5 0.25 4 0 0" "$(printf "$HDR" | ./pnm-pixels)"
	)
'

test_done
