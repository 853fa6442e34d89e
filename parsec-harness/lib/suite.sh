# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash disable=SC2034 # other files use its variables
#
# What can be read from a PARSEC 2.1 or 3.0, $suite.

here=$root/parsec-harness

# parsecmgmt runs one thread where this has "serial" in it.
CONFIGURATION=perforate-serial

# parsecmgmt adds the configuration's name.
SYSTEM=$(uname -m | sed s/x86_64/amd64/)-linux
PLATFORM=$SYSTEM.$CONFIGURATION

benchmark_names () {
	sed '/^#/d' "$here/benchmarks.tsv" | sed 1d | cut -f 1
}

need_benchmark () {
	benchmark_names | grep -qxF -e "$1" ||
		refuse "the harness knows no PARSEC benchmark '$1'; it knows:" \
			"$(benchmark_names | paste -s -d ' ' -)"
}

# fact NAME COLUMN
fact () {
	awk -F "$tab" -v name="$1" -v wanted="$2" '
		$1 == "name" { for (i = 1; i <= NF; i++) column[$i] = i }
		$1 == name { print $column[wanted] }' "$here/benchmarks.tsv"
}

enter_suite () {
	test -n "${PARSECDIR-}" || refuse "PARSECDIR is not set; it must name your copy of PARSEC 2.1 or 3.0"
	test -f "$PARSECDIR/.parsec_uniquefile" ||
		refuse "PARSECDIR is '$PARSECDIR', which is not the top of a PARSEC: it has no .parsec_uniquefile"
	suite=$(cd -- "$PARSECDIR" && pwd -P)
	command -v bash >/dev/null || refuse "PARSEC's scripts need bash, which is not on the PATH"
}

suite_version () {
	sed 1q "$suite/version" 2>/dev/null | tr -cd '[:print:]' | grep . || echo "of no known version"
}

# package_path NAME: from the top, or nothing.  The versions list their packages in
# different ways, but keep them in the same places.
package_path () {
	local group

	for group in apps kernels libs tools
	do
		if test -d "$suite/pkgs/$group/$1"
		then
			echo "pkgs/$group/$1"
			return
		fi
	done
}

# setting_of VARIABLE FILE...: once bash has read those files of the suite.  They name each other
# without quotes, so they get a path to it that has no blank.
setting_of () {
	# shellcheck disable=SC2016 # for bash to expand
	(cd "$suite" && PARSECDIR=. PARSECPLAT=$PLATFORM NTHREADS=1 bash -c '
		for file in config/linux.sysconf "${@:2}"
		do
			test ! -f "$file" || . "$file" >/dev/null
		done
		printf "%s\n" "${!1}"' bash "$@")
}

# build_setting PACKAGE VARIABLE: in our configuration
build_setting () {
	perforate_package=$1 setting_of "$2" config/gcc-serial.bldconf \
		"$(package_path "$1")/parsec/gcc-serial.bldconf" "$here/config/package.bldconf"
}

# has_source PACKAGE: all that parsecmgmt needs to try a build
has_source () {
	local path

	path=$suite/$(package_path "$1")
	test -f "$path/parsec/gcc-serial.bldconf" &&
		{ test -f "$path/src/configure" || test -f "$path/src/Makefile" || test -f "$path/src/makefile"; }
}

# dependencies_of PACKAGE [DEPTH]
dependencies_of () {
	local library libraries

	test "${2-0}" -lt 8 || refuse "PARSEC's package $1 depends on itself"
	has_source "$1" || return 0
	libraries=$(build_setting "$1" build_deps)
	for library in $libraries
	do
		dependencies_of "${library#parsec.}" $((${2-0} + 1))
		echo "${library#parsec.}"
	done
}

# libraries_of PACKAGE: all that it depends on, however indirectly, in an order to build them
libraries_of () {
	local libraries

	libraries=$(dependencies_of "$1")
	echo "$libraries" | awk 'NF && !seen[$0]++'
}

# system_has LIBRARY
system_has () {
	local flags

	flags=$(sed -n "s/^$1$tab//p" "$here/libraries.tsv" | cut -f 1)
	# shellcheck disable=SC2086 # a word for each flag
	test -n "$flags" && echo 'int main(void) { return 0; }' |
		${CC:-gcc} -x c -o /dev/null - $flags >/dev/null 2>&1
}

# system_advice LIBRARY: to follow a sentence that says what is wrong with the suite's
system_advice () {
	sed -n "s/^$1$tab.*$tab\(.*\)/, and the system's is not installed (\1)/p" "$here/libraries.tsv"
}

# own_arguments NAME SIZE: of an input that we can make, or nothing
own_arguments () {
	NAME=$1 SIZE=$2 awk -F "$tab" '$1 == ENVIRON["NAME"] && $2 == ENVIRON["SIZE"] { print $3 }' \
		"$here/sizes.tsv"
}

# is_generated NAME SIZE: the suite lacks that input, and we can make one
is_generated () {
	test -n "$(own_arguments "$1" "$2")" && ! {
		test -f "$suite/$(package_path "$1")/parsec/$2.runconf" &&
			{ test "$(fact "$1" archive)" = no || test -e "$(archive_of "$1" "$2")"; }
	}
}

# arguments_of NAME SIZE: for one thread
arguments_of () {
	if is_generated "$1" "$2"
	then
		own_arguments "$1" "$2"
	else
		setting_of run_args "$(package_path "$1")/parsec/$2.runconf"
	fi
}

# archive_of NAME SIZE
archive_of () {
	printf '%s\n' "$suite/$(package_path "$1")/inputs/input_$2.tar"
}
