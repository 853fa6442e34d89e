# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash disable=SC2034 # other files use its variables
#
# Private copies of the application's source and inputs, in $work.

MAX_SOURCE_BYTES=4294967296
MAX_SOURCE_FILES=200000

# A directory that holds one of these files is ours, and never part of a source.
SEARCH_MARKER=perforate-search-format
BATCH_MARKER=perforate-batch-format
PASSPORT_MARKER=perforate-passport-format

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

debian_source () {
	fetch_once "sources/$app_source" fetch_debian_source
}

prepared_inputs () {
	fetch_once "inputs/$app_name-$(digest_command "$app_prepare")" fetch_inputs
}

# Whatever may need the network, which a cluster's nodes often lack.
fetch_ahead () {
	test "$app_source_kind" != debian || debian_source >/dev/null
	test -z "$app_prepare" || prepared_inputs >/dev/null
}

copy_private () {
	"$tool" mirror --marker $SEARCH_MARKER --marker $BATCH_MARKER --marker $PASSPORT_MARKER "$@"
}

# Fills $work/source from nothing, since an edit can keep a file's size and time.
copy_source () {
	local source="$app_source"

	"$tool" remove "$work/source"
	case $app_source_kind in
	parsec)
		say "$app_name: using PARSEC's source, in $PARSECDIR"
		"$harness" source "$app_source" "$work/source" "$logs/libraries.log" $$
		return
		;;
	debian)
		source=$(debian_source)
		say "$app_name: using Debian's source, in $source"
		;;
	esac
	copy_private --skip .git --skip .hg --skip .svn \
		--max-bytes $MAX_SOURCE_BYTES --max-files $MAX_SOURCE_FILES "$source" "$work/source" ||
		refuse "cannot make a private copy of $source"
}

# copy_input NUMBER PATH: fills $work/inputs/NUMBER with a copy under the same name
copy_input () {
	local path="$2" prepared

	mkdir "$work/inputs/$1"
	case $app_source_kind:$path in
	parsec:"$tab"*) refuse "PARSEC takes its arguments from a folder; see doc/parsec.md" ;;
	"$app_source_kind:$tab"*)
		printf '%s\n' "${path#?}" | tee "$work/inputs/$1.name" >"$work/inputs/$1.arguments"
		return
		;;
	parsec:) refuse "$app_name has no input; give --size, or inputs.train" ;;
	"$app_source_kind":) return ;;
	"$app_source_kind":/*) ;;
	path:* | debian:* | parsec:*[./]*)
		prepared=$(prepared_inputs)
		test -e "$prepared/$path" ||
			refuse "the input '$path' is not among those that inputs.prepare made in $prepared"
		path=$prepared/$path
		;;
	esac
	case $path in
	/*) test ! -d "$path" || path=$(cd "$path" && pwd) ;;
	esac
	if test "$app_source_kind" = parsec
	then
		"$harness" input "$app_source" "$path" "$work/inputs/$1/${path##*/}"
	else
		copy_private "$path" "$work/inputs/$1/${path##*/}"
	fi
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

# contents_of INPUT: a digest that its name has no part in
contents_of () {
	local path

	path=$(input_in "$work/inputs/$1" "$1")
	if test -f "$work/inputs/$1.arguments"
	then
		digest "$(printf '%s\n' "$path" | tr -s ' ' '\n' | grep .)"
	elif test -d "$path"
	then
		digest "$(cd "$path" && find . -type f -exec sh -c 'for file; do sha256sum <"$file"; done' sh {} + |
			sort)"
	else
		digest "$(tr -d '\r' <"$path" | sha256sum)"
	fi
}

# An input that guides the search validates nothing, under whatever name.
drop_seen_inputs () {
	local input seen='' contents unseen=''

	for input in $training_inputs
	do
		seen="$seen $(contents_of "$input")"
	done
	for input in $validation_inputs
	do
		contents=$(contents_of "$input")
		case $seen in
		*"$contents"*)
			remark "The validation input $(input_name "$input") is the same as a training input," \
				"and so was left out."
			;;
		*) unseen="$unseen $input" ;;
		esac
	done
	validation_inputs=$unseen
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
	test -z "$validation_inputs" || drop_seen_inputs
	all_inputs=$training_inputs$validation_inputs
}

# input_name NUMBER
input_name () {
	test ! -f "$work/inputs/$1.name" || print_lines "$work/inputs/$1.name"
}

# on_input NUMBER: " on NAME", for messages
on_input () {
	input_name "$1" | sed 's/^/ on /'
}
