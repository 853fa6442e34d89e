#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck disable=SC2016,SC2034 # test bodies are expanded when they run

test_description='The PARSEC harness, on a stand-in for the suite'

# shellcheck source=test-lib.sh
. "$(dirname "$0")/test-lib.sh"
# shellcheck source=lib-search.sh
. "$ROOT/t/lib-search.sh"
# shellcheck source=lib-batch.sh
. "$ROOT/t/lib-batch.sh"

harness () {
	"$ROOT/scripts/perforate" parsec "$@"
}

# all_planned OUT BENCHMARK...: a batch gives each a validated plan, and changes nothing in the suite
all_planned () {
	out=$1 && shift &&
	snapshot "$PARSECDIR" >before &&
	batch --no-memcheck --no-predict --no-patch --kinds loop --out "$out" "$@" 0.10 >summary 2>log &&
	snapshot "$PARSECDIR" >after &&
	test_cmp before after &&
	printf 'parsec.%s done 1 yes PARSEC 3.0-stand-in\n' "$@" >expect &&
	columns "$out/summary.tsv" application state loops validated source >actual &&
	test_cmp expect actual
}

# published OUT
published () {
	columns "$1/summary.tsv" published_speedup | paste -s -d " " -
}

make_plain_folder
XDG_CACHE_HOME=$PLAIN/cache

test_expect_success 'PARSECDIR must name a PARSEC' '
	test_expect_code 2 harness check 2>err &&
	grep "PARSECDIR is not set" err &&
	test_expect_code 2 search swaptions 0.1 2>err &&
	grep "PARSECDIR is not set" err &&
	test_expect_code 2 env PARSECDIR=. "$ROOT/scripts/qos-search.sh" x264 0.1 2>err &&
	grep "has no .parsec_uniquefile" err
'

test_expect_success 'check names all that is missing' '
	stand_in lacking 3.0 &&
	rm -r lacking/pkgs/apps/vips lacking/pkgs/apps/fluidanimate/inputs/input_simlarge.tar &&
	sed -i "s/ssl zlib/ssl unheard/" lacking/pkgs/kernels/dedup/parsec/gcc.bldconf &&
	echo "<html>" >lacking/pkgs/apps/freqmine/inputs/input_simmedium.tar &&
	test_expect_code 1 harness check --no-build >out &&
	grep "^vips: the package vips is missing" out &&
	grep "^dedup: the package unheard is missing" out &&
	grep "^fluidanimate: .*input_simlarge.tar is missing; .* --train with a .fluid file" out &&
	grep "^freqmine: .*input_simmedium.tar is not a whole tar archive" out &&
	grep "^swaptions: nothing is missing, but it was not built" out &&
	harness check --no-build --size simsmall,simmedium fluidanimate &&
	test_expect_code 1 harness check --size huge canneal >out &&
	grep "no size .huge.; there are: simlarge simmedium simsmall" out &&
	test_expect_code 1 env CXX=no-such-g++ "$ROOT/parsec-harness/harness.sh" check swaptions >out &&
	grep "the compiler no-such-g++ is not installed" out &&
	test_expect_code 2 harness check raytrace
'

test_expect_success 'only what builds is ready' '
	rm -r lacking/pkgs/kernels/canneal/inputs &&
	echo "#error too old" >>lacking/pkgs/apps/blackscholes/src/blackscholes.c &&
	test_expect_code 1 harness check canneal blackscholes >out 2>err &&
	grep "^canneal: ready, with generated inputs for simmedium and simlarge" out &&
	grep "too old" err "$(sed -n "s/^blackscholes: it does not build; the logs are in //p" out)/build.log"
'

