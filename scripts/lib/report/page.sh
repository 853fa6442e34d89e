# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash disable=SC2034 # other files use its variables
#
# report.html: one file, with no script and nothing to fetch.  All text goes through escape_html.

escape_html () {
	sed 's/&/\&amp;/g; s/</\&lt;/g; s/>/\&gt;/g; s/"/\&quot;/g' | tr -d '\000-\010\013-\037'
}

# element TAG <TEXT: one for each line
element () {
	escape_html | sed "/^\$/d; s,.*,<$1>&</$1>,"
}

# page_table TABLE [FIELDS, as for cut]
page_table () {
	cut -f "${2:-1-}" "$tables/$1.tsv" | run_awk report/table html=yes
}

# Indented lines are to be pasted, and the others make paragraphs.
page_text () {
	escape_html | awk '
		{ tag = /^  / ? "pre" : $0 == "" ? "" : "p" }
		tag != open { printf "%s%s", open == "" ? "" : "</" open ">\n", tag == "" ? "" : "<" tag ">"; open = tag }
		tag != "" { print tag == "pre" ? substr($0, 3) : $0 }
		END { if (open != "") print "</" open ">" }'
}

page_diff () {
	echo '<pre class="diff">'
	escape_html | sed '/^--- a\//d; s,^+++ b/\(.*\),<b>\1</b>,; s,^@@.*,<i>&</i>,; s,^+.*,<ins>&</ins>,; s,^-.*,<del>&</del>,'
	echo '</pre>'
}

# page_picture CAPTION FILE [OTHER]
page_picture () {
	local caption="$1"

	shift
	printf '<figure><img alt="%s" src="data:image/bmp;base64,%s"><figcaption>%s</figcaption></figure>\n' \
		"$caption" "$("$tool" thumbnail "$@" | base64 -w 0)" "$caption"
}

is_text () {
	test -s "$1" && ! head -c 4096 "$1" | tr -d '\t\n\f\r\033' | grep -aq '[[:cntrl:]]'
}

# compare_samples ORIGINAL PERFORATED: prints nothing if there is nothing to tell
compare_samples () {
	local moved

	test -f "$2" || return 0
	if "$tool" thumbnail "$1" "$2" >/dev/null 2>&1
	then
		page_picture "the original" "$1"
		page_picture "with the plan" "$2"
		page_picture "their difference, times 8" "$1" "$2"
	elif is_text "$1" && cmp -s "$1" "$2"
	then
		echo "<p>It is the same.</p>"
	elif is_text "$1"
	then
		moved=$(head -c "$MOST_SAMPLE_BYTES" "$2" | ORIGINAL=$1 run_awk report/moved)
		echo "<p>The lines whose numbers moved most:</p>"
		printf '%s\n' "$moved" | run_awk report/table html=yes
	elif ! cmp -s "$1" "$2"
	then
		echo "<p>It differs, and has $(wc -c <"$2") bytes in place of $(wc -c <"$1").</p>"
	fi
}

# page_change SINGLE
page_change () {
	local knobs

	query members 'number position function setting' single="$1" |
		awk -F "$tab" '{ print $1 ". " $2 ($3 ~ /^[-(]/ ? "" : ", in " $3) ": " $4 }' | element h3
	{ query members phrase single="$1" && query insights text single="$1"; } | paste -s -d ' ' - | element p
	test -s "$state/patch/diff" || return 0
	knobs=$(knobs_of "$1" | cut -f 1)
	KNOBS=$newline$knobs$newline awk -F "$tab" 'index(ENVIRON["KNOBS"], "\n" $1 "\n")' \
		"$state/patch/edits" |
		diff_edits "$work/source" "$state/patch/figures" "$state/change.diff" >/dev/null
	test ! -s "$state/change.diff" || page_diff <"$state/change.diff"
}

# page_plan PLAN
page_plan () {
	local single

	echo "<h2>What to do next</h2>"
	explain_next "$(knobs_of "$1")" | page_text
	if has_rows members
	then
		echo "<h2>The changes</h2>"
		page_table members 1,3,5-11
		echo "$MEMBERS_LEGEND" | page_text
		query members single | while IFS= read -r single
		do
			page_change "$single"
		done
	fi
	if grep -qs '^<h3>' "$state/samples"
	then
		printf '%s\n' "The output$(cat "$state/samples.input"), beside the original's" | element h2
		cat "$state/samples"
	fi
	if has_rows parts
	then
		echo "<h2>Where a rewrite by hand would pay</h2>"
		page_table parts
		echo "$PARTS_LEGEND" | page_text
	fi
	echo "<h2>Each input</h2>"
	page_table each_input 1-7
}

# write_page RESULTS ENDING
write_page () {
	local plan stage

	IFS=$tab read -r plan stage <<-EOF
	$(query choice 'plan stage')
	EOF
	cat "$lib/report/page-head.html"
	report_title | element title
	report_title | element h1
	explain_result "$2" "$plan" "$stage" | page_text
	test "$plan" = none || page_plan "$plan"
	if test -f "$1/front.svg"
	then
		echo "<h2>Loss against speedup</h2>"
		cat "$1/front.svg"
		page_table each_point 1-11
	fi
	echo "<details><summary>The whole report, with the knobs that were left out</summary><pre>"
	escape_html <"$1/report.txt"
	echo "</pre></details>"
}
