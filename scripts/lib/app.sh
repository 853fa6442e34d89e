# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash disable=SC2034,SC2154 # the files here share variables
#
# The application: its description in the app_* variables, and private copies
# of its source and inputs in $work.

MAX_SOURCE_BYTES=4294967296
MAX_SOURCE_FILES=200000

# A directory that holds this file is a search's own, and never part of a source.
SEARCH_MARKER=perforate-search-format

known_applications () {
	find "$root/conf/" -maxdepth 1 -name '*.conf' | sed 's,.*/,,; s,\.conf$,,' | sort |
		paste -s -d ' ' -
}

# load_application PATH_OR_NAME
load_application () {
	local file="$1" assignments

	case $1 in
	*/* | *.conf) ;;
	parsec.*) refuse "$1: this version cannot search PARSEC's programs" ;;
	*)
		if test -f "$root/conf/$1.conf" || ! test -f "$1"
		then
			file=$root/conf/$1.conf
			test -f "$file" || refuse "unknown application '$1'; give the path of" \
				"an application file, or one of: $(known_applications)"
			test -z "${PARSECDIR-}" ||
				warn "PARSECDIR is ignored: this version cannot search PARSEC's programs"
		fi
		;;
	esac
	assignments=$("$tool" app "$file")
	eval "$assignments"
	test "$app_source_kind" != parsec ||
		refuse "$file: this version cannot search PARSEC's programs; use source.path"
}

# describe_current_directory BUILD_COMMAND RUN_COMMAND
describe_current_directory () {
	app_dir=$(pwd -P)
	app_name=${app_dir##*/}
	app_source_kind=path
	app_source=$app_dir
	app_build=$1
	app_run=$2
	app_configure='' app_prepare='' app_train='' app_validate='' app_extract=''
	app_metric=distortion app_compare='' app_weights='' app_better=''
	app_cores='' app_packages='' app_alternatives=''
}

# absolute_input PATH, from the command line
absolute_input () {
	need_plain_path "$1"
	test -e "$1" || refuse "the input '$1' does not exist"
	test -r "$1" || refuse "the input '$1' cannot be read"
	test -f "$1" || test -d "$1" || refuse "the input '$1' is neither a file nor a directory"
	case $1 in
	/*) printf '%s\n' "$1" ;;
	*) printf '%s\n' "$PWD/$1" ;;
	esac
}

# choose_inputs TRAIN VALIDATE: from the command line, in place of the application's
choose_inputs () {
	app_train=${1:-$app_train}
	app_validate=${2:-$app_validate}
	test -n "$app_train" || test -z "$app_validate" || refuse "--validate needs --train"
}

need_packages () {
	local package missing=''

	command -v dpkg-query >/dev/null || return 0
	for package in $app_packages
	do
		dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null |
			grep -qx installed || missing="$missing $package"
	done
	test -z "$missing" || refuse "$app_name needs packages: apt-get install$missing"
}

# The names by which the user's commands and build files may know the source.
source_paths () {
	test "$app_source_kind" = path || return 0
	printf '%s\n' "$app_source"
	if test "$PWD" != "$app_source" && test "$(pwd -P)" = "$app_source"
	then
		printf '%s\n' "$PWD"
	fi
}

# A command that spells out the user's tree would work there, and not in our copy.
relocate_commands () {
	local path variable command

	while IFS= read -r path
	do
		test -n "$path" || continue
		for variable in app_configure app_build app_run app_extract app_compare app_alternatives
		do
			eval "command=\$$variable"
			command=$(printf '%s\n' "$command" | FROM=$path TO=. run_awk relocate)
			eval "$variable=\$command"
		done
	done <<-EOF
	$(source_paths)
	EOF
}

# They come with commands that are pasted from a web page, and look like any other blank.
warn_of_no_break_spaces () {
	local key command

	for key in configure build prepare run alternatives extract compare
	do
		eval "command=\$app_$key"
		case $command in
		*"$(printf '\302\240')"*)
			warn "'$key' holds a no-break space, which does not separate words in a command"
			;;
		esac
	done
}

# Checks what the application needs, and sets the environment of its commands.
enter_application () {
	need_packages
	warn_of_no_break_spaces
	relocate_commands
	original_run=$app_run variant=''
	APP_DIR=$app_dir
	PATH=$PATH:$app_dir:$root/conf/helpers:$root/scripts/helpers
	export APP_DIR PATH
}

alternative_names () {
	printf '%s\n' "$app_alternatives" | cut -d ' ' -f 1 | paste -s -d ' ' -
}

# has_alternative NAME
has_alternative () {
	printf '%s\n' "$app_alternatives" | cut -d ' ' -f 1 | grep -qxF -e "$1"
}

# need_alternative NAME
need_alternative () {
	has_alternative "$1" || refuse "$app_name has no alternative '$1';" \
		"it has: $(alternative_names | grep . || echo none)"
}

# run_as [ALTERNATIVE]: sets $app_run, and $variant, which keeps its records apart
run_as () {
	app_run=$original_run variant=''
	test -n "${1-}" || return 0
	app_run=$(printf %b "$(printf '%s\n' "$app_alternatives" |
		awk -v name="$1" '$1 "" == name { print substr($0, length(name) + 2) }')")
	variant=$(digest_command "$app_run")
}

# as_original COMMAND...: whichever alternative is in force
as_original () {
	local app_run="$original_run" variant=''

	"$@"
}

# named_files COMMAND: the files beyond our copies that it names, such as scripts and data
named_files () {
	local word file

	printf '%s\n' "$1" | run_awk words | while IFS= read -r word
	do
		case $word in
		/*) set -- "$word" ;;
		*) set -- "$app_dir/$word" "$root/conf/helpers/$word" ;;
		esac
		for file
		do
			test ! -f "$file" || test ! -r "$file" || printf '%s\n' "$file"
		done
	done
}

# digest_command COMMAND [IGNORED_FILES]: of its text and of the files that it names
digest_command () {
	digest "$1" "$(named_files "$1" | grep -vxF -e "${2-}" | xargs -r -d '\n' sha256sum -z |
		cut -z -c 1-64 | tr -d '\0')"
}

# fetch_once NAME FUNCTION: prints a folder of the cache that "FUNCTION FOLDER" has made
fetch_once () {
	local folder="${XDG_CACHE_HOME:-${HOME:?}/.cache}/perforate/$1"

	mkdir -p "${folder%/*}"
	folder=$(cd "${folder%/*}" && pwd -P)/${folder##*/}
	test -d "$folder" || (
		flock 8
		test ! -d "$folder" || exit 0
		"$tool" remove "$folder.partial" "$logs/fetch.log"
		"$2" "$folder.partial"
		mv "$folder.partial" "$folder"
	) 8>"$folder.lock"
	printf '%s\n' "$folder"
}

