#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck disable=SC2016,SC2034 # test bodies are expanded when they run

test_description='The ready-made application files, and the helpers that judge their outputs'

# shellcheck source=test-lib.sh
. "$(dirname "$0")/test-lib.sh"

PATH=$PATH:$ROOT/conf/helpers:$ROOT/scripts/helpers

command -v flac >/dev/null && test_set_prereq FLAC
command -v cwebp >/dev/null && command -v dwebp >/dev/null && test_set_prereq WEBP
command -v fasttext >/dev/null && test_set_prereq FASTTEXT

# prints WORDS COMMAND...
prints () {
	echo "$1" >expect &&
	shift &&
	"$@" >lines &&
	paste -s -d ' ' lines >actual &&
	test_cmp expect actual
}

# refuses PATTERN COMMAND...: with one line of cause, and no result
refuses () {
	pattern=$1 &&
	shift &&
	test_must_fail "$@" >out 2>err &&
	cat err &&
	test ! -s out &&
	test "$(wc -l <err)" = 1 &&
	grep -q "$pattern" err
}

# refuses_stumps HELPER INPUT GOOD: an output that is missing, empty or cut short
refuses_stumps () {
	: >empty &&
	head -c $(($(wc -c <"$3") - 6)) "$3" >short &&
	refuses "missing or empty" "$1" "$2" absent &&
	refuses "missing or empty" "$1" "$2" empty &&
	refuses ": .*[a-z]\{3\}.*[^ ]\$" "$1" "$2" short
}

# damaged FILE OFFSET
damaged () {
	head -c "$2" "$1" && printf XXXX && tail -c +$(($2 + 5)) "$1"
}

# encode_audio RATE: from 8-bit samples on stdin
encode_audio () {
	flac -s -c --force-raw-format --endian=little --sign=unsigned --channels=1 --bps=8 \
		--sample-rate="$1" --no-padding --no-seektable -
}

# grey_picture WIDTH HEIGHT OCTAL_LEVEL
grey_picture () {
	printf 'P6\n%d %d\n255\n' "$1" "$2" &&
	head -c $(($1 * $2 * 3)) /dev/zero | tr '\0' "\\$3"
}

# distance TREE TREE, of the taxa a to e
distance () {
	printf '>%s\nACGT\n' a b c d e >five.fasta &&
	echo "$1" >first && tree-splits five.fasta first >first.splits &&
	echo "$2" >second && tree-splits five.fasta second >second.splits &&
	split-distance first.splits second.splits
}

test_expect_success 'each file parses, and names helpers that exist' '
	for file in "$ROOT"/conf/*.conf
	do
		"$TOOL" app "$file" >assignments &&
		(
			. ./assignments &&
			PATH=$PATH:$ROOT/parsec-harness/commands &&
			for command in "${app_prepare:-true}" "${app_extract:-true}" "${app_compare:-true}"
			do
				command -v "${command%% *}" || exit 1
			done
		) || return 1
	done
'

test_expect_success 'gzip-size wants the very bytes back' '
	printf a >text &&
	gzip <text >good &&
	# A header of 10 bytes, a block of 3 and a trailer of 8.
	prints 21 gzip-size text good &&
	refuses_stumps gzip-size text good &&
	damaged good 13 >bad &&
	refuses "crc error" gzip-size text bad &&
	cat good text text >bad &&
	refuses "trailing garbage" gzip-size text bad &&
	printf b | gzip >bad &&
	refuses "not the original" gzip-size text bad
'

test_expect_success FLAC 'flac-size wants the very samples back, at their rate' '
	seq 1000 1199 >samples &&
	encode_audio 8000 <samples >raw.flac &&
	flac -s -d -o plain.wav raw.flac &&
	flac -s --no-padding -o good.flac plain.wav &&
	size=$(wc -c <good.flac) &&
	prints "$size" flac-size plain.wav good.flac &&
	flac -s -d -o other.aiff good.flac &&
	prints "$size" flac-size other.aiff good.flac &&
	refuses_stumps flac-size plain.wav good.flac &&
	damaged good.flac $((size - 50)) >bad &&
	refuses "cannot decode: ." flac-size plain.wav bad &&
	tr 9 8 <samples | encode_audio 8000 >other.flac &&
	flac -s -d -o other.wav other.flac &&
	refuses "not the original" flac-size other.wav good.flac &&
	encode_audio 16000 <samples >fast.flac &&
	flac -s -d -o fast.wav fast.flac &&
	refuses "not the original" flac-size fast.wav good.flac
'

test_expect_success WEBP 'webp-psnr-and-size decodes the picture' '
	grey_picture 16 16 0 >black.ppm &&
	grey_picture 16 16 63 >grey.ppm &&
	cwebp -quiet -lossless -o good.webp grey.ppm &&
	# Every error is 51, a fifth of the range: 20 log10(5).
	webp-psnr-and-size black.ppm good.webp >numbers &&
	prints "13.979 $(wc -c <good.webp)" awk "{ printf \"%.5g\\n\", \$1 }" numbers &&
	refuses_stumps webp-psnr-and-size black.ppm good.webp &&
	damaged good.webp 20 >bad &&
	refuses "cannot decode: ." webp-psnr-and-size black.ppm bad &&
	grey_picture 32 8 0 >wide.ppm &&
	refuses . webp-psnr-and-size wide.ppm good.webp
'

test_expect_success FASTTEXT 'held-out-accuracy tries every fifth row' '
	for row in "cat purr" "dog bark" "dog purr" "cat purr"
	do
		printf "__label__%s\n" "cat purr" "dog bark" "cat purr" "dog bark" "$row" || return 1
	done >texts &&
	awk "NR % 5" texts >rows &&
	fasttext supervised -input rows -output model -thread 1 -verbose 0 -lr 1 -epoch 50 -dim 4 &&
	prints 0.75 held-out-accuracy texts model &&
	refuses "missing or empty" held-out-accuracy texts absent &&
	cp model.bin bad.bin &&
	sed \$d model.vec >bad.vec &&
	refuses "2 vectors instead of 3" held-out-accuracy texts bad &&
	sed "2s/ [^ ]*//" model.vec >bad.vec &&
	refuses "line 2 has 3 numbers instead of 4" held-out-accuracy texts bad &&
	sed "2s/ [^ ]*/ -nan/" model.vec >bad.vec &&
	refuses "not a number" held-out-accuracy texts bad &&
	cp model.vec bad.vec &&
	damaged model.bin 0 >bad.bin &&
	refuses "cannot predict: .*wrong file format" held-out-accuracy texts bad &&
	head -n 4 texts >few &&
	refuses "five rows" held-out-accuracy few model
