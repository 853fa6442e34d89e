/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "analysis/uses.h"
#include "analysis/effects.h"

namespace
{

struct explanation {
	const source_statement *statement;
	const written_formula *written;
	tree_code code;
};

struct number_facts {
	unsigned roles;
	bool is_named;
};

} // namespace

static std::map<const token_site *, number_facts> facts;

static token_site &site_of(const formula &number)
{
	return site_at(number.number, PF_CONSTANT);
}

tree constant_in(tree operand)
{
	if (operand && TREE_CODE(operand) == ADDR_EXPR &&
	    TREE_CODE(TREE_OPERAND(operand, 0)) == CONST_DECL)
		operand = DECL_INITIAL(TREE_OPERAND(operand, 0));
	if (!operand || (TREE_CODE(operand) != INTEGER_CST && TREE_CODE(operand) != REAL_CST))
		return NULL_TREE;

	const tree type = TREE_TYPE(operand);

	return TREE_CODE(type) == INTEGER_TYPE ||
			       (TREE_CODE(type) == REAL_TYPE && !DECIMAL_FLOAT_TYPE_P(type))
		       ? operand
		       : NULL_TREE;
}

static const char *judge_number(const formula &number, constant_role role)
{
	const bool is_integer = !FLOAT_TYPE_P(number.type);

	if (role == ROLE_FIXED)
		return "it goes into a size, an index, a shift, a mask or an exponent";
	if (is_integer && (integer_zerop(number.value) || integer_onep(number.value)))
		return "the integers 0 and 1 cannot be told from those that the compiler adds";
	if (is_integer && !number.is_named && (role & (ROLE_OPERAND | ROLE_CODE)))
		return "the integer has no name, and is no limit, step, threshold or initial value";
	return NULL;
}

bool is_tuned(const formula &number, const constant_use &use)
{
	return !judge_number(number, use.role) && is_wanted(site_of(number));
}

std::string describe_number(const formula &number)
{
	const number_facts &known = facts[&site_of(number)];

	return std::string(FLOAT_TYPE_P(number.type) ? "real," : "integer,") +
	       (known.is_named ? "named," : "") + describe_roles(known.roles);
}

static bool has_value(tree value, tree wanted)
{
	if (TREE_CODE(value) == REAL_CST && TREE_CODE(wanted) == INTEGER_CST &&
	    !real_isinteger(TREE_REAL_CST_PTR(value), TYPE_MODE(TREE_TYPE(value))))
		return false;
	value = convert_number(TREE_TYPE(wanted), value);
	if (TREE_CODE(value) != TREE_CODE(wanted) || TREE_OVERFLOW(value))
		return false;
	return TREE_CODE(value) == REAL_CST
		       ? real_identical(TREE_REAL_CST_PTR(value), TREE_REAL_CST_PTR(wanted))
		       : tree_int_cst_equal(value, wanted);
}

/* The code that a statement had if WRITTEN gave it the second operand WANTED, or ERROR_MARK. */
static tree_code unfold(const source_statement &statement, const written_formula &written,
			tree_code code, tree wanted)
{
	const std::string &before = text_of(statement, written.first - 1),
			  &after = text_of(statement, written.end);
	const tree value = written.value, one = build_one_cst(TREE_TYPE(value));
	const auto is_relation = [](const std::string &word) {
		return word == "<" || word == ">" || word == "=" ||
		       (word.size() == 4 && word[0] == '.');
	};

	const bool divides =
		before == "/" || (before == "=" && text_of(statement, written.first - 2) == "/");

	if (code == MULT_EXPR && divides && TREE_CODE(wanted) == REAL_CST) {
		const tree type = TREE_TYPE(wanted);
		const tree inverse = fold_build2(RDIV_EXPR, type, build_one_cst(type),
						 fold_convert(type, value));

		return TREE_CODE(inverse) == REAL_CST && has_value(inverse, wanted) ? RDIV_EXPR
										    : ERROR_MARK;
	}
	if (TREE_CODE(value) != INTEGER_CST || TREE_CODE(wanted) != INTEGER_CST ||
	    !(is_relation(before) || is_relation(after)))
		return ERROR_MARK;
	if ((code == LE_EXPR || code == GT_EXPR) &&
	    has_value(const_binop(MINUS_EXPR, TREE_TYPE(value), value, one), wanted))
		return code == LE_EXPR ? LT_EXPR : GE_EXPR;
	if ((code == LT_EXPR || code == GE_EXPR) &&
	    has_value(const_binop(PLUS_EXPR, TREE_TYPE(value), value, one), wanted))
		return code == LT_EXPR ? LE_EXPR : GT_EXPR;
	return ERROR_MARK;
}

/* "-(0.5)" over "0.5", and for a floating constant "2.0" over "2". */
static bool is_better(const explanation &one, const explanation &other, tree wanted)
{
	const written_formula &a = *one.written, &b = *other.written;

	if (one.statement == other.statement && a.first <= b.first && a.end >= b.end)
		return &a != &b;
	return TREE_CODE(a.value) == TREE_CODE(wanted) && TREE_CODE(b.value) != TREE_CODE(wanted) &&
	       !(one.statement == other.statement && b.first <= a.first && b.end >= a.end);
}

