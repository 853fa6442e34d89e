# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash disable=SC2034 # other files use its variables
#
# What a command depends on beyond its text: files, programs on the PATH, and variables.

# They decide what is built.
BUILD_VARIABLES='CC CXX FC F77 CFLAGS CXXFLAGS CPPFLAGS FFLAGS FCFLAGS LDFLAGS LDLIBS LIBS
CPATH C_INCLUDE_PATH CPLUS_INCLUDE_PATH LIBRARY_PATH LD_RUN_PATH PKG_CONFIG_PATH CMAKE_PREFIX_PATH
COMPILER_PATH GCC_EXEC_PREFIX'

# Libraries read these, whether or not anything of the user's names them.
LIBRARY_VARIABLES='(G?OMP|KMP|MKL|OPENBLAS|BLIS|GFORTRAN|MALLOC)_.*|GLIBC_TUNABLES|LD_PRELOAD|LD_LIBRARY_PATH'

# We set these, or they tell only of a login or a job.
PASSING_VARIABLES='INPUTS?|OUTPUT|JOBS|APP_DIR|PLAIN_BUILD|ORIGINAL|PERFORATED|TMPDIR|PATH|_|(OLD)?PWD'
PASSING_VARIABLES=$PASSING_VARIABLES'|SHLVL|SHELL|HOME|USER|LOGNAME|HOSTNAME|TERM|DISPLAY|COLUMNS|LINES'
PASSING_VARIABLES=$PASSING_VARIABLES'|LANG|LANGUAGE|(LC|SSH|XDG|PERFORATE)_.*|SLURM.*'

# How a script, a Makefile, CMake, C or Fortran reads a variable.
VARIABLE_USE='(\$[({]?|ENV\{|(getenv|variable|VARIABLE) *\( *(name *= *)?["'\''])[A-Za-z_][A-Za-z0-9_]*'

exported_names () {
	awk 'BEGIN { for (name in ENVIRON) print name }' | sort
}

# settings_of <NAMES: "NAME=VALUE" for each of them that is set
settings_of () {
	sort -u | awk '$0 in ENVIRON { print $0 "=" ENVIRON[$0] }'
}

# settings_named <USES: for those of the user's own
settings_named () {
	sed 's/.*[^A-Za-z0-9_]//' | grep -Evx "$PASSING_VARIABLES" | settings_of
}

library_settings () {
	exported_names | grep -Ex "$LIBRARY_VARIABLES" | settings_of
}

# build_settings DIRECTORY: with those that the source there reads
build_settings () {
	echo "$BUILD_VARIABLES" | tr ' ' '\n' | settings_of
	grep -rhoIE -e "$VARIABLE_USE" "$1" | settings_named
}

# named_files COMMAND: the files beyond our copies that it names: scripts, data and programs
named_files () {
	local word file

	printf '%s\n' "$1" | run_awk trial/words | while IFS= read -r word
	do
		case $word in
		/*) set -- "$word" ;;
		*/*) set -- "$app_dir/$word" ;;
		*) set -- "$app_dir/$word" "$(command -v -- "$word" || :)" ;;
		esac
		for file
		do
			test "${file#/}" = "$file" || test ! -f "$file" || test ! -r "$file" ||
				printf '%s\n' "$file"
		done
	done
}

# digest_command COMMAND: of its text, the files that it names, and the variables that either uses
digest_command () {
	local files

	files=$(named_files "$1")
	digest "$1" "$(printf %s "$files" | xargs -r -d '\n' sha256sum -z | cut -z -c 1-64 | tr -d '\0')" \
		"$({
			printf '%s\n' "$1" | grep -oE -e "$VARIABLE_USE" || :
			printf %s "$files" | xargs -r -d '\n' grep -hoIE -e "$VARIABLE_USE" --
		} | settings_named)"
}
