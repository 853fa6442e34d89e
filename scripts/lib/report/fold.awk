# SPDX-License-Identifier: GPL-3.0-or-later
#
# Breaks lines of over 100 columns at their blanks.  What is to be pasted stays whole.

BEGIN { WIDTH = 100 }

# In characters, for UTF-8.
function width_of(text) {
	gsub(/[\200-\277]/, "", text)
	return length(text)
}

width_of($0) <= WIDTH || /^ +('?-f|patch -p1|perforate |[A-Za-z_0-9]+=)/ || is_continued {
	is_continued = / \\$/
	print
	next
}

{
	pasted = ""
	if (match($0, /\. [^.]*--extract '/)) {
		pasted = "\n" substr($0, RSTART + 2)
		$0 = substr($0, 1, RSTART)
	}
	match($0, /^ *([a-z ]+: +)?/)
	margin = RLENGTH == 13 ? RLENGTH : match($0, /[^ ]/) - 1
	line = substr($0, 1, margin)
	count = split(substr($0, margin + 1), word, / /)
	for (i = 1; i <= count; i++) {
		if (i > 1 && width_of(line " " word[i]) > WIDTH) {
			print line
			line = sprintf("%" margin "s", "") word[i]
		} else {
			line = line (i > 1 ? " " : "") word[i]
		}
	}
	print line pasted
}
