# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash disable=SC2034 # other files use its variables
#
# What every command needs.  The command sets $root before it reads this file.
#
# Scripts run under "set -e", which the shell suspends inside a condition and
# does not apply to the left of a pipe.  So a function that does real work is
# never called in either place: it prints its result, and the caller assigns it.

LC_ALL=C
export LC_ALL

# An enclosing make or an earlier experiment must not reach the user's build.
unset CDPATH MAKEFLAGS MAKELEVEL MAKEOVERRIDES MFLAGS INPUT OUTPUT
unset PERFORATE_ARGS PERFORATE_LOOPS PERFORATE_OUT

lib=$root/scripts/lib
tab='	'
newline='
'

say () {
	printf '%s\n' "$*" >&2
}

warn () {
	say "perforate: warning: $*"
}

# remark SENTENCE...: a warning that the report repeats
remark () {
	if ! grep -qsxF -e "$*" "${state:?}/remarks"
	then
		warn "$*"
		printf '%s\n' "$*" >>"$state/remarks"
	fi
}

# The work failed.
die () {
	say "perforate: $*"
	exit 1
}

# The usage or the configuration is wrong.
refuse () {
	say "perforate: $*"
	exit 2
}

# die_with_log LOG MESSAGE
die_with_log () {
	say "perforate: $2"
	tail -n 10 "$1" | cut -c 1-300 | sed 's/^/  | /' >&2
	die "the log is $1"
}

# Sets $plugin and $tool.
find_programs () {
	local folder="${PERFORATE_BUILD:-$root/build}"

	if ! test -x "$folder/perforate-tool" || ! test -f "$folder/perforate.so"
	then
		refuse "$folder lacks perforate.so or perforate-tool; run make in $root"
	fi
	folder=$(cd -- "$folder" && pwd -P)
	plugin=$folder/perforate.so
	tool=$folder/perforate-tool

	# The extractors look again, from another directory.
	test -z "${PERFORATE_BUILD-}" || PERFORATE_BUILD=$folder
}

# need_bare_flag ARGUMENT: "--flag=no" must not turn it on
need_bare_flag () {
	test "${1%%=*}" = "$1" || refuse "${1%%=*} takes no value; give it alone, or leave it out"
}

# need_count OPTION VALUE
need_count () {
	case $2 in
	'' | 0* | *[!0-9]* | ???????*)
		refuse "$1 needs a whole number from 1 to 999999, not '$2'"
		;;
	esac
}

# is_number TEXT
is_number () {
	case $1 in
	*"$newline"*) false ;;
	*) printf '%s\n' "$1" | grep -Eqx '([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]{1,2})?' ;;
	esac
}

# parse_bound TEXT [METRIC]
parse_bound () {
	local number="${1%\%}" scale=1

	test "$number" = "$1" || scale=100
	case $number in
	-*) refuse "the bound '$1' is negative; write a loss such as 0.10 or 10%" ;;
	*,*) refuse "the bound '$1' has a comma; write a loss such as 0.10 or 10%" ;;
	esac
	is_number "$number" || refuse "the bound '$1' is not a number such as 0.10 or 10%"
	test "${2-}/$scale" != absolute/100 ||
		refuse "the metric 'absolute' needs a bound in the output's own units, not '$1'"
	test "${2-}" = absolute || test "${2-}" = any || holds "\"$number\" / $scale <= 1" ||
		refuse "the bound '$1' is more than 100%; write a loss such as 0.10 or 10%"
	calculate %.9g "\"$number\" / $scale"
}

# parse_factor OPTION TEXT
parse_factor () {
	if ! is_number "$2" || ! holds "\"$2\" + 0 >= 1"
	then
		refuse "$1 needs a factor of 1 or more, not '$2'"
	fi
	calculate %.6g "\"$2\""
}

# need_sizes OPTION TEXT
need_sizes () {
	case $2 in
	,* | *, | *,*,* | *[!A-Za-z0-9_,-]*)
		refuse "$1 needs a size to train on, or two as in simmedium,simlarge; not '$2'"
		;;
	esac
}

# need_plain_path PATH: paths are kept in lines and in tab-separated fields
need_plain_path () {
	case $1 in
	*"$tab"* | *"$newline"*) refuse "the path '$1' has a tab or a line break" ;;
	esac
}

# unpack LINE VARIABLE...: a word for each variable, and the rest for the last
unpack () {
	local unpacked="$1"

	shift
	read -r "$@" <<-EOF
	$unpacked
	EOF
}

# print_lines FILE: for a few of them, starting cat would take longer
print_lines () {
	local line

	while IFS= read -r line || test -n "$line"
	do
		printf '%s\n' "$line"
	done <"$1"
}

# need_arithmetic TEXT: awk would take a stray word for a variable, and that for 0
need_arithmetic () {
	case $1 in
	*[a-df-zA-DF-Z_]*) die "internal error: '$1' is no arithmetic" ;;
	esac
}

# holds CONDITION and calculate FORMAT EXPRESSION: arithmetic on our own numbers
holds () {
	local status=0

	need_arithmetic "$*"
	awk "BEGIN { exit !($*) }" || status=$?
	test $status -le 1 || die "internal error: '$*' is no condition"
	return $status
}