test_expect_success 'a library that is missing or does not build is the system'\''s, if it has one' '
	rm -r lacking/pkgs/libs/gsl &&
	printf "#!/bin/sh\ncase \$* in *-ljpeg*) exit 1 ;; esac\nexec $CC \"\$@\"\n" >"$PLAIN/cc" &&
	chmod +x "$PLAIN/cc" &&
	test_expect_code 1 env CC="$PLAIN/cc" "$ROOT/parsec-harness/harness.sh" check ferret 2>err &&
	grep "libjpeg failed, and the system.s is not installed (libjpeg-dev)" err &&
	harness check parsec.ferret >out 2>err &&
	grep "^ferret: ready\$" out &&
	is "gsl libjpeg" "$(sed -n "s/^PARSEC.s \([a-z]*\) .* the system.s is used/\1/p" err | xargs)"
'

test_expect_success 'inputs that the suite lacks are made, and no size is the start of another' '
	rm -r lacking/pkgs/apps/blackscholes/inputs lacking/pkgs/apps/swaptions/parsec/simmedium.runconf &&
	for size in simsmall simmedium
	do
		for name in blackscholes canneal swaptions
		do
			harness input $name $size $name.$size || return
		done
	done &&
	is "1 4096.txt prices.txt" "$(cat blackscholes.simsmall/arguments)" &&
	is "4096 4096" "$(awk "NR == 1 { print } NF == 9 { n++ } END { print n }" \
		blackscholes.simsmall/4096.txt | xargs)" &&
	is "" "$(sort blackscholes.*/*.txt | uniq -d)" &&
	is "10000 102 102" "$(sed 1q canneal.simsmall/10000.nets)" &&
	is 10000 "$(grep -E "^e[0-9]+ 1( e[0-9]{1,4})* END\$" canneal.simsmall/10000.nets |
		cut -d " " -f 1 | sort -u | wc -l)" &&
	grep -x -e "-ns 32 -sm 20000 -nt 1 -sd [0-9]*" swaptions.simmedium/arguments &&
	is 2 "$(cut -d " " -f 8 swaptions.*/arguments | sort -u | wc -l)"
'

test_expect_success 'a batch that lacks something does not start' '
	test_expect_code 2 batch --out "$PLAIN/none" fluidanimate swaptions vips 0.1 2>err &&
	grep "fluidanimate: .*input_simlarge.tar is missing" err &&
	grep "2 of 3 applications cannot be searched" err &&
	test ! -e "$PLAIN/none"
'

test_expect_success FFMPEG 'benchmarks are searched, and the suite is left as it was' '
	stand_in "my suite" 3.0 &&
	all_planned "$PLAIN/some" bodytrack ferret x264 &&
	grep "parsec.x264: using PARSEC.s source" log &&
	is "2.984 1.021 2.058" "$(published "$PLAIN/some")" &&
	grep "Misailovic" summary
'

test_expect_success FFMPEG 'so are the other eight' '
	rm -r "$PARSECDIR/pkgs/kernels/canneal/inputs" &&
	all_planned "$PLAIN/rest" blackscholes canneal dedup fluidanimate freqmine streamcluster \
		swaptions vips &&
	is "1.960 1.079 - - - 1.137 2.117 -" "$(published "$PLAIN/rest")" &&
	grep -e "-std=gnu++14" "$PLAIN/rest/parsec.canneal/logs/build-plain.log" &&
	planned_setting "$PLAIN/rest/parsec.swaptions/0.1/plan.conf" swaptions.c | grep extrapolate
'

test_expect_success FFMPEG 'loops are named from the source, and libraries have none' '
	loop=$(loop_named estimates "$FIXTURES/parsec/stand-in.h") &&
	is "$loop" "$(planned_loops "$PLAIN/some/parsec.bodytrack/0.1/plan.conf")" &&
	is "$loop" "$(planned_loops "$PLAIN/some/parsec.ferret/0.1/plan.conf")" &&
	! grep library "$PLAIN/some/parsec.ferret/0.1/single.tsv" &&
	grep "i < SAMPLES" "$PLAIN/some/parsec.x264/0.1/report.txt"
'

