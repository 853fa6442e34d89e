/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "noise/model.h"

#include <libgen.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/path.h"
#include "noise/functions.h"

static const char *const family_names[] = {
	[PF_NORMAL] = "N",	 [PF_UNIFORM] = "U",	 [PF_GAMMA] = "Gamma",
	[PF_HISTOGRAM] = "Hist", [PF_BEST_FIT] = "auto",
};

/* An index of an input or of a sum, which hides any other meaning of its name. */
struct scope {
	const char *name;
	size_t symbol;
	const struct scope *outer;
};

enum place {
	IN_CODE,
	IN_INPUT,
	IN_CLAUSE, /* in its distribution */
	IN_LIMIT,
};

struct resolver {
	struct pf_model *model;
	struct pf_parameters *data;
	enum place place;
	bool is_in_loop;
};

#define refuse(resolver, node, ...) pf_spec_fail((resolver)->model->spec, (node)->span, __VA_ARGS__)

/* There is room for one for each node, and the result. */
static size_t add_symbol(struct pf_model *model, enum pf_symbol_kind kind, const char *name,
			 const struct pf_node *declaration)
{
	model->symbols[model->symbol_count] = (struct pf_symbol){
		.kind = kind, .name = name, .declaration = declaration, .given = NAN};
	return model->symbol_count++;
}

static size_t find_symbol(const struct pf_model *model, const struct scope *scope, const char *name)
{
	for (; scope; scope = scope->outer)
		if (!strcmp(scope->name, name))
			return scope->symbol;
	for (size_t i = 0; i < model->symbol_count; i++)
		if (model->symbols[i].name && !strcmp(model->symbols[i].name, name))
			return i;
	return PF_NO_SYMBOL;
}

static bool is_sequence(const struct pf_model *model, size_t symbol)
{
	return symbol != PF_NO_SYMBOL && model->symbols[symbol].kind == PF_DECLARED &&
	       model->symbols[symbol].declaration->parts[0];
}

static bool are_alike(const struct pf_node *a, const struct pf_node *b);

static bool are_lists_alike(const struct pf_node *a, const struct pf_node *b)
{
	while (a && b && are_alike(a, b))
		a = a->next, b = b->next;
	return !a && !b;
}

static bool are_alike(const struct pf_node *a, const struct pf_node *b)
{
	bool alike = a->kind == b->kind && a->operation == b->operation &&
		     (!a->name || pf_node_is_named(b, a->name));

	for (int i = 0; alike && i < 4; i++)
		alike = are_lists_alike(a->parts[i], b->parts[i]);
	return alike;
}

/* The latest clause that describes NODE. */
static size_t find_clause(const struct pf_model *model, const struct pf_node *node)
{
	for (size_t i = model->symbol_count; i--;) {
		const struct pf_node *const clause = model->symbols[i].declaration;

		if (clause && clause->kind == PF_CLAUSE && are_alike(clause->parts[0], node))
			return i;
	}
	return PF_NO_SYMBOL;
}

static bool resolve(struct resolver *resolver, const struct scope *scope, struct pf_node *node);

static bool resolve_list(struct resolver *resolver, const struct scope *scope, struct pf_node *node)
{
	while (node && resolve(resolver, scope, node))
		node = node->next;
	return !node;
}

static bool resolve_parts(struct resolver *resolver, const struct scope *scope,
			  struct pf_node *node)
{
	for (int i = 0; i < 4; i++)
		if (!resolve_list(resolver, scope, node->parts[i]))
			return false;
	return true;
}

static bool resolve_name(struct resolver *resolver, const struct scope *scope, struct pf_node *node)
{
	struct pf_model *const model = resolver->model;
	size_t symbol = find_symbol(model, scope, node->name);

	if (symbol == PF_NO_SYMBOL)
		symbol = add_symbol(model, PF_UNKNOWN, node->name, node);
	model->meanings[node->id] = symbol;
	if (is_sequence(model, symbol))
		return refuse(resolver, node, "%s is a sequence, and needs an index", node->name);
	return resolver->place != IN_LIMIT || model->symbols[symbol].kind == PF_UNKNOWN ||
	       refuse(resolver, node, "a limit may use sizes, but %s is not one", node->name);
}

static bool resolve_index(struct resolver *resolver, const struct scope *scope,
			  struct pf_node *node)
{
	const struct pf_node *const array = node->parts[0];
	const size_t symbol = array->kind == PF_NAME
				      ? find_symbol(resolver->model, scope, array->name)
				      : PF_NO_SYMBOL;

