# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash
#
# An application file for a search that was described by flags.

config_string () {
	printf '%s\n' "$1" | sed 's/[\\"]/\\&/g; $!s/$/\\n/' | tr -d '\n' | sed 's/.*/"&"/' | grep '' || echo '""'
}

# config_list KEY <LINES: nothing for none
config_list () {
	local item list=''

	while IFS= read -r item
	do
		list=${list:+$list, }$(config_string "$item")
	done
	test -z "$list" || printf '\t%s = [%s];\n' "$1" "$list"
}

from_results () {
	realpath --no-symlinks --relative-to="${published:?}" -- "$1"
}

# write_inputs_of KEY INPUTS
write_inputs_of () {
	local input

	printf '%s\n' "$2" | sed "/^${tab:?}/d; /^\$/d" | while IFS= read -r input
	do
		from_results "$input"
	done | config_list "$1"
	printf '%s\n' "$2" | sed -n "s/^$tab//p" | config_list "$1_args"
}

# The commands of a search by flags find programs in its source, and those of a file in its folder.
# shellcheck disable=SC2016 # for the command to expand
config_command () {
	local lead=''

	if test "${1#*APP_DIR}" != "$1" || { test "${1%% *}" = "${1%%[ /]*}" && test -x "${app_source:?}/${1%% *}" &&
		test "$(command -v "${1%% *}")" = "$app_source/${1%% *}"; }
	then
		lead="APP_DIR=\$APP_DIR/$(shell_quote "$(from_results "$app_source")") PATH=\$PATH:\$APP_DIR; "
	fi
	config_string "$lead$1"
}

write_options () {
	local name sort values

	printf '%s\n' "$app_options" | sed '/^$/d' | while IFS=$tab read -r name sort values
	do
		printf '\t{ name = "%s"; build = %s;%s },\n' "$name" "$(test "$sort" = build && echo true || echo false)" \
			"$(printf '%s\n' "$values" | tr '\037' '\n' | cut -c 2- | config_list values | tr '\t' ' ')"
	done | sed '1i options = (
		$ { s/,$//; a );
		}'
}

write_application () {
	mkdir -p "$published"
	printf '%s\n' "# The program as the search's flags described it.  Paths start at this file's folder." \
		"format = 1;" "source = { path = $(config_string "$(from_results "$app_source")"); };" \
		"build = $(config_command "${app_build:?}");" "run = $(config_command "${original_run:?}");"
	write_options
	test -z "${app_train-}" ||
		printf '%s\n' "inputs = {" "$(write_inputs_of train "$app_train" && write_inputs_of validate "${app_validate-}")" "};"
	echo "qos = {"
	test -z "${app_extract-}" || printf '\textract = %s;\n' "$(config_command "$app_extract")"
	printf '\tmetric = "%s";\n' "${app_metric:?}"
	printf '%s' "${app_limits:+$app_limits${newline:?}}" | config_list limits
	echo "};"
}
