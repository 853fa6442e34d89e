# SPDX-License-Identifier: GPL-3.0-or-later
#
# Writes a box passport from lines of TSV, which it keeps as comments for a later refit:
#
#	name BOX, application PATH, threaded yes|no, sizes bytes, fraction PARALLEL
#	loss VARIANT LOSS
#	knob VARIANT KNOB SHAPE, or knob VARIANT NAME=VALUE option
#	reference MS PATH, drift FAST SLOW	as steady.awk has them
#	time|output VARIANT SIZE FIGURE		times are in ms, on one processor of speed 1
#	looptime|entries|trips LOOP SIZE FIGURE
#
# After those come "fit KIND KEY FORMULA GROWTH WITHIN ABOVE BELOW", from the tool.  generated= is
# the comment that marks it.

BEGIN {
	FS = "\t"
	fast = slow = 1

	# For each doubling beyond the measured sizes: what they cannot show, such as a cache's end.
	UNFORESEEN = 0.04
	split("modulo Modulo truncate-end TruncateEnd truncate-start TruncateStart random Random", word, " ")
	for (i = 1; i in word; i += 2)
		strategy[word[i]] = word[i + 1]
}

function quote(text,    quoted) {
	while (match(text, /[\\"]/)) {
		quoted = quoted substr(text, 1, RSTART - 1) "\\" substr(text, RSTART, 1)
		text = substr(text, RSTART + 1)
	}
	return "\"" quoted text "\""
}

function decimal(number,    text) {
	text = sprintf("%.9f", number)
	sub(/\.?0+$/, "", text)
	return text
}

# A file's name may hold commas, so the setting is found from the end.
function knob_terms(knob, shape,    setting, place, terms) {
	if (shape == "option")
		return "(Option," quote(substr(knob, 1, index(knob, "=") - 1)) "," \
			quote(substr(knob, index(knob, "=") + 1)) ")"
	if (!match(knob, /,(modulo|truncate-end|truncate-start|random|cap|constant|every|fast-math)(,[^,:]*|,[a-z-]+:[0-9]+)*$/))
		return knob_terms(knob ",modulo,1/2", shape)
	place = substr(knob, 1, RSTART - 1)
	knob = substr(knob, RSTART + 1)
	place = quote(place)
	split(knob, setting, ",")
	if (setting[1] in strategy && knob ~ /^[^,]*,[0-9.\/]+(,extrapolate)?$/)
		terms = "(Perforate," place "," strategy[setting[1]] "," setting[2] ")" \
			(3 in setting ? ",\n       (Extrapolate," place ")" : "")
	else
		terms = "(Knob," place "," quote(knob) ")"
	return shape == "" ? terms : terms ",\n       (Shape," place "," quote(shape) ")"
}

# An input whose size is in doubt passes that on, by the power at which the figure grows.
function doubt_of(unforeseen,    power) {
	power = $5 == "1" ? 0 : index($5, "^") ? substr($5, index($5, "^") + 1) : 1
	return decimal($6) "+" decimal($7 + unforeseen) "*$above+" decimal($8 + unforeseen) "*$below+" power "*$given"
}

$1 == "fit" {
	formula[$2, $3] = $4
	doubt[$2, $3] = doubt_of($2 == "time" ? UNFORESEEN : 0)
	if ($2 == "time")
		variant[++variants] = $3
	if ($2 == "time" && $3 == "Exact")
		growth = $5
	if ($2 == "looptime")
		loop[++loops] = $3
	next
}

{
	kept[++lines] = $0
	about[$1] = $2
}

$1 == "loss" && $3 + 0 > loss[$2] + 0 { loss[$2] = $3 }
$1 == "knob" { knobs[$2] = knobs[$2] (knobs[$2] == "" ? "" : ",\n       ") knob_terms($3, $4) }
$1 == "reference" { reference = "(Reference," quote($3) "," decimal($2) "*$scale)" }
$1 == "drift" { fast = $2; slow = $3 }

$1 == "time" {
	low = low == "" || $3 + 0 < low ? $3 + 0 : low
	high = $3 + 0 > high ? $3 + 0 : high
}

function print_variant(name) {
	print ""
	if (name != "Exact")
		print "    (Offer," name ",\n      {" knobs[name] "}) in $b"
	print "    (Selected," name ") in $e, let $time := (" formula["time", name] ")*$scale,"
	print "    let $doubt := " doubt["time", name] " =>"
	print "      {(Time,$time),(TimeRange,$time*$fast/(1+$doubt),$time*$slow*(1+$doubt))} subset $b,"
	if (name != "Exact")
		print "      (Loss," decimal(loss[name]) ") in $b,"
	print "      {(Size,0," formula["output", name] "),(SizeDoubt," doubt["output", name] ")} subset $o"
}

function print_loop(name) {
	print "    {(LoopTime," quote(name) ",(" formula["looptime", name] ")/$speed),"
	print "     (Entries," quote(name) "," formula["entries", name] "),"
	print "     (Trips," quote(name) "," formula["trips", name] ")} subset $b"
}

END {
	print "// perforate-passport 1"
	print generated
	print "// \"passport.sh refine\" rewrites it, from the figures at its end."
	print "box " about["name"] " : input.(i), execenv.(e) -> output.(o), expected behavior.(b) ="
	print "  provided (Size,0,$n) in $i,"
	if (about["sizes"] != "bytes")
		print "    // Its sizes were stated, so the bytes that another box gives will not do.\n" \
			"    (CALReduce,Count,(InBytes),0,0) in $i,"
	print "    // A product of nothing is 1, so a unit may leave these out."
	print "    (CALReduce,*,(Speed),0,$speed) in $e, (CALReduce,*,(DataParallelism),0,$cores) in $e,"
	if (about["threaded"] == "yes")
		print "    let $p := $cores,"
	else
		print "    (CALReduce,Count,(WhatIf),0,$if) in $e, let $p := 1+$if*($cores-1),"
	print "    let $parallel := " decimal(about["fraction"]) ", let $scale := (1-$parallel+$parallel/$p)/$speed,"
	print "    // A time is in doubt by the machine's drift, the doublings beyond the sizes that"
	print "    // were measured, and the doubt of the size itself."
	print "    let $fast := " decimal(fast) ", let $slow := " decimal(slow) ", (CALReduce,+,(SizeDoubt),0,$given) in $i,"
	print "    let $above := log2(max(1,$n/" decimal(high) ")), let $below := log2(max(1," decimal(low) "/max(1,$n)))"
	print "  use"
	print "    (InBytes) in $o"
	print "    {(TimeComplexity," growth "),(ParallelFraction,$parallel)," \
		"(Fitted,$n," decimal(low) "," decimal(high) ")} subset $b"
	if (reference != "")
		print "    " reference " in $b"
	for (i = 1; i <= loops; i++)
		print_loop(loop[i])
	for (i = 1; i <= variants; i++)
		print_variant(variant[i])
	print "  end;\n"
	print "synthesis Commands : configuration.(c) ="
	if (about["sizes"] == "bytes")
		print "  (SizeInBytes," about["name"] ") in $c"
	print "  (Application," about["name"] "," quote(about["application"]) ") in $c;\n"
	for (i = 1; i <= lines; i++)
		print "//= " kept[i]
}