calculate () {
	need_arithmetic "$2"
	awk "BEGIN { printf \"$1\\n\", ($2) }"
}

# count_of NUMBER NOUN
count_of () {
	echo "$1 $2$(test "$1" = 1 || echo s)"
}

# run_awk NAME [ARGUMENT...]: runs lib/NAME.awk
run_awk () {
	local program="$lib/$1.awk"

	shift
	awk -f "$program" "$@"
}

# digest TEXT...
digest () {
	printf '%s\0' "$@" | sha256sum | cut -c 1-24
}

# digest_tree DIRECTORY: of names, contents, modes and links, but not times
digest_tree () {
	local names contents

	names=$(cd "$1" && find . ! -type d -printf '%p %m %l\0' | sort -z | sha256sum)
	contents=$(cd "$1" && find . -type f -print0 | sort -z | xargs -0r sha256sum)
	digest "$names" "$contents"
}

# print_quoted TEXT: for the shell, with no process started
print_quoted () {
	local rest="$1"

	case $rest in
	'' | *[!A-Za-z0-9_./=+,:@%-]*)
		printf "'"
		while test "${rest%%"'"*}" != "$rest"
		do
			printf "%s'\\\\''" "${rest%%"'"*}"
			rest=${rest#*"'"}
		done
		printf "%s'" "$rest"
		;;
	*) printf %s "$rest" ;;
	esac
}

# shell_quote TEXT
shell_quote () {
	print_quoted "$1"
	echo
}

# shell_words WORD...: for eval, each with a blank before it
shell_words () {
	local word

	for word
	do
		printf ' '
		print_quoted "$word"
	done
}

# make_directory PATH: prints its absolute path
make_directory () {
	need_plain_path "$1"
	mkdir -p -- "$1" || refuse "cannot make the directory $1"
	test -w "$1" || refuse "cannot write in the directory $1"
	(cd -- "$1" && pwd -P)
}

# replace_file PATH LINE...: readers find the old file or the new, whatever dies
replace_file () {
	local path="$1" partial="$1.partial.$$"

	shift
	if ! { printf '%s\n' "$@" >"$partial" && sync "$partial" && mv "$partial" "$path"; }
	then
		rm -f "$partial"
		die "cannot write $path; is the disk full?"
	fi
}

# take_lock DESCRIPTOR --exclusive|--shared SECONDS PLACE: false if another keeps it that long
take_lock () {
	local status=0

	flock "$2" --wait "$3" --conflict-exit-code 100 "$1" || status=$?
	test $status = 0 || test $status = 100 || refuse "the file system of $4 has no locks;" \
		"on Lustre, it must be mounted with the option flock"
	test $status = 0
}

# apart COMMAND...: in a subshell that still stops at its first error; sets $status
apart () {
	status=0
	"$@" &
	wait $! || status=$?
}

# supervise OPTION... COMMAND...: the command dies with this script, even after a SIGKILL
supervise () {
	"$tool" run --owner $$ "$@"
}

# describe_ending RESULT, for a line that supervise printed
describe_ending () {
	local ending code rest

	unpack "$1" ending code rest
	case $ending in
	exit)
		# The shell that runs a command reports its signal in this way.
		if test "$code" -gt 128 && test "$code" -lt 160
		then
			code="$code (SIG$(kill -l "$code"))"
		fi
		echo "exit status $code"
		;;
	unusual) echo "exit status $code, which is not the original's" ;;
	signal) echo "killed by SIG$(kill -l "$code")" ;;
	time) echo "stopped at the time limit" ;;
	memory) echo "stopped at the memory limit" ;;
	output) echo "stopped at the output limit" ;;
	processes) echo "stopped at the limit on processes" ;;
	esac
}

# ended_well RESULT
ended_well () {
	test "${1#exit 0 }" != "$1"
}

# is_own_status RESULT: the program chose it, and no shell that saw it die or could not start it
is_own_status () {
	local ending code

	unpack "$1" ending code _
	test "$ending" = exit && { test "$code" -lt 126 || test "$code" = 128 || test "$code" -ge 160; }
}

# was_disturbed RESULT LIMITS: by a signal that others send, or by time passing while it was
# not running, as when a job is suspended or a file server stalls
was_disturbed () {
	local ending code cpu_seconds cpu_limit

	unpack "$1" ending code _ cpu_seconds _
	unpack "$2" _ cpu_limit _
	case $ending/$code in
	paused/* | signal/[129] | signal/15 | exit/129 | exit/130 | exit/137 | exit/143) true ;;
	time/*) holds "$cpu_seconds < $cpu_limit" ;;
	*) false ;;
	esac
}

# run_logged WHAT DIRECTORY LOG COMMAND...: for commands that must succeed
run_logged () {
	local what="$1" directory="$2" log="$3" result

	shift 3
	result=$(supervise --directory "$directory" --stdout "$log" --stderr "$log" "$@")
	ended_well "$result" || die_with_log "$log" "$what failed: $(describe_ending "$result")"
}

# Each job has its own copy of the build, so more than a few cost more than they save.
default_jobs () {
	local processors

	processors=${SLURM_CPUS_ON_NODE:-$(nproc)}
	echo $((processors < 8 ? processors : 8))
}
