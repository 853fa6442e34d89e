# SPDX-License-Identifier: GPL-3.0-or-later
#
# Draws the points of front.tsv that are within bound=, as SVG.

function x_of(loss) {
	return LEFT + (RIGHT - LEFT) * (bound > 0 ? loss / bound : 0)
}

function y_of(speedup) {
	return BOTTOM - (BOTTOM - TOP) * speedup / top
}

function text(x, y, anchor, words) {
	gsub(/&/, "\\&amp;", words)
	gsub(/</, "\\&lt;", words)
	printf "<text x=\"%.1f\" y=\"%.1f\" text-anchor=\"%s\">%s</text>\n", x, y, anchor, words
}

function line(x1, y1, x2, y2, colour) {
	printf "<line x1=\"%.1f\" y1=\"%.1f\" x2=\"%.1f\" y2=\"%.1f\" stroke=\"%s\"/>\n", x1, y1, x2, y2, colour
}

# 1, 2 or 5 times a power of ten, so that RANGE has about five.
function tick_for(range,    power) {
	power = 10 ^ (int(log(range / 5) / log(10) + 1000) - 1000)
	return power * (range / power > 25 ? 10 : range / power > 10 ? 5 : range / power > 5 ? 2 : 1)
}

function draw_axes(    tick, i) {
	tick = tick_for(top)
	for (i = 0; i * tick <= top; i++) {
		line(LEFT, y_of(i * tick), RIGHT, y_of(i * tick), "#ddd")
		text(LEFT - 8, y_of(i * tick) + 4, "end", i * tick)
	}
	tick = bound > 0 ? tick_for(bound) : 1
	for (i = 0; i * tick <= bound * 1.001; i++) {
		line(x_of(i * tick), TOP, x_of(i * tick), BOTTOM, "#ddd")
		text(x_of(i * tick), BOTTOM + 18, "middle", i * tick)
	}
	line(LEFT, y_of(1), RIGHT, y_of(1), "#888")
	text(LEFT, TOP - 14, "start", "speedup, with its 95% interval")
	text((LEFT + RIGHT) / 2, BOTTOM + 38, "middle", "loss on the worst input")
}

function occupy(x, y, width) {
	taken_x[++taken] = x
	taken_y[taken] = y
	taken_width[taken] = width
}

function is_free(x, y, width,    i) {
	for (i = 1; i <= taken; i++)
		if (x < taken_x[i] + taken_width[i] && taken_x[i] < x + width && (y - taken_y[i]) ^ 2 < LINE ^ 2)
			return 0
	return y > TOP && y < BOTTOM
}

# Beside its point if there is room, and else on the nearest free line, with a rule to the point.
function draw_label(i,    width, x, y, step) {
	width = length(label[i]) * 7.5 + 4
	x = x_of(loss[i]) + 14 + width > WIDTH ? x_of(loss[i]) - 14 - width : x_of(loss[i]) + 14
	do
		y = y_of(speedup[i]) + (step % 2 ? -1 : 1) * int((step + 1) / 2) * LINE
	while (!is_free(x, y, width) && ++step < 60)
	occupy(x, y, width)
	line(x_of(loss[i]), y_of(speedup[i]), x < x_of(loss[i]) ? x + width : x - 2, y, "#aaa")
	text(x, y + 4, "start", label[i])
}

function draw_point(i) {
	line(x_of(loss[i]), y_of(low[i]), x_of(loss[i]), y_of(high[i] < top ? high[i] : top), colour[i])
	printf "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"%d\" fill=\"%s\"/>\n", x_of(loss[i]), y_of(speedup[i]), radius[i], colour[i]
}

BEGIN {
	FS = "\t"
	WIDTH = 720
	HEIGHT = 420
	LEFT = 56
	RIGHT = 690
	TOP = 36
	BOTTOM = 370
	LINE = 15
	top = 1.2
}

NR == 1 {
	for (i = 1; i <= NF; i++)
		column[$i] = i
}

NR > 1 && $column["verdict"] == "ok" && $column["speedup"] != "-" {
	is_option = $column["kind"] == "alternative"
	label[++count] = is_option ? $column["alternative"] : \
		"plan " $column["label"] ($column["chosen"] == "yes" ? ", chosen" : "")
	colour[count] = is_option ? "#c4601a" : "#1f5fa8"
	radius[count] = $column["chosen"] == "yes" ? 6 : 4
	loss[count] = $column["qos"]
	speedup[count] = $column["speedup"]
	low[count] = $column["speedup_low"]
	high[count] = $column["speedup_high"]
	top = 1.15 * speedup[count] > top ? 1.15 * speedup[count] : top
}

END {
	printf "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 %d %d\" width=\"%d\" height=\"%d\"", WIDTH, HEIGHT, WIDTH, HEIGHT
	print " font-family=\"sans-serif\" font-size=\"13\">\n<rect width=\"100%\" height=\"100%\" fill=\"white\"/>"
	draw_axes()
	for (i = 1; i <= count; i++)
		occupy(x_of(loss[i]) - 6, y_of(speedup[i]), 12)
	for (i = 1; i <= count; i++)
		draw_label(i)
	for (i = 1; i <= count; i++)
		draw_point(i)
	print "</svg>"
}
