# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash disable=SC2034 # other files use its variables
#
# Bounds on the noise of the plan's sums, for the report.  $state/forecasts is the tool's table.

# measure_forecasts INPUTS LOOPS SETTINGS
measure_forecasts () {
	local is_converted

	is_converted=$(convert_build apply record "$(knobs_of "$forecast_plan" | without_options)")
	collect_terms "$2" "$1" "$state/terms" ${is_converted:+apply}
	printf '%s\n' "$2" | "$tool" analyse "$3" "$state/terms"
	"$tool" remove "$state/terms"
}

keep_forecasts () {
	recall measure_forecasts "$training_inputs" "$@" >"$state/forecasts.partial"
	mv "$state/forecasts.partial" "$state/forecasts"
}

# forecast_noise PLAN.  The search can do without, so a record build that fails does not end it.
forecast_noise () {
	local forecast_plan="$1" single loop loops='' settings='' status

	test "$predicts" = yes && test "$classic" = no && test "$1" != last || return 0
	for single in $1
	do
		case ${single#*:} in
		cap,* | *,hold | *,interpolate) continue ;;
		esac
		loop=$(query sites 'pattern name' id="${single%%:*}")
		case ${loop%%"$tab"*} in
		sum | mean | sum-division)
			loops=${loops:+$loops$newline}${loop#*"$tab"}
			settings=$settings${single#*:}$newline
			;;
		esac
	done
	test -n "$loops" || return 0
	apart keep_forecasts "$loops" "$(printf %s "$settings" | sort -u | paste -s -d ' ' -)"
	test "$status" = 0 || remark "The loops' terms could not be recorded, so nothing was predicted."
}

# explain_noise LOOP SINGLE
explain_noise () {
	test -f "$state/forecasts" || return 0
	select_columns 'loop strategy rate extrapolate pattern whole_bound whole_original bound_kind assumption tells' \
		<"$state/forecasts" | LOOP=$1 awk -F "$tab" -v setting="${2#*:}" '
		$1 == ENVIRON["LOOP"] && $2 "," $3 ($4 == "yes" ? ",extrapolate" : "") == setting && $10 == "yes" {
			printf "    Its %s, about %.4g, is off by at most %.4g in 99%% of executions (%s),\n",
				$5, $7, $6, $8 == "simulated" ? $8 : toupper(substr($8, 1, 1)) substr($8, 2)
			printf "    if %s.\n", $9
		}'
}
