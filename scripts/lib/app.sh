# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash disable=SC2034 source-path=SCRIPTDIR/../..
#
# The application: its description in the app_* variables, and the environment of its commands.

. "$root/scripts/lib/trial/depends.sh"
. "$root/scripts/lib/trial/options.sh"

harness=$root/parsec-harness/harness.sh

# PARSEC's count as one.
known_applications () {
	find "$root/conf/" -maxdepth 1 -name '*.conf' |
		sed 's,.*/,,; s,\.conf$,,; s,^parsec\..*,parsec.NAME,' | sort -u | paste -s -d ' ' -
}

# application_file PATH_OR_NAME
application_file () {
	local own="$root/conf/$1.conf" parsec="$root/conf/parsec.$1.conf"

	case $1 in
	*/* | *.conf) own=$1 ;;
	*)
		if ! test -f "$own" && test -f "$1"
		then
			own=$1
		elif test -f "$parsec" && { test -n "${PARSECDIR-}" || ! test -f "$own"; }
		then
			own=$parsec
		elif ! test -f "$own"
		then
			refuse "unknown application '$1'; give the path of" \
				"an application file, or one of: $(known_applications)"
		fi
		;;
	esac
	printf '%s\n' "$own"
}

# is_data_directory OPERAND: a checkout named like a ready-made application does not hide it
is_data_directory () {
	test -d "$1" && { test "${1#*/}" != "$1" || ! test -f "$root/conf/$1.conf"; }
}

# load_application PATH_OR_NAME
load_application () {
	local file assignments

	file=$(application_file "$1")
	assignments=$("$tool" app "$file")
	eval "$assignments"
	app_train=$app_train${app_train:+${app_train_args:+$newline}}$app_train_args
	app_validate=$app_validate${app_validate:+${app_validate_args:+$newline}}$app_validate_args
	file_metric=$app_metric
	choose_judging '' '' ''
	choose_options ''

	# The harness leaves a link to where the sources are compiled.
	app_root=.
	test "$app_source_kind" != parsec || app_root=compiled
}

# For messages.  The file that "perforate init" writes is not named after its program.
program_name () {
	test "$app_name" = perforate && printf '%s\n' "${app_source##*/}" || printf '%s\n' "$app_name"
}

describe_source () {
	case $app_source_kind in
	parsec) echo "PARSEC $("$harness" version)" ;;
	debian) echo "Debian" ;;
	*) printf '%s\n' "$app_source" ;;
	esac
}

# describe_current_directory BUILD_COMMAND RUN_COMMAND
describe_current_directory () {
	app_dir=$(pwd -P)
	app_name=${app_dir##*/}
	app_source_kind=path
	app_source=$app_dir
	app_root=.
	app_build=$1
	app_run=$2
	app_configure='' app_prepare='' app_train='' app_validate='' app_extract=''
	file_metric='' app_compare='' app_weights='' app_better='' app_limits=''
	app_cores='' app_packages='' app_alternatives='' app_options=''
	choose_judging '' '' ''
}

# choose_judging EXTRACTOR METRIC LIMITS: from the command line.  The first two replace the
# application's, and the limits join its own.
choose_judging () {
	app_extract=${1:-$app_extract}
	app_metric=${2:-$file_metric}
	app_limits=$app_limits${app_limits:+${3:+$newline}}$3
	case $app_metric in
	'')
		# Weights and a list of directions go by a number's place among all.
		app_metric=distortion
		test -n "$app_extract$app_weights" || test "${app_better#* }" != "$app_better" ||
			app_metric=quantities
		;;
	"$file_metric") ;;
	quantities | worst | absolute | distortion | vector | overlap | bcubed)
		test "$app_metric" = distortion || test -z "$app_weights" ||
			refuse "the application has qos.weights, which are only for --metric distortion"
		test "$app_metric" = distortion || test "${app_better#* }" = "$app_better" ||
			refuse "the application's list of qos.better is only for --metric distortion"
		app_compare=''
		;;
	*) refuse "--metric must be quantities, worst, absolute, distortion, vector, overlap or bcubed," \
		"not '$app_metric'" ;;
	esac
	test -z "$3" || "$tool" judge --limits "$app_limits"
}

# argument_input OPTION TEXT: after a tab, which no path has
argument_input () {
	case $2 in
	*"$tab"* | *"$newline"*) refuse "$1 cannot take a tab or a line break" ;;
	esac
	printf '\t%s\n' "$2"
}

# set_application_option NAME VALUE: those that a search and a check share
set_application_option () {
	case $1 in
	--train) train=${train:+$train$newline}$(absolute_input "$2") ;;
	--validate) validate=${validate:+$validate$newline}$(absolute_input "$2") ;;
	--train-args) train=${train:+$train$newline}$(argument_input "$1" "$2") ;;
	--validate-args) validate=${validate:+$validate$newline}$(argument_input "$1" "$2") ;;
	--extract) extract_command=$2 ;;
	--metric) metric=$2 ;;
	--limit) output_limits=${output_limits:+$output_limits$newline}$(printf %s "$2" | tr '\n' ' ') ;;
	--writable) allow_writing "$1" "$2" ;;
	--option | --build-option) given_options=$given_options$(shell_words "$1" "$2") ;;
	esac
}

# absolute_input PATH, from the command line
absolute_input () {
	need_plain_path "$1"
	test -e "$1" || refuse "the input '$1' does not exist; for a string of arguments, use --train-args"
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

# choose_sizes TRAIN[,VALIDATE]: PARSEC's inputs, in place of the application's
choose_sizes () {
	test "$app_source_kind" = parsec || return 0
	app_train=${1%%,*}
	app_validate=${1#"$app_train"}
	app_validate=${app_validate#,}
}

need_parsec () {
	test "$app_source_kind" = parsec || return 0
	printf '%s\n' "$app_train" "$app_validate" | grep -v "[./$tab]" |
		"$harness" require "$app_source"
}

# need_buildable_path DIRECTORY: for those who would otherwise learn it in the morning
need_buildable_path () {
	test "$app_source_kind" != parsec || "$harness" place "$(readlink -m -- "$1")"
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
			command=$(printf '%s\n' "$command" | FROM=$path TO=. run_awk trial/relocate)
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
	need_parsec
	warn_of_no_break_spaces
	relocate_commands
	original_run=$app_run variant=''
	APP_DIR=$app_dir
	PATH=$PATH:$app_dir:$root/conf/helpers:$root/scripts/helpers:${harness%/*}/commands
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
