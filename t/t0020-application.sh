#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck disable=SC2016,SC2034 # test bodies are expanded when they run

test_description='application files become shell assignments'

# shellcheck source=test-lib.sh
. "$(dirname "$0")/test-lib.sh"
# shellcheck source=lib-files.sh
. "$ROOT/t/lib-files.sh"

test_expect_success 'every key reaches the scripts' '
	here=$(pwd -P)/full &&
	mkdir -p full/src &&
	touch full/a full/b full/c &&
	cat >full/coder.conf <<-\EOF &&
	format = 1;
	source = { path = "src/../src/"; };
	packages = ["ffmpeg", "libstdc++6"];
	configure = "./configure";
	build = "make coder";
	run = "./coder \"$INPUT\"";
	inputs = { train = ["a", "./b"]; validate = ["c"]; validate_args = "-n 5"; };
	qos = {
		extract = "psnr"; metric = "distortion"; weights = [2, 0.5];
		limits = ["size  within 1 %", "psnr over 30"];
	};
	cores = 4;
	EOF
	cat >expect <<-EOF &&
	app_name=${Q}coder$Q
	app_dir=$Q$here$Q
	app_source_kind=${Q}path$Q
	app_source=$Q$here/src$Q
	app_packages=${Q}ffmpeg libstdc++6$Q
	app_configure=$Q./configure$Q
	app_build=${Q}make coder$Q
	app_run=$Q./coder "\$INPUT"$Q
	app_alternatives=$Q$Q
	app_options=$Q$Q
	app_prepare=$Q$Q
	app_train=$Q$here/a
	$here/b$Q
	app_validate=$Q$here/c$Q
	app_train_args=$Q$Q
	app_validate_args=$Q	-n 5$Q
	app_extract=${Q}psnr$Q
	app_metric=${Q}distortion$Q
	app_compare=$Q$Q
	app_weights=${Q}2 0.5$Q
	app_better=$Q$Q
	app_limits=${Q}size within 1 %
	psnr over 30$Q
	app_cores=${Q}4$Q
	EOF
	"$TOOL" app full/coder.conf >actual &&
	test_cmp expect actual
'

test_expect_success 'build and run are enough' '
	application &&
	property_is source_kind path &&
	property_is source "$(pwd -P)" &&
	property_is metric "" &&
	property_is train ""
'

test_expect_success 'build and run are needed' '
	echo "build = \"make\";" >app.conf &&
	application_refused "app.conf: ${Q}run$Q is missing" &&
	echo "run = \"go\"; build = \" \";" >app.conf &&
	application_refused "app.conf:1: ${Q}build$Q is empty"
'

test_expect_success 'commands and paths stay text' '
	folder="it${Q}s \$(touch ran) é" &&
	mkdir "$folder" &&
	touch "$folder/\`in\` *" &&
	application "configure = \"$Q; touch ran; $Q\";" "inputs = { train = \"\`in\` *\"; };" &&
	mv app.conf "$folder" &&
	property_is configure "$Q; touch ran; $Q" "$folder/app.conf" &&
	property_is train "$(pwd -P)/$folder/\`in\` *" "$folder/app.conf" &&
	! test -e ran
'

test_expect_success 'a link to a file leads to the folder of the file' '
	mkdir real && application && mv app.conf real && ln -s real/app.conf link.conf &&
	property_is dir "$(pwd -P)/real" link.conf &&
	property_is name link link.conf
'

suggests () {
	application "$1" && application_refused "app.conf:3: unknown key '$2'; did you mean '$3'?"
}

test_expect_success 'an unknown key brings the nearest known one' '
	suggests "biuld = 1;" biuld build &&
	suggests "RUN = 1;" RUN run &&
	suggests "configuration = 1;" configuration configure &&
	suggests "inputs = { training = 1; };" inputs.training inputs.train &&
	suggests "extract = 1;" extract qos.extract &&
	suggests "qos = { cores = 1; };" qos.cores cores
'

test_expect_success 'a value of the wrong type is refused at its own line' '
	application "source = \"src\";" &&
	application_refused "app.conf:3: ${Q}source$Q must be a group" &&
	application "packages = [" "\"aa\"," "3" "];" &&
	application_refused "app.conf:5: ${Q}packages$Q must be a list of texts"
