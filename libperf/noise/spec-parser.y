/* SPDX-License-Identifier: GPL-3.0-or-later */
/* One block of a specification, and the part of C that its body may use. */

%require "3.6"
%define api.prefix {pf_grammar_}
%define api.pure full
%define api.token.prefix {TOKEN_}
%define api.location.type {struct pf_span}
%define parse.error detailed
%define parse.lac full
%locations
%param {void *scanner}
%parse-param {struct pf_spec_parse *parse}

%code requires {
#include "noise/spec.h"

struct pf_spec_parse {
	struct pf_spec *spec;
	struct pf_span *at; /* where the next token starts */
	size_t read;
	struct pf_node *block;
};

struct pf_list {
	struct pf_node *first, *last;
};
}

%code {
#include <string.h>

#include "noise/spec-lexer.h"

#define YYLLOC_DEFAULT(whole, part, count) \
	((whole) = YYRHSLOC(part, (count) ? 1 : 0), (whole).end = YYRHSLOC(part, count).end)

#define NODE(result, kind, span, ...) \
	if (!((result) = pf_node_new(parse->spec, kind, span, (struct pf_node *[4]){__VA_ARGS__}))) \
	YYABORT

#define OPERATION(result, kind, which, span, ...) \
	NODE(result, kind, span, __VA_ARGS__); \
	(result)->operation = (which)

#define REQUIRE(condition, span, ...) \
	if (!(condition) && !pf_spec_fail(parse->spec, span, __VA_ARGS__)) \
	YYABORT

static void pf_grammar_error(const struct pf_span *span, void *scanner, struct pf_spec_parse *parse,
			     const char *message)
{
	(void)scanner;
	pf_spec_fail(parse->spec, *span, "%s",
		     strcmp(message, "memory exhausted") ? message : "this is nested too deeply");
}

static struct pf_list one(struct pf_node *node)
{
	return (struct pf_list){node, node};
}

static struct pf_list join(struct pf_list list, struct pf_list more)
{
	if (!list.first || !more.first)
		return list.first ? list : more;
	list.last->next = more.first;
	return (struct pf_list){list.first, more.last};
}

static void take_name(struct pf_node *node, struct pf_node *from)
{
	node->name = from->name;
	from->name = NULL;
}
}

%union {
	struct pf_node *node;
	struct pf_list list;
	int operation;
}

%token END 0 "end of file"
%token <node> NAME "name" NUMBER "number" STRING "string"
%token <operation> STEP "++ or --" COMPOUND "compound assignment" TYPE "type"
%token BLOCK "block" INPUTS "inputs:" OUTPUTS "outputs:" EXPRESSION "expression:"
%token FOR "for" IF "if" ELSE "else" RETURN "return"
%token AT_MOST "<=" AT_LEAST ">=" EQUAL "==" UNEQUAL "!=" AND "&&" OR "||"

%type <node> input index distribution output noise target assignment condition expr factor place
%type <list> inputs input_list output_list arguments statements statement simple declarators
%type <list> declarator assignments
%type <operation> types

%precedence THEN
%precedence ELSE
%right '?' ':'
%left OR
%left AND
%left EQUAL UNEQUAL
%left '<' '>' AT_MOST AT_LEAST
%left '+' '-'
%left '*' '/' '%'

%%

block:
	BLOCK '{' inputs OUTPUTS output_list ';' '}' '{' statements '}' {
		NODE(parse->block, PF_BLOCK, @$, $3.first, $5.first, $9.first);
		YYACCEPT;
	};

inputs:
	%empty				{ $$ = one(NULL); }
|	INPUTS input_list ';'		{ $$ = $2; };

input_list:
	input				{ $$ = one($1); }
|	input_list ',' input		{ $$ = join($1, one($3)); };

input:
	NAME index ':' distribution	{ NODE($$, PF_INPUT, @$, $2, $4); take_name($$, $1); }
|	NAME index '=' expr		{ NODE($$, PF_INPUT, @$, $2, $4); take_name($$, $1); };

index:
	%empty				{ $$ = NULL; }
|	'[' NAME ']'			{ $$ = $2; };

