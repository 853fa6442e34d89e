#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck disable=SC2016,SC2034 # test bodies are expanded when they run

test_description='networks of passports: predictions, plans and what is stale'

# shellcheck source=test-lib.sh
. "$(dirname "$0")/test-lib.sh"
# shellcheck source=lib-plugin.sh
. "$ROOT/t/lib-plugin.sh"
# shellcheck source=lib-passport.sh
. "$ROOT/t/lib-passport.sh"

cp "$CAL/pipeline.cal" .

# also STATEMENTS: into also.cal
also () {
	printf 'synthesis Also : observation.(m) =\n%s;\n' "$1" >also.cal
}

while read -r n bound figures smooth rank
do
	test_expect_success "at n = $n and a bound of $bound, Smooth is $smooth and Rank $rank" '
		prints "$(echo "$figures" | tr , " ") Smooth:$smooth:Wide Rank:$rank:Quick" \
			planned --net App --set n=$n --bound $bound pipeline.cal
	'
done <<EOF
1000 0 245/2,2/125,0 Exact Exact
1000 0.05 195/2,2/125,1/25 Half Exact
1000 0.10 365/4,1/60,7/100 Exact Half
1000 11% 265/4,1/35,11/100 Half Half
400 0.10 30,1/20,1/25 Half Exact
EOF

test_expect_success 'perforation that does not raise the throughput is left out' '
	prints "245/2 2/125 0 Smooth:Exact:Wide Rank:Exact:Quick" \
		planned --goal throughput --set n=1000 --bound 0.05 pipeline.cal
'

test_expect_success 'text has decimals with units, and each stage gets its plan' '
	passport plan --out "my plans" --set n=1000 --bound 0.10 pipeline.cal >text &&
	grep "^latency  *91.25 ms$" text &&
	grep "^throughput  *16.6667 inputs a second, limited by Wide$" text &&
	grep "^loss  *0.07, estimated; the plan is unverified$" text &&
	prints "rank.c:30,modulo,1/2	" "$TOOL" plan read "my plans/App/Rank/plan.conf" &&
	"$TOOL" plan read "my plans/App/Smooth/plan.conf" >knobs &&
	test_must_be_empty knobs &&
	passport plan --out imagined --what-if --set n=1000 --bound 0.10 pipeline.cal &&
	test ! -e imagined
'

test_expect_success 'with n unbound, predictions are symbolic and there is no plan' '
	passport eval pipeline.cal >out &&
	grep -xF "(Predicted,Latency,?n^2/16000+?n/20+10)" out &&
	grep -xF "(Predicted,Complexity,?n^2/4+?n)" out &&
	grep -xF "(Stage,Rank,Exact,Quick,frame,?n^2/16000)" out &&
	passport eval --place Rank=Wide --variant Rank=Half --details pipeline.cal >out &&
	grep -xF "(Stage,Rank,Half,Wide,frame,?n^2/16000)" out &&
	grep -xF "//   (Loss,7/100)" out &&
	refused "planning needs bound sizes" plan --bound 0.1 pipeline.cal &&
	refused "Rank offers no variant Third" eval --variant Rank=Third pipeline.cal &&
	refused "no unit is called Far" eval --place Rank=Far pipeline.cal &&
	refused "no net is called Other" eval --net Other pipeline.cal &&
	refused "needs --bound" plan pipeline.cal &&
	refused "eval has no option .--bound" eval --bound 1 pipeline.cal
'

