/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * In C++ the mangled name tells most namesakes apart, but it fails for the arguments of a
 * template that have no linkage.  Two files may each have a "Step" in an anonymous namespace;
 * and lambdas are only numbered, so that a new one would take over the number of the next.
 * Such an argument is known by its file, and by the names that its code mentions.
 */
#include "source/function.h"
#include "source/source.h"

namespace
{

typedef std::set<std::string> name_set;

struct argument_survey {
	std::set<tree> seen;
	name_set files;
	name_set mentions;
	bool is_instance;
};

} // namespace

const size_t LONGEST_FUNCTION_NAME = 120;

/* What the functions of each local class mention, by its TYPE_UID. */
static std::map<unsigned, name_set> mentions;

/* How many functions of each name have been defined. */
static std::map<std::string, unsigned> definitions;

/* Blanks and commas separate knobs and their fields, so a name can hold neither. */
static std::string without_separators(const char *name)
{
	std::string result;

	for (const char *c = name; *c; c++) {
		if (*c == ',')
			result += ';';
		else if (!ISSPACE(*c))
			result += *c;
		else if (c > name && ISIDNUM(c[-1]) && ISIDNUM(c[1]))
			result += '_';
	}
	return result;
}

/* Replaces the arguments of every template by one hash of them all. */
static std::string abbreviate_templates(const std::string &name)
{
	const std::string arguments = "<" + digest(name, 6) + ">";
	std::string result;
	int depth = 0;

	for (const char c : name) {
		if (c == '<' && depth++ == 0)
			result += arguments;
		else if (c == '>' && depth > 0)
			depth--;
		else if (depth == 0)
			result += c;
	}
	return result;
}

std::string name_in_knobs(tree function)
{
	if (!DECL_NAME(function))
		return "unnamed";
	if (!lang_GNU_CXX())
		return without_separators(IDENTIFIER_POINTER(DECL_NAME(function)));

	const std::string name = without_separators(lang_hooks.decl_printable_name(function, 1));

	return name.size() > LONGEST_FUNCTION_NAME ? abbreviate_templates(name) : name;
}

static tree scope_of(tree entity)
{
	return TYPE_P(entity) ? TYPE_CONTEXT(entity) : DECL_CONTEXT(entity);
}

static tree name_of(tree entity)
{
	return TYPE_P(entity) ? TYPE_IDENTIFIER(entity) : DECL_NAME(entity);
}

/* Whether TYPE is or lies within something nameless, or lies within a function. */
static bool is_local(tree type)
{
	for (tree scope = type; scope && TREE_CODE(scope) != TRANSLATION_UNIT_DECL;
	     scope = scope_of(scope))
		if (TREE_CODE(scope) == FUNCTION_DECL || !name_of(scope) ||
		    IDENTIFIER_ANON_P(name_of(scope)))
			return true;
	return false;
}

static tree note_mention(tree *node, int *, void *names)
{
	if (DECL_P(*node) && DECL_NAME(*node) && ISIDST(IDENTIFIER_POINTER(DECL_NAME(*node))[0]))
		static_cast<name_set *>(names)->insert(IDENTIFIER_POINTER(DECL_NAME(*node)));
	return NULL_TREE;
}

static std::string scoped_name(tree function)
{
	std::string name;

	for (tree scope = function; scope && TREE_CODE(scope) != TRANSLATION_UNIT_DECL;
	     scope = scope_of(scope))
		name += std::string(name_of(scope) ? IDENTIFIER_POINTER(name_of(scope)) : "") + " ";
	return name;
}

void note_parsed_function(tree function)
{
	const tree scope = DECL_CONTEXT(function);

	if (!lang_GNU_CXX())
		return;
	definitions[scoped_name(function)]++;

	/* Units differ in which of the implicit members they need. */
	if (scope && TYPE_P(scope) && is_local(scope) && DECL_NAME(function) &&
	    (!DECL_ARTIFICIAL(function) || id_equal(DECL_NAME(function), "operator()")))
		walk_tree_without_duplicates(&DECL_SAVED_TREE(function), note_mention,
					     &mentions[TYPE_UID(scope)]);
}

static void survey_argument(argument_survey &survey, tree argument);

