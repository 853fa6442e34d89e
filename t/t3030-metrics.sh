#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck disable=SC2016,SC2034 # test bodies are expanded when they run

test_description='Numbers in an output, and what it loses by each metric'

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
	"$TOOL" distortion original perforated "$@" >judgement && sed 1q judgement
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

test_expect_success 'thousands are grouped where that is clear, and commas separate otherwise' '
	is "64000000.25" "$(numbers_in "cost 64,000,000.25")" &&
	is "1234 -5678 7" "$(numbers_in "\$1,234, -5,678, 7")" &&
	is "1234567 1234567 1234567" "$(numbers_in "1\047234\047567 1_234_567 1\342\200\257234\342\200\257567")" &&
	is "12 345 678" "$(numbers_in "12,345,678")" &&
	is "100 250 100 250 1 234 5" "$(numbers_in "apple,100,250\n[100,250]\nat 1,234,5")" &&
	is "0 125 1234 567" "$(numbers_in "a 0,125\nb 1234,567")"
'

test_expect_success 'Fortran may leave out the E, and count repeats' '
	is "1.5e-108 -2.5e+200" "$(numbers_in " 1.5000-108 -0.25+201" | xargs printf "%g " | xargs)" &&
	is "1.5 -10 2.5 -100.5 10 -108" "$(numbers_in "1.5-10 2.5-100.5 10-108")" &&
	is "2 2 2 2 7 7 1" "$(numbers_in " A= 4*2.0 ,\n N= 2*7   ,1")" &&
	is "640 480" "$(numbers_in "640*480 pixels")"
'

