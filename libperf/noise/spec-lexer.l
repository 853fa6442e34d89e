/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The tokens of a specification.  Its words are keywords only where C could not have them. */

%option reentrant bison-bridge bison-locations noyywrap nounput noinput nodefault 8bit
%option never-interactive prefix="pf_grammar_" extra-type="struct pf_spec_parse *"

%top{
#include "noise/spec-parser.h"

#define YYSTYPE PF_GRAMMAR_STYPE
#define YYLTYPE PF_GRAMMAR_LTYPE
}

%{
#include <math.h>

/* A column is a character, of however many bytes. */
static void pass_over(struct pf_span *at, struct pf_span *token, const char *text, size_t length)
{
	*token = (struct pf_span){at->line, at->column, at->end, at->end + length};
	at->end += length;
	for (size_t i = 0; i < length; i++) {
		at->column = text[i] == '\n' ? 1 : at->column + ((text[i] & 0xc0) != 0x80);
		at->line += text[i] == '\n';
	}
}

static int leaf(struct pf_spec *spec, YYSTYPE *value, struct pf_span span, enum pf_node_kind kind,
		const char *text, size_t length)
{
	value->node = pf_node_new(spec, kind, span, (struct pf_node *[4]){0});
	if (!value->node)
		return TOKEN_PF_GRAMMAR_error;
	value->node->name = strndup(text, length);
	if (!value->node->name) {
		pf_out_of_memory(spec->error);
		return TOKEN_PF_GRAMMAR_error;
	}
	if (kind != PF_NUMBER)
		return kind == PF_NAME ? TOKEN_NAME : TOKEN_STRING;
	value->node->number = strtod(text, NULL);
	if (isfinite(value->node->number))
		return TOKEN_NUMBER;
	pf_spec_fail(spec, span, "the number is too large");
	return TOKEN_PF_GRAMMAR_error;
}

#define YY_USER_ACTION pass_over(yyextra->at, yylloc, yytext, (size_t)yyleng);
#define LEAF(kind, text, length) leaf(yyextra->spec, yylval, *yylloc, kind, text, (size_t)(length))

/* Flex asks for no more than it must, so a block costs nothing for the text after it. */
#define YY_INPUT(buffer, result, most) \
	result = (*(buffer) = yyextra->spec->text[yyextra->read]) ? (yyextra->read++, 1) : 0
%}

BLANK	[ \t\n\f\v]|\xc2\xa0
WORD	[A-Za-z_][A-Za-z_0-9]*
DIGITS	[0-9]+("."[0-9]*)?|"."[0-9]+
INTEGER	char|short|int|long|signed|unsigned|size_t|u?int[0-9]+_t

%%

{BLANK}+

block/{BLANK}*"{"		return TOKEN_BLOCK;
inputs{BLANK}*":"		return TOKEN_INPUTS;
outputs{BLANK}*":"		return TOKEN_OUTPUTS;
expression{BLANK}*":"		return TOKEN_EXPRESSION;
for				return TOKEN_FOR;
if				return TOKEN_IF;
else				return TOKEN_ELSE;
return				return TOKEN_RETURN;
{INTEGER}			yylval->operation = PF_TO_INTEGER; return TOKEN_TYPE;
float|double			yylval->operation = PF_TO_REAL; return TOKEN_TYPE;
const|register|volatile		yylval->operation = 0; return TOKEN_TYPE;

while|do|switch|goto|break|continue {
	pf_spec_fail(yyextra->spec, *yylloc, "a block cannot hold '%s'; only for and if", yytext);
	return TOKEN_PF_GRAMMAR_error;
}

{WORD}(("."|"->"){WORD})*		return LEAF(PF_NAME, yytext, yyleng);
{DIGITS}([eE][-+]?[0-9]+)?[fFlLuU]*	return LEAF(PF_NUMBER, yytext, yyleng);
\"[^"\n]*\"				return LEAF(PF_STRING, yytext + 1, yyleng - 2);

"<="		return TOKEN_AT_MOST;
">="		return TOKEN_AT_LEAST;
"=="		return TOKEN_EQUAL;
"!="		return TOKEN_UNEQUAL;
"&&"		return TOKEN_AND;
"||"		return TOKEN_OR;
"++"|"--"	yylval->operation = *yytext; return TOKEN_STEP;
[-+*/]"="	yylval->operation = *yytext; return TOKEN_COMPOUND;

[-+*/%<>=!?:;,.|(){}\[\]]	return *yytext;

[\x80-\xff]+|. {
	pf_spec_fail(yyextra->spec, *yylloc, "unexpected character '%.8s'",
		     (unsigned char)*yytext < ' ' ? "?" : yytext);
	return TOKEN_PF_GRAMMAR_error;
}

<<EOF>> {
	pass_over(yyextra->at, yylloc, "", 0);
	return TOKEN_END;
}