test_expect_success FFMPEG 'the remedies reach the compiler, and bodytrack draws no bitmaps' '
	grep -e "-fcommon -fno-aggressive-loop-optimizations" "$PLAIN/some/parsec.x264/logs/build-plain.log" &&
	is "sequenceB_3 4 3 1000 5 0 1 0" "$(cat "$PLAIN/some/parsec.bodytrack/work/inputs/1/simmedium/arguments")"
'

test_expect_success 'on 2.1, with a size, another plan is a make and no new build' '
	stand_in old 2.1 &&
	search --size simsmall --out "$PLAIN/old" parsec.ferret 0 >report &&
	grep "source: *PARSEC 2.1-stand-in" report &&
	is "simsmall training" "$(columns "$PLAIN/old/inputs.tsv" input role)" &&
	search --size simsmall --exclude stand-in.h --out "$PLAIN/old" parsec.ferret 0 2>log &&
	! grep building log &&
	cd "$PLAIN/old/work/builds/plain" &&
	test_when_finished "cd \"$SHARNESS_TRASH_DIRECTORY\"" &&
	sed -i "s/QUERY TIME/EDITED/" compiled/ferret.c &&
	"$ROOT/parsec-harness/commands/parsec-build" >../make.log &&
	! grep PARSEC\] ../make.log &&
	grep EDITED program
'

test_expect_success 'a crash, and a failure that exits with 0, are both seen' '
	echo 0 >empty.nets &&
	test_expect_code 1 search --train empty.nets --out "$PLAIN/crash" canneal 0.1 2>err &&
	grep "the original program failed on empty.nets: .*SIGABRT" err &&
	mkdir -p walk/frames && echo 1 >walk/frames/poses.txt &&
	printf "\357\273\277frames 4 1\r\n1000 5 0 1\r\n" >walk/arguments &&
	test_expect_code 1 search --train walk --out "$PLAIN/quiet" bodytrack 0.1 2>err &&
	grep "cannot judge the original program on walk: .*the output is missing" err &&
	is "frames 4 1 1000 5 0 1 0" "$(xargs <"$PLAIN/quiet/work/inputs/1/walk/arguments")"
'

test_expect_success 'labelled points of the user are taken as they were saved' '
	printf "x,y,kind\n0.5,0,a\n0,1,a\n9,9,b\n8,9,b\n" >clean.csv &&
	printf "\357\273\277x;y;kind\r\n0,5;0;a\r\n0;1;a\r\n9;9;b\r\n8;9;b\r\n\r\n" >"saved é.csv" &&
	harness input streamcluster "$PWD/clean.csv" clean &&
	harness input streamcluster "$PWD/saved é.csv" saved &&
	diff -r clean saved &&
	is "2 4 2 0 5 5 points output.txt 1" "$(cat clean/arguments)" &&
	echo "1,two,a" >>clean.csv &&
	test_expect_code 2 search --train clean.csv --out "$PLAIN/bad" streamcluster 0.1 2>err &&
	grep "clean.csv:6: .two. in column 2 is not a number" err
'

test_expect_success 'what PARSEC cannot do is refused by its cause' '
	test_expect_code 2 search --out "my results" swaptions 0.1 2>err &&
	grep "has a blank or punctuation; choose another --out" err &&
	test_expect_code 2 batch --out "my batch" swaptions 0.1 2>err &&
	grep "has a blank or punctuation; choose another --out" err &&
	test ! -e "my batch" &&
	test_expect_code 1 env XDG_CACHE_HOME="$PWD/my cache" "$ROOT/parsec-harness/harness.sh" \
		check ferret >out &&
	grep "^ferret: .*choose another XDG_CACHE_HOME" out &&
	test_expect_code 2 search --size a,b,c swaptions 0.1 &&
	test_expect_code 2 search --size simsmall "$ROOT/doc/examples/pricer/pricer.conf" 0.1 2>err &&
	grep "size is for PARSEC" err
'

test_done
