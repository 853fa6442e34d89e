#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck disable=SC2016,SC2034 # test bodies are expanded when they run

test_description='libconfig files are read as their authors meant them, or refused'

# shellcheck source=test-lib.sh
. "$(dirname "$0")/test-lib.sh"
# shellcheck source=lib-files.sh
. "$ROOT/t/lib-files.sh"

test_expect_success 'a whole number serves where a fraction may' '
	application "qos = { weights = [1, 0.5, 2e-1, .25, 0x10, 3L]; };" &&
	property_is weights "1 0.5 0.2 0.25 16 3"
'

test_expect_success 'a fraction is not cut down to a whole number' '
	application "cores = 0.5;" &&
	application_refused "app.conf:3: ${Q}cores$Q must be a whole number"
'

test_expect_success 'integers beyond 32 bits keep their value' '
	application "qos = { weights = [5000000000, 4294967297]; };" &&
	property_is weights "5000000000 4294967297" &&
	application "cores = 4294967300;" &&
	application_refused "not 4294967300"
'

test_expect_success 'numbers beyond any range are refused' '
	application "cores = 99999999999999999999;" &&
	application_refused "app.conf:3: 99999999999999999999 does not fit" &&
	application "qos = { weights = [1e999]; };" &&
	application_refused "finite"
'

test_expect_success 'a leading zero does not mean octal' '
	application "cores = 010;" &&
	property_is cores 10
'

test_expect_success 'a number with a unit is named' '
	application "cores = 10%;" &&
	application_refused "app.conf:3: ${Q}10%$Q is not a number"
'

test_expect_success 'a byte-order mark is skipped' '
	application "cores = 3;" &&
	{ printf "\357\273\277" && cat app.conf; } >marked.conf &&
	property_is cores 3 marked.conf
'

test_expect_success 'UTF-16 is read in either byte order' '
	application "configure = \"café\";" &&
	for order in LE BE
	do
		{ printf "\357\273\277" && cat app.conf; } | iconv -f UTF-8 -t UTF-16$order >wide.conf &&
		property_is configure café wide.conf || return 1
	done
'

test_expect_success 'Latin-1 passes through' '
	application "$(printf "configure = \"caf\351\"; # \351")" &&
	property_is configure "$(printf "caf\351")"
'

test_expect_success 'a NUL is refused, as a byte and as an escape' '
	application && printf "cores = 1;\0" >>app.conf &&
	application_refused "app.conf:3: a NUL byte" &&
	application "configure = \"a\\x00b\";" &&
	application_refused "app.conf:3: a string cannot hold"
'

test_expect_success 'the last line may be a comment with no newline' '
	application && printf "cores = 3; # end" >>app.conf &&
	property_is cores 3
'

test_expect_success 'CRLF and CR are line ends, inside strings too' '
	application "# a comment" "configure = \"one" "two\";" &&
	sed "s/\$/\r/" app.conf >crlf.conf &&
	tr "\n" "\r" <app.conf >cr.conf &&
	property_is configure "$(printf "one\ntwo")" crlf.conf &&
	property_is configure "$(printf "one\ntwo")" cr.conf
'

test_expect_success 'escapes are those of libconfig, and other backslashes stay' '
	application "configure = \"\\x41\\t\\\"\\\\ \\. \\" "# /* kept\";" &&
	property_is configure "$(printf "A\t\"\\\\ \\\\. \\\\\n# /* kept")"
'

test_expect_success 'a no-break space is a blank' '
	application "$(printf "cores\302\240=\302\2403;")" &&
	property_is cores 3
'

test_expect_success 'a list may end with a comma, but not hold only one' '
	application "packages = [\"aa\", \"bb\", # more to come" "];" &&
	property_is packages "aa bb" &&
	application "packages = [,];" &&
	application_refused "app.conf:3: syntax error at $Q,$Q"
'

test_expect_success 'a long command may be written as several strings' '
	application "configure = \"one \"" "\"two\";" &&
	property_is configure "one two"
'

test_expect_success 'a missing comma is suspected when joined strings name no file' '
	touch a b &&
	application "inputs = { train = [\"a\" \"b\"]; };" &&
	application_refused "/ab: No such file or directory; is a comma missing" &&
	application "inputs = { train = [\"ab\", \"a\"]; };" &&
	application_refused "/ab: No such file or directory" &&
	! grep comma err
'

test_expect_success 'a missing comma between numbers is named' '
	application "qos = { weights = [1 2]; };" &&
	application_refused "app.conf:3: expected $Q,$Q or $Q]$Q, found ${Q}2$Q"
'

test_expect_success 'a list needs its brackets' '
	application "packages = \"aa\", \"bb\";" &&
	application_refused "app.conf:3: several values go in brackets"
