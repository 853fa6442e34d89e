#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck disable=SC2016,SC2034 # test bodies are expanded when they run

test_description='Whole searches: what is judged without an extractor, and what is left alone'

# shellcheck source=test-lib.sh
. "$(dirname "$0")/test-lib.sh"
# shellcheck source=lib-search.sh
. "$ROOT/t/lib-search.sh"

"$CC" -o without "$FIXTURES/search/without.c"
mkdir probe
case $("$TOOL" barrier "$(pwd -P)/probe") in
overlays) test_set_prereq OVERLAYS ;;
esac
case $(./without namespaces "$TOOL" barrier "$(pwd -P)/probe") in
landlock) test_set_prereq LANDLOCK ;;
esac

# program DIRECTORY STATEMENTS: they follow a loop whose "mean" is harmless to perforate, and
# whose "taken" is not
program () {
	new_project "$1" harmless &&
	cat >"$1/program.c" <<-EOF
	#include <time.h>
	#include "work.h"
	int main(int argc, char **argv)
	{
		double sum = 0;
		int taken = 0;
		for (int i = 0; i < 1000000; i++) {
			sum += sample(i);
			taken++;
		}
		const double mean = sum / taken;
		$2
	}
	EOF
}

# searched DIRECTORY RUN [OPTION...]: by the quickest method
searched () {
	directory=$1 run=$2 && shift 2 &&
	(cd "$directory" && search --classic --out "../$directory.out" --build make --run "$run" "$@" 5%) \
		>report 2>err
}

is_planned () {
	is program.c:7: "$(planned_loops "$1.out/plan.conf")"
}

# is_rejected DIRECTORY PATTERN
is_rejected () {
	is "" "$(planned_loops "$1.out/plan.conf")" && grep -e "$2" "$1.out/single.tsv"
}

test_expect_success 'times and dates are left out, and the exit status is the original one' '
	program timed "time_t now = time(0); printf(\"%smean %.6f, %ld\\n\", ctime(&now), mean, clock()); return 10;" &&
	searched timed ./program &&
	is_planned timed &&
	grep "judged: *stdout: mean$" err &&
	says "judged: *the exit status, which is 10" &&
	grep "left out: *stdout, as a time" err &&
	grep "^The worst item is off by" report &&
	program status "printf(\"%f\\n\", mean); return taken == 1000000;" &&
	searched status ./program &&
	is_rejected status "crash.*exit status 0, which is not the original"
'

test_expect_success 'a result that is seeded by the date is noise, and no time' '
	program seeded "printf(\"%f time %f\\n\", mean, 1.0 + (double)(time(0) / 86400 % 3));" &&
	searched seeded ./program &&
	says "Runs of the original differ .* most in time in stdout"
'

test_expect_success 'a file counts, in the tree and at $OUTPUT' '
	program files "printf(\"%f\\n\", mean); fprintf(fopen(argv[1], \"w\"), \"%d\\n\", taken);" &&
	searched files "./program count.txt" &&
	is_rejected files "	0.5	.*over-bound" &&
	searched files "./program \"\$OUTPUT\".txt" &&
	is_rejected files "	0.5	.*over-bound" &&
	says "judged: *\$OUTPUT.txt: a number"
'

test_expect_success 'a file that changes and cannot be read stops the search, and the example works' '
	program binary "puts(\"1\"); fwrite((double[]){mean, 0}, 8, 2, fopen(\"my state\", \"w\"));" &&
	test_expect_code 1 searched binary ./program &&
	grep "trials change my state" err &&
	eval "searched binary ./program $(grep -e "^  --extract" err)" &&
	is_planned binary &&
	test_expect_code 1 searched binary ./program --extract "cat my*" &&
	grep "reads text, and this is binary" err
'

test_expect_success 'lines that most trials fail on are named, and the suggestion works' '
	program counted "printf(\"took %d samples\\nmean %f\\n\", taken, mean);" &&
	searched counted ./program &&
	says "1 of 1 trials fail on the lines .took # samples. in stdout" &&
	eval "searched counted ./program $(sed -n "s/.*no part of the result, give: //p" report)" &&
	is_planned counted
'

