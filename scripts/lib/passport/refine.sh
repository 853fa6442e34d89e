# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash disable=SC2034 # other files use its variables
#
# "passport.sh refine": holds the passports against the runs so far.  A generated one that is
# stale is refitted, and the old one stays beside it as FILE.old.

# refit_box BOX FILE
refit_box () {
	tr -d '\r' <"$2" | sed -n 's|^//= ||p' >"$scratch_space/old"
	grep -q "^time${tab}Exact$tab" "$scratch_space/old" ||
		die "$2 has lost the figures at its end; measure $1 again"
	run_awk passport/refit box="$1" least_sizes="$LEAST_SIZES" "$scratch_space/staleness" \
		"$scratch_space/old" >"$scratch_space/figures"
	cp "$2" "$2.old"
	write_box "$scratch_space/figures" "$2"
}

# refit_unit FILE RATIO
refit_unit () {
	local speed

	speed=$(sed -n 's/.*(Speed,\([0-9.]*\)).*/\1/p' "$1")
	is_number "$speed" || die "$1 has lost its (Speed,NUMBER); measure it again"
	cp "$1" "$1.old"
	replace_file "$1" "$(sed "s/(Speed,$speed)/(Speed,$(calculate %.6f "$speed / $2"))/" "$1.old")"
}

# Prints "BOX VARIANT UNIT RUNS RATIO VERDICT CULPRIT FILE".  Where the same component is as
# predicted on another unit, it is this unit that has changed.
blame_groups () {
	awk -F "$tab" -v OFS="$tab" '
		$1 != "group" { next }
		NR == FNR { holds[$2, $3] += $7 == "fresh"; next }
		{ print $2, $3, $4, $5, $6, $7, holds[$2, $3] ? "unit" : "box", holds[$2, $3] ? $9 : $8 }
	' "$scratch_space/staleness" "$scratch_space/staleness"
}

# Its file must hold it alone, or refitting would drop the rest.
is_refittable () {
	is_generated "$1" && test "$(grep -cE '^(box|resource|net|actor) ' "$1")" = 1
}

# refine_group BOX RATIO CULPRIT FILE: prints what became of it
refine_group () {
	if ! is_refittable "$4"
	then
		printf '%s\n' "$4 is handwritten, and is left as it is"
		return
	fi
	if ! grep -qsxF -e "$4" "$scratch_space/refitted"
	then
		case $3 in
		box) refit_box "$1" "$4" ;;
		unit) refit_unit "$4" "$2" ;;
		esac
		printf '%s\n' "$4" >>"$scratch_space/refitted"
	fi
	printf '%s\n' "$4 is refitted"
}

refine_passports () {
	local box name unit runs ratio verdict culprit file action

	open_scratch
	include_observations
	ask_passports stale >"$scratch_space/staleness"
	blame_groups >"$scratch_space/groups"
	printf 'box\tvariant\tunit\truns\tobserved/predicted\tverdict\taction\n' >"$scratch_space/table"
	while IFS=$tab read -r box name unit runs ratio verdict culprit file
	do
		action=''
		test "$verdict" != stale || action=$(refine_group "$box" "$ratio" "$culprit" "$file")
		test "$verdict" != few || verdict='too few runs'
		printf '%s\t%s\t%s\t%s\t%.2f\t%s\t%s\n' "$box" "$name" "$unit" "$runs" "$ratio" "$verdict" "$action"
	done <"$scratch_space/groups" >>"$scratch_space/table"
	if test -s "$scratch_space/groups"
	then
		run_awk report/table <"$scratch_space/table"
	else
		echo "There is no run to compare with: none has a (Done,...) with its (Data,...), box and unit."
	fi
	awk -F "$tab" '$1 == "withdrawn" { print $3 " of " $2 " is withdrawn: it failed where Exact succeeded." }' \
		"$scratch_space/staleness"
}
