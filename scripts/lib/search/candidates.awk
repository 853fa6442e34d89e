# SPDX-License-Identifier: GPL-3.0-or-later
#
# Reads a time profile, if there is one, and then the count profile of each training input after
# the line "# input: NUMBER", as TSV.  Writes the table "loops", with each that has at least
# min_share=, the largest first.
#
# The loops that one macro or template generates also get a row together, named without
# a function: each may be small where together they are large.  That needs them all to
# be alike to the plugin, and selected.  The row of each is then marked as a part.  Their
# shape lists them (see plugin/source/shape.h), so that a plan leaves out any that came later.

BEGIN {
	FS = "\t"

	# What deciding whether to skip an iteration costs a loop without the fast rewrite.
	GUARD_STATEMENTS = 4

	# A call of a library counts as one statement, and so does each lane of a vector.  Shares
	# of time do not repeat, so they overrule the count only where it is clearly off, either way.
	MIN_TIME_SHARE = 0.05
	MIN_MISCOUNT = 1.25
	LEAST_WEIGHT = 1 / 3

	# A group that is little more than one of its loops would only repeat that one's trials.
	MOST_OF_GROUP = 0.95

	# Of its usual share, what a loop must have of an input that is to stand for all.
	LEAD_SHARE = 0.9
}

function field(name) {
	return $column[name]
}

function merge(list, more, separator,    items, count, i) {
	count = split(more, items, separator)
	for (i = 1; i <= count; i++)
		if (items[i] != "-" && !index(separator list separator, separator items[i] separator))
			list = list (list == "" ? "" : separator) items[i]
	return list
}

# What the loops of one macro or template have in common.
function common_part(text) {
	sub(/[-!].*/, "", text)
	return text
}

function list_member(name,    member) {
	member = substr(field("shape"), length(common_part(field("shape"))) + 1)
	sub(/!$/, "", member)
	if (!gsub(/-/, "+", member))
		unlisted[name] = 1
	listed[name] = listed[name] member
}

function shape_of(name) {
	if (members[name] == 1)
		return shape[name]
	return common_part(shape[name]) (name in unlisted ? "" : listed[name]) (shape[name] ~ /!$/ ? "!" : "")
}

# Adds the current line to the candidate called NAME.
function add(name,    i, ability) {
	if (!(name in members)) {
		shape[name] = field("shape")
		place[name] = position
		routine[name] = field("function")
		pattern[name] = field("pattern")
	}
	if (!((name, field("loop")) in is_member)) {
		is_member[name, field("loop")] = 1
		members[name]++
		list_member(name)
		time_share[name] += timed[field("loop")]
	}
	executed[name] += field("statements")
	executed_on[name, input_count] += field("statements")
	if (field("statements") != field("self_statements"))
		holds_loops[name] = 1
	units[name] = merge(units[name], field("units"), "|")
	notes[name] = merge(notes[name], field("notes"), ",")
	iterations[name] += field("iterations")
	entries[name] += field("entries")
	if (field("notes") !~ /strided/)
		unstrided[name] = 1
	if (field("notes") !~ /counted/)
		uncounted[name] = 1
	for (i = split("cap fills", ability, " "); i > 0; i--)
		if (!index("," field("notes") ",", "," ability[i] ","))
			lacks[name, ability[i]] = 1
	if (field("eligible") != "yes")
		refusal[name] = field("reason")
	if (common_part(field("shape")) != common_part(shape[name]))
		unlike[name] = 1
}

function is_group(name) {
	return groups == "yes" && members[name] > 1 && !(name in refusal) && !(name in unlike) &&
		largest_part[name] < MOST_OF_GROUP * executed[name]
}

function at_most_1(number) {
	return number > 1 ? 1 : number
}

function cost_of(name,    time) {
	time = at_most_1(time_share[name])
	if (time >= MIN_TIME_SHARE && time >= MIN_MISCOUNT * share[name])
		return time
	if (has_times && share[name] >= MIN_TIME_SHARE && share[name] >= MIN_MISCOUNT * time)
		return max(time, share[name] * LEAST_WEIGHT)
	return share[name]
}

