# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash disable=SC2034 # other files use its variables
#
# The program's options.  $app_options has a line for each: its name, "build" or "run", and its
# values, with tabs between.  Each value comes after "=", and they are separated by \037.
#
# They reach the commands as text, since any name in our own environment could be one of ours.

# choose_options WORDS: those from the command line replace the application's of the same name.
# One that the build is sure to read needs a new build, whether or not the user has said so.
choose_options () {
	eval "set -- $1"
	while test $# -gt 0
	do
		app_options=$app_options$newline$("$tool" app "$1" "$2")
		shift 2
	done
	test -n "$app_options" || return 0
	app_options=$(printf '%s\n' "$app_options" |
		COMMANDS="$app_configure $app_build " VARIABLES=" $BUILD_VARIABLES " awk -F "$tab" -v OFS="$tab" '
		NF {
			if (ENVIRON["COMMANDS"] ~ "[$][{]?" $1 "[^A-Za-z0-9_]" || ENVIRON["VARIABLES"] ~ "[ \n]" $1 "[ \n]")
				$2 = "build"
			if (!($1 in line))
				name[++count] = $1
			line[$1] = $0
		}
		END { for (i = 1; i <= count; i++) print line[name[i]] }')
}

# Not those that the original command names, and the alternative in its place does not.
options_in_force () {
	printf '%s\n' "$app_options" | ORIGINAL="$original_run " ALTERNATIVE="$app_run " awk -F "$tab" '
		{ use = "[$][{]?" $1 "[^A-Za-z0-9_]" }
		NF && ($2 == "build" || ENVIRON["ORIGINAL"] !~ use || ENVIRON["ALTERNATIVE"] ~ use)'
}

# set_options KNOBS: a command that gives each option its value there, or else the original's
set_options () {
	test -n "$app_options" || return 0
	printf '%s\n' "$1" - "$app_options" | awk -F "$tab" '
		$0 == "-" { is_declared = 1; next }
		!is_declared && $2 == "option" { planned[substr($1, 1, index($1, "=") - 1)] = substr($1, index($1, "=")) }
		is_declared {
			split($3, values, "\037")
			value = substr($1 in planned ? planned[$1] : values[1], 2)
			gsub(/\047/, "\047\"\047\"\047", value)
			printf "export %s=\047%s\047; ", $1, value
		}'
}

# without_options <KNOBS
without_options () {
	sed "/${tab}option\$/d"
}

# build_options_in KNOBS: those lines
build_options_in () {
	test -n "$app_options" || return 0
	printf '%s\n' "$app_options" "$1" | awk -F "$tab" '
		$2 == "build" { is_for_build[$1] = 1 }
		$2 == "option" && substr($1, 1, index($1, "=") - 1) in is_for_build'
}

# need_declared_options PLAN_FILE KNOBS: or nothing tells what the original has
need_declared_options () {
	local name

	for name in $(printf '%s\n' "$2" | sed -n "s/=.*${tab}option\$//p")
	do
		printf '%s\n' "$app_options" | grep -q "^$name$tab" || refuse "$1 sets the option $name, which" \
			"$app_name does not declare; add it to 'options', or give --option $name=ORIGINAL"
	done
}