test_expect_success 'results on stderr alone do not go unnoticed' '
	program stderr "puts(\"version 2\"); fprintf(stderr, \"total %.0f\\n\", sum);" &&
	test_expect_code 1 searched stderr ./program &&
	grep "add 2>&1" err
'

test_expect_success 'an old output never stands in for one that a trial did not write' '
	program stale "if (taken == 1000000) fprintf(fopen(\"result\", \"w\"), \"%f\\n\", mean);" &&
	(cd stale && make && ./program) &&
	searched stale ./program --extract "cat result" &&
	is_rejected stale "bad-output.*extract failed" &&
	sed -i "s/\"w\"/\"a\"/" stale/program.c &&
	searched stale ./program --extract "tail -n 1 result" &&
	is_rejected stale "bad-output.*result was not written"
'

test_expect_success 'limits and strings of arguments reach the search, the plan and the check' '
	program limited "printf(\"mean %f error %g\\n\", atof(argv[2]) * mean, (1000001 - taken) * 1e-12);" &&
	set -- limited "./program \$INPUT" --train-args "-n 2" --validate-args "-n 3" &&
	searched "$@" --limit "error under 1e-7" &&
	is_rejected limited "over-bound.*breaks the limit .error under 1e-7. on -n 2" &&
	searched "$@" --limit "error under 1e-6" --limit "mean within 1%" &&
	is_planned limited &&
	grep "^validated = true" limited.out/plan.conf &&
	grep "^-n 3	validation" limited.out/inputs.tsv &&
	sed -i "s/^run = .*/run = \".\/program \$INPUT\";/" limited/app.conf &&
	set -- --no-timing --train-args "-n 4" limited/app.conf limited.out/plan.conf &&
	"$ROOT/scripts/qos-check.sh" "$@" &&
	test_expect_code 1 "$ROOT/scripts/qos-check.sh" --limit "error under 1e-7" "$@" >tap &&
	grep "^not ok .*breaks the limit" tap
'

test_expect_success 'a copy of a training input validates nothing' '
	new_project twin harmless &&
	cp twin/1.in copy.in &&
	search --classic --out twin.out --validate copy.in twin/app.conf 5% >report &&
	says "copy.in is the same as a training input" &&
	grep "^validated = false" twin.out/plan.conf
'

# The input names the file that the program writes, and the build installs it.
reaching_project () {
	program "$1" "char path[4096]; FILE *out = fopen(fgets(path, 4096, fopen(argv[1], \"r\")), \"w\");
		if (!out) return perror(path), 1;
		if (taken == 1000000 || argc < 3) fprintf(out, \"%d\\n\", taken); else remove(\"none\");" &&
	mkdir "$1.mine" && echo precious | tee "$1.mine/result" >"$1.mine/program" &&
	printf %s "$PWD/$1.mine/result" >"$1/where" &&
	snapshot "$1.mine" >before
}

test_expect_success OVERLAYS 'what builds and trials write elsewhere is theirs alone, and is judged' '
	reaching_project far &&
	MINE=$PWD/far.mine && export MINE &&
	(cd far && search --classic --out ../far.out --build "make && install program \"\$MINE\"" \
		--run "\"\$MINE/program\" \"\$INPUT\"" --train where 5%) >report &&
	snapshot far.mine >after &&
	test_cmp before after &&
	says "judged: */.*far.mine/result: a number" &&
	is_rejected far "	0.5	.*over-bound"
'

test_expect_success LANDLOCK 'with Landlock alone such a write fails, and the search says why' '
	reaching_project locked &&
	(cd locked && test_expect_code 1 ../without namespaces "$ROOT/scripts/qos-search.sh" \
		--out ../locked.out --build make --run "./program where" 5%) 2>err &&
	grep "kept from writing outside its own folder" err &&
	snapshot locked.mine >after &&
	test_cmp before after
'

test_expect_success 'with neither, the search needs to be told to go on' '
	new_project bare harmless &&
	set -- ./without namespaces ./without landlock "$ROOT/scripts/qos-search.sh" \
		--classic --no-memcheck --out bare.out bare/app.conf 5% &&
	test_expect_code 2 "$@" 2>err &&
	grep -e --unconfined err &&
	test ! -e bare.out/work/builds/plain &&
	"$@" --unconfined >report &&
	grep "^Nothing confines" report &&
	grep "^Speedup" report
'

test_done
