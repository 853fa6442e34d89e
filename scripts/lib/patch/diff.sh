# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash
#
# From the edits that the plugin lists to a diff.  edit.awk has their columns.

# edits_below TREE SOURCE <EDITS: with each file named from there, or not at all if SOURCE lacks it
edits_below () {
	local edits file name tree

	edits=$(sort -s -t "${tab:?}" -k 3,3)
	tree=$(readlink -f "$1")
	{
		printf '%s\n' "$edits" | cut -f 6 | sort -u | while IFS= read -r file
		do
			name=$(readlink -f -- "$file") || continue
			name=${name#"$tree/"}
			! cmp -s -- "$file" "$2/$name" || printf '%s\t%s\n' "$file" "$name"
		done
		printf '%s\n' "$edits"
	} | awk -F "$tab" -v OFS="$tab" 'NF == 2 { name[$1] = $2 } NF > 2 { $6 = name[$6]; print }'
}

# diff_edits SOURCE FIGURES DIFF <EDITS: or prints "KNOB<TAB>REASON" for those that cannot be made
diff_edits () {
	local edited="$3.files" number=0 name end

	rm -rf "$edited"
	mkdir "$edited"
	: >"$edited/names"
	SOURCE=$1 FIGURES=$2 EDITED=$edited run_awk patch/edit
	while IFS= read -r name
	do
		number=$((number + 1))

		# A tab tells patch and Git where a name with blanks ends.
		end=$(test "${name#* }" = "$name" || printf '\t')
		diff -a -u -p --label "a/$name$end" --label "b/$name$end" "$1/$name" "$edited/$number" || test $? = 1
	done <"$edited/names" >"$3"
	rm -r "$edited"
}