test_expect_success 'a box that rejects its input is shown with the box before it' '
	passport check pipeline.cal &&
	echo "net Back = Rank .. Smooth;" >back.cal &&
	test_expect_code 1 passport check pipeline.cal back.cal 2>err &&
	cat >expect <<-\EOF &&
	pipeline.cal:4:12: missing: (Size,0,$n) at Smooth, which rejects its input
	pipeline.cal:10:5: note: the upstream box Rank gives {}
	EOF
	test_cmp expect err &&
	cat >types.cal <<-\EOF &&
	box Read : input.(i) -> output.(o) = (Type,Byte) in $o, (Dim,2) in $o;
	box Blur : input.(i) = provided (Alpha) in $i use end provided (Dim,2) in $i, (Type,Float) in $i use end;
	synthesis Job : observation.(m) = (Input,one,1,{}) in $m;
	net N = Read .. Blur;
	EOF
	test_expect_code 1 passport check types.cal 2>err &&
	cat >expect <<-\EOF &&
	types.cal:2:79: contradiction: (Type,Float) at Blur, which rejects its input
	types.cal:1:38: note: the upstream box Read gives (Type,Byte)
	EOF
	test_cmp expect err
'

test_expect_success 'synthesis can reject configurations, or give the objective' '
	also "(Stage,Smooth,*,Wide,*,*) in \$m => (Reject,TooWide) in \$m" &&
	prints "235/2 2/235 1/25 Smooth:Half:Quick Rank:Exact:Quick" \
		planned --set n=1000 --bound 0.05 pipeline.cal also.cal &&
	also "(Predicted,Latency,\$t) in \$m, (Predicted,Loss,\$q) in \$m => (Objective,\$t+500*\$q) in \$m" &&
	prints "195/2 2/125 1/25 Smooth:Half:Wide Rank:Exact:Quick" \
		planned --set n=1000 --bound 1 pipeline.cal also.cal &&
	also "(Predicted,Latency,\$t) in \$m, \$t > 90 => (Reject,Slow) in \$m" &&
	ends_with 1 "infeasible: no configuration of App survives, of 16" \
		plan --set n=1000 --bound 0.05 pipeline.cal also.cal &&
	grep -x "  8 over the loss bound" err &&
	grep -x "  8 (Reject,Slow)" err
'

