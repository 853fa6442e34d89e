/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "patch/spell.h"

std::string wide_type()
{
	return TYPE_PRECISION(long_integer_type_node) == 64 ? "long" : "long long";
}

std::string declare(const std::string &type, const std::string &name)
{
	return type + (!type.empty() && type.back() == '*' ? "" : " ") + name;
}

static std::string integer_type_name(tree type)
{
	const unsigned bits = TYPE_PRECISION(type);
	const std::string name = bits <= 8    ? "char"
				 : bits <= 16 ? "short"
				 : bits <= 32 ? "int"
					      : wide_type();

	if (TYPE_UNSIGNED(type))
		return name == "int" ? "unsigned" : "unsigned " + name;
	return name == "char" ? "signed char" : name;
}

static std::string name_of(tree declaration)
{
	if (!DECL_NAME(declaration) || IDENTIFIER_ANON_P(DECL_NAME(declaration)))
		return "";
	return lang_GNU_CXX() && TREE_CODE(declaration) == TYPE_DECL
		       ? lang_hooks.decl_printable_name(declaration, 1)
		       : IDENTIFIER_POINTER(DECL_NAME(declaration));
}

/* GCC says "short unsigned int". */
static std::string usual_name(const std::string &name)
{
	static const std::map<std::string, std::string> usual = {
		{"short int", "short"},
		{"short unsigned int", "unsigned short"},
		{"long int", "long"},
		{"long unsigned int", "unsigned long"},
		{"long long int", "long long"},
		{"long long unsigned int", "unsigned long long"},
		{"complex float", "float _Complex"},
		{"complex double", "double _Complex"},
	};

	return usual.count(name) ? usual.at(name) : name;
}

std::string spell_type(tree type)
{
	const tree name = TYPE_NAME(type);

	if (name && TREE_CODE(name) == TYPE_DECL && !name_of(name).empty() &&
	    !(DECL_ORIGINAL_TYPE(name) && TYPE_READONLY(DECL_ORIGINAL_TYPE(name))) &&
	    !(lang_GNU_CXX() && DECL_ORIGINAL_TYPE(name) && TYPE_P(DECL_CONTEXT(name) ?: name)))
		return usual_name(name_of(name));
	if (name && TREE_CODE(name) == IDENTIFIER_NODE)
		return (TREE_CODE(type) == RECORD_TYPE	? "struct "
			: TREE_CODE(type) == UNION_TYPE ? "union "
							: "enum ") +
		       std::string(IDENTIFIER_POINTER(name));
	if (TREE_CODE(type) == POINTER_TYPE) {
		const std::string target = spell_type(TREE_TYPE(type));
		const bool is_const = TYPE_READONLY(TREE_TYPE(type));

		if (target.empty())
			return "";
		return target.back() == '*' ? target + (is_const ? "const *" : "*")
					    : (is_const ? "const " : "") + target + " *";
	}
	return type != TYPE_MAIN_VARIANT(type) ? spell_type(TYPE_MAIN_VARIANT(type)) : "";
}

static std::string join(const std::string &before, const std::string &middle,
			const std::string &after)
{
	return middle.empty() ? "" : before + middle + after;
}

std::string spell_place(tree place)
{
	if (DECL_P(place))
		return DECL_ARTIFICIAL(place) && name_of(place) != "this" ? "" : name_of(place);
	if (TREE_CODE(place) == MEM_REF && integer_zerop(TREE_OPERAND(place, 1))) {
		const tree pointer = TREE_OPERAND(place, 0);

		if (TREE_CODE(pointer) == ADDR_EXPR)
			return spell_place(TREE_OPERAND(pointer, 0));
		return TREE_CODE(TREE_TYPE(pointer)) == REFERENCE_TYPE
			       ? spell_place(pointer)
			       : join("(*", spell_place(pointer), ")");
	}
	if (TREE_CODE(place) == ARRAY_REF) {
		const std::string index = join("[", spell_number(TREE_OPERAND(place, 1)), "]");

		return index.empty() ? "" : join("", spell_place(TREE_OPERAND(place, 0)), index);
	}
	if (TREE_CODE(place) != COMPONENT_REF)
		return "";

	const std::string object = spell_place(TREE_OPERAND(place, 0)),
			  field = name_of(TREE_OPERAND(place, 1));

	if (object.empty() || field.empty())
		return object;
	return TREE_CODE(TREE_OPERAND(place, 0)) == MEM_REF && object[0] == '(' &&
			       object.back() == ')'
		       ? object.substr(2, object.size() - 3) + "->" + field
		       : object + "." + field;
}

static std::string spell_integer(tree value)
{
	const tree type = TREE_TYPE(value);
	const std::string size = TYPE_PRECISION(type) <= 32 ? ""
				 : wide_type() == "long"    ? "L"
							    : "LL";

	if (TYPE_UNSIGNED(type))
		return std::to_string(TREE_INT_CST_LOW(value)) +
		       (TYPE_PRECISION(type) < 32 ? "" : "U" + size);

	const HOST_WIDE_INT number = tree_to_shwi(value);

	/* The least integer has no literal. */
	if (number == INT32_MIN || number == INT64_MIN)
		return "(" + std::to_string(number + 1) + size + " - 1)";
	return std::to_string(number) + size;
}

