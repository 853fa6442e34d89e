/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * An apply build just has another constant.  Other builds work it out as the function is entered,
 * so that it is fixed during any loop there:
 *
 *	#define STEP 0.01		step = what PERFORATE_LOOPS or the level says, or 0.01;
 *					half = step / 2;
 *	x += v * (STEP / 2);		x += v * half;
 */
#include "emit/runtime.h"
#include "rewrite/tune.h"

static token_site &site_of(const formula &number)
{
	return site_at(number.number, PF_CONSTANT);
}

static tree value_for(const formula &number, const request &wanted, location_t location)
{
	const pf_decimal value = wanted.knob.value;
	uint64_t whole = 0;

	if (!FLOAT_TYPE_P(number.type) && !pf_decimal_is_whole(value, &whole)) {
		refuse_site(site_of(number), location, "an integer needs a whole number");
		return number.value;
	}
	site_of(number).is_applied = true;
	if (!FLOAT_TYPE_P(number.type))
		return build_int_cstu(number.type, whole);
	return fold_convert(number.type, real_constant(std::to_string(value.digits) + "e" +
							       std::to_string(value.exponent),
						       double_type_node));
}

static location_t location_of(const constant_use &use)
{
	return use.statement ? gimple_location(use.statement)
			     : DECL_SOURCE_LOCATION(get_base_address(use.reference));
}

/* The front end compares a narrow variable in its own type, which a new limit may not fit. */
static tree fit_to_operand(tree value, const constant_use &use, tree type)
{
	if (TREE_CODE_CLASS(use.code) == tcc_comparison && INTEGRAL_TYPE_P(TREE_TYPE(value)) &&
	    INTEGRAL_TYPE_P(type) && TYPE_PRECISION(type) < TYPE_PRECISION(integer_type_node))
		value = operate(MIN_EXPR, value, TYPE_MAX_VALUE(type));
	value = convert_number(type, value);
	return TREE_OVERFLOW_P(value) ? drop_tree_overflow(value) : value;
}

template <typename lookup> static tree work_out(const constant_use &use, tree type, lookup value_of)
{
	const tree value = evaluate(use.source, [&](const formula &number) {
		return is_tuned(number, use) ? value_of(number) : number.value;
	});

	return fit_to_operand(value, use, type);
}

static tree applied_value(const constant_use &use, tree type)
{
	return work_out(use, type, [&](const formula &number) {
		return value_for(number, *site_of(number).levels.at(0), location_of(use));
	});
}

static tree bits_of(const formula &number)
{
	return FLOAT_TYPE_P(number.type) ? fold_build1(VIEW_CONVERT_EXPR, uint64_type_node,
						       fold_convert(double_type_node, number.value))
					 : fold_convert(uint64_type_node, number.value);
}

static tree from_bits(const formula &number, tree bits)
{
	return fold_convert(number.type, FLOAT_TYPE_P(number.type)
						 ? build1(VIEW_CONVERT_EXPR, double_type_node, bits)
						 : bits);
}

static std::string label_of(const formula &number)
{
	return token_label(number.number, PF_CONSTANT,
			   FLOAT_TYPE_P(number.type) ? PF_LABEL_TOKEN : PF_LABEL_INTEGER);
}

static std::string row_of(const formula &number)
{
	return survey_row(number.number, "constant", describe_number(number));
}

static tree new_state()
{
	return build_fold_addr_expr(new_static_array(uint64_type_node, 1));
}

tree emit_switched_bits(cursor &at, const std::string &label, const std::string &row, tree bits)
{
	const tree state = new_state();

	return build1(BIT_NOT_EXPR, uint64_type_node,
		      emit_resolved(at, state, runtime_function(RUNTIME_RESOLVE_CONSTANT),
				    {state, string_address(label), string_address(row), bits}));
}

static tree emit_number(cursor &at, const formula &number, tree level, location_t location)
{
	if (options.mode == MODE_SWITCH)
		return emit_value(
			at, from_bits(number, emit_switched_bits(at, label_of(number),
								 row_of(number), bits_of(number))));

	tree value = number.value;

	for (const auto &[index, wanted] : site_of(number).levels)
		value = emit_choice(at, is_among(level, UINT32_C(1) << (index - 1)),
				    value_for(number, *wanted, location), value);
	return value;
}

static void restore_code(const constant_use &use)
{
	if (gcond *test = dyn_cast<gcond *>(use.statement))
		gimple_cond_set_code(test, use.code);
	else if (is_gimple_assign(use.statement))
		gimple_assign_set_rhs_code(use.statement, gimple_assign_single_p(use.statement)
								  ? TREE_CODE(*use.operand)
								  : use.code);
}

variable_constants replace_constants(const std::vector<constant_use> &uses)
{
	variable_constants constants = {};

	for (const constant_use &use : uses) {
		const tree original = constant_in(*use.operand), type = TREE_TYPE(original);
		const tree value = options.mode == MODE_APPLY ? applied_value(use, type) : original;
		const bool is_address = original != *use.operand;

		if (options.mode == MODE_APPLY && CONSTANT_CLASS_P(value) && !is_address) {
			*use.operand = value;
			restore_code(use);
			continue;
		}
		if (!constants.entry.block) {
			/* The first block keeps the second from being any loop's preheader. */
			cursor_at_function_entry();
			constants.entry = cursor_at_function_entry();
		}

		const tree variable = new_variable(type, "constant");

		TREE_ADDRESSABLE(variable) = is_address;
		emit_assign(constants.entry, variable, value);
		*use.operand = is_address ? build_fold_addr_expr_with_type(variable,
									   TREE_TYPE(*use.operand))
					  : variable;
		restore_code(use);
		if (options.mode != MODE_APPLY)
			constants.variables.push_back({variable, &use});
	}
	return constants;
}

void read_constants(variable_constants &constants)
{
	std::map<const token_site *, tree> values;
	cursor &at = constants.entry;

	if (constants.variables.empty())
		return;

	const tree level =
		options.mode == MODE_ADAPT ? emit_value(at, level_bit(), "level") : NULL_TREE;

	for (const auto &[variable, use] : constants.variables) {
		const location_t location = location_of(*use);
		const tree result = work_out(*use, TREE_TYPE(variable), [&](const formula &number) {
			tree &value = values[&site_of(number)];

			return value ? value : value = emit_number(at, number, level, location);
		});

		emit_assign(at, variable, result);
	}
}

static tree switched_initial_value(const constant_use &use)
{
	return work_out(use, TREE_TYPE(use.reference), [](const formula &number) {
		const tree state = build_call_expr(runtime_function(RUNTIME_RESOLVE_CONSTANT), 4,
						   new_state(), string_address(label_of(number)),
						   string_address(row_of(number)), bits_of(number));

		return from_bits(number, build1(BIT_NOT_EXPR, uint64_type_node, state));
	});
}

/* A switch build sets its variables ahead of the program's own constructors. */
void tune_initial_values(const std::vector<constant_use> &uses)
{
	tree assignments = NULL_TREE;

	for (const constant_use &use : uses) {
		if (options.mode == MODE_APPLY) {
			const tree value = applied_value(use, TREE_TYPE(*use.operand));

			if (CONSTANT_CLASS_P(value))
				*use.operand = value;
			continue;
		}
		TREE_READONLY(get_base_address(use.reference)) = 0;
		append_to_statement_list(build2(MODIFY_EXPR, TREE_TYPE(use.reference),
						unshare_expr(use.reference),
						switched_initial_value(use)),
					 &assignments);
	}
	if (assignments)
		cgraph_build_static_cdtor('I', assignments, MAX_RESERVED_INIT_PRIORITY);
}
