# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash disable=SC2034 # other files use its variables
#
# Putting a search's results where the user finds them, and never over the user's edits.

# is_edited NAME STEM: it is in $published, and is not as any search here left it
is_edited () {
	local kept

	test -e "$published/$1" || test -L "$published/$1" || return
	for kept in "$out"/results/*/"$2" "$out"/results/*/"$2".* "$out"/results/*/"$2"-*
	do
		! diff -rq "$kept" "$published/$1" >/dev/null 2>&1 || return 1
	done
}

# free_name STEM ENDING: for a file that users may edit, or a folder of them, where none of the user's edits are
free_name () {
	local name="$1$2" copy=1

	while is_edited "$name" "$1"
	do
		copy=$((copy + 1))
		name=$1-$copy$2
	done
	test $copy = 1 || remark "You have edited $1$2, so it stays as it is, and the new one is $name."
	echo "$name"
}

# publish_results DIRECTORY ENDING: keeps it, and copies its files to $published.  Those
# of a running search are kept only until the next.
publish_results () {
	local name kept

	kept=$out/results/$(digest_tree "$1" | cut -c 1-12)
	test "$2" != running || kept=$out/results/$(digest "$published" | cut -c 1-6)-running-${kept##*/}
	mkdir -p "$out/results" "$published"
	find "$1" -type f -exec sync {} +
	test -d "$kept" || mv "$1" "$kept"
	for name in "$front_name" $RESULT_FILES "$patch_name" ${app_file_name:+"$app_file_name"} "$plan_name"
	do
		test -f "$kept/$name" || "$tool" remove "$published/$name"
		test -e "$kept/$name" || continue
		cp -R "$kept/$name" "$state/published"
		find "$state/published" -type f -exec sync {} +
		mv "$state/published" "$published/$name"
	done
	for name in "$out/results/$(digest "$published" | cut -c 1-6)"-running-*
	do
		test "$name" = "$kept" || "$tool" remove "$name"
	done
}
