# SPDX-License-Identifier: GPL-3.0-or-later
# Reads the uncompressed Callgrind files of the source edit and of the plugin's build, and
# prints the ratio of their instructions for each kernel.  Fails above "limit", if there is one.

BEGIN { TARGET = 1.03 }

FNR == 1 { side++ }

/^fn=/ {
	kernel = sub(/^fn=kernel_/, "") ? $0 : ""
	next
}

kernel != "" && /^[0-9]/ { count[side, kernel] += $2 }

END {
	kernel_count = split(kernels, name, " ")
	for (i = 1; i <= kernel_count; i++) {
		if (!count[1, name[i]] || !count[2, name[i]]) {
			print "no instructions were counted in " name[i] >"/dev/stderr"
			exit 2
		}
		ratio = count[2, name[i]] / count[1, name[i]]
		printf " %10.3f", ratio
		if (ratio > worst)
			worst = ratio
	}
	print (limit && worst > TARGET ? "  above " TARGET : "")
	exit limit && worst > limit
}
