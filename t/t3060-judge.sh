#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck disable=SC2016,SC2034 # test bodies are expanded when they run

test_description='The loss of all that a run produced, on written outputs'

# shellcheck source=test-lib.sh
. "$(dirname "$0")/test-lib.sh"
# shellcheck source=lib-search.sh
. "$ROOT/t/lib-search.sh"

# gathered FORMAT [OPTION]: a bundle of a run that printed that, and wrote what is in "files"
gathered () {
	# shellcheck disable=SC2059,SC2086 # for its escapes; an option or none
	printf -- "$1" >stdout &&
	"$TOOL" gather --place /sandbox/7 ${2-} -- stdout stdout "" stderr stderr "" "" files ""
}

# original FORMAT...: what its runs printed; one that starts with "hurried:" had its clocks hurried
original () {
	rm -rf runs && mkdir runs && run=0 &&
	for output
	do
		run=$((run + 1)) &&
		gathered "${output#hurried:}" "$(test "$output" = "${output#hurried:}" || echo --hurried)" \
			>runs/$run || return
	done &&
	"$TOOL" bundle runs/* >original
}

# judged FORMAT [OPTION...]: the first line of the judgement
judged () {
	gathered "$1" >trial && shift &&
	"$TOOL" judge "$@" original trial >judgement && sed 1q judgement
}

# detail WORD
detail () {
	sed -n "s/^$1 //p" judgement
}

SQ=\'

test_expect_success 'a thousand counters do not hide one price' '
	counters=$(seq -f "counter %g" 1000) &&
	original "$counters\nprice 200\n" &&
	is "loss 0.5" "$(judged "$counters\nprice 100\n")" &&
	is "0.5 price in stdout, 100 for 200" "$(detail worst)" &&
	original "$(seq 1000)\nprice:\n200\n" &&
	is "loss 0.5" "$(judged "$(seq 1000)\nprice:\n100\n")"
'

test_expect_success 'the numbers in one place of like lines are one quantity' '
	original "step 1 energy 10\nstep 2 energy  20\n" &&
	is "loss 0.175" "$(judged "step 1 energy  9\nstep 2 energy 15\n")" &&
	is "0.25 energy (2 of 2) in stdout, 15 for 20" "$(detail worst)" &&
	original "id,price\n1,10\n2,20\n" &&
	is "loss 0.175" "$(judged "id,price\n1,9\n2,15\n")" &&
	is "0.25 price (2 of 2) in stdout, 15 for 20" "$(detail worst)"
'

test_expect_success 'the last of a series of steps is its result, and that of a table is not' '
	original "$(seq -f "iter %g energy 10" 100)\n" &&
	is "loss 0.8" "$(judged "$(seq -f "iter %g energy 10" 99)\niter 100 energy 2\n")" &&
	original "$(seq -f "option %g price 10" 100)\n" &&
	is "loss 0.008" "$(judged "$(seq -f "option %g price 10" 99)\noption 100 price 2\n")"
'

test_expect_success 'a seeded list of numbers, down or across, loses what distortion says' '
	for gap in "\\n" " " ", "
	do
		awk -v gap="$gap" "BEGIN {
			srand(15)
			for (i = 0; i < 500; i++) {
				value = rand() < 0.1 ? 0 : 200 * rand() - 100
				printf \"%.4f%s\", value, gap >\"exact\"
				printf \"%.4f%s\", value * (1 + rand() / 10), gap >\"rough\"
			}
		}" &&
		original "$(cat exact)" &&
		is "$("$TOOL" distortion exact rough | sed 1q)" "$(judged "$(cat rough)")" &&
		grep "^loss 0.04" judgement || return 1
	done
'

test_expect_success 'a count beside a result, or groups that may be thousands, are no list' '
	original "1000 2.0\n" &&
	is "loss 0.5" "$(judged "1000 1.0\n")" &&
	original "64,100,100\n" &&
	is "loss 0.5" "$(judged "32,100,100\n")" &&
	original "cost 64,100,000\n" &&
	is "loss 0.5" "$(judged "cost 32,050,000\n")" &&
	is "loss 0.999999984" "$(judged "cost 1\n")"
'

test_expect_success 'another word, unit, count or order of lines is bad output' '
	original "grid 64: CONVERGED\nmass 5 kg\n" &&
	is "bad-output stdout has ${SQ}grid #: FAILED$SQ in place of ${SQ}grid #: CONVERGED$SQ" \
		"$(judged "grid 64: FAILED\nmass 5 kg\n")" &&
	is "stdout	grid #: CONVERGED	grid.*CONVERGED" "$(detail lines)" &&
	judged "grid 64: CONVERGED\nmass 5 g\n" | grep "^bad-output" &&
	judged "grid 64: CONVERGED\n" | grep "^bad-output stdout has 0 lines .mass # kg. instead of 1" &&
	judged "mass 5 kg\ngrid 64: CONVERGED\n" | grep "^bad-output .* in another place" &&
	judged "grid 64: CONVERGED\nmass nan kg\n" | grep "^bad-output stdout has NaN for mass" &&
	original " *  \n1 101100111000111100001111100000\n" &&
	judged "  * \n1 101100111000111100001111100000\n" | grep "^bad-output" &&
	judged " *  \n1 101100111000111100001111100001\n" | grep "^bad-output"
'

test_expect_success 'colours, line ends, padding, our own paths and overwritten progress are no change' '
	original "\r10%%\r90%%\nx = 10.0 in /sandbox/7/out\n A= 4*2.0 ,\n" &&
	is "loss 0" "$(judged "\r90%%\r\nx =\033[1m  10.00\033[0m in /out\r\n\n A= 2.0 , 3*2.0,")"
'

test_expect_success 'what follows the clock is left out, whatever it is called' '
	original "Dauer 0.05 Rate 200 Wert 7\n" "Dauer 0.06 Rate 170 Wert 7\n" \
		"hurried:Dauer 11.00 Rate 1 Wert 7\n" &&
	is "loss 0" "$(judged "Dauer 0.01 Rate 900 Wert 7\n")" &&
	is "loss 1" "$(judged "Dauer 0.01 Rate 900 Wert 14\n")" &&
	"$TOOL" judge original >account &&
	grep "^judged	stdout: Wert$" account &&
	grep "^left out	stdout, .*: Dauer; Rate$" account
'

test_expect_success 'so is a time that is too coarse to vary, a date, and progress on a timer' '
	original "Wed Dec 30 04:00:01 2026: took 0.1 s, sum 5\n" "Tue Nov 25 02:59:00 2025: took 0.1 s, sum 5\n" \
		"hurried:at 1%%\nat 50%%\nat 99%%\nTue Nov 25 02:59:20 2025: took 21.0 s, sum 5\n" &&
	is "loss 0" "$(judged "at 70%%\nThu Dec 31 00:00:00 2026: took 0.0 s, sum 5\n")" &&
	is "loss 0.2" "$(judged "Thu Dec 31 00:00:00 2026: took 0.0 s, sum 4\n")"
'

test_expect_success 'so are dates that are written as numbers, and names that are made for the run' '
	original "1798606424 D=20261230 T=045344.153 run 6b348c69 in out_20261230_0453 sum 5 by v2_final\n" \
		"1764042764 D=20251125 T=035244.700 run 12345678 in out_20251125_0352 sum 5 by v2_final\n" &&
	is "loss 0.2" "$(judged "1 D=20270101 T=1.0 run f00ba7aa in out_1_234 sum 4 by v2_final\n")" &&
	judged "1 D=20270101 T=1.0 run f00ba7aa in out_1_234 sum 4 by v3_final\n" | grep "^bad-output"
'

test_expect_success 'a result that varies by chance, or that a time limit cuts, stays in' '
	original "waiting time 2.0 s\n" "waiting time 2.2 s\n" "hurried:waiting time 1.9 s\n" &&
	is "loss 0.5" "$(judged "waiting time 1.0 s\n")" &&
	"$TOOL" judge original | grep "^noise	0.1	waiting time in stdout" &&
	original "solutions 900\n" "solutions 900\n" "hurried:solutions 4\n" &&
	is "loss 0.5" "$(judged "solutions 450\n")" &&
	original "best 9\nbest 8\n" "best 8\n" &&
	is "loss 0.25" "$(judged "best 20\nbest 15\nbest 10\n")"
'

test_expect_success 'without a hurried run, a time goes by its name' '
	original "sum 5 elapsed 0.05\n" "sum 5 elapsed 0.06\n" &&
	is "loss 0.2" "$(judged "sum 4 elapsed 0.01\n")"
'

test_expect_success 'the worst item, the greatest distance, and a better direction' '
	original "10\n20\n1e-17\n" &&
	is "loss 2" "$(judged "9\n15\n3e-17\n" --metric worst)" &&
	is "loss 5" "$(judged "9\n15\n3e-17\n" --metric absolute)" &&
	is "loss 0.25" "$(judged "9\n15\n3e-17\n" --metric worst --better higher)"
'

test_expect_success 'limits hold single numbers, and one in their own units replaces the bound' '
	original "step  energy  asymmetry\n1 100 1e-17\n2 200 2e-17\n" &&
	limits="Energy within 1%
		asymmetry under 1e-6" &&
	is "loss 0.005" "$(judged "step  energy  asymmetry\n1 101 1e-9\n2 200 -9e-7\n" --limits "$limits")" &&
	is "" "$(detail limit)" &&
	judged "step  energy  asymmetry\n1 100 1e-9\n2 200 -2e-6\n" --limits "$limits" &&
	is "-2e-06 breaks the limit ${SQ}asymmetry under 1e-6$SQ" "$(detail limit)" &&
	judged "step  energy  asymmetry\n1 101.5 0\n2 200 0\n" --limits "$limits" &&
	is "101.5 for 100 breaks the limit ${SQ}Energy within 1%$SQ" "$(detail limit)" &&
	judged "step  energy  asymmetry\n1 150 0\n2 201 0\n" --limits "last energy within +-1" &&
	is "" "$(detail limit)" &&
	judged "step  energy  asymmetry\n1 100 1e-17\n3 200 2e-17\n" --limits "each within 40%" &&
	detail limit | grep "^3 for 2 "
'

test_expect_success 'a limit that names nothing, or that the original breaks, is an error' '
	test_expect_code 1 "$TOOL" judge --limits "entropy over 1" original 2>err &&
	grep "entropy over 1. finds no number" err &&
	test_expect_code 1 "$TOOL" judge --limits "energy over 150" original 2>err &&
	grep "its own 100 breaks the limit" err
'

test_expect_success 'each file counts: a picture, one that is missing or new, one that cannot be read' '
	mkdir files && printf "P5 2 1 255\n\003\004" >files/a.pgm && printf "\000\001" >files/raw &&
	original "wrote 2 pixels\n" &&
	printf "P5 2 1 255\n\003\000" >files/a.pgm &&
	is "loss 0.8" "$(judged "wrote 2 pixels\n")" &&
	is "" "$(detail unread)" &&
	printf "\000\002" >files/raw && judged "wrote 2 pixels\n" && is raw "$(detail unread)" &&
	touch files/more && judged "wrote 2 pixels\n" | grep "^bad-output more is a file that the original" &&
	rm files/a.pgm && is "bad-output a.pgm was not written" "$(judged "wrote 2 pixels\n")" &&
	original "" &&
	test_expect_code 1 "$TOOL" judge original >account &&
	grep "^unread	raw$" account &&
	rm -r files
'

test_expect_success 'stderr may have other progress, but no new message' '
	printf "step 1\nstep 2\nsteps 2\n" >stderr && original "5\n" &&
	printf "step 1\nsteps 1\n" >stderr && is "loss 0" "$(judged "5\n")" &&
	is changed "$(detail stderr)" &&
	echo "warning: no convergence" >>stderr &&
	is "bad-output stderr has a new message ${SQ}warning: no convergence$SQ" "$(judged "5\n")" &&
	echo "rate 723.7 kb/s, 20 frames" >stderr && original "5\n" &&
	echo "rate 361.85 kb/s, 2 frames" >stderr && is "loss 0.5" "$(judged "5\n")" &&
	rm stderr
'

test_expect_success 'what a log held before the run is left out' '
	mkdir before files && seq -f "sum %g" 100 | tee before/log >files/log &&
	echo "sum 10" >>files/log && "$TOOL" gather "" files before >original &&
	sed -i "\$s/10/5/" files/log && "$TOOL" gather "" files before >trial &&
	is "loss 0.5" "$("$TOOL" judge original trial | sed 1q)" &&
	rm -r files
'

test_expect_success 'binary numbers are read plain or from records, and not as another type' '
	perl -e "print pack q(d3), 1.5, -2, 0" >plain &&
	is "1.5 -2 0" "$("$TOOL" raw-numbers plain | xargs)" &&
	perl -e "print pack q(l l l l d2 l), 4, 2, 4, 16, 0.25, 8, 16" >records &&
	is "2 0.25 8" "$("$TOOL" raw-numbers records | xargs)" &&
	perl -e "print pack q(l4), 1, 2, 3, 4" >ints &&
	is "1 2 3 4" "$("$TOOL" raw-numbers --type int ints | xargs)" &&
	test_expect_code 1 "$TOOL" raw-numbers ints 2>err &&
	grep "ints: the bytes do not look like doubles" err
'

test_expect_success 'seeded noise is judged without a fault, and equals itself' '
	for seed in 1 2 3 4 5 6 7 8
	do
		awk -v seed=$seed "BEGIN {
			srand(seed)
			count = split(\"1|23|456|0|.|,|-|+|e|*|:|/| | |\\n|\\r|\\033[|m|Dec |nan|x|é|;|2026-01-02\", bit, \"|\")
			for (i = 0; i < 3000; i++)
				printf \"%s\", bit[1 + int(rand() * count)]
		}" >noise.$seed &&
		"$TOOL" gather text noise.$seed "" >bundle.$seed &&
		is "loss 0" "$("$TOOL" judge --limits "each within 0%" bundle.$seed bundle.$seed)" &&
		"$TOOL" judge bundle.$seed >/dev/null &&
		"$TOOL" judge bundle.1 bundle.$seed | grep -e "^loss 0" -e "^bad-output" || return 1
	done
'

test_done
