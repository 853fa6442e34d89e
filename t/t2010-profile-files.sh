#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck disable=SC2016,SC2034 # test bodies are expanded when they run

test_description='merging and printing profile files'

# shellcheck source=test-lib.sh
. "$(dirname "$0")/test-lib.sh"
# shellcheck source=lib-files.sh
. "$ROOT/t/lib-files.sh"

# profile NAME RECORD...: adds a file to the directory "runs".
profile () {
	name=$1 && shift &&
	mkdir -p runs &&
	test_when_finished 'rm -rf runs' &&
	records 'perforate-profile;1' "$@" end >"runs/$name.profile"
}

# columns_are FIELDS ROW...: with $options, the TSV has these rows.
# shellcheck disable=SC2086 # several options, or none
columns_are () {
	fields=$1 && shift &&
	records "$@" >expect &&
	"$TOOL" profile --format tsv ${options-} runs >table &&
	sed '1d; /^#/d' table | cut -f "$fields" >actual &&
	test_cmp expect actual
}

profile_refused () {
	fails_with 1 "$1" profile runs
}

# Two seconds, at 1000 ticks a second.
process='process;7;2000;2000000000;0;100'
unit='unit;profile;/s/build;/s/a.c'

nest () {
	profile 1 "$process" "$unit" \
		'loop;1;10;1000;/s/a.c;3;2;f;1;0;aa;counted,sums;' \
		'loop;10;12345;500;/s/a.c;4;3;f;2;1;bb;-;it calls setjmp' \
		'loop;0;0;0;/s/a.c;9;2;unused;1;0;cc;io;' \
		'loop;1;2;0;/usr/include/b.h;5;1;g;1;0;dd;library;' \
		'loop;2;4;1500;/s/a.c;20;2;main;1;0;ee;-;'
}

test_expect_success 'the TSV ranks the loops that ran' '
	nest &&
	records \
		"loop;function;depth;entries;iterations;seconds;coverage;amdahl;statements;eligible;notes;shape;parent;units;reason" \
		"a.c:20:2@main;main;1;2;4;1.500000000;0.750000;2.2857;-;yes;-;ee;-;a.c;-" \
		"a.c:3:2@f;f;1;1;10;1.000000000;0.500000;1.6000;-;yes;counted,sums;aa;-;a.c;-" \
		"a.c:4:3@f;f;2;10;12345;0.500000000;0.250000;1.2308;-;no;-;bb;a.c:3:2@f;a.c;it calls setjmp" \
		"/usr/include/b.h:5:1@g;g;1;1;2;0.000000000;0.000000;1.0000;-;yes;library;dd;-;a.c;-" \
		"# loops: 5 found, 4 executed, 3 profiled" "# seconds: 2.000000000" "# statements: 0" \
		>expect &&
	"$TOOL" profile --format tsv --cores 4 runs >table &&
	head -n 8 table | cut -f 1-15 >actual &&
	test_cmp expect actual
'

test_expect_success 'the text nests loops as the source does, and --all adds the loops that never ran' '
	nest &&
	sed "s/^|//" >expect <<-EOF &&
	|rank  coverage  seconds   self  entries  iterations  trips  loop
	|   1     75.0%    1.500  1.500        2           4    2.0  a.c:20:2@main
	|   2     50.0%    1.000  0.500        1          10   10.0  a.c:3:2@f
	|   3     25.0%    0.500  0.500       10       12345   1234    a.c:4:3@f
	|   5      0.0%    0.000  0.000        0           0      -  a.c:9:2@unused
	|   4      0.0%    0.000  0.000        1           2    2.0  /usr/include/b.h:5:1@g
	EOF
	"$TOOL" profile --all --cores=4 runs >out &&
	head -n 6 out >actual &&
	test_cmp expect actual &&
	grep "cannot be perforated: it calls setjmp" out
'

test_expect_success 'in count mode, coverage is the share of statements' '
	profile 1 "process;7;1;1;400;0" "unit;count;/s;/s/a.c" "loop;1;10;100;/s/a.c;3;2;f;1;0;aa;-;" &&
	columns_are 6,7,9 "-;0.250000;100" &&
	grep -x "# statements: 400" table
