# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash disable=SC2034 source-path=SCRIPTDIR/../../..
#
# A plan as a patch, which is built without the plugin and must do what the plan does.  The result
# is a folder:
#
#	figures		"KNOB<TAB>TEXT" for the comments, which the caller has written
#	knobs		those that the patch makes, with the plan's options
#	left-out	"KNOB<TAB>REASON" for the others
#	diff		empty if it makes none
#	edits		as the plugin lists them
#	result		"LOSS LIKENESS", and then "SPEEDUP LOW HIGH" unless it was not timed

. "$root/scripts/lib/patch/diff.sh"

PATCH_SUBJECT='Trade a little quality for speed'

# measure_edits INPUT KNOBS
measure_edits () {
	need_build final "$2"
	touch "$work/builds/final.edits"
	echo "# edits"
	edits_below "$work/builds/final" "$work/source" <"$work/builds/final.edits"
}

# edits_of KNOBS: the path of that record
edits_of () {
	record_of measure_edits "$shortest_input" "$1"
}

# write_diff KNOBS DIFF: or prints "KNOB<TAB>REASON" for those that cannot be written
write_diff () {
	local edits knob

	edits=$(edits_of "$1")
	printf '%s\n' "$1" | without_options | while IFS=$tab read -r knob _
	do
		cut -f 1 "$edits" | grep -qxF -e "$knob" ||
			printf '%s\t%s\n' "$knob" "the plugin does not apply it: it is stale, refused or not compiled"
	done
	diff_edits "$work/source" "$patching/figures" "$2" <"$edits"
}

# with_patch KNOBS DIFF: as a build takes them
with_patch () {
	printf '%s\n' "$1" "$(keep_patch -p1 <"$2")" | sort
}

# measure_digest INPUT KIND KNOBS: of what a run writes, and of what is judged
measure_digest () {
	local limits

	limits=$(limits_for "$2" "$1")
	need_build "$2" "$3"
	run_program "$2" "$1" "$limits" >/dev/null
	digest "$(read_output "$2" "$1")" "$(test ! -f "$(output_of "$2")" || sha256sum <"$(output_of "$2")")" \
		"$(digest_tree "$(sandbox_of "$2")/scratch/results")"
}

# compare_on INPUT: writes "ok LOSS same|close" or "fault REASON".  Times that a program prints
# differ from run to run, and a compiler may round in another way.
compare_on () {
	local ours theirs verdict loss reason planned likeness=close

	ours=$(judge_plan patched "$patched_knobs" "$1")
	theirs=$(judge_plan final "$planned_knobs" "$1")
	unpack "$ours" verdict loss reason
	unpack "$theirs" _ planned _
	ours=$(recall measure_digest "$1" patched "$patched_knobs")
	theirs=$(recall measure_digest "$1" final "$planned_knobs")
	test "$ours" != "$theirs" || likeness=same
	test "$reason" != - || reason="a loss of $loss$(on_input "$1")"
	if test "$verdict" != ok
	then
		printf '%s\n' "fault with it the patch fails ($verdict: $reason)"
	elif test "$planned" = - || holds "($loss - $planned) ^ 2 > (1e-9 + $planned / 100 + 2 * $noise) ^ 2"
	then
		printf '%s\n' "fault as it is written, it loses $loss$(on_input "$1"), and not the plan's $planned"
	else
		echo "ok $loss $likeness"
	fi >"$patching/compared.$1"
}

build_patched () {
	need_build patched "$patched_knobs" 2>"$logs/patch.log"
}

# measure_proof INPUTS KNOBS PATCHED_KNOBS IS_PART: prints "ok LOSS LIKENESS" or "fault REASON"
measure_proof () {
	local planned_knobs="$2" patched_knobs="$3" status input memory=ok

	say "building $(program_name) with the patch"
	apart build_patched
	if test "$status" != 0
	then
		cp "$logs/build-patched.log" "$logs/patch.log"
		printf '%s\n' "fault as it is written, it does not compile ($(
			sed -n 's/.*[Ee]rror: //p' "$logs/patch.log" | sed 1q | tr -d '\t'))"
		return
	fi
	# shellcheck disable=SC2086 # a list of numbers
	spread compare_on $1

	# A knob may need another that has been left out.
	test "$4" = no || memory=$(check_memory patched "$3" "$shortest_input")
	for input in $1
	do
		cat "$patching/compared.$input"
	done | MEMORY=$memory awk '
		$1 == "fault" && !fault { fault = $0 }
		$2 + 0 >= worst + 0 { worst = $2 }
		$3 == "close" { is_close = 1 }
		END {
			if (!fault && ENVIRON["MEMORY"] !~ /^ok/)
				fault = "fault with it the patch fails (" ENVIRON["MEMORY"] ")"
			print fault ? fault : "ok " worst " " (is_close ? "close" : "same")
		}'
}

# prove KNOBS: leaves their diff in $patching/diff
prove () {
	local refusals patched is_part=yes

	test "$1" != "$whole_plan" || is_part=no
	refusals=$(write_diff "$1" "$patching/diff")
	if test -n "$refusals"
	then
		printf '%s\n' "fault $(printf '%s\n' "$refusals" | sed "s/.*$tab//; q")"
		return
	fi
	patched=$(with_patch "$1" "$patching/diff")
	recall measure_proof "$all_inputs" "$1" "$patched" $is_part
}