'

test_expect_success 'each alternative is a name and a command' '
	application "alternatives = ({ name = \"e-0.5\"; run = \"go\\n on\"; }," \
		"{ name = \"2\"; run = \"stop\"; });" &&
	property_is alternatives "$(printf "%s\n" "e-0.5 go\\n on" "2 stop")"
'

test_expect_success 'a faulty alternative is refused at its own line' '
	while IFS="|" read -r item cause
	do
		application "alternatives = ({ name = \"a\"; run = \"go\"; }," "$item);" &&
		application_refused "app.conf:4: $cause" || return 1
	done <<-EOF
	"fast"|each of ${Q}alternatives$Q must be { name
	{ name = "a"; run = "stop"; }|two alternatives are named ${Q}a$Q
	{ name = "very fast"; run = "go"; }|${Q}very fast$Q cannot name an alternative
	{ name = "-b"; run = "go"; }|$Q-b$Q cannot name an alternative
	{ name = "b"; run = " "; }|${Q}run$Q is empty
	{ name = "b"; }|${Q}run$Q is missing
	{ name = "b"; rnu = "go"; }|unknown key ${Q}rnu$Q; did you mean ${Q}run$Q?
	EOF
'

test_expect_success 'a newer format is refused before its keys are' '
	application "novelty = 1;" "format = 2;" &&
	application_refused "app.conf:4: format 2 needs a newer perforate" &&
	application "format = \"1\";" &&
	application_refused "${Q}format$Q must be a whole number"
'

test_expect_success 'a source is one folder or one package' '
	application "source = { debian = \"x264\"; };" &&
	property_is source_kind debian &&
	property_is source x264 &&
	application "source = { parsec = \"ferret\"; };" &&
	property_is source_kind parsec &&
	application "source = { debian = \"x264\"; path = \".\"; };" &&
	application_refused "exactly one of" &&
	application "source = { };" &&
	application_refused "exactly one of" &&
	application "source = { path = \"app.conf\"; };" &&
	application_refused "is not a folder"
'

test_expect_success 'a package name cannot pass for an option or for two names' '
	for name in "-o" "aa bb" "" "lib*"
	do
		application "packages = \"$name\";" &&
		application_refused "is not a package name" || return 1
	done &&
	application "packages = [\"aa\" \"bb\"];" &&
	application_refused "is a comma missing?"
'

test_expect_success 'a missing input is reported at its own line' '
	touch present &&
	application "inputs = { train = [" "\"present\"," "\"absent\"" "" "]; };" &&
	application_refused "app.conf:5: ${Q}inputs.train$Q: $(pwd -P)/absent: No such file"
'

test_expect_success 'prepared inputs need not exist, unless they are absolute' '
	application "inputs = { prepare = \"fetch\"; train = [\"x\", \"y z\"]; };" &&
	property_is prepare fetch &&
	property_is train "$(printf "x\ny z")" &&
	application "inputs = { prepare = \"fetch\"; train = \"$PWD/x\"; };" &&
	application_refused "No such file" &&
	application "inputs = { prepare = \"fetch\"; train = [\"x\" \"y\"]; };" &&
	application_refused "is a comma missing?"
'

test_expect_success 'a path is not empty, and has no tab or line break' '
	application "inputs = { train = \"\"; };" &&
	application_refused "empty path" &&
	application "inputs = { train = \"data\\test\"; };" &&
	application_refused "a tab or a line break"
'

test_expect_success 'validation needs training' '
	application "inputs = { validate = \"app.conf\"; };" &&
	application_refused "needs ${Q}inputs.train$Q"
'

test_expect_success 'a limit that could be misread is refused, with its line' '
	application "qos = { limits = \"energy within 0.01\"; };" &&
	application_refused "app.conf:3: bad limit ${Q}energy within 0.01$Q: ${Q}within$Q needs a share" &&
	application "qos = { limits = \"energy under 0,5\"; };" &&
	application_refused "has a comma" &&
	application "qos = { limits = \"energy < 5\"; };" &&
	application_refused "write it as" &&
	application "qos = { limits = [\"a under 1\" \"b under 2\"]; };" &&
	application_refused "is a comma missing"
'

test_expect_success 'a metric must be known, and have only its own keys' '
	application "qos = { metric = \"command\"; };" &&
	application_refused "needs ${Q}qos.compare$Q" &&
	application "qos = { better = [\"lower\", \"less\"]; };" &&
	application_refused "higher, lower or neither, not ${Q}less$Q" &&
	application "qos = { compare = \"cmp\"; };" &&
	application_refused "only for the metric ${Q}command$Q" &&
	application "qos = { metric = \"bcubed\"; weights = [1]; };" &&
	application_refused "only for the metric ${Q}distortion$Q" &&
	application "qos = { metric = \"distorsion\"; };" &&
	application_refused "unknown metric ${Q}distorsion$Q"
'

test_expect_success 'weights are not negative, nor all zero' '
	application "qos = { weights = [1, -0.5]; };" &&
	application_refused "cannot be negative" &&
	application "qos = { weights = [0, 0.0]; };" &&
	application_refused "needs a weight above 0"
'

test_expect_success 'the files that come with perforate are valid' '
	for file in "$ROOT"/conf/*.conf "$ROOT"/doc/examples/*/*.conf
	do
		"$TOOL" app "$file" || return 1
	done
'

test_expect_success 'init writes a file that builds and runs, and replaces none' '
	mkdir -p "new \"é\"/conf" && (
		cd "new \"é\"" &&
		echo "int main(void) { for (volatile int i = 0; i < 9; i++); }" >a.c &&
		"$ROOT/scripts/perforate" init conf/a.conf &&
		PERFORATE_BUILD=$BUILD "$ROOT/scripts/perforate" loops --format tsv conf/a.conf >table &&
		grep "^a.c:1:.*	1	1	9	" table &&

		: >CMakeLists.txt &&
		"$ROOT/scripts/perforate" init &&
		"$TOOL" app perforate.conf | grep "^app_configure=.cmake" &&
		: >small.in && : >dense.in && : >other.in &&
		sed -i "s/^# \([a-z]* = [({]\|	\|[)}];\)/\1/" perforate.conf &&
		"$TOOL" app perforate.conf | grep "^app_better=.lower" &&
		"$TOOL" app perforate.conf | grep "^app_options=.TOLERANCE" &&
		cp perforate.conf before &&
		test_expect_code 2 "$ROOT/scripts/perforate" init &&
		test_cmp before perforate.conf
	)
'

test_expect_success 'options take strings and numbers, from a file or from a flag' '
	cat >options.conf <<-\EOF &&
	build = "make"; run = "./a";
	options = ({ name = "N"; values = [8, 0.5, "x y", ""]; build = true; });
	EOF
	printf "app_options=${Q}N\tbuild\t=8\037=0.5\037=x y\037=$Q\n" >expect &&
	"$TOOL" app options.conf | grep ^app_options >actual &&
	test_cmp expect actual &&
	echo "app_options=$Q$("$TOOL" app --build-option "N=8,0.5,x y,")$Q" >actual &&
	test_cmp expect actual &&
	fails_with 2 "needs NAME=" app --option N
'

while IFS='|' read -r option cause
do
	test_expect_success "an option is refused: $cause" '
		printf "%s\n" "build = \"make\"; run = \"./a\";" "options = ($option);" >options.conf &&
		fails_with 2 "options.conf:2: " app options.conf &&
		grep -F "$cause" err
	'
done <<-\EOF
	"N"|must be { name
	{ name = "N"; }|values
	{ name = "N"; values = []; }|from 1 to 100 values
	{ name = "sub-me"; values = [1]; }|cannot name an option
	{ name = "INPUT"; values = [1]; }|since perforate sets it
	{ name = "N"; values = [1, "1"]; }|twice
	{ name = "N"; values = ["1" "2"]; }|is a comma missing
	{ name = "N"; values = [true]; }|a string or a number
	{ name = "N"; values = ["a\tb"]; }|cannot hold a tab
	{ name = "N"; values = [1]; }, { name = "N"; values = [2]; }|two options are named
EOF

test_done
