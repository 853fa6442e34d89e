/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "rewrite/warnings.h"

static const opt_code flow_warnings[] = {
	OPT_Waggressive_loop_optimizations,
	ARRAY_BOUNDS_WARNING,
	OPT_Wmaybe_uninitialized,
	OPT_Wnull_dereference,
	OPT_Wstrict_overflow,
	OPT_Wstringop_overflow_,
	OPT_Wstringop_overread,
	OPT_Wuninitialized,
};

static location_t place_in_text(location_t location)
{
	return get_pure_location(
		linemap_resolve_location(line_table, location, LRK_MACRO_EXPANSION_POINT, NULL));
}

/* As "#pragma GCC diagnostic" around the loop would, which holds wherever it is inlined. */
void silence_loop(const loop_analysis &loop)
{
	const location_t function_start = place_in_text(DECL_SOURCE_LOCATION(cfun->decl)),
			 function_end = place_in_text(cfun->function_end_locus);
	location_t first = place_in_text(loop.where->location), last = first;

	for (const gimple *statement : loop.body.statements) {
		const location_t at = place_in_text(gimple_location(statement));

		/* A default argument has its place elsewhere. */
		if (at <= function_start || (function_end > function_start && at >= function_end))
			continue;
		first = std::min(first, at);
		last = std::max(last, at);
	}

	const line_map_ordinary *map = linemap_check_ordinary(linemap_lookup(line_table, last));
	const location_t next_column = last + (1u << map->m_range_bits);

	diagnostic_push_diagnostics(global_dc, first);
	for (const opt_code warning : flow_warnings)
		diagnostic_classify_diagnostic(global_dc, warning, DK_IGNORED, first);
	diagnostic_pop_diagnostics(global_dc, next_column);
}

void silence_unit()
{
	warn_maybe_uninitialized = 0;
	warn_array_bounds = 0;
	warn_stringop_overflow = 0;
	warn_stringop_overread = 0;
	warn_aggressive_loop_optimizations = 0;
	warn_null_dereference = 0;
	warn_strict_overflow = 0;
	warn_clobbered = 0;
	warn_inline = 0;
	exchange_warnings_are_errors(false);
}
