/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Conditions and values as a message quotes them: one spelling, however they were written. */
#include "passport/cases.h"
#include "passport/print.h"
#include "passport/syntax.h"

static const char *function_name(unsigned char operation)
{
	return operation == CAL_LOG2 ? "log2" : operation == CAL_MIN ? "min" : "max";
}

static void spell_list(FILE *out, const struct cal_node *list)
{
	for (; list; list = list->next) {
		cal_spell(out, list);
		fputs(list->next ? "," : "", out);
	}
}

static int tightness(unsigned char joiner)
{
	return joiner == CAL_UNION ? 1 : joiner == '+' || joiner == '-' ? 2 : 3;
}

static void spell_operand(FILE *out, const struct cal_node *operand, int outer_tightness)
{
	const bool is_loose = operand->kind == CAL_FOLD &&
			      tightness(operand->first->next->joiner) <= outer_tightness;

	fputs(is_loose ? "(" : "", out);
	cal_spell(out, operand);
	fputs(is_loose ? ")" : "", out);
}

static void spell_fold(FILE *out, const struct cal_node *fold)
{
	for (const struct cal_node *operand = fold->first; operand; operand = operand->next) {
		if (operand != fold->first)
			fputs(operand->joiner == CAL_UNION ? " union "
							   : (char[]){(char)operand->joiner, 0},
			      out);
		spell_operand(out, operand, tightness(fold->first->next->joiner));
	}
}

static void spell_condition(FILE *out, const struct cal_node *condition)
{
	fputs(condition->kind == CAL_LET ? "let " : "", out);
	cal_spell(out, condition->first);
	fputs(condition->kind == CAL_LET	  ? " := "
	      : condition->kind == CAL_SUBSET	  ? " subset "
	      : condition->kind == CAL_COMPARISON ? cal_order_sign(condition->operation)
						  : " in ",
	      out);
	cal_spell(out, condition->second);
}

void cal_spell(FILE *out, const struct cal_node *node)
{
	switch (node->kind) {
	case CAL_CONSTANT:
		cal_put_brief(out, node->value);
		break;
	case CAL_VARIABLE:
	case CAL_PORT_VARIABLE:
	case CAL_PLATFORM:
	case CAL_UNKNOWN_NAME:
		fputs(node->kind == CAL_PLATFORM       ? "$$"
		      : node->kind == CAL_UNKNOWN_NAME ? "?"
						       : "$",
		      out);
		cal_put_brief(out, node->value);
		break;
	case CAL_MARKER:
		fputs(node->operation < ' ' ? function_name(node->operation)
					    : (char[]){(char)node->operation, 0},
		      out);
		break;
	case CAL_TUPLE_FORM:
		fprintf(out, "(%s%s", node->value->text, node->first ? "," : "");
		spell_list(out, node->first);
		fputc(')', out);
		break;
	case CAL_SET_FORM:
		fputc('{', out);
		spell_list(out, node->first);
		fputc('}', out);
		break;
	case CAL_COMPREHENSION:
		fputc('{', out);
		cal_spell(out, node->first);
		fputs(node->first->next ? " | " : "", out);
		spell_list(out, node->first->next);
		fputc('}', out);
		break;
	case CAL_FOLD:
		spell_fold(out, node);
		break;
	case CAL_NEGATION:
	case CAL_POWER:
		fputs(node->kind == CAL_NEGATION ? "-" : "", out);
		spell_operand(out, node->first, tightness('*'));
		if (node->kind == CAL_POWER)
			fprintf(out, "^%g", mpq_get_d(node->value->number));
		break;
	case CAL_FUNCTION:
		fprintf(out, "%s(", function_name(node->operation));
		spell_list(out, node->first);
		fputc(')', out);
		break;
	default:
		spell_condition(out, node);
		break;
	}
}