test_expect_success 'the published latencies and throughput' '
	passport eval "$ROOT"/conf/passports/*.cal "$CAL/events.cal" >out &&
	cat >expect <<-\EOF &&
	(LatencyPBPIPL,Hist,r3,W2,26,16)
	(LatencyPBPIPL,Hist,r4,W2,43,8)
	(LatencyPBPIPL,NR,r1,W1_0,12,12)
	(LatencyPBPIPL,NR,r2,W1_0,25,14)
	(ThroughputPBPL,NR,W1_0,0,100,1/50)
	EOF
	grep -v "^(Done" out >actual &&
	test_cmp expect actual
'

test_expect_success 'the published noise reduction' '
	complexity () {
		passport eval "$@" "$CAL/denoise.cal" | sed -n "s/^(Predicted,Complexity,\(.*\))$/\1/p; s/^.. case //p" |
		paste -s -d " " -
	} &&
	prints 50 complexity --place NR=Many --set x=5 --set y=10 &&
	prints 51/4 complexity --place NR=Many --set x=3 --set y=17 &&
	prints 51 complexity --place NR=One --set x=3 --set y=17 &&
	prints "?x<=50 ?x ?x>50 ?x/4" complexity --place NR=Many --set y=1 &&
	passport eval --details --set x=3 --set y=17 "$CAL/denoise.cal" >out &&
	grep -xF "(Predicted,Latency,unknown)" out &&
	prints "//   (Dim,2) //   (Size,0,3) //   (Size,1,17)" sh -c "tail -n 3 out | paste -s -d \" \" -"
'

test_expect_success 'a unit inherits from the resources that it names' '
	cat >units.cal <<-\EOF &&
	resource Rack : hwprops.(h) = (Speed,4) in $h;
	resource Chip : hwprops.(h) = {(DataParallelism,2),(ShMem,Rack),(Core,Chip)} subset $h;
	resource Heir : hwprops.(h) = {(Node,n3),(Core,Chip)} subset $h;
	EOF
	prints "235/4 4/235 0 Smooth:Exact:Heir Rank:Exact:Heir" planned --set n=1000 --bound 0 pipeline.cal units.cal
'

test_expect_success 'plans agree with brute force on seeded random networks' '
	for seed in $(seq 30)
	do
		for goal in latency throughput
		do
			awk -v seed=$seed -v goal=$goal -v bound=$((seed % 9)) -f "$CAL/random-net.awk" >expect &&
			planned --goal $goal --bound 0.0$((seed % 9)) net.cal >actual &&
			test_cmp expect actual || return 1
		done
	done
'

test_expect_success 'an offer holds only on the unit that makes it, and an unreached branch is not asked' '
	cat >offers.cal <<-\EOF &&
	resource Slow : hwprops.(h) = {(Node,a),(Speed,1),(Rate,1/2)} subset $h;
	resource Fast : hwprops.(h) = {(Node,b),(Speed,2),(Rate,1/8)} subset $h;
	resource Bare : hwprops.(h) = {(Node,c),(Speed,2.1)} subset $h;
	box Zero : input.(i), execenv.(e) -> expected behavior.(b) = provided (Size,0,0) in $i, (Speed,$s) in $e use
	  (Rate,$r) in $e => (Offer,P,{(Perforate,"a.c:1",Modulo,$r),(Extrapolate,"a.c:1")}) in $b
	  (Selected,Exact) in $e => (Time,10/$s) in $b
	  (Selected,P) in $e => (Time,5/$s) in $b end;
	box Log : input.(i) -> expected behavior.(b) = (Size,0,$n) in $i => (Time,log2($n)) in $b;
	synthesis Job : observation.(m) = (Input,a,1,{(Size,0,0)}) in $m;
	net N = Zero | Log;
	EOF
	prints "5/2 2/5 0 Zero:P:Fast Log:Exact:Slow" planned --out offered --bound 1e-2 offers.cal &&
	prints "a.c:1,modulo,1/8,extrapolate	" "$TOOL" plan read offered/N/Zero/plan.conf
'

test_expect_success 'the conflict that is shown is one that no placement mends' '
	cat >mixed.cal <<-\EOF &&
	resource Plain : hwprops.(h) = (Node,a) in $h;
	resource Fancy : hwprops.(h) = {(Node,b),(Gpu)} subset $h;
	box A : execenv.(e) -> output.(o) = provided (Gpu) in $e use (Type,Byte) in $o end;
	box C : input.(i) = provided {(Type,Float)} subset $i use end;
	net N = A .. C;
	EOF
	passport check mixed.cal 2>err &&
	grep "there is no Input, so the boxes of N are not evaluated" err &&
	also "(Input,a,1,{}) in \$m" &&
	ends_with 1 "contradiction: (Type,Float) at C" check mixed.cal also.cal
'

test_expect_success 'beyond 100,000 configurations the plan is heuristic, and says so' '
	for i in $(seq 18)
	do
		echo "box B$i : input.(i), execenv.(e) -> expected behavior.(b) = (Offer,Fast,{}) in \$b
			(Selected,Exact) in \$e => (Time,$i) in \$b
			(Selected,Fast) in \$e => (Time,0) in \$b, (Loss,0.01) in \$b;"
	done >many.cal &&
	echo "synthesis J : observation.(m) = (Input,a,1,{}) in \$m;
		net Few = $(seq -f B%g -s .. 16); net Many = Few .. B17 .. B18;" >>many.cal &&
	planned --net Few --bound 0.02 many.cal >line &&
	grep "^105 .*B14:Exact:Here B15:Fast:Here B16:Fast:Here$" line &&
	planned --net Many --bound 0.02 many.cal >line &&
	grep "^136 .*B17:Fast:Here B18:Fast:Here # heuristic$" line
'

test_expect_success 'a variant that failed where Exact did not is withdrawn, scheduler faults excepted' '
	failure="(Failed,(Build,Rank,Half),r,Quick,5,6) in \$m" && success="(Done,(Build,Rank,Exact),r,Quick,s,0,1) in \$m" &&
	chosen () { also "$1" && planned --set n=1000 --bound 0.10 pipeline.cal also.cal | cut -d " " -f 5; } &&
	prints Rank:Half:Quick chosen "$failure" &&
	prints Rank:Half:Quick chosen "$failure $success (SchedulerFault,(Build,Rank,Half),r,5) in \$m" &&
	prints Rank:Exact:Quick chosen "$failure $success" &&
	passport refine pipeline.cal also.cal >out &&
	grep "^Half of Rank is withdrawn" out
'

test_expect_success 'three runs whose median is off by over a quarter make a passport stale' '
	verdict () {
		also "(Data,r,{(Size,0,400)}) in \$m $(for time
			do
				echo "(Done,(Build,Rank,Exact),r,Wide,s,$time,2*$time) in \$m"
			done)" &&
		passport refine pipeline.cal also.cal | sed -n "s/^ *Rank  *Exact  *Wide  *//p" | tr -s " "
	} &&
	prints "2 2.51 too few runs" verdict 200 201 &&
	prints "3 1.25 fresh" verdict 1 100 900 &&
	prints "3 0.80 fresh" verdict 1 64 900 &&
	prints "3 1.26 stale pipeline.cal is handwritten, and is left as it is" verdict 1 101 900 &&
	prints "4 0.79 stale pipeline.cal is handwritten, and is left as it is" verdict 1 62 65 900 &&
	test_cmp "$CAL/pipeline.cal" pipeline.cal
