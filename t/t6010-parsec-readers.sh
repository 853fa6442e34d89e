#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck disable=SC2016,SC2034 # test bodies are expanded when they run

test_description='The readers of PARSEC'\''s outputs'

# shellcheck source=test-lib.sh
. "$(dirname "$0")/test-lib.sh"
# shellcheck source=lib-search.sh
. "$ROOT/t/lib-search.sh"
# shellcheck source=lib-batch.sh
. "$ROOT/t/lib-batch.sh"

# given ARGUMENTS: a new input
given () {
	rm -rf in && mkdir in && echo "$1" >in/arguments
}

reader () {
	"$ROOT/parsec-harness/commands/parsec-read" "$1" in out
}

# reads NAME EXPECTED: with its lines joined by semicolons
reads () {
	reader "$1" >actual &&
	is "$2" "$(sed 's/ *$//' actual | paste -s -d ';' -)"
}

# rejects NAME PATTERN
rejects () {
	test_expect_code 1 reader "$1" >actual 2>err &&
	test_must_be_empty actual &&
	grep -e "$2" err
}

# rejects_less NAME LENGTH...: the present output cut to each length, then none at all
rejects_less () {
	name=$1 && shift && mv out whole &&
	for length
	do
		head -c "$length" whole >out &&
		rejects "$name" . || return
	done &&
	: >out && rejects "$name" empty &&
	rm out && rejects "$name" missing
}

test_expect_success blackscholes '
	given "1 in_4.txt prices.txt" &&
	printf "%s\n" 2 3.250000000000000000 0.5 >out &&
	reads blackscholes "3.250000000000000000;0.5" &&
	rejects_less blackscholes 2 23 25 &&
	printf "%s\n" 2 1 -nan >out &&
	rejects blackscholes "line 3 is not a price"
'

