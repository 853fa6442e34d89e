# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash disable=SC2034 # other files use its variables
#
# A batch's environment, for its jobs and for another login.  It has what decides how programs are
# built and run, and not all the rest, in which people keep their secrets.

# These are restored as unset, too.
BATCH_VARIABLES="PATH LD_LIBRARY_PATH PARSECDIR PERFORATE_BUILD PERFORATE_WRITABLE XDG_CACHE_HOME
$BUILD_VARIABLES"

# Environment modules say where things are, under names of their own choice, such as FFTW_ROOT.
path_variables () {
	awk 'BEGIN {
		for (name in ENVIRON)
			if (name ~ /^[A-Z][A-Za-z0-9_]*$/ && ENVIRON[name] ~ /^(-[IL])?\//)
				print name
	}' | grep -Evx "$PASSING_VARIABLES" || :
}

library_variables () {
	exported_names | grep -Ex "$LIBRARY_VARIABLES" | grep -x '[A-Z0-9_]*' || :
}

# Those that the commands of the application that is loaded name.
command_variables () {
	printf '%s\n' "$app_configure" "$app_build" "$app_prepare" "$app_run" "$app_alternatives" \
		"$app_extract" "$app_compare" | grep -oE -e "$VARIABLE_USE" | sed 's/.*[^A-Za-z0-9_]//' |
		grep '^[A-Z]' | grep -Evx "$PASSING_VARIABLES" || :
}

# save_environment NAMES: with those
save_environment () {
	local name text

	text=$(for name in $BATCH_VARIABLES $(library_variables) $(path_variables) $1
	do
		echo "$name"
	done | sort -u | while read -r name
	do
		if printenv "$name" >/dev/null
		then
			printf '%s\n' "export $name=$(shell_quote "$(printenv "$name")")"
		elif ! eval "test \"\${$name+set}\""
		then
			echo "unset $name"
		fi
	done)
	(umask 077 && replace_file "$control/environment" "$text")
}

# A batch of an earlier release has it among its settings.
restore_environment () {
	test -e "$control/environment" || return 0
	test -r "$control/environment" || refuse "only the user who started the batch in $batch can go on with it"
	# shellcheck disable=SC2046 # a word for each name
	unset $(library_variables)
	# shellcheck source=/dev/null
	. "$control/environment"
}