fetch_debian_source () {
	say "fetching Debian's source of $app_source"
	run_logged "fetching the source" "$work" "$logs/fetch.log" \
		debian-fetch source "$app_source" "$1"
}

fetch_inputs () {
	say "preparing the inputs"
	mkdir "$1"
	run_logged "preparing the inputs" "$1" "$logs/fetch.log" env INPUTS="$1" sh -c "$app_prepare"
}

# Fills $work/source.
copy_source () {
	local source="$app_source"

	if test "$app_source_kind" = debian
	then
		source=$(fetch_once "sources/$app_source" fetch_debian_source)
		say "$app_name: using Debian's source, in $source"
	fi

	# From nothing, since an edit can keep a file's size and time.
	"$tool" remove "$work/source"
	"$tool" mirror --skip .git --skip .hg --skip .svn --marker "$SEARCH_MARKER" \
		--max-bytes $MAX_SOURCE_BYTES --max-files $MAX_SOURCE_FILES "$source" "$work/source" ||
		refuse "cannot make a private copy of $source"
}

# copy_input NUMBER PATH: fills $work/inputs/NUMBER with a copy under the same name
copy_input () {
	local path="$2" prepared

	mkdir "$work/inputs/$1"
	case $path in
	'') return ;;
	/*) ;;
	*)
		prepared=$(fetch_once "inputs/$app_name-$(digest_command "$app_prepare")" fetch_inputs)
		test -e "$prepared/$path" ||
			refuse "the input '$path' is not among those that inputs.prepare made in $prepared"
		path=$prepared/$path
		;;
	esac
	test ! -d "$path" || path=$(cd "$path" && pwd)
	"$tool" mirror --marker "$SEARCH_MARKER" "$path" "$work/inputs/$1/${path##*/}"
	printf '%s\n' "${path##*/}" >"$work/inputs/$1.name"
}

# copy_numbered FIRST PATHS: copies each line's input, and prints the numbers that they got
copy_numbered () {
	local number="$1" path

	while IFS= read -r path
	do
		copy_input "$number" "$path"
		printf ' %s' "$number"
		number=$((number + 1))
	done <<-EOF
	$2
	EOF
}

# Numbers the inputs, and lists the numbers in $training_inputs and $validation_inputs,
# and both in $all_inputs.  A program that takes no input has one without a name.
copy_inputs () {
	"$tool" remove "$work/inputs"
	mkdir "$work/inputs"
	training_inputs=$(copy_numbered 1 "$app_train")
	validation_inputs=''
	test -z "$app_validate" ||
		validation_inputs=$(copy_numbered $((${training_inputs##* } + 1)) "$app_validate")
	all_inputs=$training_inputs$validation_inputs
}

# input_name NUMBER
input_name () {
	test ! -f "$work/inputs/$1.name" || cat "$work/inputs/$1.name"
}

# on_input NUMBER: " on NAME", for messages
on_input () {
	input_name "$1" | sed 's/^/ on /'
}
