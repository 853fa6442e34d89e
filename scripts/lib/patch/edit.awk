# SPDX-License-Identifier: GPL-3.0-or-later
#
# Makes the edits that the plugin has listed, sorted by unit.  Reads the files from $SOURCE, and
# writes each changed one as $EDITED/NUMBER with its name in $EDITED/names.  If a knob cannot be
# made, prints "KNOB<TAB>REASON" for it and writes nothing.  $FIGURES has "KNOB<TAB>TEXT" for the
# comments, which hold a knob between \001 and \002.
#
# A row is KNOB KEY UNIT ROLE CONTEXT FILE LINE COLUMN END_LINE END_COLUMN RANK TEXT.  The rows of
# one knob and key are one change, and the first unit that has it speaks for all.  The roles:
#
#	text		TEXT takes the place of that range; at one spot, in the order of RANK
#	indent, dedent	the lines between get TEXT before them
#	clone		that definition of the macro TEXT gets a copy, with the edits of CONTEXT
#	rename		the name of the copy for the context TEXT takes the place of that range
#	definition	as text, unless the knob has a row "other"
#	mention		as text, if it has one
#	refusal, fact	TEXT is a reason, or is for the report

function unescape(text,    part, count, i, whole) {
	gsub(/\\n/, "\n", text)
	gsub(/\\t/, "\t", text)
	count = split(text, part, /\\b/)
	for (i = 1; i <= count; i++)
		whole = whole (i > 1 ? "\\" : "") part[i]
	return whole
}

function refuse(knob, reason) {
	if (!(knob in is_refused))
		print knob "\t" reason
	is_refused[knob] = has_refusal = 1
}

# Columns do not count a byte order mark.
function read_source(file,    path, line, count, i) {
	if (file in content)
		return
	files[++file_count] = file
	path = ENVIRON["SOURCE"] "/" file
	RS = "\003"
	while ((getline line[0] <path) > 0)
		content[file] = content[file] (i++ ? RS : "") line[0]
	close(path)
	RS = "\n"
	count = split(content[file], line, "\n")
	ending[file] = line[1] ~ /\r$/ ? "\r\n" : "\n"
	start[file, 1] = 1
	for (i = 1; i <= count; i++) {
		start[file, i + 1] = start[file, i] + length(line[i]) + 1
		line_end[file, i] = start[file, i + 1] - 1 - (line[i] ~ /\r$/)
	}
	if (substr(content[file], 1, 3) == "\357\273\277")
		start[file, 1] = 4
}

function with_figures(text) {
	while (match(text, /\001[^\001\002]*\002/))
		text = substr(text, 1, RSTART - 1) figures[substr(text, RSTART + 1, RLENGTH - 2)] substr(text, RSTART + RLENGTH)
	return text
}

# At one spot, insertions come before what takes the place of something.
function precedes(a, b) {
	if (from[a] != from[b])
		return from[a] < from[b]
	if ((to[a] > from[a]) != (to[b] > from[b]))
		return to[b] > from[b]
	return rank[a] < rank[b]
}

function add_edit(edit,    file, i) {
	file = file_of[edit]
	for (i = ++edit_count[file]; i > 1 && precedes(edit, edits[file, i - 1]); i--)
		edits[file, i] = edits[file, i - 1]
	edits[file, i] = edit
}

# A loop's new text already has the new value of a number in it.
function find_conflicts(file,    i, j, a, b) {
	for (i = 1; i <= edit_count[file]; i++) {
		a = edits[file, i]
		for (j = i + 1; j <= edit_count[file] && from[b = edits[file, j]] < to[a]; j++) {
			if (context[a] != context[b] && context[a] != "" && context[b] != "")
				continue
			if (knob[b] ~ /,constant,/ && knob[a] != knob[b] && to[b] <= to[a])
				continue
			if (knob[a] ~ /,constant,/ && knob[a] != knob[b] && from[a] == from[b] && to[a] <= to[b])
				is_absorbed[a] = 1
			else if (knob[a] != knob[b])
				refuse(knob[b], "it changes the same text as " knob[a])
		}
	}
}

