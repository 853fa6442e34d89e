# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash
#
# "noise.sh solve": the tool chooses each knob.  The plugin then applies it once, which gives
# the loop's shape, and shows that the loop is compiled and takes the knob.

# default_compile SOURCE: GCC would otherwise precompile a header, and drop unused functions
default_compile () {
	local language=

	case $1 in
	*.h) language='-x c' ;;
	*.hh | *.hpp | *.hxx) language='-x c++' ;;
	esac
	echo "${CC:-gcc} -O2 -fkeep-inline-functions -fkeep-static-functions $language"
}

# print_entries KNOB SOURCE: as lines of KNOB<TAB>SHAPE
print_entries () {
	local command="$compile"

	if test -z "$command" && ! test -e "$2"
	then
		warn "there is no $2, so the plan cannot check its loop; give --source"
		printf '%s\n' "$1"
		return
	fi
	test -n "$command" || command=$(default_compile "$2")$(shell_words "$2")
	: >"$scratch/shapes"
	if ! sh -c "$command"' "$@"' sh -w -S -o "$scratch/assembly" -fplugin="$plugin" \
		-fplugin-arg-perforate-loop="$1" -fplugin-arg-perforate-shapes="$scratch/shapes" >&2
	then
		refuse "$2: cannot apply $1, for the reason above; if it needs flags, give --compile"
	fi
	test -s "$scratch/shapes" ||
		refuse "$2: no loop is compiled at ${1%%,*}; give --compile with a file that uses it"
	sort -u "$scratch/shapes"
}

solve () {
	local arguments='' knob source

	compile=
	while test $# -gt 0
	do
		case $1 in
		--compile | --compile=*)
			compile=${1#*=}
			if test "$1" = --compile
			then
				compile=${2-}
				shift
			fi
			test -n "$compile" || refuse "--compile needs a value"
			;;
		*) arguments=$arguments$(shell_words "$1") ;;
		esac
		shift
	done
	eval "set -- $arguments"
	find_programs
	scratch=$(mktemp -d -t perforate.XXXXXX)
	trap 'rm -rf "$scratch"' EXIT
	trap 'exit 1' HUP INT TERM
	"$tool" solve "$@" >"$scratch/knobs"
	while IFS=$tab read -r knob source
	do
		print_entries "$knob" "$source" </dev/null
	done <"$scratch/knobs" >"$scratch/entries"
	"$tool" plan write <"$scratch/entries"
}