	if (!is_sequence(resolver->model, symbol) || resolver->place == IN_LIMIT)
		return refuse(
			resolver, node,
			"this is no element of an earlier input, nor does a clause describe it");
	resolver->model->meanings[node->id] = symbol;
	return resolve(resolver, scope, node->parts[1]);
}

static unsigned length_of(const struct pf_node *list)
{
	unsigned length = 0;

	for (; list; list = list->next)
		length++;
	return length;
}

/* The float forms, such as sqrtf, too. */
static bool names_function(const char *name, const struct pf_function *function)
{
	const size_t length = strlen(function->name);

	return !strncmp(name, function->name, length) &&
	       (!name[length] || !strcmp(name + length, "f"));
}

static bool resolve_call(struct resolver *resolver, const struct scope *scope, struct pf_node *node)
{
	size_t i = 0;

	while (pf_functions[i].name && !names_function(node->name, &pf_functions[i]))
		i++;
	if (!pf_functions[i].name)
		return refuse(resolver, node,
			      "nothing says what %s() gives; describe it with 'expression:'",
			      node->name);
	if (length_of(node->parts[0]) != pf_functions[i].arguments)
		return refuse(resolver, node, "%s takes %u %s", node->name,
			      pf_functions[i].arguments,
			      pf_functions[i].arguments == 1 ? "argument" : "arguments");
	if (i == PF_PREVIOUS && resolver->place != IN_CLAUSE)
		return refuse(resolver, node, "prev is only for the distribution of a clause");
	resolver->model->meanings[node->id] = i;
	return resolve_parts(resolver, scope, node);
}

static bool resolve_range_sum(struct resolver *resolver, const struct scope *scope,
			      struct pf_node *node)
{
	const struct scope inner = {node->name,
				    add_symbol(resolver->model, PF_VARIABLE, NULL, NULL), scope};

	resolver->model->meanings[node->id] = inner.symbol;
	return resolve(resolver, &inner, node->parts[0]) &&
	       resolve(resolver, scope, node->parts[1]) && resolve(resolver, scope, node->parts[2]);
}

/* The block does not show the types of what was declared before it. */
static bool is_real(const struct pf_model *model, const struct pf_node *node)
{
	switch (node->kind) {
	case PF_NUMBER:
		return strpbrk(node->name, ".eE");
	case PF_NAME:
		return model->symbols[pf_meaning(model, node)].is_real ||
		       model->symbols[pf_meaning(model, node)].kind == PF_DECLARED;
	case PF_UNARY:
		return node->operation == PF_TO_REAL ||
		       (node->operation == '-' && is_real(model, node->parts[0]));
	case PF_BINARY:
		return is_real(model, node->parts[0]) || is_real(model, node->parts[1]);
	case PF_CHOICE:
		return is_real(model, node->parts[1]) || is_real(model, node->parts[2]);
	default:
		return true;
	}
}

static bool check_division(struct resolver *resolver, const struct pf_node *node)
{
	return node->operation != '/' || resolver->place != IN_CODE ||
	       is_real(resolver->model, node->parts[0]) ||
	       is_real(resolver->model, node->parts[1]) ||
	       refuse(resolver, node,
		      "this may divide integers, which is not modelled; if it does not, cast one "
		      "to double");
}

static bool resolve_assignment(struct resolver *resolver, struct pf_node *node)
{
	struct pf_model *const model = resolver->model;
	const struct pf_node *const target = node->parts[0];

	if (target->kind != PF_NAME)
		return refuse(resolver, target, "a block may set only plain variables");
	if (!resolve_list(resolver, NULL, node->parts[1]))
		return false;

	size_t symbol = find_symbol(model, NULL, target->name);

	if (symbol != PF_NO_SYMBOL && node->declares)
		return refuse(resolver, target, "%s is in use already; give this one another name",
			      target->name);
	if (symbol == PF_NO_SYMBOL && node->operation == '=')
		symbol = add_symbol(model, PF_VARIABLE, target->name, NULL);
	if (symbol == PF_NO_SYMBOL || model->symbols[symbol].kind == PF_UNKNOWN)
		return refuse(resolver, target, "%s is used before the block sets it",
			      target->name);
	if (model->symbols[symbol].kind == PF_DECLARED)
		return refuse(resolver, target, "%s is an input, and cannot be set", target->name);
	model->meanings[node->id] = model->meanings[target->id] = symbol;
	model->symbols[symbol].is_real |= node->parts[1] && is_real(model, node->parts[1]);
	return check_division(resolver, node);
}

