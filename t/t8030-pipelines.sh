#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck disable=SC2016,SC2034 # test bodies are expanded when they run

test_description='real programs are measured, run as a pipeline, and refined'

# shellcheck source=test-lib.sh
. "$(dirname "$0")/test-lib.sh"
# shellcheck source=lib-plugin.sh
. "$ROOT/t/lib-plugin.sh"
# shellcheck source=lib-search.sh
. "$ROOT/t/lib-search.sh"
# shellcheck source=lib-passport.sh
. "$ROOT/t/lib-passport.sh"
# shellcheck source=lib-batch.sh
. "$ROOT/t/lib-batch.sh"
# shellcheck source=lib-slurm.sh
. "$ROOT/t/lib-slurm.sh"

WORK=$(knob "$CAL/stage.c" work)
FRAGILE=$(knob "$CAL/stage.c" fragile)

# new_stage DIRECTORY GAIN
new_stage () {
	mkdir "$1" &&
	cp "$CAL/stage.c" "$1" &&
	for count in 1 2 3 4
	do
		yes 1.000000 | head -n $count >"$1/$count.txt" || return 1
	done &&
	cat >"$1/${1##* }.conf" <<-EOF
	build = "gcc -O2 -DGAIN=$2 -o stage stage.c -lm";
	run = "./stage \"\$INPUT\"";
	inputs = { train = ["1.txt", "2.txt"]; validate = ["3.txt", "4.txt"]; };
	EOF
}

# handwritten BOX DIRECTORY VARIANT:MS:LOSS:KNOB:RATE...: Exact takes 100 ms
handwritten () {
	box=$1 directory=$2 && shift 2 &&
	echo "box $box : input.(i), execenv.(e) -> output.(o), expected behavior.(b) =" &&
	echo "\$i subset \$o (Selected,Exact) in \$e => (Time,100) in \$b" &&
	printf '%s\n' "$@" | awk -F : 'NF {
		printf "(Offer,%s,{(Perforate,\"%s:%s\",Modulo,%s)}) in $b\n", $1, $4, $5, $6
		printf "(Selected,%s) in $e => (Time,%s) in $b, (Loss,%s) in $b\n", $1, $2, $3
	}' &&
	echo "; synthesis Commands : configuration.(c) = (Application,$box,\"$directory/${directory##* }.conf\") in \$c;"
}

# observed PATTERN: how many of the observations in "home" match
observed () {
	passport eval home/observations.cal | grep -c -e "$1"
}

test_expect_success 'set up' '
	new_stage "my first" 1 && new_stage second 3 &&
	cat >job.cal <<-\EOF
	synthesis Job : observation.(m) = (Input,three,1,{(Size,0,27),(File,"my first/3.txt")}) in $m;
	net Chain = First .. Second;
	EOF
'

