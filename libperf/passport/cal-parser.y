/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The grammar of CAL.  A fault leaves through cal_fail(), so there is no recovery. */

%require "3.6"
%define api.prefix {cal_grammar_}
%define api.pure full
%define api.token.prefix {TOKEN_}
%define api.location.type {struct cal_place}
%define parse.error detailed
%locations
%param {void *scanner}
%parse-param {struct cal_parse *parse}

%code requires {
#include "passport/parse.h"

struct cal_list {
	struct cal_node *first, *last;
};
}

%code provides {
int cal_grammar_lex(CAL_GRAMMAR_STYPE *value, struct cal_place *place, void *scanner);
}

%code {
#include <string.h>

#include "passport/cases.h"

/* The limit on nesting keeps the stack within this, so the parser allocates nothing. */
#define YYINITDEPTH 2000
#define YYMAXDEPTH YYINITDEPTH

#define MOST_EXPONENT 8
#define MOST_ROLE 200

#define YYLLOC_DEFAULT(whole, part, count) ((whole) = YYRHSLOC(part, (count) ? 1 : 0))

#define NODE(which, where, ...) \
	new_node(parse, (struct cal_node){.kind = (which), .place = (where), __VA_ARGS__})

static void cal_grammar_error(const struct cal_place *place, void *scanner, struct cal_parse *parse,
			      const char *message)
{
	(void)scanner;
	cal_fail_at(parse->session, *place, "%s",
		    strcmp(message, "memory exhausted") ? message : "this is beyond the limit on nesting");
}

static struct cal_node *new_node(struct cal_parse *parse, struct cal_node node)
{
	return memcpy(cal_allocate(parse->session, 1, sizeof(node)), &node, sizeof(node));
}

static struct cal_list one(struct cal_node *node)
{
	return (struct cal_list){node, node};
}

static struct cal_list append(struct cal_list list, struct cal_node *node)
{
	if (!list.first)
		return one(node);
	list.last->next = node;
	return (struct cal_list){list.first, node};
}

static struct cal_list join(struct cal_list list, unsigned char joiner, struct cal_node *node)
{
	node->joiner = joiner;
	return append(list, node);
}

/* A list of one is just that one. */
static struct cal_node *group(struct cal_parse *parse, enum cal_node_kind kind, struct cal_list list)
{
	return list.first == list.last ? list.first : NODE(kind, list.first->place, .first = list.first);
}

static cal_ref exponent_of(struct cal_parse *parse, struct cal_place place, cal_ref number)
{
	const mpz_srcptr divisor = mpq_denref(number->number);

	if (mpz_cmp_ui(divisor, 100) > 0 || 100 % mpz_get_ui(divisor) ||
	    mpq_cmp_ui(number->number, MOST_EXPONENT, 1) > 0)
		cal_fail_at(parse->session, place,
			    "an exponent must be from 0 to %d, with at most two decimals", MOST_EXPONENT);
	return number;
}

static cal_ref longer_role(struct cal_parse *parse, cal_ref role, cal_ref word)
{
	char text[MOST_ROLE + 1];

	if (snprintf(text, sizeof(text), "%s %s", role->text, word->text) > MOST_ROLE)
		cal_fail(parse->session, "a role is beyond the limit of %d characters", MOST_ROLE);
	return cal_name(parse->session, text);
}
}

%union {
	cal_ref value;
	unsigned char operation;
	struct cal_node *node;
	struct cal_list list;
}

%token END_OF_FILE 0 "end of file"
%token START_FILE "a file" START_VALUE "a value"
%token <value> NAME "name" VARIABLE "variable" PLATFORM "$$ variable" UNKNOWN "unknown"
%token <value> NUMBER "number" STRING "string"
%token <operation> KIND "box, actor, resource or synthesis" EXTREME "min or max" ORDER "comparison"
%token NET "net" PROVIDED "provided" USE "use" END "end" LET "let" LOG2 "log2"
%token AND "and" IN "in" SUBSET "subset" UNION "union"
%token ARROW "->" IMPLIES "=>" BECOMES ":=" THEN ".."

%type <value> role
%type <operation> marker
%type <node> port statement condition value tuple argument sum product factor atom set variable
%type <node> choice chain part
%type <list> ports right_ports statements conditions filters unions terms factors arguments tuples
%type <list> chains parts

/* Statements have no separator, so a "-" could also start the next one. */
%precedence WHOLE_SUM
%precedence '-'

%%

start:
	START_FILE file
|	START_VALUE value	{ parse->value = $2; }
;

file:
	%empty
|	file KIND NAME ':' ports right_ports '=' statements ';' {
		const struct cal_passport passport = {.kind = $2, .name = $3, .place = @3, .body = $8.first};

		cal_add_passport(parse->program, &passport, $5.first, $6.first);
	}
|	file "net" NAME '=' choice ';' {
		const struct cal_passport net = {.kind = CAL_NET, .name = $3, .place = @3, .body = $5};

		cal_add_passport(parse->program, &net, NULL, NULL);
	}
;

right_ports:
	%empty		{ $$ = one(NULL); }
|	"->" ports	{ $$ = $2; }
;

ports:
	port		{ $$ = one($1); }
|	ports ',' port	{ $$ = append($1, $3); }
;

port:
	role '.' '(' NAME ')' {
		$$ = NODE(CAL_PORT, @$, .value = $1, .first = NODE(CAL_VARIABLE, @4, .value = $4));
	}
;

role:
	NAME