static bool fit_to_file(struct resolver *resolver, struct pf_symbol *symbol,
			const struct pf_node *node)
{
	const struct pf_spec *const spec = resolver->model->spec;
	char *const copy = strdup(spec->path);
	char *const path = copy ? pf_path_join(dirname(copy), node->name) : NULL;
	const bool done = path ? pf_distribution_fit(&symbol->distribution, path, spec->error) ||
					  refuse(resolver, node, "%s", spec->error->message)
			       : pf_out_of_memory(spec->error);

	free(path);
	free(copy);
	return done;
}

/* DATA_NAME is what the user calls it, should it have to be fitted. */
static bool resolve_distribution(struct resolver *resolver, const struct scope *scope,
				 size_t number, const char *data_name, struct pf_node *node)
{
	struct pf_symbol *const symbol = &resolver->model->symbols[number];
	const struct pf_node *const first = node->parts[0];
	enum pf_family family = 0;

	while (family < ARRAY_SIZE(family_names) && strcmp(node->name, family_names[family]))
		family++;
	if (family == ARRAY_SIZE(family_names))
		return refuse(resolver, node,
			      "the distributions are N, U, Gamma, Hist and auto; not %s",
			      node->name);
	symbol->distribution.family = family;
	if (!first) {
		const char *const path = pf_parameter_text(resolver->data, data_name);

		return path ? pf_distribution_fit(&symbol->distribution, path,
						  resolver->data->error)
			    : refuse(resolver, node, "to fit this, give --data %s=FILE", data_name);
	}
	if (family == PF_HISTOGRAM && first->kind == PF_STRING)
		return fit_to_file(resolver, symbol, first);
	if (family >= PF_HISTOGRAM || length_of(first) != 2)
		return refuse(resolver, node, "%s takes %s", node->name,
			      family == PF_HISTOGRAM  ? "the name of a file"
			      : family == PF_BEST_FIT ? "no parameters"
						      : "two parameters, or none");
	return resolve_parts(resolver, scope, node);
}

static const char *first_name(const struct pf_node *node)
{
	return node->name ? node->name : first_name(node->parts[0]);
}

static bool resolve_clause(struct resolver *resolver, struct pf_node *node)
{
	struct pf_model *const model = resolver->model;
	const size_t symbol = add_symbol(model, PF_DECLARED, NULL, node);

	model->meanings[node->id] = symbol;
	model->symbols[symbol].is_in_loop = resolver->is_in_loop;
	resolver->place = IN_CLAUSE;

	const bool done = resolve_distribution(resolver, NULL, symbol, first_name(node->parts[0]),
					       node->parts[1]);

	resolver->place = IN_CODE;
	return done;
}

static bool resolve_loop(struct resolver *resolver, struct pf_node *node)
{
	if (!resolve_list(resolver, NULL, node->parts[0]) ||
	    !resolve(resolver, NULL, node->parts[1]))
		return false;
	resolver->is_in_loop = node == resolver->model->loop;

	const bool done = resolve_list(resolver, NULL, node->parts[3]);

	resolver->is_in_loop = false;
	return done && resolve_list(resolver, NULL, node->parts[2]);
}

static bool resolve(struct resolver *resolver, const struct scope *scope, struct pf_node *node)
{
	const size_t clause =
		resolver->place == IN_CODE ? find_clause(resolver->model, node) : PF_NO_SYMBOL;

	if (clause != PF_NO_SYMBOL) {
		node->kind = PF_DRAWN;
		memset(node->parts, 0, sizeof(node->parts));
		resolver->model->meanings[node->id] = clause;
		return true;
	}
	switch (node->kind) {
	case PF_NAME:
		return resolve_name(resolver, scope, node);
	case PF_INDEX:
		return resolve_index(resolver, scope, node);
	case PF_CALL:
		return resolve_call(resolver, scope, node);
	case PF_RANGE_SUM:
		return resolve_range_sum(resolver, scope, node);
	case PF_ASSIGN:
		return resolve_assignment(resolver, node);
	case PF_CLAUSE:
		return resolve_clause(resolver, node);
	case PF_FOR:
		return resolve_loop(resolver, node);
	default:
		return resolve_parts(resolver, scope, node) && check_division(resolver, node);
	}
}

