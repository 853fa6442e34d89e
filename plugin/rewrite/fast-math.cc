/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Relaxed floating point for one function, as by
 *
 *	__attribute__((optimize("unsafe-math-optimizations", "no-math-errno")))
 *
 * Unlike -ffast-math, this keeps the function's tests for NaN and infinity, and the processor's
 * treatment of tiny numbers.
 */
#include "analysis/effects.h"
#include "emit/runtime.h"
#include "patch/patch.h"
#include "rewrite/tune.h"

static token_ref find_name()
{
	const tree name = DECL_NAME(current_function_decl);

	for (const source_statement *statement :
	     statements_at(DECL_SOURCE_LOCATION(current_function_decl)))
		for (size_t i = 0; name && i < statement->tokens.size(); i++)
			if (statement->tokens[i].text == IDENTIFIER_POINTER(name))
				return {statement, i};
	return {};
}

static bool loops_over_reals()
{
	bool found = false;

	for_each_statement(cfun, [&](const gimple *statement) {
		found |= is_gimple_assign(statement) && !gimple_assign_single_p(statement) &&
			 FLOAT_TYPE_P(TREE_TYPE(gimple_assign_lhs(statement))) &&
			 loop_outer(gimple_bb(statement)->loop_father);
	});
	return found;
}

/* The compiler's options are those of the current function. */
static void relax_options()
{
	gcc_options relaxed = global_options;

	relaxed.x_flag_unsafe_math_optimizations = 1;
	relaxed.x_flag_associative_math = relaxed.x_flag_reciprocal_math = 1;
	relaxed.x_flag_signed_zeros = relaxed.x_flag_trapping_math = relaxed.x_flag_errno_math = 0;
	DECL_FUNCTION_SPECIFIC_OPTIMIZATION(current_function_decl) =
		build_optimization_node(&relaxed, &global_options_set);
}

bool relax_function()
{
	const bool is_surveyed = switches(SWITCH_FAST_MATH) && optimize &&
				 !flag_unsafe_math_optimizations && loops_over_reals();
	const token_ref name =
		is_surveyed || wants_tokens(PF_FAST_MATH) ? find_name() : token_ref{};

	if (!name.statement)
		return false;

	token_site &site = site_at(name, PF_FAST_MATH);

	if (is_surveyed) {
		cursor entry = cursor_at_function_entry();

		emit_switched_bits(entry, token_label(name, PF_FAST_MATH, PF_LABEL_TOKEN),
				   survey_row(name, "function", ""), constant(uint64_type_node, 0));
	} else if (options.mode == MODE_ADAPT) {
		refuse_site(site, DECL_SOURCE_LOCATION(current_function_decl),
			    "a function is compiled once, for all levels");
	} else if (is_wanted(site)) {
		if (options.edits)
			patch_function(site);
		relax_options();
		site.is_applied = true;
	}
	return is_surveyed;
}