'

test_expect_success 'a decimal comma is named wherever it can be told from a separator' '
	application "cores = 0,5;" &&
	application_refused "app.conf:3: a decimal comma; write the number as 0.5" &&
	application "qos = { weights = [0,05]; };" &&
	application_refused "as 0.05" &&
	application "qos = { weights = [0,5]; };" &&
	property_is weights "0 5"
'

test_expect_success 'what is never closed is reported where it opens' '
	application "/* oops" "cores = 2;" &&
	application_refused "app.conf:3: this comment is never closed" &&
	application "configure = \"oops;" "cores = 2;" &&
	application_refused "app.conf:3: this string is never closed" &&
	application "qos = {" "weights = 1;" &&
	application_refused "app.conf:3: this $Q{$Q is never closed" &&
	application "packages = [" "\"aa\");" &&
	application_refused "app.conf:4: found $Q)$Q, but the ${Q}[$Q of line 3"
'

test_expect_success 'a string that swallows the next line is blamed' '
	application "configure = \"oops;" "qos = { extract = \"cat it\"; };" &&
	application_refused "is the string of line 3 closed"
'

test_expect_success 'curly, single and missing quotes are named' '
	application "$(printf "configure = \342\200\234x\342\200\235;")" &&
	application_refused "app.conf:3: a curly quote" &&
	application "$(printf "configure = \"x\342\200\235;")" &&
	application_refused "a curly quote does not close it" &&
	application "configure = ${Q}x$Q;" &&
	application_refused "app.conf:3: a single quote" &&
	application "configure = cmake;" &&
	application_refused "app.conf:3: expected a value, found ${Q}cmake$Q" &&
	application "configure = café;" &&
	application_refused "app.conf:3: expected a value, found ${Q}café$Q"
'

test_expect_success 'a key with an accent is refused' '
	application "corés = 3;" &&
	application_refused "app.conf:3: syntax error at ${Q}corés$Q"
'

test_expect_success 'a key given twice is refused' '
	application "run = \"again\";" &&
	application_refused "app.conf:3: duplicate setting name at ${Q}run$Q"
'

test_expect_success 'a file that ends early, or has nothing, says so' '
	application "cores =" &&
	application_refused "app.conf:3: a value is missing" &&
	application "cores =" "configure = \"x\";" &&
	application_refused "app.conf:3: a value is missing" &&
	echo "# nothing" >app.conf &&
	application_refused "app.conf: the file has no settings"
'

test_expect_success 'a missing file and a directory are refused' '
	fails_with 2 "nowhere.conf: No such file" app nowhere.conf &&
	fails_with 2 ".: Is a directory" app .
'

test_expect_success 'includes, and the paths in them, start from the file that names them' '
	mkdir -p top/parts &&
	touch top/parts/input &&
	application "@include \"parts/first.conf\"" &&
	mv app.conf top &&
	printf "@include \"second.conf\" # no newline" >top/parts/first.conf &&
	echo "inputs = { train = \"input\"; };" >top/parts/second.conf &&
	property_is train "$(pwd -P)/top/parts/input" top/app.conf
'

test_expect_success 'errors give the right file and line, in an include and after it' '
	printf "\n\n\n\n\ncores = true;\n" >part.conf &&
	application "@include \"part.conf\"" &&
	application_refused "part.conf:6: " &&
	printf "\n\n\n\n\ncores = 1;\n" >part.conf &&
	application "@include \"part.conf\"" "configure = 1;" &&
	application_refused "app.conf:4: "
'

test_expect_success 'including a directory, a missing file or oneself is an error' '
	application "@include \".\"" &&
	application_refused "Is a directory" &&
	application "@include \"absent\"" &&
	application_refused "app.conf:3: cannot include" &&
	application "@include \"app.conf\"" &&
	application_refused "does a file include itself?"
'

test_expect_success 'lines are counted beyond 65535' '
	application && yes "" | head -n 70000 >>app.conf && echo "cores = 0;" >>app.conf &&
	application_refused "app.conf:70003: "
'

test_expect_success 'the limits are stated when they are passed' '
	yes "# filler" | head -c 1048577 >app.conf &&
	application_refused "limit of 1048576 bytes" &&
	application "cores = $(yes "(" | head -n 33)" &&
	application_refused "nested more than 32 deep" &&
	seq -f "key%g = 1;" 1001 >app.conf &&
	application_refused "app.conf:1001: a group has more than 1000 keys" &&
	: >empty.conf &&
	application "$(yes "@include \"empty.conf\"" | head -n 100)" &&
	application_refused "more than 100 files"
'

test_done