'

test_expect_success 'tree-splits lists the branches, for FASTA and PHYLIP' '
	printf ">a first\r\nAC\r\n>b\r\nAC\r\n>c:1\r\nAC\r\n>d\r\nAC\r\n" >four.fasta &&
	printf " 4 2\na A\nb A\nc A\nd A\n\n C\n C\n C\n C\n" >four.phy &&
	echo "((b:2,a:1)0.9:0.5,c:3,d:4e-1);" >tree &&
	splits="0100 2 0 0111 1 0 0011 0.5 0.9 0010 3 0 0001 4e-1 0" &&
	prints "$splits" tree-splits four.fasta tree &&
	prints "$splits" tree-splits four.phy tree &&
	refuses_stumps tree-splits four.fasta tree
'

test_expect_success 'tree-splits wants a whole tree with each taxon once' '
	printf ">%s\nAC\n" a b c d >four.fasta &&
	while read -r tree cause
	do
		echo "$tree" >bad &&
		refuses "$cause" tree-splits four.fasta bad || return 1
	done <<-\EOF
	(a:1,b:1,c:1); 3 taxa instead of 4
	(a:1,b:1,c:1,c:1); c occurs twice
	(a:1,b:1,c:1,x:1); "x" is not a taxon
	(a:1,b:1,c:1,d:-nan); has no length
	((a:1,b:1)1.5:1,c:1,d:1); not from 0 to 1
	((a:1,b:1,c:1,d:1); has no length
	(a:1,b:1,c:1,d:1)); malformed
	(a:1,b:1,c:1,d:1);(a:1); malformed
	a:1,b:1,c:1,d:1 malformed
	EOF
'

test_expect_success 'split-distance takes the worse of lengths and supports' '
	tree="((a:1,b:1)0.9:4,c:1,(d:1,e:1)0.1:1);" &&
	prints 0 distance "$tree" "(b:1,a:1,((e:1,d:1)0.1:1,c:1)0.9:4);" &&
	prints 0.3 distance "$tree" "((a:4,b:1)0.9:4,c:1,(d:1,e:1)0.1:1);" &&
	prints 0.4 distance "$tree" "((a:1,b:1)0.5:4,c:1,(d:1,e:1)0.1:1);" &&
	prints 0.2 distance "$tree" "((a:1,b:1)0.9:4,d:1,(c:1,e:1)0.1:1);" &&
	prints 1.8 distance "$tree" "((a:1,c:1)0.9:4,b:1,(d:1,e:1)0.1:1);" &&
	refuses_stumps split-distance first.splits second.splits
'

test_done
