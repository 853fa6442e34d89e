# SPDX-License-Identifier: GPL-3.0-or-later
#
# The kinds of knob in kinds.tsv, and their settings.  Takes kinds=, the families to search.
#
# A ladder's rungs go from mild to bold.  Each is a fraction, roughly the share of the site's work
# that it leaves out, and the column "value" says how a setting follows from that.

function read_kinds() {
	need_parameters("kinds", kinds)
	load("kinds", ENVIRON["STAGES"] "/kinds.tsv")
}

function of_kind(kind, column) {
	return get("kinds", kind, column)
}

function kind_named(name,    kind) {
	for (kind = 1; kind <= rows["kinds"]; kind++)
		if (of_kind(kind, "kind") == name)
			return kind
	fail("no kind of knob is called " name)
}

function is_searched(kind) {
	return has_note(kinds, of_kind(kind, "family"))
}

function skips(kind) {
	return of_kind(kind, "value") == "rate"
}

function fraction_of(rung,    part) {
	split(rung, part, "/")
	return part[1] / part[2]
}

# A number's setting, or "" where that would be no change.  A tolerance of 0 climbs from 1e-13.
function number_at(how, rung, old, is_integer,    new) {
	if (how == "decades")
		new = (old ? old : 1e-13) * 10 ^ int(rung)
	else
		new = how == "raise" ? old / (1 - fraction_of(rung)) : old * (1 - fraction_of(rung))
	new = is_integer ? sprintf("%.0f", max(new, 1)) : sprintf("%.3g", new)
	return new + 0 == old + 0 ? "" : new
}

# With the argument that is the given one among those that can be scaled; or "".
function period_at(how, rung, notes,    period, argument) {
	period = sprintf("%.0f", 1 / (1 - fraction_of(rung)))
	if (!sub(/^period\//, "", how))
		return period
	sub(/^scale,/, "", notes)
	return split(notes, argument, ",") >= how + 0 ? period "," argument[how + 0] : ""
}

function value_at(site, kind, rung,    how) {
	how = of_kind(kind, "value")
	if (how == "rate")
		return rung
	if (how == "index")
		return rung + 0
	if (how == "trips")
		return of_site(site, "trips") + 0 < 2 ? "" : sprintf("%.0f", max(of_site(site, "trips") * (1 - fraction_of(rung)), 1))
	if (how ~ /^period/)
		return period_at(how, rung, of_site(site, "notes"))
	return number_at(how, rung, of_site(site, "value") + 0, has_note(of_site(site, "notes"), "integer"))
}

# Or "", if that rung has no setting at this site.
function single_at(site, kind, rung,    value) {
	if (of_kind(kind, "value") != "nothing" && (value = value_at(site, kind, rung)) == "")
		return ""
	return site ":" sprintf(of_kind(kind, "setting"), value)
}

# Fills RUNG, and returns how many there are.
function rungs_of(site, kind, rung,    count, i) {
	if (of_kind(kind, "value") != "index")
		return split(of_kind(kind, "rungs"), rung, " ")
	count = split(of_site(site, "members"), rung, "\037")
	for (i = 1; i < count; i++)
		rung[i] = i "/" count
	return count - 1
}

function first_rung(site, kind,    rung) {
	if (of_kind(kind, "first") != "-")
		return of_kind(kind, "first")
	rungs_of(site, kind, rung)
	return rung[1]
}

function first_of(site, kind) {
	return single_at(site, kind, first_rung(site, kind))
}

function top_of(site, kind,    rung) {
	return single_at(site, kind, rung[rungs_of(site, kind, rung)])
}

function suits(site, kind,    target, needs) {
	target = of_site(site, "target")
	needs = of_kind(kind, "needs")
	if (!is_searched(kind) || (target == "group" ? !skips(kind) : target != of_kind(kind, "target")))
		return 0
	if (needs == "counted")
		return of_site(site, "counted") == "yes"
	return (needs == "-" || has_note(of_site(site, "notes"), needs)) && first_of(site, kind) != ""
}
