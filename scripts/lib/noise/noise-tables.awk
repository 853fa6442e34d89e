# SPDX-License-Identifier: GPL-3.0-or-later
#
# Reads loops.tsv, noise.tsv and effects.tsv in one stream, and prints the one table of the
# report that table= names, as TSV.  Its rows name a loop by its number in the first.

BEGIN {
	FS = OFS = "\t"
	header["loops"] = "# computation statements trips executions skewness dependence location"
	header["moments"] = "# pattern distribution rate model original predicted observed flag"
	header["bounds"] = "# pattern range rate p95 p99 max bound by exceeded flag"
	header["argmin"] = "# rate observed simulated flag analytic flag"
	header["worst"] = "# pattern range rate worst /predicted /observed /bound"
	header["effects"] = "# setting method noise predicted observed flag"
}

function get(name) {
	return name in column ? $column[name] : "-"
}

function round(number) {
	if (number !~ /^-?[0-9]/)
		return number
	return sprintf(number * number >= 1e6 && number * number < 1e14 ? "%.0f" : "%.3g", number)
}

function figure(name) {
	return round(get(name))
}

function spread(name) {
	return figure(name) " (±" figure(name "_sd") ")"
}

function percent(share, decimals) {
	return share ~ /^[0-9]/ ? sprintf("%." decimals "f%%", 100 * share) : share
}

function worst_over(name,    size) {
	size = get(name) < 0 ? -get(name) : get(name) + 0
	return size > 0 && get("worst") ~ /^[0-9]/ ? round(get("worst") / size) : "-"
}

# Those of an execution that was cut short are for its start, of which "tells" says nothing.
function bound() {
	return get("bound") == "-" || get("tells") == "yes" || get("cut") == "yes" ? figure("bound") : "too wide"
}

function flag(is_raised) {
	return (is_raised ? "UNDER-PREDICTED" : "") \
		(get("observed_on") == "fitted" ? (is_raised ? ", " : "") "fitted" : "")
}

function is_passed(name) {
	return get(name) != "-" && get("tail") + 0 > get(name) + 0
}

function note_loop() {
	if (!($1 in number)) {
		number[$1] = ++loops
		location[loops] = $1
		size[loops] = percent(get("share"), 1) OFS figure("trips") OFS get("executions")
		terms[loops] = "-" OFS "-"
		computation[loops] = get("pattern") == "-" ? "unrecognised" : "unconfirmed"
	}
	return number[$1]
}

function print_noise(loop,    rate, range) {
	rate = get("rate")
	range = "[" figure("low") ", " figure("high") "]"
	if (table == "moments")
		print loop, get("pattern"), get("distribution"), rate, get("model"), spread("original"), spread("predicted"),
			spread("observed"), flag(get("flag") ~ /mean/)
	else if (table == "bounds")
		print loop, get("pattern"), range, rate, figure("p95"), figure("p99"), figure("max"),
			bound(), get("bound_kind"), percent(get("exceeded"), 2),
			flag(get("flag") ~ /bound/)
	else if (table == "argmin" && get("pattern") == "argmin-sum")
		print loop, rate, figure("tail"), figure("simulated"), flag(is_passed("simulated")),
			figure("analytic"), flag(is_passed("analytic"))
	else if (table == "worst")
		print loop, get("pattern"), range, rate, figure("worst"), worst_over("predicted"),
			worst_over("observed"), worst_over("bound")
}

NR == 1 {
	gsub(/ /, OFS, header[table])
	print header[table]
}

$1 == "loop" {
	split("", column)
	for (i = 1; i <= NF; i++)
		column[$i] = i
	next
}

{ loop = note_loop() }

"model" in column {
	computation[loop] = get("pattern")
	terms[loop] = figure("skewness") OFS get("suggested")
	print_noise(loop)
}

"method" in column && table == "effects" {
	print loop, get("setting"), get("method"), percent(get("relative"), 2), figure("predicted_loss"),
		figure("observed_loss"), flag(get("flag") != "-")
}

END {
	for (loop = 1; table == "loops" && loop <= loops; loop++)
		print loop, computation[loop], size[loop], terms[loop], location[loop]
}
