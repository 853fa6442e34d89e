# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash disable=SC2034 # other files use its variables
#
# After an edit of the source, the plan that the last search chose is verified first.  It must have
# been chosen in the same way and by the same inputs, or it would not be validated now.

last_plan_key () {
	local input contents=''

	for input in $training_inputs - $validation_inputs
	do
		test "$input" = - || test -z "$(input_name "$input")" || input=$(contents_of "$input")
		contents="$contents $input"
	done
	digest "$original_run" "$app_extract" "$app_metric" "$app_limits" "$bound" "$on" "$margin" \
		"$classic" "$only" "$exclude" "$contents" "$kinds" "$app_options"
}

# keep_last_plan PLAN
keep_last_plan () {
	test "$1" = none || replace_file "$out/trials/last-$(last_plan_key)" "$(knobs_of "$1")"
}

# What a search of this source began with never changes, so that running it again repeats it.
verify_last_plan () {
	local key

	key=$(last_plan_key)
	test -f "$trials/start-$key" ||
		replace_file "$trials/start-$key" "$(cat "$out/trials/last-$key" 2>/dev/null || :)"
	grep -q . "$trials/start-$key" || return 0
	cp "$trials/start-$key" "$tables/last.knobs"
	say "starting from the last search's plan"
	verify_plan last verify 1.2
}
