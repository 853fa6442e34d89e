/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Arithmetic on numbers, as the source has it.  The front end leaves only its result: of
 * "error < TOLERANCE * TOLERANCE" just a constant, with no position.  So each stretch of a
 * statement that is such arithmetic is worked out again, through macros and named constants.
 */
#ifndef PERFORATE_FORMULA_H
#define PERFORATE_FORMULA_H

#include "source/statements.h"

struct formula {
	tree_code code; /* ERROR_MARK for a number */
	tree type;
	std::vector<formula> operands;
	token_ref number;
	tree value;    /* of that number, as a double, a float or a 64-bit integer */
	bool is_named; /* it is reached through a name */
};

struct written_formula {
	size_t first, end; /* its tokens */
	formula whole;
	tree value;
};

/* All that are not within square brackets, also those that are part of others. */
const std::vector<written_formula> &formulas_in(const source_statement &statement);

bool is_same_formula(const formula &a, const formula &b);

/* VALUE_OF gives a tree for each number, of the number's type. */
template <typename lookup> tree evaluate(const formula &part, lookup value_of)
{
	if (part.code == ERROR_MARK)
		return value_of(part);

	const tree first = fold_convert(part.type, evaluate(part.operands[0], value_of));

	if (part.operands.size() == 1)
		return part.code == NOP_EXPR ? first : fold_build1(part.code, part.type, first);
	return fold_build2(part.code, part.type, first,
			   fold_convert(part.type, evaluate(part.operands[1], value_of)));
}

template <typename visitor> void for_each_number(const formula &part, visitor visit)
{
	if (part.code == ERROR_MARK)
		visit(part);
	for (const formula &operand : part.operands)
		for_each_number(operand, visit);
}

/* As a cast does; fold_convert() cannot make an integer of a floating number. */
tree convert_number(tree type, tree number);

tree real_constant(const std::string &text, tree type);

#endif
