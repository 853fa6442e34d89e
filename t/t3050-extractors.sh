#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck disable=SC2016,SC2034,SC2059 # test bodies are expanded when they run; data are formats

test_description='The ready-made extractors'

# shellcheck source=test-lib.sh
. "$(dirname "$0")/test-lib.sh"
# shellcheck source=lib-search.sh
. "$ROOT/t/lib-search.sh"
# shellcheck source=lib-extractors.sh
. "$ROOT/t/lib-extractors.sh"

EXTRACTORS='text-numbers csv-numbers pnm-pixels wav-samples file-size psnr signal-loss'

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

test_expect_success 'sizes are in bytes' '
	printf abc >"a file" &&
	gives "3|2" "\0\0" file-size "a file" in &&
	gives 2 "\0\0" file-size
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