'

test_expect_success 'growth is fitted by relative error, with no negative coefficient' '
	awk -v OFS="	" -v OFMT=%.15g "BEGIN {
		for (n = 100; n <= 1600; n *= 2) print \"linear\", n, 5 + n / 4
		for (n = 100; n <= 1600; n *= 2) print \"sorting\", n, 7 + 2 * n * log(n) / log(2)
		for (n = 100; n <= 1600; n *= 2) print \"square\", n, 1234567 + 3 * n * n
		for (n = 100; n <= 1600; n *= 2) print \"cube\", n, n ^ 3 / 3e9
		for (n = 1; n <= 4; n++) print \"falling\", n, (n == 1 ? 2 : n == 2 ? 1 : 0)
	}" | "$TOOL" growth | cut -f 2 >actual &&
	cat >expect <<-\EOF &&
	5.00000+0.250000*$n
	7.00000+2.00000*$n*log2($n)
	1234570+3.00000*$n^2
	0+0.000000000333333*$n^3
	0.461538+0*$n
	EOF
	test_cmp expect actual
'

test_expect_success 'from four noisy sizes, growth is unbiased at four times the largest, and knows its doubt' '
	awk -v count=48 -f "$CAL/noisy-growth.awk" | "$TOOL" growth >fits &&
	awk -f "$CAL/noisy-growth.awk" fits >figures &&
	read -r bias error held width <figures &&
	cat figures &&
	awk "BEGIN { exit !($bias ^ 2 < 0.02 ^ 2 && $error < 0.06 && $held >= 0.9 && $width < 0.25) }"
'

# steadied LINE...: on one line
steadied () {
	printf '%s\n' "$@" | tr ' ' '\t' | awk -v path=there -f "$ROOT/scripts/lib/passport/steady.awk" |
	tr '\t' ' ' | paste -s -d ';' -
}

test_expect_success 'a run is scaled by the references beside it; on a busy machine, without its waits' '
	prints "run Exact 2 6 60;run Exact 3 7 70;reference 10 there;drift 1 2" steadied "beside 10 9 0" \
		"beside 10 9 0" "run Exact 2 6 90 1 0" "beside 20 9 0" "run Exact 3 7 140 1 0" "beside 20 9 0" \
		"beside 10 9 0" &&
	prints "run Exact 1 5 100;reference 20 there;drift 1 1" steadied "beside 20 10 10" \
		"run Exact 1 5 300 50 200" "beside 20 10 10"