# Directives stay at the margin.
function put(text, target,    at) {
	while (text != "") {
		if (is_at_margin && depth && text !~ /^[ \t]*[#\r\n]/)
			printf "%s", indent[depth] >target
		at = depth ? index(text, "\n") : 0
		at = at ? at : length(text)
		printf "%s", substr(text, 1, at) >target
		is_at_margin = substr(text, at, 1) == "\n"
		text = substr(text, at + 1)
	}
}

function make_edit(edit, file, target,    new) {
	new = with_figures(text_of[edit])
	gsub(/\n/, ending[file], new)
	if (role[edit] == "indent") {
		indent[depth + 1] = indent[depth] new
		depth++
	} else if (role[edit] == "dedent") {
		depth--
	} else if (role[edit] == "clone") {
		put(ending[file], target)
		copy(file, cloned_from[edit], from[edit], context[edit], target)
	} else {
		put(role[edit] == "rename" ? clone_name[new] : new, target)
	}
}

function copy(file, at, end, own_context, target,    i, edit) {
	for (i = 1; i <= edit_count[file]; i++) {
		edit = edits[file, i]
		if (from[edit] < at || from[edit] > end || edit in is_absorbed ||
		    (role[edit] == "clone" ? own_context != "" : context[edit] != "" && context[edit] != own_context))
			continue
		put(substr(content[file], at, from[edit] - at), target)
		make_edit(edit, file, target)
		at = to[edit]
	}
	put(substr(content[file], at, end - at), target)
}

BEGIN {
	FS = "\t"

	# A rank is a multiple of this for its change, and its own number there.
	RANKS = 10000

	while ((getline <ENVIRON["FIGURES"]) > 0)
		figures[$1] = $2
}

$4 == "refusal" { refuse($1, $12) }
$4 == "other" { has_other[$1] = 1 }
$4 !~ /^(text|indent|dedent|clone|rename|definition|mention)$/ { next }
$6 == "" { refuse($1, "its file is made by the build, or is not in the source"); next }

!(($1, $2) in speaker) { speaker[$1, $2] = $3 }

{
	is_shared = $4 ~ /clone|rename/ || $12 ~ /^#include/ || ($12 ~ /^( \\b)?\\n( |\\t)*$/ && $8 != $10)
	identity = (is_shared ? "" : $1 FS $2 FS ($11 % RANKS + RANKS) % RANKS) FS $4 FS $5 FS $6 FS $7 FS $8 FS $12
}

speaker[$1, $2] == $3 && !(identity in is_known) {
	is_known[identity] = 1
	knob[++count] = $1
	role[count] = $4
	context[count] = unescape($5)
	file_of[count] = $6
	rank[count] = $11 + 0
	text_of[count] = unescape($12)
	read_source($6)
	from[count] = start[$6, $7] + $8 - 1
	to[count] = start[$6, $9] + $10 - 1
	if ($4 == "clone") {
		clone_name[context[count]] = $12 "_FAST" (clones[$12]++ ? clones[$12] : "")
		cloned_from[count] = from[count]
		from[count] = to[count] = line_end[$6, $9]
		rank[count] = RANKS ^ 2 + count
	}
}

END {
	for (i = 1; i <= count; i++)
		if (role[i] != (knob[i] in has_other ? "definition" : "mention"))
			add_edit(i)
	for (i = 1; i <= file_count; i++)
		find_conflicts(files[i])
	for (i = 1; i <= file_count && !has_refusal; i++) {
		is_at_margin = depth = 0
		copy(files[i], 1, length(content[files[i]]) + 2, "", ENVIRON["EDITED"] "/" i)
		close(ENVIRON["EDITED"] "/" i)
		print files[i] >(ENVIRON["EDITED"] "/names")
	}
}
