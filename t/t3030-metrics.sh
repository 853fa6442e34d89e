#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck disable=SC2016,SC2034 # test bodies are expanded when they run

test_description='Numbers in an output, and their distortion'

# shellcheck source=test-lib.sh
. "$(dirname "$0")/test-lib.sh"
# shellcheck source=lib-search.sh
. "$ROOT/t/lib-search.sh"

# numbers_in FORMAT
numbers_in () {
	# shellcheck disable=SC2059 # for its escapes
	printf -- "$1" >text && "$TOOL" numbers text | paste -s -d ' ' -
}

# distortion ORIGINAL PERFORATED [WEIGHT...]
distortion () {
	echo "$1" >original && echo "$2" >perforated && shift 2 &&
	"$TOOL" distortion original perforated "$@"
}

test_expect_success 'numbers are found among words and punctuation' '
	is "1.5 -2 3000 0.25 4 12 3 4" "$(numbers_in "a=1.5,-2;+3e3 (.25) 4. 12ms 3/4")"
'

test_expect_success 'Fortran exponents, CRLF, NUL and a missing newline are read' '
	is "150 2 3 4" "$(numbers_in "1.5D+02\r\n2\0003\r\n4")"
'

test_expect_success 'names, addresses and paths hold no numbers' '
	is "5 6" "$(numbers_in "x264 v_2 0x7ffe12 /tmp/run-3/7.txt information nano 5 - . 6e")"
'

test_expect_success 'NaN and infinity are numbers' '
	is "nan -inf inf" "$(numbers_in "NaN -inf Infinity")"
'

test_expect_success 'seeded random numbers survive any spelling and surroundings' '
	awk "BEGIN {
		srand(2010)
		split(\"%.17g %.17e %+.17E %.12f\", spelling, \" \")
		split(\" |, |;|\\n|\\r\\n|\\t| x9=| é |s (\", gap, \"|\")
		for (i = 0; i < 5000; i++) {
			value = (int(rand() * 2e6) - 1e6 + 0.5) / 2 ^ int(rand() * 10)
			printf spelling[1 + int(rand() * 4)] gap[1 + int(rand() * 9)], value >\"text\"
			printf \"%.17g\\n\", value >\"expect\"
		}
	}" &&
	"$TOOL" numbers text >actual &&
	test_cmp expect actual
'

test_expect_success 'whatever is read from seeded noise reads back the same' '
	awk "BEGIN {
		srand(7)
		for (i = 0; i < 200000; i++)
			if (rand() < 0.1)
				printf \"%c\", int(rand() * 256)
			else
				printf \"%s\", substr(\"0159.+-eDx/ naif\", 1 + int(rand() * 16), 1)
	}" >noise &&
	"$TOOL" numbers noise >once &&
	holds "$(wc -l <once) > 1000" &&
	"$TOOL" numbers once >twice &&
	test_cmp once twice
'

test_expect_success 'distortion is the mean relative change, in either direction' '
	is "loss 0" "$(distortion "10 -20" "10 -20")" &&
	is "loss 0.175" "$(distortion "10 -20" "11 -15")"
'

test_expect_success 'weights need not sum to one' '
	is "loss 0.1375" "$(distortion "10 20" "11 15" 3 1)" &&
	is "loss 0.25" "$(distortion "10 20" "11 15" 0 0.5)"
'

test_expect_success 'an original 0 is either kept or wholly lost' '
	is "loss 0.5" "$(distortion "0 0" "0 1e-30")"
'

test_expect_success 'a loss beyond the range of a double is still a number' '
	is "loss 1.79769313e+308" "$(distortion 1e-300 1e300)"
'

test_expect_success 'another count, a NaN or an infinity is bad output' '
	is "bad-output 0 numbers instead of 2" "$(distortion "1 2" "")" &&
	is "bad-output 3 numbers instead of 2" "$(distortion "1 2" "1 2 3")" &&
	is "bad-output number 2 is NaN" "$(distortion "1 2" "1 -nan")" &&
	is "bad-output number 1 is infinite" "$(distortion "1 2" "1e999 2")"
'

test_expect_success 'but not where the original has one too' '
	is "loss 0" "$(distortion "1 nan inf" "1 nan inf")" &&
	is "loss 0.5" "$(distortion "1 inf" "1 5")"
'

test_expect_success 'an original that cannot be a reference is an error' '
	test_expect_code 1 distortion words 1 2>err &&
	grep "no numbers" err &&
	test_expect_code 1 distortion nan nan &&
	test_expect_code 1 distortion "1 2 3" "1 2 3" 1 1 2>err &&
	grep "3 numbers, but there are 2 weights" err &&
	test_expect_code 1 distortion 1 1 0 &&
	test_expect_code 1 distortion "1 2" "1 2" 2 -1 &&
	test_expect_code 2 distortion 1 1 0,5
'

# clip FILE FRAMES SIZE [OPTION...]
clip () {
	file=$1 frames=$2 size=$3 && shift 3 &&
	ffmpeg -nostdin -v error -y -f lavfi -i "color=black:$size" -frames:v "$frames" \
		-pix_fmt yuv420p "$@" "$file"
}

psnr_and_bitrate () {
	"$ROOT/conf/helpers/psnr-and-bitrate" "$@"
}

test_expect_success FFMPEG 'PSNR and bits per frame come from decoding the stream' '
	clip "a clip.y4m" 4 32x32 &&
	clip off-by-5.y4m 4 32x32 -vf lutyuv=val+5:val+5:val+5 &&
	psnr_and_bitrate "a clip.y4m" off-by-5.y4m >actual &&
	printf "34.151404\n%d\n" $((2 * $(wc -c <off-by-5.y4m))) >expect &&
	test_cmp expect actual
'

test_expect_success FFMPEG 'a short, resized or undecodable stream has no PSNR' '
	clip whole.y4m 4 32x32 &&
	clip short.y4m 3 32x32 &&
	clip narrow.y4m 4 16x32 &&
	echo garbage >garbage &&
	test_must_fail psnr_and_bitrate whole.y4m short.y4m 2>err &&
	grep "3 frames instead of 4" err &&
	test_must_fail psnr_and_bitrate whole.y4m narrow.y4m &&
	test_must_fail psnr_and_bitrate whole.y4m garbage &&
	test_must_fail psnr_and_bitrate whole.y4m absent
'

test_done