'

test_expect_success 'the ranges of the stages add up, if each has one' '
	cat >ranged.cal <<-\EOF &&
	box A : input.(i) -> output.(o), expected behavior.(b) = {(Time,10),(TimeRange,8,15)} subset $b;
	box B : input.(i) -> output.(o), expected behavior.(b) = {(Time,200),(TimeRange,150,250)} subset $b;
	box C : input.(i) -> output.(o), expected behavior.(b) = (Time,1) in $b;
	synthesis J : observation.(m) = (Input,x,1,{}) in $m;
	net Partly = A .. C;
	net Both = A .. B;
	EOF
	prints "210 1/210 0 A:Exact:Here B:Exact:Here 158 265" planned --bound 0 ranged.cal &&
	prints "11 1/11 0 A:Exact:Here C:Exact:Here" planned --bound 0 --net Partly ranged.cal &&
	passport plan --bound 0 ranged.cal >out &&
	grep -F "A: Exact on Here, 10 ms (8 to 15)" out &&
	grep -x "latency  *210 ms (158 to 265)" out &&
	passport eval ranged.cal | grep -xF "(Predicted,LatencyHigh,265)"
'

test_expect_success 'every kind of knob, and an option, goes from a plan through an offer and back' '
	printf "%s\t%s\n" "a,b.c:1:2@f,modulo,3/4,extrapolate" 0123456789abcdef0123 a.c:2,modulo,1/2,hold "" \
		a.c:3,modulo,1/2,extrapolate,min-trips:9 "" a.c:4,cap,40 0123456789abcdef4567 \
		a.c:5:19,constant,1e-3 "" a.c:6:3,every,4,scale:2 "" a.c:7:1,fast-math "" \
		"FLAGS=-DA=\"b, \\c\"" option QUIET= option | sort >expect &&
	{ sed "s/^/knob	Fast	/" expect && printf "%s\n" "name B" "sizes bytes" "time Exact 1 9" \
		"fit time Exact 9 1 0 0 0" "fit time Fast 1 1 0 0 0" "fit output Exact 1 1 0 0 0" \
		"fit output Fast 1 1 0 0 0" | tr " " "\t"; } |
	awk -f "$ROOT/scripts/lib/passport/box-passport.awk" >kinds.cal &&
	echo "synthesis J : observation.(m) = (Input,x,1,{(Size,0,1)}) in \$m; net N = B;" >>kinds.cal &&
	passport plan --out kinds --bound 0 kinds.cal &&
	"$TOOL" plan read kinds/N/B/plan.conf | sort >actual &&
	test_cmp expect actual &&
	sed "s/\"cap,40\"/40/" kinds.cal >bad.cal &&
	refused "bad.cal:.*is not (Knob,\"place\",\"setting\")" plan --out kinds --bound 0 bad.cal
'

test_expect_success 'a time leaves out the extreme runs, and its error does not' '
	printf "run\tExact\t1\t100\t%s\n" 30 1 10 90 20 >runs &&
	awk -v cores=1 -f "$ROOT/scripts/lib/passport/figures.awk" runs | grep ^time >time &&
	prints 20 cut -f 4 time &&
	prints 0.5204 awk -f "$ROOT/scripts/lib/passport/scatter.awk" runs
'

test_expect_success 'growth can be held to that of another' '
	printf "k\t%s\t%s\n" 1 1 2 4 3 9 4 16 >squares &&
	for fastest in 1 "\$n" "\$n^2" "\$n^3"
	do
		"$TOOL" growth "$fastest" <squares | cut -f 3 || return 1
	done >actual &&
	printf "%s\n" "\$n" "\$n" "\$n^2" "\$n^2" >expect &&
	test_cmp expect actual
'

test_done
