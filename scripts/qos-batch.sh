#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash source-path=SCRIPTDIR/..
#
# Many searches, here or on Slurm.  See doc/batch.md.

set -eu

root=$(dirname "$(dirname "$(readlink -f "$0")")")
. "$root/scripts/lib/common.sh"
. "$root/scripts/lib/search/search.sh"
. "$root/scripts/lib/batch/batch.sh"

DEFAULT_DIRECTORY=perforate-batch
MAX_PROGRAMS=200
MAX_BOUNDS=50

# How long cancelled work may take to stop.
CANCEL_SECONDS=120

usage () {
	cat <<EOF
usage: perforate batch [OPTION...] APP... BOUND...
       perforate batch (status | wait | cancel | resume) [DIR]

Searches each APP at each BOUND, as "perforate search" does, with one summary.
A program's bounds share its builds and trials, and its failure stops no other.
The second form works from any login that sees DIR.

  --out DIR          where results and trials go ($DEFAULT_DIRECTORY)
$(describe_shared_options)
EOF
}

# Sets $applications, quoted for eval, and $bounds.  What looks like a number is meant as one.
sort_operands () {
	local operand each count=0

	applications='' bounds='' bounds_as_given=''
	test $# -le $((MAX_PROGRAMS + MAX_BOUNDS)) || refuse_size
	for operand
	do
		if printf '%s\n' "$operand" | grep -Eqx -e '-?[0-9.][-+0-9.,eE%]*'
		then
			each=$(parse_bound "$operand" any)
			bounds_as_given="$bounds_as_given $operand"
			case " $bounds " in
			*" $each "*) ;;
			*) bounds=${bounds:+$bounds }$each ;;
			esac
		else
			applications=$applications$(shell_words "$operand")
			count=$((count + 1))
		fi
	done
	test $count -gt 0 || refuse "give at least one APP; try --help"
	test -n "$bounds" || refuse "give at least one BOUND, such as 0.10; try --help"
	holds "$count <= $MAX_PROGRAMS && $(echo "$bounds" | wc -w) <= $MAX_BOUNDS" || refuse_size
}

refuse_size () {
	refuse "a batch may have at most $MAX_PROGRAMS programs and $MAX_BOUNDS bounds"
}

# load_search APP
load_search () {
	search_arguments=$shared_options$(shell_words "$1" 0)
	eval "describe_search $search_arguments"
}

check_application () {
	local each

	load_search "$1"
	for each in $bounds_as_given
	do
		parse_bound "$each" "$app_metric" >/dev/null
	done
	enter_application
	need_buildable_path "$directory"
	case $app_source/ in
	"$(readlink -m "$directory" | sed 's,/$,,')"/*)
		refuse "--out $directory would hold the source of $app_name; choose another"
		;;
	esac
}

# check_applications APP...: every mistake is named now, while someone is there to mend it
check_applications () {
	local application faults=0

	for application
	do
		apart check_application "$application"
		test "$status" = 0 || faults=$((faults + 1))
	done
	test $faults = 0 || refuse "$faults of $(count_of $# application) cannot be searched, so none was"
}

# add_programs APP...: files of one name get a folder each
add_programs () {
	local application folder copy taken='/./../batch/summary.tsv/summary.txt/'

	for application
	do
		load_search "$application"
		folder=$app_name copy=1
		while test "${taken#*/"$folder"/}" != "$taken"
		do
			copy=$((copy + 1))
			folder=$app_name-$copy
		done
		taken=$taken$folder/
		add_program "$folder" "$search_arguments"
	done
}

new_batch () {
	parse_options "$@"
	test -z "$build_command$run_command$extract_command$train$validate" ||
		refuse "a batch takes each program's commands and inputs from its application file"
	directory=${out:-$DEFAULT_DIRECTORY} shared_options=$options
	eval "sort_operands $operands"
	find_programs
	test "$slurm" = no || need_slurm
	eval "check_applications $applications"
	begin_batch "$directory"
	eval "add_programs $applications"
	start_batch
}

