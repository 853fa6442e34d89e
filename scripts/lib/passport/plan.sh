# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash disable=SC2034 # other files use its variables
#
# Questions to the passports, and the plan files that follow.  The directory $home holds:
#
#	BOX.cal, node-NAME.cal	what "measure" wrote
#	reference-inputs/	for each box, an input whose time tells how fast a machine is now
#	observations.cal	what "run" has seen
#	NET/BOX/plan.conf	the latest plan
#	NET/run-outputs/	what the latest run gave
#	work-space/		builds and scratch space; safe to delete

HOME_FORMAT=1

# ask_passports SUBCOMMAND [OPTION...]
ask_passports () {
	local asked="$1"

	shift
	eval "set -- $questions \"\$@\" -- $files"
	"$tool" passport "$asked" "$@"
}

# They join the user's files; one that is named twice is read once.
include_observations () {
	test ! -f "$home/observations.cal" || files=$files$(shell_words "$home/observations.cal")
}

open_scratch () {
	scratch_space=$(mktemp -d -t perforate.XXXXXX)
	trap '"$tool" remove "$scratch_space"' EXIT
	trap 'exit 1' HUP INT TERM
}

# The marker keeps it out of copies of a source, so a directory of the user's own gets none.
open_home () {
	local is_new=no found

	test -e "$home" || is_new=yes
	home=$(make_directory "$home")
	test $is_new = no || replace_file "$home/$PASSPORT_MARKER" $HOME_FORMAT
	found=$(cat "$home/$PASSPORT_MARKER" 2>/dev/null) || return 0
	test "$found" = $HOME_FORMAT ||
		refuse "$home has format '$found', and this version knows only $HOME_FORMAT; choose another --out"
}

# Also sets $works, for each box's workspace.
lock_home () {
	open_home
	works=$home/work-space
	exec 5<>"$home/perforate-passport-lock"
	take_lock 5 --exclusive "$lock_seconds" "$home" || refuse "another passport.sh is working in $home"
}

# plan_rows KIND [KEY]: of the latest plan, without those two fields
plan_rows () {
	awk -F "$tab" -v kind="$1" -v key="${2-}" '$1 == kind && (key == "" || $2 "" == key)' \
		"$scratch_space/rows" | cut -f "$((1 + $#))-"
}

# Sets $net_directory.
write_stage_plans () {
	local box variant directory

	open_home
	net_directory=$home/$(plan_rows combination | cut -d , -f 2)
	plan_rows box | while read -r box variant _
	do
		plan_rows knob "$box" >"$scratch_space/knobs"
		"$tool" plan write <"$scratch_space/knobs" >"$scratch_space/plan.conf" ||
			refuse "the offer $variant of $box makes no plan"
		directory=$(make_directory "$net_directory/$box")
		replace_file "$directory/plan.conf" "$(cat "$scratch_space/plan.conf")"
	done
}

# make_plan [OPTION...]: leaves it in $scratch_space/shown, and for plan_rows
make_plan () {
	test -n "$bound" || refuse "$subcommand needs --bound, such as --bound 0.10; try --help"
	ask_passports plan --script="$scratch_space/rows" "$@" >"$scratch_space/shown"
	test "$what_if" = yes || write_stage_plans
}

plan_pipeline () {
	open_scratch
	include_observations
	make_plan --format="$format"
	cat "$scratch_space/shown"
	test "$what_if" = yes || say "each stage's plan is $net_directory/BOX/plan.conf"
}