'

test_expect_success 'a switch build has only a total' '
	profile 1 "process;7;1;1;400;0" "unit;switch;/s;/s/a.c" &&
	"$TOOL" profile --format tsv runs >table &&
	grep -x "# statements: 400" table &&
	grep -x "# loops: 0 found, 0 executed, 0 profiled" table
'

test_expect_success 'threads do not lift coverage above 1' '
	profile 1 "$process" "$unit" "loop;2;2;3000;/s/a.c;3;2;f;1;0;aa;-;" &&
	columns_are 6,7 "3.000000000;1.000000"
'

test_expect_success 'the copies of a loop are one loop, refused if any is' '
	profile 1 "$process" \
		"unit;profile;/s;/s/z.c" "loop;1;10;100;/s/h.h;3;2;f;1;0;aa;counted,strided;" \
		"loop;1;1;10;/s/h.h;3;2;g;1;0;aa;-;" "loop;2;20;200;/s/h.h;3;2;f;1;0;aa;counted,strided;" \
		"unit;profile;/s;/s/sub/a.c" "loop;4;40;400;/s/h.h;3;2;f;1;0;aa;counted,io;why" &&
	columns_are 1,4-6,10,11,14,15 \
		"h.h:3:2@f;7;70;0.700000000;no;counted,io;sub/a.c|z.c;why" \
		"h.h:3:2@g;1;1;0.010000000;yes;-;z.c;-"
'

test_expect_success 'a copy inside another does not count twice' '
	profile 1 "$process" "$unit" "loop;1;2;1000;/s/a.c;3;2;f;1;0;aa;-;" \
		"loop;2;4;900;/s/a.c;3;2;f;2;1;aa;-;" &&
	columns_are 3-6,13 "1;3;6;1.000000000;-"
'

test_expect_success 'runs add up, each at its own rate of ticks' '
	profile 1 "$process" "$unit" "loop;1;10;1000;/s/a.c;3;2;f;1;0;aa;-;" &&
	profile 2 "process;8;8000;2000000000;0;100" "$unit" "loop;1;10;2000;/s/a.c;3;2;f;1;0;aa;-;" &&
	columns_are 4-7 "2;20;1.500000000;0.375000"
'

test_expect_success 'the shared objects of a process share its time; a reused id does not' '
	profile main "process;7;1;3000000000;100;1000000000" "unit;count;/s;/s/a.c" &&
	profile early "process;7;1;500000000;20;1500000000" "unit;count;/s;/s/b.c" &&
	profile late "process;7;1;500000000;3;3000000000" "unit;count;/s;/s/b.c" &&
	"$TOOL" profile --format tsv runs >table &&
	grep -x "# seconds: 3.000000000" table &&
	grep -x "# statements: 123" table &&
	profile again "process;7;1;2000000000;0;9000000000" "unit;count;/s;/s/a.c" &&
	"$TOOL" profile --format tsv runs | grep -x "# seconds: 5.000000000"
'

test_expect_success 'the root is a whole folder, not a common prefix' '
	profile 1 "$process" "unit;profile;/s/lib;/s/lib/a.c" "loop;1;1;1;/s/lib/a.c;3;2;f;1;0;aa;-;" \
		"unit;profile;/s/lib;/s/lib2/b.c" &&
	columns_are 1 "lib/a.c:3:2@f" &&
	(options="--root /s/lib/" && columns_are 1 "a.c:3:2@f") &&
	(options="--root /s/li" && columns_are 1 "/s/lib/a.c:3:2@f")
'

test_expect_success '--root may be relative' '
	profile 1 "$process" "$unit" "loop;1;1;1;$(pwd -P)/a.c;3;2;f;1;0;aa;-;" &&
	(options="--root ." && columns_are 1 "a.c:3:2@f")
'

test_expect_success 'odd names neither break a row nor hide it' '
	profile 1 "$process" "unit;profile;/s\\t;/s\\t/a.c" \
		"loop;1;1;1;/s\\t/#é a\\tb\\\\n\\n.c;3;2;f;1;0;aa;-;" &&
	columns_are 1,2 "./#é a\\tb\\\\n\\n.c:3:2@f;f"
'

