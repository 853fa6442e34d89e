#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck disable=SC2016,SC2034 # test bodies are expanded when they run

test_description='loop-profile.sh, from an application file or a directory'

# shellcheck source=test-lib.sh
. "$(dirname "$0")/test-lib.sh"
# shellcheck source=lib-search.sh
. "$ROOT/t/lib-search.sh"

loops () {
	"$ROOT/scripts/loop-profile.sh" "$@"
}

# application FOLDER BUILD RUN
application () {
	mkdir "$1" &&
	cp "$ROOT/doc/examples/pricer/pricer.c" "$1" &&
	echo '100 100 0.05 0.2 1' >"$1/book" &&
	printf '%s\n' 'source = { path = "."; };' "build = \"$2\";" "run = \"$3\";" 'cores = 6;' \
		>"$1/app.conf"
}

build='gcc -O1 -o pricer pricer.c -lm'
mkdir 'temporary files'
TMPDIR="$PWD/temporary files"
export TMPDIR

test_expect_success '--count gives the same report every time, for the cores of the file' '
	application "my app" "$build" "./pricer book" &&
	loops --count "my app/app.conf" >first &&
	loops --count "my app/app.conf" >second &&
	test_cmp first second &&
	grep "statements .* loop\$" first &&
	grep " 288000 .*pricer.c:49:2@average_price" first &&
	grep "bound: 6\$" first
'

test_expect_success 'the source view of an application reads the private copy' '
	application listed "$build" "./pricer book" &&
	loops --count --format source listed/app.conf >out 2>err &&
	grep "% .* 12000  *24.0 .* 49 |  *for (int fixing" out &&
	! grep warning err
'

test_expect_success 'the loop around an OpenMP region has the work of the whole team' '
	"$CC" -O2 -fopenmp -fplugin="$PLUGIN" -fplugin-arg-perforate-mode=count -o team \
		"$FIXTURES/profiles/team.c" &&
	PERFORATE_OUT=team.out ./team &&
	loops --outer --format tsv team.out >out &&
	is 1 "$(grep -c "team.c:.*@" out)" &&
	holds "$(awk -F "\t" "/team.c:7:/ { print \$7 }" out) > 0.99"
'

test_expect_success 'every option reaches the report of a directory' '
	cp -R "$FIXTURES/profiles/format-1-time" "it is; here" &&
	loops --format=tsv --cores 3 --top 1 --outer --all --clock wall --region-cost 0.5 \
		--root /src "it is; here" >out &&
	grep "^pricer/pricer.c:79:2@main" out &&
	grep -x "# cores: 3" out &&
	grep "^# top: 1 loops" out &&
	grep -x "# region cost: 0.500000000 given" out &&
	test_expect_code 2 loops --count "it is; here"
'

test_expect_success 'a wrong option is refused before anything is built' '
	application unbuilt "$build" true &&
	test_expect_code 2 loops --clock sun unbuilt/app.conf 2>err &&
	! grep building err &&
	test_expect_code 2 loops unbuilt/app.conf --top
'

test_expect_success 'a failed build or run leaves a log, and says where' '
	application bad-build "gcc absent.c" true &&
	test_expect_code 1 loops bad-build/app.conf 2>err &&
	grep "absent.c: No such" "$(sed -n "s/^perforate: the log is //p" err)" &&
	application bad-run "$build" "./pricer no-book" &&
	test_expect_code 1 loops bad-run/app.conf 2>err &&
	grep "no-book: No such" "$(sed -n "s/^perforate: the log is //p" err)"
'

test_expect_success 'the marker that 0.1.0 leaves of a killed process is a warning' '
	marker="touch \\\"\$PERFORATE_OUT/1-1.running\\\"" &&
	application half "$build" "./pricer book && $marker" &&
	loops half/app.conf 2>err &&
	grep "warning: figures are missing" err
'

test_done