# first_knobs COUNT KNOBS: with all the options
first_knobs () {
	printf '%s\n' "$2" | awk -F "$tab" -v most="$1" '$2 == "option" || ++count <= most'
}

# blame_knob KNOBS PROOF: prints "KNOB<TAB>REASON" for the first with which they fail
blame_knob () {
	local good=0 bad middle fault="$2" proof

	bad=$(printf '%s\n' "$1" | without_options | wc -l)
	test "$bad" = 1 || say "looking for the one knob of $bad to leave out, since ${2#fault }"
	while test $((bad - good)) -gt 1
	do
		middle=$(((good + bad) / 2))
		proof=$(prove "$(first_knobs $middle "$1")")
		case $proof in
		ok*) good=$middle ;;
		*) bad=$middle fault=$proof ;;
		esac
	done
	printf '%s\t%s\n' "$(printf '%s\n' "$1" | without_options | sed -n "${bad}s/$tab.*//p")" "${fault#fault }"
}

# leave_out KNOBS FAULTS: prints the other knobs
leave_out () {
	printf '%s\n' "$2" >>"$patching/left-out"
	: >"$patching/diff"
	printf '%s\n' "$1" | awk -F "$tab" 'NR == FNR { is_out[$1]; next } !($1 in is_out)' "$patching/left-out" -
}

# draft_patch KNOBS FOLDER: only its "diff" and "left-out"; nothing is run
draft_patch () {
	local knobs="$1" patching="$2" faults

	: >"$patching/left-out"
	while test -n "$(printf '%s\n' "$knobs" | without_options)"
	do
		faults=$(write_diff "$knobs" "$patching/diff")
		test -n "$faults" || break
		knobs=$(leave_out "$knobs" "$faults")
	done
}

# make_patch KNOBS FOLDER EFFORT: without an effort, it is not timed
make_patch () {
	local whole_plan="$1" knobs="$1" patching="$2" faults proof='' patched pairs

	: >"$patching/left-out"
	while test -n "$(printf '%s\n' "$knobs" | without_options)"
	do
		faults=$(write_diff "$knobs" "$patching/diff")
		test -n "$faults" || proof=$(prove "$knobs")
		test -n "$faults" || test "${proof%% *}" = ok || faults=$(blame_knob "$knobs" "$proof")
		test -n "$faults" || break
		knobs=$(leave_out "$knobs" "$faults")
	done
	printf '%s\n' "$knobs" >"$patching/knobs"
	test -s "$patching/diff" || return 0
	cp "$(edits_of "$knobs")" "$patching/edits"
	echo "${proof#ok }" >"$patching/result"
	test -n "$3" || return 0
	say "timing the patch"
	patched=$(with_patch "$knobs" "$patching/diff")
	pairs=$(record_of measure_pairs "$all_inputs" patched "$patched" wall "$3")
	! grep -q '^pair' "$pairs" || speedup_of "$pairs" wall >>"$patching/result"
}

# describe_patch FOLDER: in sentences
describe_patch () {
	local loss likeness speedup='' low high

	{ read -r loss likeness && { read -r speedup low high || :; }; } <"$1/result"
	test -z "$speedup" || printf 'Speedup %.2f (95%% interval %.2f to %.2f). ' "$speedup" "$low" "$high"
	echo "Loss $(show_loss "$loss") on the worst input."
	test -z "$speedup" || holds "$low > 1" ||
		echo "Those runs do not prove a gain; time it on a quiet machine before you merge it."
	printf 'Built without the plugin, it has the same %s as %s on every input.\n' \
		"$(test "$likeness" = same && echo output || echo loss)" \
		"$(test -s "$1/left-out" && echo "a plan of those knobs" || echo "the plan")"
}

# describe_omissions FOLDER
describe_omissions () {
	sed "s/^/Left out: /; s/$tab/, since /; s/\$/./" "$1/left-out"
}

# print_patch FOLDER [DOUBTS]: patch and Git pass over the text before a diff
print_patch () {
	printf '%s\n\n' "$PATCH_SUBJECT" ${2:+"$2"}
	describe_patch "$1"
	echo "perforate measured the loss of output quality by the metric $app_metric; 0 is the same output."
	echo "The figures in each comment are for that change alone; its loss is on the training inputs."
	describe_omissions "$1"
	sed -n "s/^\(.*\)${tab}option\$/It was measured with the option \1./p" "$1/knobs"
	echo
	cat "$1/diff"
}

# figures_for KNOB SPEEDUP LOSS: a line of FOLDER/figures.  "~" marks an estimate, and "-" none.
figures_for () {
	case $2/$3 in
	*/-) printf '%s\t%s\n' "$1" ": works only with the other changes." ;;
	-/*) printf '%s\t: loss %s.\n' "$1" "$(show_loss "$3")" ;;
	'~'*) printf '%s\t: speedup about %.2f, loss %s.\n' "$1" "${2#?}" "$(show_loss "$3")" ;;
	*) printf '%s\t: speedup %.2f, loss %s.\n' "$1" "$2" "$(show_loss "$3")" ;;
	esac
}

# show_loss LOSS: in two figures at least
show_loss () {
	calculate "$(holds "$1 == 0 || $1 >= 0.001" && echo %.4f || echo %.1e)" "$1"
}