test_expect_success 'unknown records, fields, notes and files are passed over, as is CRLF' '
	profile 1 "$process;more" "novelty;1" "$unit;more" "loop;1;1;1;/s/a.c;3;2;f;1;0;aa;new,io;;more" &&
	sed -i "s/\$/\r/" runs/1.profile &&
	echo junk >runs/2.partial &&
	columns_are 1,10,11 "a.c:3:2@f;yes;io"
'

test_expect_success 'a file cut at any byte is named as truncated, and nothing is printed' '
	profile 1 "$process" "$unit" &&
	profile 2 "$process" "$unit" "loop;1;1;1;/s/a.c;3;2;f;1;0;aa;-;" &&
	cp runs/2.profile whole &&
	for size in $(seq 0 $(($(wc -c <whole) - 2)))
	do
		head -c "$size" whole >runs/2.profile &&
		profile_refused "the profile is truncated" &&
		grep -q runs/2.profile err || return 1
	done
'

test_expect_success 'modes do not mix' '
	profile 1 "$process" "$unit" &&
	profile 2 "$process" "unit;count;/s;/s/a.c" &&
	profile_refused "runs/2.profile:3: mode=count cannot be merged with mode=profile"
'

test_expect_success 'a bad record is reported with its line and field' '
	profile 1 "$process" "$unit" "loop;1;-1;1" &&
	profile_refused "1.profile:4: the iterations must be a whole number" &&
	profile 1 "$process" "$unit" "loop;1;1;1;/s/a.c;3" &&
	profile_refused "1.profile:4: the record ends before its column" &&
	profile 1 "$process" "$unit" "loop;1;1;1;/s/a.c;3;2;f;2;1;aa;-;" &&
	profile_refused "1.profile:4: the parent, 1, is not an earlier loop" &&
	profile 1 "$process" "loop;1" &&
	profile_refused "before the first ${Q}unit$Q" &&
	profile 1 "$process" end "$process" &&
	profile_refused "1.profile:4: a record after ${Q}end$Q"
'

test_expect_success 'profiles that version 0.1.0 wrote give the table that it gave' '
	for kind in time count
	do
		saved=$FIXTURES/profiles/format-1-$kind &&
		"$TOOL" profile --format tsv --cores 4 "$saved" >table &&
		head -n "$(wc -l <"$saved.tsv")" table | cut -f 1-15 >actual &&
		test_cmp "$saved.tsv" actual || return 1
	done
'

test_expect_success 'the saved memory of a process that was killed opens' '
	"$TOOL" profile --format tsv "$FIXTURES/profiles/format-3" >table &&
	records "a.c:10:2@main;1;4;112" "a.c:5:2@sweep;4;28;88" >expect &&
	sed -n 2,3p table | cut -f 1,4,5,9 >actual &&
	test_cmp expect actual
'

test_expect_success 'other formats are refused' '
	profile 1 &&
	records "perforate-profile;4" end >runs/1.profile &&
	profile_refused "1.profile:1: format 4" &&
	echo "export PATH" >runs/1.profile &&
	profile_refused "1.profile:1: not a profile"
'

test_expect_success 'an empty directory says why it may be' '
	mkdir empty &&
	fails_with 1 "was not compiled with the plugin" profile empty
'

test_expect_success 'wrong usage has status 2' '
	fails_with 2 "no such directory" profile absent &&
	fails_with 2 "--cores must be" profile --cores 0 . &&
	fails_with 2 "--cores must be" profile --cores 2x . &&
	fails_with 2 "--format must be" profile --format xml . &&
	fails_with 2 "usage:" profile --colour . &&
	fails_with 2 "usage:" profile
'

test_expect_success '100,000 loops are merged and ranked' '
	profile 1 "$process" "$unit" "$(seq 100000 | sed "s|.*|loop;1;1;&;/s/a.c;&;2;f;1;0;aa;-;|")" &&
	cp runs/1.profile runs/2.profile &&
	"$TOOL" profile --format tsv runs >table &&
	grep -x "# loops: 100000 found, 100000 executed, 100000 profiled" table &&
	test "$(sed -n 2p table | cut -f 1,4)" = "$(records "a.c:100000:2@f;2")"
'

test_done
