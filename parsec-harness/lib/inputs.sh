# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash disable=SC2034 # other files use its variables
#
# An input is a folder for the benchmark to run in, whose file "arguments" has its
# arguments on one line.

# A user's own file is run with the arguments of this size.
MODEL_SIZE=simlarge

# streamcluster's own points are uniform, and so have no classes to recover.  These take their
# place.  It stops as soon as it has enough centres, so there is a class for each of the least.
# generate_points FOLDER LEAST MOST DIMENSIONS POINTS CHUNK LIMIT ...
generate_points () {
	local count="$5"

	# A stream that ends with a full chunk is followed by an empty one.
	test $((count % $6)) != 0 || count=$((count - 1))
	"$tool" points generate "$1/points" "$count" "$4" "$2" >"$1/classes"
	echo "$2 $3 $4 0 $6 $7 points output.txt 1"
}

# pack_points FOLDER TABLE: prints arguments that look for about as many centres as it has classes
pack_points () {
	local count classes

	"$tool" points pack "$1/points" "$2" >"$1/classes" || exit 2
	count=$(wc -l <"$1/classes")
	classes=$(sort -u "$1/classes" | wc -l)
	test $((classes * 2)) -le "$count" ||
		refuse "$2: $classes classes for $count points; is the last column the class?"
	echo "$classes $((classes * 2)) $(($(wc -c <"$1/points") / 4 / count)) 0 $((count + 1))" \
		"$((count + 1)) points output.txt 1"
}

# The bitmaps of bodytrack are no part of its result, so skipping them would pass for a gain.
adapt_arguments () {
	case $1/$(echo "$2" | wc -w) in
	bodytrack/7) printf '%s\n' "$2 0" ;;
	*) printf '%s\n' "$2" ;;
	esac
}

# input_file NAME ARGUMENTS
input_file () {
	printf '%s\n' "$2" | awk -v place="$(fact "$1" file)" '{ print $(NF + 1 - place) }'
}

# With one seed, a larger size would begin with the swaptions of the smaller.  2.1 has no seed.
# seed_swaptions SIZE ARGUMENTS
seed_swaptions () {
	if grep -rqsF '"-sd"' "$suite/$(package_path swaptions)/src/"
	then
		printf '%s\n' "$2 -sd $(($(echo "$1" | cksum | cut -d ' ' -f 1) % 1000000 + 1))"
	else
		printf '%s\n' "$2"
	fi
}

# unpack_size NAME SIZE FOLDER: prints the arguments, as do the next two
unpack_size () {
	local arguments file

	arguments=$(arguments_of "$1" "$2")
	mkdir "$3"
	if test "$1" = streamcluster
	then
		# shellcheck disable=SC2086 # numbers and names
		generate_points "$3" $arguments
	elif test "$1" = swaptions
	then
		seed_swaptions "$2" "$arguments"
	elif is_generated "$1" "$2"
	then
		say "parsec.$1: the suite has no input $2, so one is generated"
		file=$(input_file "$1" "$arguments")
		awk -v name="$1" -v count="${file%.*}" -f "$here/lib/generate.awk" >"$3/$file"
		printf '%s\n' "$arguments"
	else
		tar -xf "$(archive_of "$1" "$2")" -C "$3" --no-same-owner
		chmod -R u+rwX "$3"
		adapt_arguments "$1" "$arguments"
	fi
}

# adopt_file NAME FILE FOLDER
adopt_file () {
	local arguments

	mkdir "$3"
	if test "$1" = streamcluster
	then
		pack_points "$3" "$2"
		return
	fi
	test "$(fact "$1" file)" != - || refuse "$2: an input of $1 is a folder, with a file called arguments"
	arguments=$(arguments_of "$1" $MODEL_SIZE)
	test -n "$arguments" || refuse "PARSEC's $1 has no $MODEL_SIZE.runconf to take arguments from;" \
		"give a folder with $2 and a file called arguments"
	"$tool" mirror "$2" "$3/$(input_file "$1" "$arguments")"
	printf '%s\n' "$arguments"
}

# adopt_folder NAME SOURCE FOLDER
adopt_folder () {
	local arguments

	test -f "$2/arguments" || refuse "$2 has no file called arguments, with those of $1"
	"$tool" mirror "$2" "$3"
	test "$(tr -cd '\000' <"$3/arguments" | wc -c)" = 0 ||
		refuse "$2/arguments has NUL bytes; save it as UTF-8"
	arguments=$(sed "1s/^$(printf '\357\273\277')//; s/$(printf '\302\240')/ /g" "$3/arguments" |
		tr -s '[:space:]' ' ')
	case $arguments in
	*[\"\']*) refuse "$2/arguments has quotes; blanks alone separate its words" ;;
	*[!\ ]*) ;;
	*) refuse "$2/arguments is empty" ;;
	esac
	adapt_arguments "$1" "$arguments"
}

# make_input NAME SIZE|PATH FOLDER
make_input () {
	local arguments

	case $2 in
	/*)
		if test -d "$2"
		then
			arguments=$(adopt_folder "$@")
		else
			arguments=$(adopt_file "$@")
		fi
		;;
	*) arguments=$(unpack_size "$@") ;;
	esac

	# bodytrack exits with 0 when it fails, and an old result must not hide that.
	rm -f "$3/arguments" "$3"/*/poses.txt
	printf '%s\n' "$arguments" >"$3/arguments"
}