test_expect_success 'measure writes a box with the plans of its search, and a unit' '
	search --only "$WORK" --exclude "$FRAGILE" --margin 1 "my first/first.conf" 0.12 >/dev/null &&
	passport measure --rounds 1 "my first/first.conf" >written &&
	has_lines 2 written &&
	passport measure --rounds 3 second/second.conf 2>err &&
	grep "Second offers no perforations" err &&
	prints "timing second, round 3" sed -n "/, round [3-9]/p" err &&
	passport eval --details job.cal perforate-passports/*.cal >out &&
	grep "^//   (Offer,Level1_....,{.*(Perforate,\"$WORK:2@share_done\",.*(Shape," out &&
	grep -xF "//   (Fitted,27,9,36)" out &&
	grep -xF "(Predicted,Latency,540)" out &&
	grep -xF "(Predicted,LatencyHigh,540)" out &&
	grep -xF "//   (Size,0,27)" out &&
	grep -xF "//   (Trips,\"$WORK:2@share_done\",200000)" out &&
	grep "^//   (LoopTime,\"$WORK:2@share_done\",[1-9]" out &&
	grep -F "(Node,\"$(uname -n)\"),(Capacity," perforate-passports/node-*.cal
'

test_expect_success 'sizes may be stated, and a prediction beyond them has a warning' '
	passport_by_real_clock measure --rounds 1 --out stated --name Stated --threaded \
		$(seq 4 | sed "s,.*,--input=second/&.txt=&00,") second/second.conf &&
	prints 4 grep -c "^//= time	Exact	[1-4]00	[0-9.]*[1-9]" stated/Stated.cal &&
	echo "resource Eight : hwprops.(h) = {(Node,big),(DataParallelism,8)} subset \$h;
		resource One : hwprops.(h) = (Node,small) in \$h;
		synthesis J : observation.(m) = (Input,a,1,{(Size,0,?n)}) in \$m; net N = Stated;" >stated.cal &&
	passport eval --set n=1600 stated.cal stated/Stated.cal >out 2>err &&
	grep "warning: Stated was fitted to sizes from 100 to 400, and is extrapolated to 1600" err &&
	grep "^(Stage,Stated,Exact,Eight," out &&
	echo "net Both = First .. Stated;" >both.cal &&
	ends_with 1 "missing: .*InBytes.* at Stated" check --set n=9 stated.cal stated/Stated.cal both.cal \
		perforate-passports/First.cal &&
	refused "needs inputs of 4 different sizes" measure --input second/1.txt second/second.conf &&
	refused "a size for every --input, or for none" measure --input second/1.txt=5 --input second/2.txt second/second.conf
'

# rounds_after FACTOR: how many there are, if the first takes so many times as long as the others
rounds_after () {
	(export FIRST_ROUND="$1" && passport measure --out scattered uneven/uneven.conf >written 2>err) &&
	grep -c "^timing uneven, round " err
}

# After N rounds the error is (FACTOR - 1) / (FACTOR - 1 + N), and 3% is sought.
test_expect_success 'times that scatter get more rounds' '
	new_stage uneven 1 &&
	prints 5 rounds_after 1 &&
	prints 6 rounds_after 1.17 &&
	prints 8 rounds_after 10 &&
	refused "rounds needs a whole number" measure --rounds 0 uneven/uneven.conf
'

# The references are runs 2 to 10, and their median takes 1.6 times as long as without any drift.
test_expect_success 'a drift of the machine bends no curve, and widens the range' '
	(export DRIFT=0.1 && passport measure --rounds 1 --out scattered uneven/uneven.conf 2>err) &&
	echo "synthesis J : observation.(m) = (Input,a,1,{(Size,0,?n)}) in \$m; net N = Uneven;" >uneven.cal &&
	prints "288 1/288 0 Uneven:Exact:Here 216 360" \
		planned --out scattered --bound 0 --set n=18 uneven.cal scattered/Uneven.cal &&
	prints "2304 1/2304 0 Uneven:Exact:Here 1600 15552/5" \
		planned --out scattered --bound 0 --set n=144 uneven.cal scattered/Uneven.cal &&
	prints 1.txt sh -c "ls scattered/reference-inputs/Uneven/*"
'

test_expect_success 'times that do not follow the size get a warning' '
	! grep "does not grow steadily" err &&
	(export ODD_SIZE=18 && passport measure --rounds 1 --out scattered uneven/uneven.conf 2>err) &&
	grep "the time of uneven does not grow steadily" err
'

test_expect_success 'an option is offered, and set for the run, if the application declares it' '
	new_stage optional "\$GAIN" &&
	mkdir -p found/front &&
	printf "%s\toption\n" GAIN=1 | "$TOOL" plan write >found/front/1.conf &&
	printf "%s\toption\n" OTHER=1 | "$TOOL" plan write >found/front/2.conf &&
	printf "%s\t%s\t%s\t%s\t%s\n" kind verdict speedup plan qos perforation ok 2 front/1.conf 0 \
		perforation ok 3 front/2.conf 0 >found/front.tsv &&
	echo "options = ({ name = \"GAIN\"; values = [2, 1]; });" >>optional/optional.conf &&
	passport measure --rounds 1 --search found --out found optional/optional.conf 2>err &&
	grep "2.conf is not offered, for it sets OTHER" err &&
	echo 0.5 >half.txt &&
	echo "synthesis J : observation.(m) = (Input,a,1,{(Size,0,9),(File,\"half.txt\")}) in \$m;
		net N = Optional;" >optional.cal &&
	passport run --bound 1 --out found --format tsv optional.cal found/Optional.cal >out &&
	prints 0.500000 cat found/N/run-outputs/1 &&
	grep -x "measured_loss	1" out &&
	grep "^adjusted_latency_high	[0-9]" out
'

test_expect_success 'a what-if shares the hot loops among all processors' '
	echo "resource Eight : hwprops.(h) = {(Node,big),(DataParallelism,8)} subset \$h;" >eight.cal &&
	latency () {
		passport plan --bound 0 --out imagined "$@" job.cal eight.cal perforate-passports/[FS]*.cal |
		awk "\$1 == \"latency\" { print \$2 }"
	} &&
	holds "$(latency --what-if) < $(latency) / 1.5"
'

test_expect_success 'run builds the plan, and verifies it end to end' '
	passport run --bound 0.12 job.cal perforate-passports/*.cal >out &&
	grep "First: Level" out &&
	grep "the plan is verified" out &&
	grep "The end-to-end loss is .*, within the bound of 0.12" out &&
	grep "At the speed that the machine had meanwhile, the prediction is [0-9.]* ms (" out &&
	has_lines 3 perforate-passports/Chain/run-outputs/1 &&
	passport plan --bound 0.12 job.cal perforate-passports/[FSn]*.cal >out &&
	grep "the plan is verified" out
'

test_expect_success 'a plan that loses more than its estimate is excluded, and another is tried' '
	{ handwritten First "my first" "Half:40:0.1:$WORK:1/2" &&
	handwritten Second second "Half:50:0.1:$WORK:1/2"; } >boxes.cal &&
	passport run --out home --bound 0.15 --format tsv job.cal boxes.cal >out 2>err &&
	grep -F "the loss of (Pipeline,Chain,{(Build,First,Half)}) is 0.271, so planning again" err &&
	grep -x "stage	Second	Half	Here" out &&
	grep -x "measured_loss	0.1" out &&
	! grep adjusted out &&
	prints 0.900000 sort -u home/Chain/run-outputs/1 &&
	prints 5 observed "^(Done,(Build," &&
	prints 1 observed "^(Measured,(Build,First,Half),\".*\",1/10)" &&
	prints "150 1/150 1/10 First:Exact:Here Second:Half:Here" planned --out home --bound 0.15 job.cal boxes.cal &&
	prints "90 1/90 1/5 First:Half:Here Second:Half:Here" planned --out home --bound 0.3 job.cal boxes.cal
'

test_expect_success 'a variant that crashes is withdrawn, and after five more plans comes Exact' '
	rm -r home &&
	{ handwritten First "my first" "Broken:1:0.1:$FRAGILE:1/2" &&
	handwritten Second second $(seq 6 | sed "s,.*,V&:1&:0.1:$WORK:3/4,"); } >many.cal &&
	passport run --out home --bound 0.1 --format tsv job.cal many.cal >out 2>err &&
	prints 5 grep -c "so planning again" err &&
	grep "V5.* is 0.15, so falling back to Exact" err &&
	prints 2 grep -c "	Exact	" out &&
	prints 1 observed "^(Failed,(Build,First,Broken)," &&
	passport refine --out home many.cal >out &&
	grep "^Broken of First is withdrawn" out
'

test_expect_success 'an actor of the user carries its state from run to run' '
	cat >actor.cal <<-\EOF &&
	actor Counter : state.(s), component.(c) -> state.(s'"'"'), observation.(m) =
	  (CALReduce,+,(Runs),0,$n) in $s, $$T1 > $$T0, (Good) in $$Result =>
	    (Runs,$n+1) in $s'"'"', (Nth,$n+1,$c) in $m;
	EOF
	passport run --out home --bound 0 job.cal boxes.cal actor.cal &&
	prints 1 observed "^(Nth,1,(Build,First,Exact))" &&
	prints 1 observed "^(Nth,2,(Build,Second,Exact))"
'

test_expect_success 'what a run lacks is named' '
	sed "s/,(File,.*\")//" job.cal >fileless.cal &&
	refused "the input (Item,three,.* has no (File," run --out home --bound 0 fileless.cal boxes.cal &&
	refused "no passport says how to run Rank" run --out home --bound 0 --set n=1 "$CAL/pipeline.cal"
'

# runs_of UNIT MS: three, of Second on 18 bytes
runs_of () {
	echo "synthesis Seen : observation.(m) = (Data,d,{(Size,0,18)}) in \$m" &&
	seq 3 | sed "s/.*/(Done,(Build,Second,Exact),d,$1,o,&,&+$2) in \$m/" &&
	echo ";"
}

