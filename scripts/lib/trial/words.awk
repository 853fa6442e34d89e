# SPDX-License-Identifier: GPL-3.0-or-later
#
# Reads a shell command, and prints the words that may name a file it reads: without
# their quotes or a leading $APP_DIR, and leaving out the targets of ">".

function end_word() {
	if (word == "")
		return
	sub(/^\$(APP_DIR|\{APP_DIR\})\//, "", word)
	if (!redirected)
		print word
	word = ""
	redirected = 0
}

{
	for (i = 1; i <= length($0); i++) {
		c = substr($0, i, 1)
		if (c == quote)
			quote = ""
		else if (c == "\\" && quote != "'")
			word = word substr($0, ++i, 1)
		else if (quote == "" && c ~ /["']/)
			quote = c
		else if (quote != "" || c !~ /[ \t;|&()<>=`]/)
			word = word c
		else {
			end_word()
			if (c == ">")
				redirected = 1
		}
	}
	end_word()
}
