# SPDX-License-Identifier: GPL-3.0-or-later
#
# Draws front.tsv as front.svg.  Takes the variable "bound".

set terminal svg size 720,440 font "sans-serif,13" noenhanced background "white"
set output "front.svg"
set datafile separator "\t"
set key below

set xlabel "loss on the worst input"
set ylabel "speedup, with its 95% interval"
set xrange [0:bound > 0 ? bound : 1]
set yrange [0:*]
set offsets 0, 0, graph 0.08, 0
set grid

shown(kind) = strcol("kind") eq kind && strcol("verdict") eq "ok" ? column("qos") : NaN
optimal(unused) = strcol("optimal") eq "yes" ? column("qos") : NaN
name(unused) = strcol("kind") eq "alternative" ? strcol("alternative") : strcol("label")

plot 1 with lines linecolor "gray" dashtype 2 title "the original", \
	"front.tsv" using (shown("perforation")):"speedup":"speedup_low":"speedup_high" \
		with yerrorbars pointtype 7 linecolor "#1f5fa8" title "perforation", \
	"" using (shown("alternative")):"speedup":"speedup_low":"speedup_high" \
		with yerrorbars pointtype 5 linecolor "#c4601a" title "the program's own options", \
	"" using (optimal(0)):"speedup" with points pointtype 6 pointsize 1.8 linecolor "black" \
		title "Pareto-optimal", \
	"" using (shown(strcol("kind"))):"speedup":(name(0)) with labels left offset 1.2,0 notitle