test_expect_success 'refine refits a generated box that is stale, or else its unit' '
	cp perforate-passports/Second.cal perforate-passports/node-*.cal . &&
	unit=$(sed -n "s/^resource \([^ ]*\) .*/\1/p" node-*.cal) &&
	runs_of "$unit" 5000 >slow.cal &&
	passport refine --out none Second.cal node-*.cal slow.cal >out &&
	grep "stale  *Second.cal is refitted" out &&
	test_cmp perforate-passports/Second.cal Second.cal.old &&
	passport refine --out none Second.cal node-*.cal slow.cal >out &&
	grep " fresh$" out &&
	{ runs_of Eight 5000 && runs_of "$unit" 20000; } >uneven.cal &&
	passport refine --out none Second.cal node-*.cal eight.cal uneven.cal >out &&
	grep "stale  *node-.*cal is refitted" out &&
	passport refine --out none Second.cal node-*.cal eight.cal uneven.cal >out &&
	prints 2 grep -c " fresh$" out
'

test_expect_success SLURM 'each node of Slurm gets a passport, and stages run on theirs' '
	test_when_finished stop_slurm &&
	make_plain_folder &&
	start_slurm &&
	passport_by_real_clock measure --rounds 3 --slurm --out cluster second/second.conf &&
	grep "(Node,\"n1\").*(DataParallelism,2),(Speed,[0-9.]*)" cluster/node-n1.cal &&
	before_run "my first/first.conf" "if test \"\$SLURMD_NODENAME\" != n2; then exit 9; fi" &&
	before_run second/second.conf "if test \"\$SLURMD_NODENAME\" != n1; then exit 9; fi" &&
	passport run --slurm --out cluster --bound 0 --place First=Node_n2 --place Second=Node_n1 \
		job.cal boxes.cal cluster/node-*.cal &&
	has_lines 3 cluster/Chain/run-outputs/1 &&
	ends_with 1 "First could not be run on Node_n1" run --srun --partition=none --out cluster --bound 0 \
		job.cal boxes.cal cluster/node-*.cal &&
	prints 3 grep -c "(SchedulerFault," cluster/observations.cal
'

test_done
