# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash disable=SC2034 # other files use its variables
#
# What a search would lack.  Each function prints a line for each thing that is missing.

# lacks_file PATH
lacks_file () {
	test -r "$suite/$1" || echo "$1 is missing"
}

# lacks_command NAME WHY
lacks_command () {
	command -v "$1" >/dev/null || printf '%s\n' "$1 is not installed, and $2"
}

# lacks_package NAME
lacks_package () {
	local path

	path=$(package_path "$1")
	if test -z "$path"
	then
		echo "the package $1 is missing from pkgs/"
		return
	fi
	lacks_file "$path/parsec/gcc-serial.bldconf"
	has_source "$1" || test ! -f "$suite/$path/parsec/gcc-serial.bldconf" ||
		echo "$path/src has neither a Makefile nor a configure"
}

# lacks_library NAME
lacks_library () {
	has_source "$1" || system_has "$1" || echo "$(lacks_package "$1" | sed 1q)$(system_advice "$1")"
}

# lacks_compiler COMMAND LANGUAGE
lacks_compiler () {
	local complaint

	if ! command -v "${1%% *}" >/dev/null
	then
		printf '%s\n' "the compiler $1 is not installed"
	elif ! complaint=$($1 -x "$2" -fplugin="$plugin" -S -o /dev/null /dev/null 2>&1)
	then
		printf '%s\n' "the compiler $1 cannot load the plugin: ${complaint%%"$newline"*}"
	fi
}

# lacks_input NAME SIZE
lacks_input () {
	local archive

	archive=$(archive_of "$1" "$2")
	if is_generated "$1" "$2"
	then
		return
	elif ! test -f "$suite/$(package_path "$1")/parsec/$2.runconf"
	then
		printf '%s\n' "there is no size '$2'; there are: $(cd "$suite/$(package_path "$1")" &&
			find parsec/ -name '*.runconf' | sed 's,.*/,,; s,\.runconf$,,' | sort | paste -s -d ' ' -)"
	elif test "$(fact "$1" archive)" = no
	then
		return
	elif ! test -r "$archive"
	then
		printf '%s %s\n' "${archive#"$suite/"} is missing; unpack PARSEC's separate download of" \
			"inputs, or give --train with $(fact "$1" input)"
	elif ! test -s "$archive" || ! tar -tf "$archive" >/dev/null 2>&1
	then
		printf '%s\n' "${archive#"$suite/"} is not a whole tar archive"
	fi
}

# Our configuration takes OpenSSL from the system, where the source uses it at all.
lacks_openssl () {
	grep -rqs '<openssl/' "$suite/$(package_path "$1")/src/" || return 0
	echo '#include <openssl/sha.h>' | ${CC:-gcc} -E - >/dev/null 2>&1 ||
		echo "OpenSSL's headers are not installed (libssl-dev)"
}

# lacks_tools NAME
lacks_tools () {
	lacks_compiler "${CC:-gcc}" c
	test "$(fact "$1" language)" = c || lacks_compiler "${CXX:-g++}" c++
	lacks_command make "builds it"
	case $1 in
	dedup) lacks_openssl "$1" ;;
	vips) lacks_command pkg-config "its configure needs it" ;;
	x264) lacks_command ffmpeg "judges its output" ;;
	esac
}

# find_faults NAME SIZE...
find_faults () {
	local name="$1" libraries item

	shift
	lacks_file bin/parsecmgmt
	lacks_file config/gcc-serial.bldconf
	lacks_tools "$name"
	lacks_package "$name"
	test -n "$(package_path "$name")" || return 0
	libraries=$(libraries_of "$name")
	test -z "$libraries" ||
		(need_bare_path "$(libraries_cache)" XDG_CACHE_HOME) 2>&1 | sed 's/^perforate: //'
	for item in $libraries
	do
		lacks_library "$item"
	done
	for item
	do
		lacks_input "$name" "$item"
	done
}

# build_in NAME FOLDER: its private PARSEC, with the log beside it
build_in () {
	local result

	make_private_suite "$1" "$2/tree" "$2/libraries.log" $$
	result=$(supervise --directory "$2/tree" --stdout "$2/build.log" --stderr "$2/build.log" \
		"$here/commands/parsec-build")
	ended_well "$result" || die_with_log "$2/build.log" "building $1 failed"
	test -x "$2/tree/program" || die_with_log "$2/build.log" "building $1 left no program"
}

# fails_to_build NAME: the logs stay if it does
fails_to_build () {
	local folder

	folder=$(mktemp -d -t perforate-parsec.XXXXXX)
	need_bare_path "$folder" TMPDIR
	say "building $1"
	apart build_in "$1" "$folder"
	"$tool" remove "$folder/tree"
	if test "$status" = 0
	then
		"$tool" remove "$folder"
	else
		printf '%s\n' "it does not build; the logs are in $folder"
	fi
}
