/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The tokens of CAL.  It also limits nesting, and so the depth of every later recursion. */

%option reentrant bison-bridge bison-locations noyywrap nounput noinput nodefault 8bit
%option never-interactive prefix="cal_grammar_" extra-type="struct cal_parse *"
%option noyyalloc noyyrealloc noyyfree

%top{
#include "passport/cal-parser.h"

#define YYSTYPE CAL_GRAMMAR_STYPE
#define YYLTYPE CAL_GRAMMAR_LTYPE
}

%{
#include "passport/cases.h"

/* A column is a character, of however many bytes. */
static void pass_over(struct cal_parse *parse, struct cal_place *token, const char *text, int length)
{
	parse->session->place = *token = parse->at;
	for (int i = 0; i < length; i++) {
		parse->at.column = text[i] == '\n' ? 1 : parse->at.column + ((text[i] & 0xc0) != 0x80);
		parse->at.line += text[i] == '\n';
	}
}

/* Signs in a row nest as brackets do. */
static int nest(struct cal_parse *parse, int token)
{
	parse->depth += (token == '(' || token == '{' || token == TOKEN_PROVIDED) -
			(token == ')' || token == '}' || token == TOKEN_END);
	parse->signs = token == '-' ? parse->signs + 1 : 0;
	if (parse->depth + parse->signs > CAL_MOST_NESTING)
		cal_fail(parse->session, "this is beyond the limit of %d on nesting", CAL_MOST_NESTING);
	return token;
}

/* Of the LENGTH characters between the quotes; it overwrites them. */
static cal_ref unescape(struct cal_session *session, char *text, size_t length)
{
	static const char letters[] = "\"\\ntr", special[] = "\"\\\n\t\r";
	size_t kept = 0;

	for (size_t i = 0; i < length; i++) {
		const char *const found = text[i] == '\\' ? strchr(letters, text[++i]) : "";

		if (!found)
			cal_fail(session, "a backslash in a string must come before one of \" \\ n t r");
		text[kept++] = *found ? special[found - letters] : text[i];
	}
	return cal_text_value(session, CAL_STRING, text, kept);
}

static void check_format(struct cal_session *session, const char *comment)
{
	const char *const number = comment + strcspn(comment, "0123456789");

	if (strtoul(number, NULL, 10) != CAL_FORMAT)
		cal_fail(session, "this file has format %.*s, and this version knows only %d",
			 (int)strspn(number, "0123456789"), number, CAL_FORMAT);
}

#define YY_USER_ACTION pass_over(yyextra, yylloc, yytext, yyleng);
#define YY_DECL static int next_token(YYSTYPE *yylval_param, YYLTYPE *yylloc_param, yyscan_t yyscanner)

#define NAMED(token, prefix) \
	(yylval->value = cal_text_value(yyextra->session, CAL_NAME, yytext + (prefix), \
					(size_t)yyleng - (prefix)), token)
#define WITH(token, which) (yylval->operation = (which), token)
%}

NAME	[A-Za-z][A-Za-z0-9_]*'*

%%

%{
	if (!yyextra->has_started) {
		*yylloc = yyextra->at;
		yyextra->has_started = true;
		return yyextra->program ? TOKEN_START_FILE : TOKEN_START_VALUE;
	}
%}

([ \t\n\f\v]|\xc2\xa0|\xef\xbb\xbf)+
"// perforate-passport "[0-9]+[ \t]*	check_format(yyextra->session, yytext);
"//".*

box		return WITH(TOKEN_KIND, CAL_BOX);
actor		return WITH(TOKEN_KIND, CAL_ACTOR);
resource	return WITH(TOKEN_KIND, CAL_RESOURCE);
synthesis	return WITH(TOKEN_KIND, CAL_SYNTHESIS);
net		return TOKEN_NET;
provided	return TOKEN_PROVIDED;
use		return TOKEN_USE;
end		return TOKEN_END;
let		return TOKEN_LET;
log2		return TOKEN_LOG2;
min		return WITH(TOKEN_EXTREME, CAL_MIN);
max		return WITH(TOKEN_EXTREME, CAL_MAX);
and|"∧"		return TOKEN_AND;
in|"∈"		return TOKEN_IN;
subset|"⊂"|"⊆"	return TOKEN_SUBSET;
union|"∪"	return TOKEN_UNION;

"->"|"→"|"↦"	return TOKEN_ARROW;
"=>"|"⇒"	return TOKEN_IMPLIES;
":="		return TOKEN_BECOMES;
".."		return TOKEN_THEN;
"×"		return '*';
"<"		return WITH(TOKEN_ORDER, CAL_LESS);
">"		return WITH(TOKEN_ORDER, CAL_GREATER);
"<="|"≤"	return WITH(TOKEN_ORDER, CAL_LESS | CAL_EQUAL);
">="|"≥"	return WITH(TOKEN_ORDER, CAL_GREATER | CAL_EQUAL);
"!="|"≠"	return WITH(TOKEN_ORDER, CAL_LESS | CAL_GREATER);
[-+*/^_=:;,.|(){}]	return *yytext;

{NAME}		return NAMED(TOKEN_NAME, 0);
"$"{NAME}	return NAMED(TOKEN_VARIABLE, 1);
"$$"{NAME}	return NAMED(TOKEN_PLATFORM, 2);
"?"{NAME}	return NAMED(TOKEN_UNKNOWN, 1);

[0-9]+("."[0-9]+)? {
	yylval->value = cal_parse_number(yyextra->session, yytext);
	return TOKEN_NUMBER;
}

\"([^"\\\n]|\\.)*\" {
	yylval->value = unescape(yyextra->session, yytext + 1, (size_t)yyleng - 2);
	return TOKEN_STRING;
}

\"	cal_fail(yyextra->session, "this string is not closed on its line");
"“"|"”"	cal_fail(yyextra->session, "a string needs straight quotes, and not %s", yytext);

[\xc0-\xff][\x80-\xbf]{0,3}|. {
	if ((unsigned char)*yytext < ' ' || (*yytext & 0x80 && yyleng == 1))
		cal_fail(yyextra->session, "unexpected byte 0x%02x; the file must be text, in UTF-8",
			 (unsigned char)*yytext);
	cal_fail(yyextra->session, "unexpected character '%s'", yytext);
}

<<EOF>> {
	pass_over(yyextra, yylloc, "", 0);
	return TOKEN_END_OF_FILE;
}

%%

int cal_grammar_lex(YYSTYPE *value, YYLTYPE *place, yyscan_t scanner)
{
	return nest(yyget_extra(scanner), next_token(value, place, scanner));
}

/* The session owns the scanner, which a fault leaves behind. */
void *yyalloc(yy_size_t size, yyscan_t scanner)
{
	return cal_allocate(yyget_extra(scanner)->session, size, 1);
}

/* Only a stack of buffers, or one that is being filled, would grow; there is neither. */
void *yyrealloc(void *memory, yy_size_t size, yyscan_t scanner)
{
	(void)memory;
	cal_fail(yyget_extra(scanner)->session, "the scanner cannot have %zu bytes", size);
}

void yyfree(void *memory, yyscan_t scanner)
{
	(void)memory;
	(void)scanner;
}

void cal_parse_text(struct cal_parse *parse, const char *text)
{
	const size_t size = strlen(text) + 2;
	yyscan_t scanner;

	yylex_init_extra(parse, &scanner);
	yy_scan_buffer(strcpy(cal_allocate(parse->session, size, 1), text), size, scanner);
	cal_grammar_parse(scanner, parse);
}