distribution:
	NAME				{ NODE($$, PF_DISTRIBUTION, @$, NULL); take_name($$, $1); }
|	NAME '(' arguments ')'		{ NODE($$, PF_DISTRIBUTION, @$, $3.first); take_name($$, $1); }
|	NAME '(' STRING ')'		{ NODE($$, PF_DISTRIBUTION, @$, $3); take_name($$, $1); };

output_list:
	output				{ $$ = one($1); }
|	output_list ',' output		{ $$ = join($1, one($3)); };

output:
	NAME '(' noise '>' expr ')' '<' NUMBER {
		REQUIRE(pf_node_is_named($1, "P"), @1, "expected P, not '%s'", $1->name);
		REQUIRE($8->number > 0 && $8->number < 1, @8,
			"a probability must be between 0 and 1, and neither");
		NODE($$, PF_OUTPUT, @$, $3, $5, $8);
		take_name($$, $1);
	}
|	NAME '(' noise ')' '<' expr {
		REQUIRE(pf_node_is_named($1, "mean") || pf_node_is_named($1, "var"), @1,
			"expected mean or var, not '%s'", $1->name);
		NODE($$, PF_OUTPUT, @$, $3, $6);
		take_name($$, $1);
	}
|	NAME '(' NUMBER ',' noise ')' '<' expr {
		REQUIRE(pf_node_is_named($1, "moment"), @1, "expected moment, not '%s'", $1->name);
		REQUIRE($3->number >= 1 && $3->number <= 16 && $3->number == (int)$3->number, @3,
			"the order of a moment must be a whole number from 1 to 16");
		NODE($$, PF_OUTPUT, @$, $5, $8, $3);
		take_name($$, $1);
	};

noise:
	'|' target '|'			{ NODE($$, PF_NOISE_OF, @$, $2); }
|	NAME '(' target ')' {
		REQUIRE(pf_node_is_named($1, "rel"), @1, "expected rel or '|', not '%s'", $1->name);
		NODE($$, PF_NOISE_OF, @$, $3);
		take_name($$, $1);
	};

target:
	NAME
|	RETURN				{ NODE($$, PF_RETURN, @$, NULL); };

statements:
	%empty				{ $$ = one(NULL); }
|	statements statement		{ $$ = join($1, $2); };

statement:
	simple ';'
|	'{' statements '}'		{ $$ = $2; }
|	RETURN condition ';'		{ NODE($$.first, PF_RETURN, @$, $2); $$.last = $$.first; }
|	IF '(' condition ')' statement %prec THEN {
		NODE($$.first, PF_IF, @$, $3, $5.first);
		$$.last = $$.first;
	}
|	IF '(' condition ')' statement ELSE statement {
		NODE($$.first, PF_IF, @$, $3, $5.first, $7.first);
		$$.last = $$.first;
	}
|	FOR '(' simple ';' condition ';' assignments ')' statement {
		for (struct pf_node *start = $3.first; start; start = start->next)
			start->declares = false;
		NODE($$.first, PF_FOR, @$, $3.first, $5, $7.first, $9.first);
		$$.last = $$.first;
	}
|	EXPRESSION expr NAME distribution ';' {
		REQUIRE(pf_node_is_named($3, "in"), @3, "expected in, not '%s'", $3->name);
		NODE($$.first, PF_CLAUSE, @$, $2, $4);
		$$.last = $$.first;
	};

simple:
	%empty				{ $$ = one(NULL); }
|	assignments
|	types declarators {
		$$ = $2;
		for (struct pf_node *each = $$.first; each; each = each->next) {
			struct pf_node *converted;

			OPERATION(converted, PF_UNARY, $1 ? $1 : PF_TO_INTEGER, each->span, each->parts[1]);
			each->parts[1] = converted;
			each->declares = true;
		}
	};

types:
	TYPE
|	types TYPE			{ $$ = $1 > $2 ? $1 : $2; /* a long double is real */ };

declarators:
	declarator
|	declarators ',' declarator	{ $$ = join($1, $3); };

declarator:
	NAME				{ $$ = one(NULL); }
