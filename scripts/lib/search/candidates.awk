# SPDX-License-Identifier: GPL-3.0-or-later
#
# Reads a time profile and then a count profile, as TSV.  Writes a row (see rows.sh)
# into the current directory for each loop with at least min_share, the largest first.
#
# The loops that one macro or template generates also get a row together, named without
# a function: each may be small where together they are large.  That needs them all to
# be alike to the plugin, and selected.  The row of each is then marked as a part.  Their
# shape lists them (see plugin/shape.h), so that a plan leaves out any that came later.

BEGIN {
	FS = "\t"

	# What deciding whether to skip an iteration costs a loop without the fast rewrite.
	GUARD_STATEMENTS = 4

	# A call of a library counts as one statement, however long it takes.  Shares
	# of time do not repeat, so they overrule the count only where it is far off.
	MIN_TIME_SHARE = 0.05
	MIN_UNDERCOUNT = 3
}

function get(name) {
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
	member = substr(get("shape"), length(common_part(get("shape"))) + 1)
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
function add(name) {
	if (!(name in members)) {
		shape[name] = get("shape")
		place[name] = position
		routine[name] = get("function")
		pattern[name] = get("pattern")
	}
	members[name]++
	list_member(name)
	executed[name] += get("statements")
	units[name] = merge(units[name], get("units"), "|")
	notes[name] = merge(notes[name], get("notes"), ",")
	time_share[name] += timed[get("loop")]
	iterations[name] += get("iterations")
	entries[name] += get("entries")
	if (get("notes") !~ /strided/)
		unstrided[name] = 1
	if (get("notes") !~ /counted/)
		uncounted[name] = 1
	if (get("eligible") != "yes")
		refusal[name] = get("reason")
	if (common_part(get("shape")) != common_part(shape[name]))
		unlike[name] = 1
}

function is_group(name) {
	return groups == "yes" && members[name] > 1 && !(name in refusal) && !(name in unlike)
}

function at_most_1(number) {
	return number > 1 ? 1 : number
}

function cost_of(name,    time) {
	time = at_most_1(time_share[name])
	return time >= MIN_TIME_SHARE && time >= MIN_UNDERCOUNT * share[name] ? time : share[name]
}

# Without the folders that a name rules out, it leads to the file.
function plain_position(text) {
	return text ~ /^!\(/ ? substr(text, index(text, ")/") + 2) : text
}

function write_row(name, file) {
	print "loop=" name >file
	print "position=" plain_position(place[name]) >file
	print "function=" routine[name] (members[name] > 1 ? " +" members[name] - 1 : "") >file
	print "part=" (name != place[name] && is_group(place[name]) ? "yes" : "no") >file
	printf "share=%.4f\n", at_most_1(share[name]) >file
	printf "cost=%.6f\n", at_most_1(cost[name]) >file
	printf "weight=%.6g\n", cost[name] / share[name] >file
	printf "guard=%.6f\n", GUARD_STATEMENTS * iterations[name] / statements >file
	printf "trips=%s\n", entries[name] ? sprintf("%.0f", iterations[name] / entries[name]) : "" >file
	print "strided=" (name in unstrided ? "no" : "yes") >file
	print "counted=" (name in uncounted ? "no" : "yes") >file
	print "shape=" shape_of(name) >file
	print "units=" units[name] >file
	print "notes=" notes[name] >file
	print "pattern=" pattern[name] >file
	if (name in refusal)
		print "refusal=" refusal[name] >file
	close(file)
}

function comes_before(a, b) {
	return cost[a] != cost[b] ? cost[a] > cost[b] : a < b
}

/^# statements: / { statements = substr($0, 15) + 0 }
/^# / && NF == 1 { next }

$1 == "loop" {
	profiles++
	for (i = 1; i <= NF; i++)
		column[$i] = i
	next
}

profiles == 1 {
	timed[get("loop")] += get("coverage")
	next
}

{
	position = get("loop")
	sub(/@[^@]*$/, "", position)
	if (get("selected") == "no") {
		unlike[position] = 1
		next
	}
	add(get("loop"))
	if (position != get("loop"))
		add(position)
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
	for (i = 1; i <= count; i++)
		write_row(ranked[i], sprintf("%05d", i))
}