# waiting_reason PROGRAM QUEUE: why its search job does not run, if it has one that does not
waiting_reason () {
	printf '%s\n' "$2" | awk -v program="$1-" 'index($3, program) == 1 && $3 ~ /\.search$/ && $2 != "RUNNING" {
		for (i = 5; i <= NF; i++)
			$4 = $4 " " $i
		print tolower($2) "\tsearch" ($4 == "None" ? "" : " (" $4 ")")
		exit
	}'
}

# workers_of PROGRAM: "with N workers: ", or nothing
workers_of () {
	set -- "$control/pools/$1"/*/offer
	test ! -f "$1" || echo "with $(count_of $# worker): "
}

# status_of PROGRAM BOUND QUEUE: a row of the table
status_of () {
	local row state activity log

	row=$(row_of "$1" "$2") log=$(log_of "$1" "$2")
	state=$(row_field "$row" state)
	activity=$(waiting_reason "$1" "$3")
	printf '%s\t%s\t' "$(row_field "$row" application)" "$2"
	if is_done "$1" "$2"
	then
		printf 'done\tspeedup %.2f, loss %.4f\n' "$(row_field "$row" speedup)" "$(row_field "$row" qos)"
	elif test -n "$activity"
	then
		printf '%s\n' "$activity"
	elif test "$state" = failed && { test -z "$3" || test ! -d "$control/pools/$1"; }
	then
		printf 'failed\t%s\n' "$(row_field "$row" reason)"
	elif is_cancelled
	then
		printf 'cancelled\t-\n'
	elif test -z "$3" && ! is_running_here
	then
		printf 'unfinished\t-\n'
	elif test -n "$(find "$log" -newer "$control/started" 2>/dev/null)"
	then
		printf 'running\t%s\n' "$(workers_of "$1")$(tail -n 1 "$log" | tr '\t' ' ')"
	else
		printf 'pending\t-\n'
	fi
}

show_status () {
	local queue program each

	queue=$(queued_jobs)
	for program in $(seq "$program_count")
	do
		for each in $bounds
		do
			status_of "$program" "$each" "$queue"
		done
	done | sed "1i application${tab}bound${tab}state${tab}reason" | run_awk report/table
	test -n "$queue" || test -z "$(open_programs)" || is_running_here ||
		say "nothing is running; to go on: $(batch_command resume)"
}

is_ending () {
	test -e "$control/ended" || is_cancelled
}

# The directory tells when the end is near, so Slurm is seldom asked before that.
await_batch () {
	local queue pause=1 slurm_pauses="$PATIENT_PAUSES"

	while :
	do
		while is_running_here
		do
			sleep 1
		done
		queue=$(queued_jobs)
		test -n "$queue" || break
		pause_until $POLL_SECONDS is_ending
		is_ending || continue
		sleep "$pause"
		pause=$(longer_pause "$pause")
	done
}

cancel_batch () {
	local queue pause=1 waited=0

	: >>"$control/cancelled"

	# Whoever has the lock may be submitting, or is a local batch that has yet to notice.
	lock_batch $CANCEL_SECONDS || die "the batch has not stopped after $CANCEL_SECONDS seconds"

	# A job may submit others as it goes.
	while queue=$(queued_jobs) || exit
		test -n "$queue"
	do
		test $waited -lt $CANCEL_SECONDS || die "the batch has not stopped after $CANCEL_SECONDS seconds"
		cancel_jobs "$queue"
		sleep "$pause"
		waited=$((waited + pause)) pause=$(longer_pause "$pause")
	done
	write_summary
	say "cancelled; to go on: $(batch_command resume)"
}

# manage_batch SUBCOMMAND [DIRECTORY]
manage_batch () {
	test $# -le 2 || refuse "$1 takes only the batch's directory; try --help"
	case ${2-} in
	-h | --help)
		usage
		exit 0
		;;
	esac
	read_batch "${2:-$DEFAULT_DIRECTORY}"
	case $1 in
	status) show_status ;;
	cancel) cancel_batch ;;
	wait)
		await_batch
		conclude_batch
		;;
	resume)
		restore_environment
		find_programs
		need_idle_batch
		continue_batch
		;;
	esac
}

case ${1-} in
status | wait | cancel | resume) manage_batch "$@" ;;
*) new_batch "$@" ;;
esac