|	role NAME	{ $$ = longer_role(parse, $1, $2); }
;

statements:
	%empty			{ $$ = one(NULL); }
|	statements statement	{ $$ = append($1, $2); }
;

statement:
	"provided" conditions "use" statements "end" {
		$$ = NODE(CAL_PROVIDED, @$, .first = $2.first, .second = $4.first);
	}
|	conditions "=>" conditions	{ $$ = NODE(CAL_RULE, @$, .first = $1.first, .second = $3.first); }
|	conditions			{ $$ = NODE(CAL_RULE, @$, .second = $1.first); }
;

conditions:
	condition			{ $$ = one($1); }
|	conditions ',' condition	{ $$ = append($1, $3); }
|	conditions "and" condition	{ $$ = append($1, $3); }
;

condition:
	"let" variable ":=" value	{ $$ = NODE(CAL_LET, @$, .first = $2, .second = $4); }
|	value "in" value		{ $$ = NODE(CAL_IN, @$, .first = $1, .second = $3); }
|	value "subset" value		{ $$ = NODE(CAL_SUBSET, @$, .first = $1, .second = $3); }
|	value '=' value {
		$$ = NODE(CAL_COMPARISON, @$, .operation = CAL_EQUAL, .first = $1, .second = $3);
	}
|	value ORDER value {
		$$ = NODE(CAL_COMPARISON, @$, .operation = $2, .first = $1, .second = $3);
	}
;

value:
	NAME	{ $$ = NODE(CAL_CONSTANT, @$, .value = $1); }
|	STRING	{ $$ = NODE(CAL_CONSTANT, @$, .value = $1); }
|	tuple
|	unions	{ $$ = group(parse, CAL_FOLD, $1); }
;

tuple:
	'(' NAME arguments ')'	{ $$ = NODE(CAL_TUPLE_FORM, @$, .value = $2, .first = $3.first); }
;

arguments:
	%empty			{ $$ = one(NULL); }
|	arguments ',' argument	{ $$ = append($1, $3); }
;

argument:
	value
|	marker	{ $$ = NODE(CAL_MARKER, @$, .operation = $1); }
;

marker:
	'*'	{ $$ = '*'; }
|	'_'	{ $$ = '_'; }
|	'+'	{ $$ = '+'; }
|	EXTREME
;

unions:
	sum			{ $$ = one($1); }
|	unions "union" sum	{ $$ = join($1, CAL_UNION, $3); }
;

sum:
	terms %prec WHOLE_SUM	{ $$ = group(parse, CAL_FOLD, $1); }
;

terms:
	product			{ $$ = one($1); }
|	terms '+' product	{ $$ = join($1, '+', $3); }
|	terms '-' product	{ $$ = join($1, '-', $3); }
;

product:
	factors	{ $$ = group(parse, CAL_FOLD, $1); }
;

factors:
	factor			{ $$ = one($1); }
|	factors '*' factor	{ $$ = join($1, '*', $3); }
|	factors '/' factor	{ $$ = join($1, '/', $3); }
;

factor:
	'-' factor	{ $$ = NODE(CAL_NEGATION, @$, .first = $2); }
|	atom
|	atom '^' NUMBER	{ $$ = NODE(CAL_POWER, @$, .value = exponent_of(parse, @3, $3), .first = $1); }
;

variable:
	VARIABLE	{ $$ = NODE(CAL_VARIABLE, @$, .value = $1); }
;

atom:
	NUMBER		{ $$ = NODE(CAL_CONSTANT, @$, .value = $1); }
|	variable
|	PLATFORM	{ $$ = NODE(CAL_PLATFORM, @$, .value = $1); }
|	UNKNOWN {
		cal_note_unknown(parse->session, $1);
		$$ = NODE(CAL_UNKNOWN_NAME, @$, .value = $1);
	}
|	set
|	'(' sum ')'		{ $$ = $2; }
|	"log2" '(' sum ')'	{ $$ = NODE(CAL_FUNCTION, @$, .operation = CAL_LOG2, .first = $3); }
|	EXTREME '(' sum ',' sum ')' {
		$$ = NODE(CAL_FUNCTION, @$, .operation = $1, .first = append(one($3), $5).first);
	}
;

set:
	'{' '}'		{ $$ = NODE(CAL_SET_FORM, @$, .first = NULL); }
|	'{' tuples '}'	{ $$ = NODE(CAL_SET_FORM, @$, .first = $2.first); }
|	'{' tuple "in" value filters '}' {
		$$ = NODE(CAL_COMPREHENSION, @$,
			  .first = NODE(CAL_IN, @2, .first = $2, .second = $4, .next = $5.first));
	}
;

tuples:
	tuple			{ $$ = one($1); }
|	tuples ',' tuple	{ $$ = append($1, $3); }
;

filters:
	%empty		{ $$ = one(NULL); }
|	'|' conditions	{ $$ = $2; }
;

choice:
	chains	{ $$ = group(parse, CAL_CHOICE, $1); }
;

chains:
	chain			{ $$ = one($1); }
|	chains '|' chain	{ $$ = append($1, $3); }
;

chain:
	parts	{ $$ = group(parse, CAL_CHAIN, $1); }
;

parts:
	part		{ $$ = one($1); }
|	parts ".." part	{ $$ = append($1, $3); }
;

part:
	NAME		{ $$ = NODE(CAL_REFERENCE, @$, .value = $1); }
|	'(' choice ')'	{ $$ = $2; }
;
