# SPDX-License-Identifier: GPL-3.0-or-later
#
# Reads the paths of trials' records, and prints what stands in the search's way, if anything:
#
#	unread FILE				a trial is fine but for a file that we cannot read
#	stderr					trials change nothing but stderr
#	lines FILE FORM PATTERN FAILED ALL	most of them fail on these
#
# Takes bound=.

BEGIN { OFS = "\t" }

function read_record(path,    line, word, has_loss, is_within) {
	getline line <path
	split(line, word, " ")
	has_loss = word[1] == "loss"
	is_within = has_loss && word[2] <= bound + 0
	trials++
	within += is_within
	lossy += has_loss && word[2] > 0
	while ((getline line <path) > 0) {
		if (is_within && sub(/^unread /, "", line))
			unread = line
		else if (line == "stderr changed")
			on_stderr = 1
		else if (!is_within && sub(/^lines /, "", line) && line !~ /\t-$/)
			has_loss ? over[line]++ : bad[line]++
	}
	close(path)
}

{ read_record($0) }

END {
	# That the result itself is over the bound is no news, while some trials are within it.
	for (line in over)
		if (!within)
			bad[line] += over[line]
	for (line in bad)
		if (2 * bad[line] > trials)
			culprit = line
	if (unread != "")
		print "unread", unread
	else if (on_stderr && !lossy)
		print "stderr"
	else if (culprit != "")
		print "lines", culprit, bad[culprit], trials
}