test_expect_success bodytrack '
	given "sequenceB_2 4 2 2000 5 0 1" &&
	pose="$(seq -s " " 29) -0.0314 8e-05" &&
	printf "%s \n" "$pose" "$pose" >out &&
	reads bodytrack "$pose;$pose" &&
	rejects_less bodytrack 20 $((${#pose} + 2)) -3 &&
	printf "%s \n" "$pose" "${pose% *}" >out &&
	rejects bodytrack "pose 2 has 30 numbers"
'

test_expect_success 'canneal, from stdin too' '
	given "1 10000 2000 100000.nets 32" &&
	printf "%s\n" "PARSEC Benchmark Suite Version 3.0" "Final routing is: 9.12345e+07" >out &&
	reads canneal 9.12345e+07 &&
	is 9.12345e+07 "$("$ROOT/parsec-harness/commands/parsec-read" canneal in <out)" &&
	rejects_less canneal 35 -5
'

test_expect_success dedup '
	given "-c -p -v -t 1 -i media.dat -o output.dat.ddp" &&
	mkdir plain && PLAIN_BUILD=$PWD/plain && export PLAIN_BUILD &&
	$CC -o plain/program "$FIXTURES/parsec/dedup.c" &&
	printf abcd >in/media.dat &&
	printf abcd. >out &&
	reads dedup 5 &&
	rejects_less dedup 4 &&
	printf abXd. >out &&
	rejects dedup "does not unpack to the input"
'

test_expect_success ferret '
	given "corel lsh queries 10 20 1 output.txt" &&
	mkdir in/queries && touch in/queries/a in/queries/b &&
	printf "queries/a b.jpg\tx/17.jpg:0\tx:y/5,2.jpg:4.8125\nqueries/c.jpg\n" >out &&
	reads ferret "queries/a_b.jpg x/17.jpg x:y/5_2.jpg;queries/c.jpg" &&
	rejects_less ferret 20 -14
'

test_expect_success 'fluidanimate, in any order of its particles' '
	given "1 5 in.fluid out.fluid" &&
	fluid () {
		printf "%s,a\n" "$@" >particles.csv &&
		"$TOOL" points pack particles particles.csv >/dev/null &&
		printf "\0\0\0\0\2\0\0\0" | cat - particles >out
	} &&
	fluid 1,2,3,9,9,9,1,0,5 3,8,3,9,9,9,7,0,-5 &&
	reads fluidanimate "1;3;0;5;0;5" &&
	fluid 3,8,3,9,9,9,7,0,-5 1,2,3,9,9,9,1,0,5 &&
	reads fluidanimate "1;3;0;5;0;5" &&
	rejects_less fluidanimate 6 8 44 -1
'

test_expect_success 'freqmine, and its distance between counts' '
	given "kosarak.dat 790" &&
	printf "%s\n" "PARSEC Benchmark Suite" 120 60 20 "the data preparation cost 0.1 seconds" >out &&
	reads freqmine "120;60;20" &&
	printf "%s\n" 130 60 >other &&
	is 0.15 "$("$ROOT/parsec-harness/commands/count-distance" actual other)" &&
	is 0 "$("$ROOT/parsec-harness/commands/count-distance" actual actual)" &&
	rejects_less freqmine 25 30
'

test_expect_success streamcluster '
	given "2 4 2 0 5 5 points output.txt 1" &&
	printf "%s\n" x,y,kind 0,0,a "0,1,a" "9,9,b c" "4,4,b c" >points.csv &&
	"$TOOL" points pack in/points points.csv >in/classes &&
	printf "417\n2.000000\n9.000000 9.000000 \n\n3\n2.000000\n0.000000 0.500000 \n\n" >out &&
	reads streamcluster "a 1;a 1;b_c 0;b_c 0" &&
	rejects_less streamcluster 13 -1 -8 &&
	printf "417\n2.000000\nnan nan \n\n" >out &&
	rejects streamcluster "line 3 has something else" &&
	printf "417\n-2.000000\n9 9 \n\n" >out &&
	rejects streamcluster "line 2 is not a weight"
'

test_expect_success 'a centre has only as many points as its weight, the nearest first' '
	weighs () {
		printf "417\n%s\n9 9 \n\n3\n%s\n0 0.4 \n\n" "$1" "$2" >out &&
		reads streamcluster "$3"
	} &&
	weighs 1 3 "a 1;a 1;b_c 0;b_c 1" &&
	weighs 3 1 "a 1;a 0;b_c 0;b_c 0" &&
	weighs 1 1 "a 1;a 3;b_c 0;b_c 5" &&
	weighs 4 4 "a 1;a 3;b_c 0;b_c 5"
'

test_expect_success 'swaptions, of both versions' '
	given "-ns 2 -sm 10000 -nt 1" &&
	printf "Swaption%s: [SwaptionPrice: %s StdError: 0.0012345678] \n" " 0" 5.1234567890 1 7.5 >out &&
	reads swaptions "5.1234567890;7.5" &&
	rejects_less swaptions 30 "$(head -n 1 out | wc -c)"
'

test_expect_success vips '
	given "im_benchmark in.v output.v" &&
	{
		printf "\266\246\362\10\2\0\0\0\1\0\0\0\3\0\0\0\10\0\0\0" && head -c 44 /dev/zero &&
		echo "abcdef<?xml?>"
	} >out &&
	reads vips "P6;2 1;255;abcdef" &&
	rejects_less vips 3 63 69
'

test_expect_success FFMPEG x264 '
	given "--qp 20 -o eledream.264 eledream.y4m" &&
	{
		echo "YUV4MPEG2 W16 H16 F25:1 Ip A1:1 C420jpeg" &&
		printf "FRAME\n%0384d" 0 0
	} >in/eledream.y4m &&
	$CC -o x264 "$FIXTURES/parsec/x264.c" &&
	./x264 -o out in/eledream.y4m &&

	# Each sample is 3 too high, and a frame has 412 bytes.
	reads x264 "38.588379;3296" &&
	rejects_less x264 412 600
'

test_expect_success 'generated points repeat, and lie around their classes' '
	"$TOOL" points generate first 600 40 3 >classes &&
	"$TOOL" points generate second 600 40 3 >/dev/null &&
	test_cmp first second &&
	is 96000 "$(wc -c <first)" &&
	od -A n -v -t f4 -w160 first | paste classes - | sort -s -u -k 1,1 | cut -f 2 >coordinates &&
	sort classes | uniq -c | awk "{ print \$1 }" | paste - coordinates >centres &&
	"$TOOL" points assign centres <first >clusters &&
	test_cmp classes clusters
'

# clustering_loss [LOOP]: with half of it left out, against the classes themselves
clustering_loss () {
	source=$FIXTURES/parsec/streamcluster.c &&
	"$CC" -o streamcluster "$source" ${1:+"-fplugin=$PLUGIN"} \
		${1:+"-fplugin-arg-perforate-loop=streamcluster.c:$(sed -n "/ $1 /=" "$source")"} &&
	(cd in && xargs ../streamcluster <arguments >/dev/null) &&
	reader streamcluster >actual &&
	paste -d " " in/classes in/classes >perfect &&
	"$TOOL" loss bcubed perfect actual | cut -d " " -f 2
}

test_expect_success 'on them, a good clustering loses nothing, and a damaged one much' '
	given "10 20 32 0 1000 1000 points ../out 1" &&
	"$TOOL" points generate in/points 999 32 10 >in/classes &&
	is 0 "$(clustering_loss)" &&
	holds "$(clustering_loss measures) > 0.2" &&
	holds "$(clustering_loss weighs) > 0.2"
'

test_done
