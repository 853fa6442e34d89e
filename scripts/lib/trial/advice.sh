# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash disable=SC2034 # other files use its variables
#
# What the user is told of the judging, and the extractors that we suggest when it is in the way.
# $state/judging is the tool's account of it; see libperf/judge/describe.c.

# judging_rows KEY: of the first input
judging_rows () {
	sed -n "s/^$1$tab//p" "$state/judging"
}

# The texts that are judged, as words for a command.
text_files () {
	local file

	test -f "$state/judging" || return 0
	judging_rows text | while IFS= read -r file
	do
		file_in_command "$file"
	done | paste -s -d ' ' -
}

# extractor_for_bytes FILE: an example, by its name
extractor_for_bytes () {
	local file texts

	file=$(file_in_command "$1")
	texts=$(text_files)
	texts=${texts:+cat $texts; }
	case $1 in
	*.gz | *.xz | *.bz2 | *.zst)
		set -- "$(echo "${1##*.}" | sed 's/gz/gzip/; s/bz2/bzip2/; s/zst/zstd/') -dc $file" \
			'to judge what it holds'
		;;
	*.h5 | *.hdf5) set -- "h5dump $file" 'to judge its data' ;;
	*.nc) set -- "ncdump $file" 'to judge its data' ;;
	*.tif | *.tiff | *.webp | *.exr | *.y4m | *.mp4 | *.mkv | *.avi)
		texts=''
		set -- "ffmpeg -v error -i $file -f image2pipe -c:v ppm -" 'to judge its pictures'
		;;
	*) set -- "raw-numbers $file" 'if it holds doubles; add --type float or --type int for those' ;;
	esac
	printf '%s\n' "--extract $(shell_quote "$texts$1") --metric quantities" "$2"
}

# ask_for_extractor FILE REASON
ask_for_extractor () {
	say "perforate: $2"
	say "Say how to turn it into text, a picture or a sound.  For example:"
	extractor_for_bytes "$1" | sed '1s/^/  /' >&2
	exit 1
}

# extractor_without PATTERN: for all that is judged but the lines which match it
extractor_without () {
	local file files=''

	file=$(judging_rows signal | sed 1q)
	if test -n "$file"
	then
		set -- "cat $(file_in_command "$file")"
	else
		files=$(text_files)
		test "$files" != - || files=''
		set -- "grep -Evh \"$1\"${files:+ $files}"
	fi
	printf '%s\n' "--extract $(shell_quote "$1") --metric $app_metric"
}

# describe_judging INPUT: as the tool does, for every metric
describe_judging () {
	local outputs account="$state/judging.$1" unread source="the numbers on stdout"

	test -z "$app_extract" || source="what the extractor prints"
	judges_quantities || printf 'judged\t%s\n' "$source, by the metric $app_metric"
	needs_outputs || return 0
	outputs=$(outputs_of "$1")
	if ! run_judge "$outputs" >"$account" 2>"$account.fault"
	then
		unread=$(sed -n "s/^unread$tab//p" "$account")
		test -z "$unread" || test -n "$app_extract" || ask_for_extractor "$unread" \
			"cannot judge the original program$(on_input "$1"): $(sed 's/^perforate: //' "$account.fault")"
		grep -q 'no numbers' "$account.fault" && test -z "$app_extract" &&
			echo "; if its results go to stderr, add 2>&1 to the run command, and otherwise" \
				"give an --extract that prints numbers" >>"$account.fault"
		run_unperforated plain "$1" >/dev/null
		cannot_judge "$1" "$(tr -d '\n' <"$account.fault")"
	fi
	cat "$account"
}

# For the user and the report.
show_judging () {
	local status

	status=$(normal_status 1)
	{
		cat "$state/judging"
		test "$status" = 0 || printf 'judged\tthe exit status, which is %s\n' "$status"
	} | awk -F "$tab" '$1 ~ /^(judged|limit|left out)$/ { printf "  %-10s %s\n", $1 ":", $2 }' |
		sort -s -k 1,1
}

# Once the candidates are screened: the trials show what is wrong with the judging.
review_judging () {
	local finding file form pattern failed all

	judges_quantities && test -s "$state/screened" || return 0
	finding=$(sort -u "$state/screened" | run_awk trial/obstacle bound="$bound")
	IFS=$tab read -r finding file form pattern failed all <<-EOF
	$finding
	EOF
	case $finding in
	unread)
		ask_for_extractor "$file" "trials change $file, which is neither text, a picture nor a sound"
		;;
	stderr)
		die "trials change numbers on stderr, and nothing that is judged.  If those are the" \
			"results, add 2>&1 to the run command; if not, add 2>/dev/null"
		;;
	lines)
		remark "$failed of $all trials fail on the lines '$form' in $file." \
			"$(test -n "$app_extract" && echo "If those are no part of the result, leave them out." ||
				echo "If those are no part of the result, give: $(extractor_without "$pattern")")"
		;;
	esac
}
