/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "source/shape.h"
#include "options.h"
#include "source/source.h"

static std::string take(std::string &rest, size_t length)
{
	const std::string part = rest.substr(0, length);

	rest.erase(0, length);
	return part;
}

planned_shape parse_shape(const char *shape)
{
	static const char separators[] = "-+!";
	std::string rest = shape;
	std::string hashes = take(rest, rest.find_first_of(separators));
	planned_shape parsed = {
		take(hashes, SHAPE_TEXT_LENGTH + SHAPE_OWNER_LENGTH), hashes, {}, false, false};

	while (!rest.empty()) {
		const char separator = take(rest, 1)[0];
		std::string member = take(rest, rest.find_first_of(separators));

		parsed.is_group |= separator == '+';
		if (separator == '!')
			parsed.file_has_namesake = true;
		else
			parsed.members.push_back({take(member, SHAPE_FAMILY_LENGTH),
						  take(member, PF_TAG_LENGTH), member});
	}
	return parsed;
}

bool lacks_text(const std::string &shape)
{
	return have_same_text(shape, hexadecimal(0, SHAPE_TEXT_LENGTH));
}

bool have_same_text(const std::string &shape, const std::string &other)
{
	return shape.compare(0, SHAPE_TEXT_LENGTH, other, 0, SHAPE_TEXT_LENGTH) == 0;
}

/* __FILE__ and Fortran's run-time messages hold a path, which moves with the tree. */
static bool names_source(const std::string &text, const gimple *statement)
{
	for (const char *file : {main_input_filename, gimple_filename(statement)})
		if (file && text.find(lbasename(file)) != std::string::npos)
			return true;
	return false;
}

/* Numbers that the compiler gives out, as to temporaries, depend on what else the unit holds. */
static void describe(std::string &text, tree operand, const gimple *statement)
{
	if (!operand || TREE_CODE(operand) == LABEL_DECL)
		return;
	if (DECL_P(operand) || TREE_CODE(operand) == SSA_NAME) {
		if (DECL_P(operand) && DECL_NAME(operand) && !DECL_ARTIFICIAL(operand))
			text += IDENTIFIER_POINTER(DECL_NAME(operand));
	} else if (TREE_CODE(operand) == INTEGER_CST) {
		text += std::to_string(TREE_INT_CST_LOW(operand));
	} else if (TREE_CODE(operand) == REAL_CST) {
		char number[64];

		real_to_hexadecimal(number, TREE_REAL_CST_PTR(operand), sizeof(number), 0, 1);
		text += number;
	} else if (TREE_CODE(operand) == STRING_CST) {
		const std::string string(TREE_STRING_POINTER(operand),
					 static_cast<size_t>(TREE_STRING_LENGTH(operand)));

		text += names_source(string, statement) ? "" : string;
	} else if (EXPR_P(operand)) {
		for (int i = 0; i < TREE_OPERAND_LENGTH(operand); i++)
			describe(text, TREE_OPERAND(operand, i), statement);
	}
	text += ',';
}

uint64_t hash_statements(const std::vector<const gimple *> &statements)
{
	uint64_t hash = EMPTY_HASH;

	for (const gimple *statement : statements) {
		std::string text;

		if (is_gimple_assign(statement) && !gimple_clobber_p(statement))
			text = get_tree_code_name(gimple_assign_rhs_code(statement));
		else if (const gcond *test = dyn_cast<const gcond *>(statement))
			text = get_tree_code_name(gimple_cond_code(test));
		else if (!is_gimple_call(statement))
			continue;
		for (unsigned i = 0; i < gimple_num_ops(statement); i++)
			describe(text, gimple_op(statement, i), statement);
		hash = extend_hash(hash, text);
	}
	return hash;
}
