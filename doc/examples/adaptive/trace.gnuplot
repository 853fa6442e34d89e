# SPDX-License-Identifier: GPL-3.0-or-later
#
# Draws plain.tsv and adaptive.tsv.  Takes the variable "rate".

set terminal svg size 720,460 font "sans-serif,13" noenhanced background "white"
set datafile separator "\t"
set multiplot layout 2,1
set lmargin 8
set rmargin 2
set xrange [0:14]
set object 1 rectangle from 4, graph 0 to 10, graph 1 behind fillcolor "#e8e8e8" fillstyle solid noborder

half_second(seconds) = floor(2 * seconds) / 2.0 + 0.25

set ylabel "frames a second"
set yrange [0:1.4 * rate]
set key bottom left
set label 1 "two competing processes" at 7, graph 0.92 center
plot rate with lines linecolor "gray" dashtype 2 title "target", \
	"plain.tsv" skip 1 using (half_second($1)):(2) smooth frequency with lines linecolor "#c4601a" title "plain", \
	"adaptive.tsv" skip 1 using (half_second($1)):(2) smooth frequency with lines linewidth 2 \
		linecolor "#1f5fa8" title "adaptive"

unset label 1
set xlabel "seconds"
set ylabel "level"
set yrange [-0.2:*]
set ytics 1
set offsets 0, 0, 0.2, 0
plot "adaptive.tsv" skip 1 using 1:2 with steps linecolor "#1f5fa8" notitle
unset multiplot