|	NAME '=' condition {
		OPERATION($$.first, PF_ASSIGN, '=', @$, $1, $3);
		$$.last = $$.first;
	};

assignments:
	assignment			{ $$ = one($1); }
|	assignments ',' assignment	{ $$ = join($1, one($3)); };

assignment:
	place '=' condition		{ OPERATION($$, PF_ASSIGN, '=', @$, $1, $3); }
|	place COMPOUND condition	{ OPERATION($$, PF_ASSIGN, $2, @$, $1, $3); }
|	place STEP			{ OPERATION($$, PF_ASSIGN, $2, @$, $1, NULL); }
|	STEP place			{ OPERATION($$, PF_ASSIGN, $1, @$, $2, NULL); };

condition:
	expr
|	condition '<' condition		{ OPERATION($$, PF_BINARY, '<', @$, $1, $3); }
|	condition '>' condition		{ OPERATION($$, PF_BINARY, '>', @$, $1, $3); }
|	condition AT_MOST condition	{ OPERATION($$, PF_BINARY, PF_AT_MOST, @$, $1, $3); }
|	condition AT_LEAST condition	{ OPERATION($$, PF_BINARY, PF_AT_LEAST, @$, $1, $3); }
|	condition EQUAL condition	{ OPERATION($$, PF_BINARY, PF_EQUAL, @$, $1, $3); }
|	condition UNEQUAL condition	{ OPERATION($$, PF_BINARY, PF_UNEQUAL, @$, $1, $3); }
|	condition AND condition		{ OPERATION($$, PF_BINARY, PF_AND, @$, $1, $3); }
|	condition OR condition		{ OPERATION($$, PF_BINARY, PF_OR, @$, $1, $3); }
|	condition '?' condition ':' condition { NODE($$, PF_CHOICE, @$, $1, $3, $5); };

expr:
	factor
|	expr '+' expr			{ OPERATION($$, PF_BINARY, '+', @$, $1, $3); }
|	expr '-' expr			{ OPERATION($$, PF_BINARY, '-', @$, $1, $3); }
|	expr '*' expr			{ OPERATION($$, PF_BINARY, '*', @$, $1, $3); }
|	expr '/' expr			{ OPERATION($$, PF_BINARY, '/', @$, $1, $3); }
|	expr '%' expr			{ OPERATION($$, PF_BINARY, '%', @$, $1, $3); };

factor:
	NUMBER
|	place
|	NAME '(' ')'			{ NODE($$, PF_CALL, @$, NULL); take_name($$, $1); }
|	NAME '(' arguments ')'		{ NODE($$, PF_CALL, @$, $3.first); take_name($$, $1); }
|	'(' condition ')'		{ $$ = $2; }
|	'(' types ')' factor		{ OPERATION($$, PF_UNARY, $2 ? $2 : PF_TO_INTEGER, @$, $4); }
|	'-' factor			{ OPERATION($$, PF_UNARY, '-', @$, $2); }
|	'!' factor			{ OPERATION($$, PF_UNARY, '!', @$, $2); }
|	'+' '{' expr '.' expr AT_MOST NAME AND NAME '<' expr '}' {
		REQUIRE(pf_node_is_named($9, $7->name), @9, "expected the index %s again", $7->name);
		NODE($$, PF_RANGE_SUM, @$, $3, $5, $11);
		take_name($$, $7);
	};

place:
	NAME
|	place '[' condition ']'		{ NODE($$, PF_INDEX, @$, $1, $3); };

arguments:
	condition			{ $$ = one($1); }
|	arguments ',' condition		{ $$ = join($1, one($3)); };

%%

bool pf_spec_parse_block(struct pf_spec *spec, struct pf_span *at, struct pf_node **block)
{
	struct pf_spec_parse parse = {.spec = spec, .at = at, .read = at->end};
	void *scanner;

	if (pf_grammar_lex_init_extra(&parse, &scanner))
		return pf_out_of_memory(spec->error);

	const bool done = !pf_grammar_parse(scanner, &parse);

	pf_grammar_lex_destroy(scanner);
	*block = parse.block;
	return done;
}