static std::vector<explanation> explain(location_t location, tree wanted, tree_code code,
					bool is_second)
{
	std::vector<explanation> found, best;

	for (const source_statement *statement : statements_at(location)) {
		for (const written_formula &written : formulas_in(*statement)) {
			if (has_value(written.value, wanted)) {
				found.push_back({statement, &written, code});
			} else if (is_second) {
				const tree_code original =
					unfold(*statement, written, code, wanted);

				if (original != ERROR_MARK)
					found.push_back({statement, &written, original});
			}
		}
	}
	for (const explanation &one : found)
		if (std::none_of(found.begin(), found.end(), [&](const explanation &other) {
			    return is_better(other, one, wanted);
		    }))
			best.push_back(one);
	return best;
}

/* USE has all but its source.  OBSTACLE, unless NULL, stands in the way of any number there. */
static void add_use(std::vector<constant_use> &uses, constant_use use, location_t location,
		    bool is_second, const char *obstacle)
{
	const std::vector<explanation> found =
		explain(location, constant_in(*use.operand), use.code, is_second);
	bool is_needed = false;

	for (const explanation &one : found)
		if (one.code != found[0].code ||
		    !is_same_formula(one.written->whole, found[0].written->whole))
			obstacle = "it cannot be told from another number on its line";
	for (const explanation &one : found) {
		for_each_number(one.written->whole, [&](const formula &number) {
			const char *refusal = obstacle ?: judge_number(number, use.role);
			number_facts &known = facts[&site_of(number)];

			known.roles |= use.role;
			known.is_named |= number.is_named;
			if (refusal)
				refuse_site(site_of(number), location, refusal);
			else
				is_needed |= is_wanted(site_of(number));
		});
	}
	if (!is_needed)
		return;
	use.source = found[0].written->whole;
	use.code = found[0].code;
	for (const explanation &one : found)
		use.written.push_back({one.statement, one.written});
	uses.push_back(use);
}

static void add_uses_in(std::vector<constant_use> &uses, gimple *statement)
{
	const bool is_test = gimple_code(statement) == GIMPLE_COND;
	const tree_code code = is_test			     ? gimple_cond_code(statement)
			       : is_gimple_assign(statement) ? gimple_assign_rhs_code(statement)
							     : ERROR_MARK;

	for (unsigned i = 0; !is_idle(statement) && i < gimple_num_ops(statement); i++)
		if (constant_in(gimple_op(statement, i)))
			add_use(uses,
				{{},
				 role_of_operand(statement, i),
				 gimple_op_ptr(statement, i),
				 statement,
				 code,
				 NULL_TREE},
				gimple_location(statement), i == (is_test ? 1 : 2), NULL);
}

static const char *judge_variable(const varpool_node *node)
{
	const tree variable = node->decl;

	if (DECL_WEAK(variable) || DECL_COMDAT(variable) || DECL_THREAD_LOCAL_P(variable) ||
	    node->get_section())
		return "its variable is weak, inline, thread-local or in a section of its own";
	if (options.mode == MODE_ADAPT)
		return "a static variable gets its initial value once, and not for each level";
	return NULL;
}

/* The elements of an array are data, and are left alone. */
static void add_initial_uses(std::vector<constant_use> &uses, const varpool_node *node,
			     tree reference, tree *initial)
{
	const tree name = DECL_P(reference) ? reference : TREE_OPERAND(reference, 1);

	if (constant_in(*initial) == *initial)
		add_use(uses, {{}, role_of_initial(name), initial, NULL, ERROR_MARK, reference},
			DECL_SOURCE_LOCATION(node->decl), false, judge_variable(node));
	if (TREE_CODE(*initial) != CONSTRUCTOR || TREE_CODE(TREE_TYPE(*initial)) != RECORD_TYPE)
		return;
	for (unsigned i = 0; i < CONSTRUCTOR_NELTS(*initial); i++) {
		constructor_elt *element = CONSTRUCTOR_ELT(*initial, i);

		if (element->index && TREE_CODE(element->index) == FIELD_DECL)
			add_initial_uses(uses, node,
					 build3(COMPONENT_REF, TREE_TYPE(element->index), reference,
						element->index, NULL_TREE),
					 &element->value);
	}
}

use_table find_constant_uses()
{
	use_table table;
	cgraph_node *node;
	varpool_node *variable;

	if (!switches(SWITCH_CONSTANT) && !wants_tokens(PF_CONSTANT))
		return table;
	find_roles();
	FOR_EACH_FUNCTION_WITH_GIMPLE_BODY(node) {
		function *fun = DECL_STRUCT_FUNCTION(node->decl);

		if (fun && fun->cfg)
			for_each_statement(fun, [&](gimple *statement) {
				add_uses_in(table[fun], statement);
			});
	}
	FOR_EACH_DEFINED_VARIABLE(variable)
	if (!variable->alias && !DECL_EXTERNAL(variable->decl) && DECL_INITIAL(variable->decl))
		add_initial_uses(table[NULL], variable, variable->decl,
				 &DECL_INITIAL(variable->decl));
	return table;
}
