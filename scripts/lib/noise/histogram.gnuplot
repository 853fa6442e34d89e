# SPDX-License-Identifier: GPL-3.0-or-later
#
# Draws the file "histogram", whose columns are low, high, density and fitted density.

set terminal svg size 720,400 font "sans-serif,13" noenhanced background "white"
set datafile separator "\t"
set xlabel "term"
set ylabel "density"
set yrange [0:*]
set style fill solid 0.5 noborder

plot "histogram" using (($1 + $2) / 2):3:($2 - $1) with boxes linecolor "#1f5fa8" title "recorded", \
	"" using (($1 + $2) / 2):4 with lines linewidth 2 linecolor "#c4601a" title "fitted"
