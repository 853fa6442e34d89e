# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash disable=SC2034 # other files use its variables
#
# The kernel keeps builds and trials from changing anything but our own folders.
# libperf/measure/confine.h says how.

MAX_WRITABLE=60

# What a program says when a barrier without overlays stops it.
WRITE_ERRORS='Read-only file system|Permission denied|Value too large for defined data type'

# allow_writing OPTION FOLDER: through the environment, which also serves commands without that option
allow_writing () {
	case $2 in
	*:*) refuse "$1 cannot take a path with a colon: '$2'" ;;
	esac
	test -d "$2" || refuse "$1 needs a folder, and '$2' is none"
	PERFORATE_WRITABLE=${PERFORATE_WRITABLE:+$PERFORATE_WRITABLE:}$(readlink -f -- "$2")
	export PERFORATE_WRITABLE
}

# Sets $writable to quoted options for the tool, or $barrier to "none".
list_writable () {
	local rest="${PERFORATE_WRITABLE:+$PERFORATE_WRITABLE:}" folder count=0

	writable='' barrier=''
	while test -n "$rest"
	do
		folder=${rest%%:*} rest=${rest#*:} count=$((count + 1))
		test -d "$folder" || refuse "PERFORATE_WRITABLE has '$folder', which is no folder"
		test $count -le $MAX_WRITABLE || refuse "at most $MAX_WRITABLE folders may be writable"
		folder=$(readlink -f -- "$folder")
		test "$folder" != / || barrier=none
		writable=$writable$(shell_words "--writable=$folder")
	done
}

# Sets $barrier to the best that this machine has.
choose_barrier () {
	list_writable
	if test "$barrier" = none
	then
		# They might all write to one file.
		jobs=1
		remark "Nothing confines the builds and trials, so what they write by an absolute path" \
			"is really written, and is not judged."
		return
	fi
	mkdir "$state/barrier"
	barrier=$("$tool" barrier "$state/barrier")
	test "$barrier" != none || refuse "this system has neither mount namespaces nor Landlock for us," \
		"so a build or a perforated program could change any of your files.  To go on at that" \
		"risk, give --unconfined, or set PERFORATE_WRITABLE=/"
}

# confined FOLDER OUTSIDE OPTION... COMMAND...: as supervise.  Only FOLDER can change, and
# OUTSIDE, which lies in it, takes what the command writes elsewhere.
confined () {
	local folder="$1" outside="$2"

	shift 2
	eval "set -- $writable \"\$@\""
	supervise --barrier "$barrier" --writable "$folder" --outside "$outside" "$@"
}

# explain_barrier LOG: of a command that has failed
explain_barrier () {
	test "$barrier" = none || ! grep -Eqs "$WRITE_ERRORS" "$1" ||
		say "perforate: warning: it may have been kept from writing outside its own folder;" \
			"use a relative path or \"\$OUTPUT\", or allow a folder with --writable"
}
