#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck disable=SC2016,SC2034,SC2317 # test bodies are expanded when they run

test_description='counts survive any ending'

# shellcheck source=test-lib.sh
. "$(dirname "$0")/test-lib.sh"
# shellcheck source=lib-guest.sh
. "$ROOT/t/lib-guest.sh"

BUILDS='profile-O2 count-O2'
build_each endings endings.c
test "$(id -u)" != 0 || test_set_prereq ROOT

# ends_with STATUS ARGUMENT...: leaves the table, and the report's warnings in "err".
ends_with () {
	code=$1
	shift
	rm -rf profile.d &&
	test_expect_code "$code" env PERFORATE_OUT=profile.d ./endings "$@" &&
	"$TOOL" profile --all --format tsv --region-cost 0 profile.d >table 2>err
}

# leaves STATUS COMMAND [MARK ENTRIES ITERATIONS]...
leaves () {
	# shellcheck disable=SC2086 # a scene and its argument
	ends_with "$1" $2 && shift 2 && has_counts "$@"
}

for ending in TERM:143 KILL:137 SEGV:139 abort:134 _exit:0 exec:0
do
	test_expect_success "exact counts, in a loop that ends by ${ending%:*}" '
		in_each_build leaves ${ending#*:} "in_loop ${ending%:*}" \
			CALLER 1 10 LEAVING 1 4 LEAF 14 98 &&
		grep "1 of the processes still run, or were killed" profile-O2/err
	'
done

test_expect_success 'a loop that was running has its statements' '
	cd count-O2 && test_when_finished "cd .." &&
	ends_with 137 in_loop KILL &&
	test "$(figures "$(marked LEAVING)" statements)" -gt \
		$(($(figures "$(marked LEAF)" statements) * 4 / 14))
'

for way in fork clone
do
	test_expect_success "workers that are made by $way, and end unseen" '
		in_each_build leaves 0 "pool $way" POOL 1 3 CALLER 5 400010 LEAF 400010 2800070
	'
done

test_expect_success ROOT 'a program that drops its privileges, and then makes a thread and a child' '
	in_each_build leaves 137 as_nobody CALLER 3 30 LEAF 30 210
'

test_expect_success 'one that can open no more files' '
	in_each_build leaves 137 without_descriptors CALLER 3 30 LEAF 30 210
'

test_expect_success 'a child that counts in the file of a parent that ends well' '
	in_each_build leaves 0 with_guest CALLER 2 20 LEAF 20 140 &&
	test_cmp /dev/null profile-O2/err
'

reports_on_itself () {
	ends_with 0 watched "\"$TOOL\" profile --format tsv profile.d >early 2>early.err" &&
	grep "still run" early.err &&
	test_cmp /dev/null err &&
	mv early table &&
	has_counts LEAVING 1 4 LEAF 4 28
}

test_expect_success 'a report on a program that is still running' '
	in_each_build reports_on_itself
'

# as_owner COMMAND...: bound by the modes of its own files, which root is not
as_owner () {
	test "$(id -u)" != 0 || set -- setpriv --bounding-set=-dac_override --inh-caps=-dac_override "$@"
	"$@"
}

# Under this limit on its size, the file has no spare room and must grow.
test_expect_success 'the file of a running program grows, but cannot be cut short by mistake' '
	cd count-O2 && test_when_finished "cd .." &&
	rm -rf profile.d &&
	(
		ulimit -f 1000 &&
		as_owner env PERFORATE_OUT=profile.d ./endings watched \
			"cp profile.d/*.profile copy && ! truncate -s 0 profile.d/*.profile"
	) &&
	mv -f copy profile.d/*.profile &&
	"$TOOL" profile --all --format tsv --region-cost 0 profile.d >table &&
	has_counts LEAVING 1 4 LEAF 4 28
'

# has_nearly STATUS SCENE MARK: it has most of the loop's 3,000,001 iterations, and a cost.
has_nearly () {
	ends_with "$1" "$2" &&
	figures "$(marked "$3")" iterations coverage >found &&
	cat found &&
	read -r iterations coverage <found &&
	test "$iterations" -ge 2850000 &&
	test "$iterations" -le 3000001 &&
	test "$coverage" != -
}

test_expect_success 'a long loop without calls keeps what it has done' '
	in_each_build has_nearly 139 long_loop LONG &&
	in_each_build has_nearly 139 long_nest CELLS_OF_NEST &&
	in_each_build has_nearly 0 handled LONG
'

test_expect_success 'a time that was never read is shown as unknown' '
	cd profile-O2 && test_when_finished "cd .." &&
	ends_with 139 untimed &&
	prints "1 - - -" figures "$(marked WALK)" entries seconds coverage parallel &&
	"$TOOL" profile --region-cost 0 profile.d >text &&
	grep "? .*$(marked WALK)" text
'

test_expect_success 'a program that runs no loop leaves nothing, and the report says so' '
	profile-O2/endings idle &&
	count-O2/endings idle &&
	! test -e perforate.out &&
	test_expect_code 1 "$ROOT/scripts/loop-profile.sh" perforate.out 2>err &&
	grep "perforate.out: there is no profile" err
'

test_expect_success 'an image that is cut short or scribbled on never crashes the reader' '
	mkdir damaged &&
	(ulimit -f 1000 && cd profile-O2 && ends_with 137 in_loop KILL) &&
	head -c 20000 profile-O2/profile.d/*.profile >damaged/1.profile &&
	test_expect_code 1 "$TOOL" profile damaged 2>err &&
	grep "1.profile: the profile is truncated" err &&
	for seed in $(seq 60)
	do
		perl -0777 -pe "srand $seed; for my \$n (1 .. 3) {
			substr(\$_, 4096 * int(rand(length() / 4096)) + rand 72, 1) = chr rand 256
		}" profile-O2/profile.d/*.profile >damaged/1.profile &&
		{ "$TOOL" profile --region-cost 0 damaged >/dev/null 2>&1 || test $? = 1; } ||
			return 1
	done
'

# is_within_truth: "truth" has each loop's mark, and the least and most of its two counts.
is_within_truth () {
	awk -F '[ \t]' '
		FILENAME ~ /victim/ { mark[FNR] = $NF; next }
		FILENAME == "table" { split($1, place, ":"); counts[mark[place[2]]] = $4 " " $5; next }
		{
			split(counts[$1], count, " ")
			if (count[1] + 0 < $2 || count[1] + 0 > $3 || count[2] + 0 < $4 || count[2] + 0 > $5) {
				print $0 ", but counted " counts[$1]
				wrong = 1
			}
			rows++
		}
		END { exit wrong || rows != 5 }' "$GUEST/victim.c" table truth
}

test_expect_success "${PROFILE_KILLS:=40} families, killed at random, have counts within the truth" '
	with_plugin "$CC" -O2 -pthread -o victim "$GUEST/victim.c" &&
	for seed in $(seq $PROFILE_KILLS)
	do
		rm -rf profile.d &&
		PERFORATE_OUT=profile.d ./victim $seed >truth &&
		"$TOOL" profile --format tsv --region-cost 0 profile.d >table 2>err &&
		is_within_truth || { cat err; echo "with seed $seed"; return 1; }
	done
'

test_done