static const char *symbol_of(tree_code code)
{
	static const std::map<tree_code, const char *> symbols = {
		{PLUS_EXPR, "+"},      {POINTER_PLUS_EXPR, "+"}, {MINUS_EXPR, "-"},
		{MULT_EXPR, "*"},      {POINTER_DIFF_EXPR, "-"}, {TRUNC_DIV_EXPR, "/"},
		{EXACT_DIV_EXPR, "/"}, {TRUNC_MOD_EXPR, "%"},	 {LSHIFT_EXPR, "<<"},
		{RSHIFT_EXPR, ">>"},   {BIT_AND_EXPR, "&"},	 {BIT_IOR_EXPR, "|"},
		{BIT_XOR_EXPR, "^"},   {LT_EXPR, "<"},		 {LE_EXPR, "<="},
		{GT_EXPR, ">"},	       {GE_EXPR, ">="},		 {EQ_EXPR, "=="},
		{NE_EXPR, "!="},       {MIN_EXPR, "<"},		 {MAX_EXPR, ">"},
	};

	return symbols.count(code) ? symbols.at(code) : NULL;
}

std::string spell_number(tree value)
{
	const tree_code code = TREE_CODE(value);
	const tree type = TREE_TYPE(value);

	if ((!INTEGRAL_TYPE_P(type) && !POINTER_TYPE_P(type)) || TYPE_PRECISION(type) > 64)
		return "";

	const std::string cast = "(" + integer_type_name(type) + ")";

	if (code == INTEGER_CST)
		return spell_integer(value);
	if (code == ADDR_EXPR)
		return join(cast + "&", spell_place(TREE_OPERAND(value, 0)), "");
	if (DECL_P(value) || REFERENCE_CLASS_P(value))
		return join(POINTER_TYPE_P(type) ? cast : "", spell_place(value), "");

	std::vector<std::string> parts;

	for (int i = 0; i < TREE_OPERAND_LENGTH(value); i++) {
		parts.push_back(TREE_OPERAND(value, i) ? spell_number(TREE_OPERAND(value, i)) : "");
		if (parts.back().empty())
			return "";
	}

	/* C works in "int" at least, and a difference of addresses has a sign. */
	const bool is_narrow = TREE_CODE(type) != BOOLEAN_TYPE && TYPE_PRECISION(type) < 32;
	const std::string lead = (is_narrow || code == POINTER_DIFF_EXPR ? cast : "") + "(";

	if (CONVERT_EXPR_CODE_P(code) || code == NON_LVALUE_EXPR)
		return parts[0].compare(0, cast.size(), cast) == 0 ? parts[0] : cast + parts[0];
	if (code == NEGATE_EXPR || code == BIT_NOT_EXPR)
		return lead + (code == NEGATE_EXPR ? "0 - " : "~") + parts[0] + ")";
	if (code == ABS_EXPR)
		return lead + parts[0] + " < 0 ? 0 - " + parts[0] + " : " + parts[0] + ")";
	if (code == COND_EXPR)
		return lead + parts[0] + " ? " + parts[1] + " : " + parts[2] + ")";
	if (!symbol_of(code))
		return "";

	const bool chooses = code == MIN_EXPR || code == MAX_EXPR;

	return lead + parts[0] + " " + symbol_of(code) + " " + parts[1] +
	       (chooses ? " ? " + parts[0] + " : " + parts[1] : "") + ")";
}

std::string spell_real(double value, bool is_float)
{
	const double wanted = is_float ? static_cast<float>(value) : value;
	char digits[40];

	for (int precision = 1; precision <= 17; precision++) {
		snprintf(digits, sizeof(digits), "%.*g", precision, value);
		if ((is_float ? strtof(digits, NULL) : strtod(digits, NULL)) == wanted)
			break;
	}
	if (value >= 1 && value < 1e6 && strchr(digits, 'e'))
		snprintf(digits, sizeof(digits), "%.0f", value);

	const std::string text = digits;
	const size_t exponent = text.find('e');

	if (exponent != std::string::npos)
		return text.substr(0, exponent + 1) + std::to_string(atoi(digits + exponent + 1));
	return text.find('.') == std::string::npos ? text + ".0" : text;
}

static std::string spell_argument(tree parameter, tree argument)
{
	const std::string name = DECL_P(parameter) ? name_of(parameter) : "";
	const std::string own_name = name.substr(name.rfind(':') + 1);

	if (name.empty())
		return "";
	if (TYPE_P(argument))
		return join("std::is_same<" + own_name + ", " +
				    (TYPE_READONLY(argument) ? "const " : ""),
			    spell_type(TYPE_MAIN_VARIANT(argument)), ">::value");
	if (TREE_CODE(argument) != INTEGER_CST)
		return "";
	if (TREE_CODE(TREE_TYPE(argument)) == BOOLEAN_TYPE)
		return (integer_zerop(argument) ? "!" : "") + name;
	return join((TREE_CODE(TREE_TYPE(argument)) == ENUMERAL_TYPE ? "int(" + name + ")" : name) +
			    " == ",
		    spell_number(argument), "");
}

std::string spell_instance()
{
	std::string condition;

	for (tree scope = DECL_ORIGIN(current_function_decl);
	     scope && (RECORD_OR_UNION_TYPE_P(scope) || TREE_CODE(scope) == FUNCTION_DECL);
	     scope = TYPE_P(scope) ? TYPE_CONTEXT(scope) : DECL_CONTEXT(scope)) {
		const tree parameters = lang_hooks.get_innermost_generic_parms(scope);
		const tree arguments =
			parameters ? lang_hooks.get_innermost_generic_args(scope) : NULL_TREE;

		for (int i = 0; arguments && i < TREE_VEC_LENGTH(parameters); i++) {
			const std::string part =
				i < TREE_VEC_LENGTH(arguments)
					? spell_argument(TREE_VALUE(TREE_VEC_ELT(parameters, i)),
							 TREE_VEC_ELT(arguments, i))
					: "";

			if (part.empty())
				return "";
			condition += (condition.empty() ? "" : " && ") + part;
		}
	}
	return condition;
}
