# SPDX-License-Identifier: GPL-3.0-or-later
#
# Draws histograms.tsv as text.  Bins are joined to fit, and the outer half percent on each
# side is left out, or a long tail would squeeze all the rest into one line.

BEGIN {
	FS = "\t"
	LINES = 12
	WIDTH = 50
	TAIL = 0.005
}

function bar(seen, fitted,    text, i) {
	for (i = 1; i <= seen || i <= fitted; i++)
		text = text (i == fitted ? "|" : i <= seen ? "#" : " ")
	return text
}

function draw(    first, last, cut, step, line, lines, i, seen, fitted, most) {
	for (first = 1; first < bins && (cut += mass[first]) <= TAIL; first++)
		;
	cut = 0
	for (last = bins; last > first && (cut += mass[last]) <= TAIL; last--)
		;
	step = int((last - first + LINES) / LINES)
	for (i = first; i <= last; i++) {
		lines = int((i - first) / step) + 1
		seen[lines] += mass[i]
		fitted[lines] += expected[i]
		most = seen[lines] > most ? seen[lines] : most
		most = fitted[lines] > most ? fitted[lines] : most
	}
	printf "%s  %s\n", charts++ ? "\n" : "", loop
	for (line = 1; line <= lines; line++)
		printf "  %10.4g %5.1f%% %s\n", low[first + (line - 1) * step], 100 * seen[line],
			bar(int(WIDTH * seen[line] / most + 0.5), int(WIDTH * fitted[line] / most + 0.5))
	bins = 0
}

NR > 1 {
	if (bins && $1 != loop)
		draw()
	loop = $1
	low[++bins] = $2
	mass[bins] = $4 * ($3 - $2)
	expected[bins] = $5 * ($3 - $2)
}

END {
	if (bins)
		draw()
	else
		print "  (none)"
}