# Without the folders that a name rules out, it leads to the file.
function plain_position(text) {
	return text ~ /^!\(/ ? substr(text, index(text, ")/") + 2) : text
}

# Its number goes by statements alone, and so is the same with times and without.
function id_of(name,    other, id) {
	id = 1
	for (other in members)
		id += executed[other] > executed[name] || (executed[other] == executed[name] && other < name)
	return id
}

function share_on(name, i) {
	return statements_on[i] ? executed_on[name, i] / statements_on[i] : 0
}

# The input of its first trial: the shortest of those that can stand for all.
function put_lead(name,    i, usual, lead) {
	for (i = 1; i <= input_count; i++)
		usual += share_on(name, i) / input_count
	for (i = 1; i <= input_count; i++)
		if (share_on(name, i) >= LEAD_SHARE * usual && (!lead || statements_on[i] < statements_on[lead]))
			lead = i
	put("loops", "lead", inputs[lead])
	put("loops", "typicality", sprintf("%.4f", usual / share_on(name, lead)))
}

function shared_notes(name,    note, count, i, shared) {
	count = split(notes[name], note, ",")
	for (i = 1; i <= count; i++)
		if (!((name, note[i]) in lacks))
			shared = merge(shared, note[i], ",")
	return shared
}

function write_row(name) {
	put_lead(name)
	put("loops", "id", id_of(name))
	put("loops", "name", name)
	put("loops", "position", plain_position(place[name]))
	put("loops", "function", routine[name] (members[name] > 1 ? " +" members[name] - 1 : ""))
	put("loops", "part", name != place[name] && is_group(place[name]) ? "yes" : "no")
	put("loops", "share", sprintf("%.4f", at_most_1(share[name])))
	put("loops", "cost", sprintf("%.6f", at_most_1(cost[name])))
	put("loops", "weight", sprintf("%.6g", cost[name] / share[name]))
	put("loops", "guard", sprintf("%.6f", GUARD_STATEMENTS * iterations[name] / statements))
	put("loops", "trips", entries[name] ? sprintf("%.0f", iterations[name] / entries[name]) : "")
	put("loops", "passes", sprintf("%.0f/%.0f", iterations[name], entries[name]))
	put("loops", "strided", name in unstrided ? "no" : "yes")
	put("loops", "counted", name in uncounted ? "no" : "yes")
	put("loops", "innermost", name in holds_loops ? "no" : "yes")
	put("loops", "shape", shape_of(name))
	put("loops", "units", units[name])
	put("loops", "notes", shared_notes(name))
	put("loops", "pattern", pattern[name])
	put("loops", "refusal", name in refusal ? refusal[name] : "")
	end_row("loops")
}

function comes_before(a, b) {
	return cost[a] != cost[b] ? cost[a] > cost[b] : a < b
}

$0 == "# survey" { exit }
/^# input: / && NF == 1 { inputs[++input_count] = substr($0, 10) }
/^# statements: / && input_count { statements += statements_on[input_count] = substr($0, 15) + 0 }
/^# / && NF == 1 { next }

$1 == "loop" {
	for (i = 1; i <= NF; i++)
		column[$i] = i
	next
}

!input_count {
	timed[field("loop")] += field("coverage")
	has_times = 1
	next
}

{
	position = field("loop")
	sub(/@[^@]*$/, "", position)
	if (field("selected") == "no") {
		unlike[position] = 1
		next
	}
	add(field("loop"))
	if (position != field("loop"))
		add(position)
	largest_part[position] = max(largest_part[position], executed[field("loop")])
}

END {
	for (name in members) {
		share[name] = statements ? executed[name] / statements : 0
		cost[name] = cost_of(name)
		if (!share[name] || cost[name] < min_share + 0 || (name == place[name] && !is_group(name)))
			continue
		for (i = ++count; i > 1 && comes_before(name, ranked[i - 1]); i--)
			ranked[i] = ranked[i - 1]
		ranked[i] = name
	}
	create("loops")
	for (i = 1; i <= count; i++)
		write_row(ranked[i])
}