test_expect_success 'the colours of a terminal are no numbers' '
	is "12.5 3" "$(numbers_in "\033[1;32m12\033[0m.5\033(B \033]0;title 9\007\033[38;5;208m3")"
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
	is "loss 0.175" "$(distortion "10 -20" "11 -15")" &&
	is "worst 0.25 number 2 of 2, -15 for -20" "$(sed 1d judgement)"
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

test_expect_success FFMPEG 'the frame rate of a clip does not change its PSNR' '
	for rate in 1/2 15 30000/1001 60
	do
		clip paced.y4m 6 32x32 -r $rate &&
		clip paced-off.y4m 6 32x32 -r $rate -vf lutyuv=val+5:val+5:val+5 &&
		psnr_and_bitrate paced.y4m paced-off.y4m >actual &&
		test "$(head -n 1 actual)" = 34.151404 ||
			return 1
	done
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

test_expect_success 'a change for the better counts as 0, but only if that is declared' '
	is "loss 0.2" "$(distortion "10 -10 10" "11 -12 7")" &&
	is "loss 0.166666667" "$(distortion "10 -10 10" "11 -12 7" higher)" &&
	is "loss 0.15" "$(distortion "10 -10 10" "11 -12 7" 1 1 2 higher lower neither)" &&
	is "bad-output number 1 is infinite" "$(distortion 1 inf higher)" &&
	test_expect_code 1 distortion "1 2 3" "1 2 3" higher lower 2>err &&
	grep "3 numbers, but .qos.better. has 2 words" err
'

# bias FACTOR ORIGINAL PERFORATED [WEIGHT...] [DIRECTION...]
bias () {
	factor=$1 && echo "$2" >original && echo "$3" >perforated && shift 3 &&
	"$TOOL" bias "$factor" original perforated "$@"
}

test_expect_success 'bias keeps the signs and ignores the factor, which only the loss feels' '
	is "0.075 0.175" "$(bias 1 "10 -20" "11 -15")" &&
	is "0.5 0" "$(bias 2 "10 -20" "5 -10")" &&
	is "-0.0125 1.025" "$(bias 2 "10 20" "11 15" 3 1)" &&
	is "0.075 0.125" "$(bias 1 "10 20" "11 15" higher)" &&
	is "0.125 0.25" "$(bias 2 "0 nan inf 10" "3 nan inf 5")"
'

test_expect_success 'bad output has no bias' '
	test_expect_code 1 bias 1 "1 2" 1 2>err &&
	grep "1 numbers instead of 2" err &&
	test_expect_code 1 bias 1 1 nan &&
	test_expect_code 1 bias 1e300 1 1e300 &&
	test_expect_code 2 bias nan 1 1 &&
	test_expect_code 2 bias 1,5 1 1
'

SQ=\'

# loss METRIC ORIGINAL PERFORATED, both as formats
loss () {
	# shellcheck disable=SC2059 # for their escapes
	printf -- "$2" >original && printf -- "$3" >perforated &&
	"$TOOL" loss "$1" original perforated >judgement && sed 1q judgement
}

test_expect_success 'vector: (1/2 over 5, and 0, and 1 for a row of zeros) over three rows' '
	is "loss 0.366666667" "$(loss vector "3 4\npose\n1\n0 0\n" "3,5\r\n1\r\n\r\n0 2")" &&
	is "worst 1 row 3 of 3" "$(sed 1d judgement)" &&
	is "bad-output row 1 has 1 numbers instead of 2" "$(loss vector "3 4\n1\n" "3\n4 1\n")" &&
	is "bad-output 1 rows instead of 2" "$(loss vector "3\n4\n" "3 4\n")" &&
	is "bad-output row 1 has a NaN or an infinity" "$(loss vector "3 4" "3 nan")" &&
	test_expect_code 1 loss vector "none" "3"
'

test_expect_success 'overlap: (2/4 and 0 and 0) over three keys, in any order' '
	is "loss 0.166666667" "$(loss overlap "q a b c\nr x\nq d a\ns\n" \
		"\357\273\277s y\r\nr x z\r\nq,d,a,a,e")" &&
	is "worst 0.5 the key ${SQ}q$SQ" "$(sed 1d judgement)" &&
	is "bad-output the key ${SQ}r$SQ is missing" "$(loss overlap "q a\nr x" "q a")" &&
	is "bad-output the original has no key $SQ?$SQ" "$(loss overlap "q a" "q a\n\033")" &&
	is "bad-output the output is empty" "$(loss overlap "q a" "")" &&
	is "bad-output the output is not text" "$(loss overlap "q a" "q a\000b")"
'

test_expect_success 'bcubed: from 1 to precision 2/3 and recall 3/4, which is 12/17' '
	exact="a 1\na 1\nb 2\nb 2\n" rough="a x\na x\nb x\nb y\n" &&
	is "loss 0.294117647" "$(loss bcubed "$exact" "$rough")" &&
	is "loss 0" "$(loss bcubed "$rough" "$exact")" &&
	is "bad-output 1 points instead of 4" "$(loss bcubed "$exact" "a 1")" &&
	is "bad-output point 2 has another class" "$(loss bcubed "a 1\na 1" "a 1\nb 1")" &&
	is "bad-output point 2 is not a class and a cluster" "$(loss bcubed "a 1\na 1" "a 1\na")" &&
	test_expect_code 1 loss bcubed "a 1 2" "a 1"
'

# loss_in_search QOS: of the loop that turns the output from 100 into 104
loss_in_search () {
	new_project project two-loops &&
	printf 'qos = { %s };\n' "$1" >>project/app.conf &&
	first=$(loop_named first project/program.c) &&
	search --out out --only "${first%:}" project/app.conf 0 >report &&
	echo "$(cell out/single.tsv "$first" verdict) $(cell out/single.tsv "$first" qos)"
}

test_expect_success 'a search uses the metric, or the command, of its application' '
	is "over-bound 0.16" "$(loss_in_search "metric = \"vector\";")" &&
	is "ok 0" "$(loss_in_search "better = \"higher\";" | sed s/no-gain/ok/)" &&
	own="metric = \"command\"; compare = \"compare\";" &&
	cat >project/compare <<-\EOF &&
	#!/bin/sh
	echo "$(($(cat "$PERFORATED") - $(cat "$ORIGINAL")))e-3"
	EOF
	chmod +x project/compare &&
	is "over-bound 0.004" "$(loss_in_search "$own")" &&
	echo "cmp -s \"\$ORIGINAL\" \"\$PERFORATED\"" >>project/compare &&
	is "bad-output -" "$(loss_in_search "$own")" &&
	echo "echo 1" >>project/compare &&
	test_expect_code 1 loss_in_search "$own" 2>err &&
	grep "cannot judge the original.*did not print one number" err
'

test_done