/* The arguments of ENTITY, and of the classes and functions around it. */
static void survey_scopes(argument_survey &survey, tree entity)
{
	for (; entity && (RECORD_OR_UNION_TYPE_P(entity) || TREE_CODE(entity) == FUNCTION_DECL);
	     entity = scope_of(entity)) {
		const tree arguments = lang_hooks.get_innermost_generic_args(entity);

		survey.is_instance |= arguments != NULL_TREE;
		survey_argument(survey, arguments);
	}
}

static void survey_type(argument_survey &survey, tree type)
{
	if (!RECORD_OR_UNION_TYPE_P(type) && TREE_CODE(type) != ENUMERAL_TYPE) {
		survey_argument(survey, TREE_TYPE(type));
		if (FUNC_OR_METHOD_TYPE_P(type))
			for (tree next = TYPE_ARG_TYPES(type); next; next = TREE_CHAIN(next))
				survey_argument(survey, TREE_VALUE(next));
		return;
	}
	if (TYPE_STUB_DECL(type) && is_local(type)) {
		const name_set &names = mentions[TYPE_UID(type)];

		survey.files.insert(
			lbasename(physical_file(DECL_SOURCE_LOCATION(TYPE_STUB_DECL(type)))));
		survey.mentions.insert(names.begin(), names.end());
	}
	survey_scopes(survey, type);
}

static void survey_argument(argument_survey &survey, tree argument)
{
	if (!argument || !survey.seen.insert(argument).second)
		return;
	if (const tree elements = lang_hooks.types.get_argument_pack_elems(argument))
		survey_argument(survey, elements);
	else if (TREE_CODE(argument) == TREE_VEC)
		for (int i = 0; i < TREE_VEC_LENGTH(argument); i++)
			survey_argument(survey, TREE_VEC_ELT(argument, i));
	else if (TYPE_P(argument))
		survey_type(survey, TYPE_MAIN_VARIANT(argument));
	else if (TREE_CODE(argument) == ADDR_EXPR || TREE_CODE(argument) == INDIRECT_REF ||
		 CONVERT_EXPR_P(argument))
		survey_argument(survey, TREE_OPERAND(argument, 0));
	else if (VAR_OR_FUNCTION_DECL_P(argument) && !TREE_PUBLIC(argument))
		survey.files.insert(lbasename(physical_file(DECL_SOURCE_LOCATION(argument))));
}

static std::string join(const name_set &names)
{
	std::string joined;

	for (const std::string &name : names)
		joined += name + " ";
	return joined;
}

static void describe_cxx(function_identity &identity, tree function)
{
	argument_survey survey = {};

	survey_scopes(survey, function);
	identity.home += join(survey.files);
	identity.signature = std::string(IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME(function))) + " " +
			     join(survey.mentions);
	identity.may_have_namesakes = survey.is_instance || definitions[scoped_name(function)] > 1;
}

/* In C and Fortran.  Only the symbol of a module's procedure tells of the module. */
static void describe_nesting(function_identity &identity, tree function)
{
	for (tree host = function; host; host = decl_function_context(host)) {
		const char *symbol = DECL_ASSEMBLER_NAME_SET_P(host)
					     ? IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME_RAW(host))
					     : "";
		const bool in_module = lang_GNU_Fortran() && strstr(symbol, "_MOD_");

		identity.signature += (in_module ? symbol : name_in_knobs(host)) + " ";
		identity.may_have_namesakes |= in_module || host != function;
	}
}

/* Such as two nested functions of one name, in different blocks of their host. */
static size_t rank_among_equals(const function_identity &identity, tree function)
{
	static std::map<std::string, std::map<unsigned, size_t>> ranks;
	std::map<unsigned, size_t> &equals = ranks[identity.home + identity.signature];

	return equals.try_emplace(DECL_UID(function), equals.size()).first->second;
}

function_identity identify_function(tree function)
{
	/* The variants of a constructor are one function to its author. */
	const tree origin = DECL_ORIGIN(function);
	function_identity identity = {name_in_knobs(function), "", "", false};

	/* GNU Fortran's line maps do not tell an include from a marker. */
	if (!lang_GNU_Fortran())
		identity.home = join({lbasename(physical_file(DECL_SOURCE_LOCATION(origin)))});
	if (lang_GNU_CXX())
		describe_cxx(identity, origin);
	else
		describe_nesting(identity, origin);
	identity.signature += std::to_string(rank_among_equals(identity, origin));
	return identity;
}
