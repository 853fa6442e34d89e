# SPDX-License-Identifier: GPL-3.0-or-later
#
# Draws the points of front.tsv that are within bound=, each as its label.

BEGIN {
	FS = "\t"
	WIDTH = 60
	HEIGHT = 10
	top = 1.1
}

NR == 1 {
	for (i = 1; i <= NF; i++)
		column[$i] = i
}

NR > 1 && $column["verdict"] == "ok" && $column["speedup"] >= 1 {
	label[++count] = $column["label"]
	loss[count] = $column["qos"]
	speedup[count] = $column["speedup"]
	if (speedup[count] > top)
		top = speedup[count]
}

# Points come by rising loss, so one that would cover another moves to the right.
function place(i,    x, y) {
	y = int((speedup[i] - 1) / (top - 1) * HEIGHT + 0.5)
	x = bound > 0 ? int(loss[i] / bound * WIDTH + 0.5) : 0
	do
		line[y] = line[y] " "
	while (length(line[y]) <= x)
	line[y] = line[y] label[i]
}

END {
	for (i = 1; i <= count; i++)
		place(i)
	for (y = HEIGHT; y >= 0; y--)
		printf "  %7s |%s\n", y % 5 ? "" : sprintf("%.2f", 1 + (top - 1) * y / HEIGHT), line[y]
	for (x = 0; x <= WIDTH + 1; x++)
		rule = rule "-"
	printf "  %7s +%s\n  %7s   0%" WIDTH "s\n", "", rule, "", "loss " bound
}