/* It gets its name last, so that it cannot be made of itself. */
static bool resolve_input(struct resolver *resolver, struct pf_node *input)
{
	struct pf_model *const model = resolver->model;
	const size_t symbol = add_symbol(model, PF_DECLARED, NULL, input);
	struct pf_node *const index = input->parts[0], *const meaning = input->parts[1];
	struct scope own = {0};

	if (index) {
		own = (struct scope){index->name, add_symbol(model, PF_VARIABLE, NULL, NULL), NULL};
		model->meanings[index->id] = own.symbol;
	}
	if (!(meaning->kind == PF_DISTRIBUTION ? resolve_distribution(resolver, index ? &own : NULL,
								      symbol, input->name, meaning)
					       : resolve(resolver, index ? &own : NULL, meaning)))
		return false;
	if (find_symbol(model, NULL, input->name) != PF_NO_SYMBOL)
		return refuse(resolver, input, "%s is declared twice, or used before this",
			      input->name);
	model->symbols[symbol].name = input->name;
	return true;
}

static bool contains(const struct pf_node *list, enum pf_node_kind kind)
{
	for (; list; list = list->next) {
		if (list->kind == kind)
			return true;
		for (int i = 0; i < 4; i++)
			if (contains(list->parts[i], kind))
				return true;
	}
	return false;
}

static bool resolve_output(struct resolver *resolver, const struct pf_node *output)
{
	struct pf_model *const model = resolver->model;
	const struct pf_node *const target = output->parts[0]->parts[0];
	const size_t symbol =
		target->kind == PF_RETURN ? model->result : find_symbol(model, NULL, target->name);

	if (target->kind == PF_RETURN && !contains(model->block->parts[2], PF_RETURN))
		return refuse(resolver, target, "the block returns nothing");
	if (symbol == PF_NO_SYMBOL || model->symbols[symbol].kind != PF_VARIABLE)
		return refuse(resolver, target, "the block does not set %s", target->name);
	model->meanings[output->id] = symbol;
	return resolve(resolver, NULL, output->parts[1]);
}

static const struct pf_node *innermost_loop(const struct pf_node *list)
{
	for (; list; list = list->next) {
		for (int i = 0; i < 4; i++) {
			const struct pf_node *const inner = innermost_loop(list->parts[i]);

			if (inner)
				return inner;
		}
		if (list->kind == PF_FOR)
			return list;
	}
	return NULL;
}

static bool give_unknowns(struct pf_model *model, struct pf_parameters *given)
{
	for (size_t i = 0; i < model->symbol_count; i++) {
		struct pf_symbol *const symbol = &model->symbols[i];

		if (symbol->kind != PF_UNKNOWN)
			continue;
		if (!pf_take_number(given, symbol->name, PF_ANY_NUMBER, &symbol->given))
			return false;
		if (!isnan(symbol->given))
			continue;
		if (model->size != PF_NO_SYMBOL)
			return pf_spec_fail(
				model->spec, symbol->declaration->span,
				"neither %s nor %s is set; give all but the loop's size with --set",
				model->symbols[model->size].name, symbol->name);
		model->size = i;
	}
	return true;
}

static bool resolve_block(struct resolver *resolver, struct pf_node *block)
{
	resolver->place = IN_INPUT;
	for (struct pf_node *input = block->parts[0]; input; input = input->next)
		if (!resolve_input(resolver, input))
			return false;
	resolver->place = IN_CODE;
	if (!resolve_list(resolver, NULL, block->parts[2]))
		return false;
	if (length_of(block->parts[1]) > PF_MOST_OUTPUTS)
		return refuse(resolver, block, "a block may have %d outputs", PF_MOST_OUTPUTS);
	resolver->place = IN_LIMIT;
	for (const struct pf_node *output = block->parts[1]; output; output = output->next)
		if (!resolve_output(resolver, output))
			return false;
	return true;
}

bool pf_model_build(struct pf_model *model, struct pf_spec *spec, struct pf_node *block,
		    struct pf_parameters *given, struct pf_parameters *data)
{
	struct resolver resolver = {.model = model, .data = data};

	*model = (struct pf_model){
		.spec = spec,
		.block = block,
		.loop = innermost_loop(block->parts[2]),
		.symbols = calloc(spec->node_count + 1, sizeof(*model->symbols)),
		.meanings = calloc(spec->node_count, sizeof(*model->meanings)),
		.size = PF_NO_SYMBOL,
	};
	if (!model->symbols || !model->meanings)
		return pf_out_of_memory(spec->error);
	if (!model->loop)
		return pf_spec_fail(spec, block->span, "the block has no for loop");
	model->result = add_symbol(model, PF_VARIABLE, NULL, NULL);
	if (!resolve_block(&resolver, block))
		return false;
	return pf_mark_sums(model) && give_unknowns(model, given);
}

void pf_model_free(struct pf_model *model)
{
	for (size_t i = 0; i < model->symbol_count; i++)
		pf_distribution_free(&model->symbols[i].distribution);
	free(model->symbols);
	free(model->meanings);
}
