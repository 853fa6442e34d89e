/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Passports and nets, as they are read. */
#ifndef PERFORATE_PASSPORT_SYNTAX_H
#define PERFORATE_PASSPORT_SYNTAX_H

#include "passport/value.h"

#define CAL_FORMAT 1

enum {
	CAL_MOST_PORTS = 16,
	CAL_MOST_VARIABLES = 1000, /* with the conditions, in scope at once */
};

/* What FIRST and SECOND hold; a plural is a list through NEXT. */
enum cal_node_kind {
	CAL_CONSTANT,
	CAL_VARIABLE,	   /* VALUE is its name, here and in the next three */
	CAL_PORT_VARIABLE, /* once scopes are resolved */
	CAL_PLATFORM,
	CAL_UNKNOWN_NAME,
	CAL_MARKER,	   /* a wildcard, or the operation of a reduction */
	CAL_TUPLE_FORM,	   /* values; VALUE is the label */
	CAL_SET_FORM,	   /* tuples */
	CAL_COMPREHENSION, /* conditions, of which the first selects */
	CAL_FOLD,	   /* operands, each after the first with its JOINER */
	CAL_NEGATION,	   /* operand */
	CAL_POWER,	   /* base; VALUE is the exponent */
	CAL_FUNCTION,	   /* operands; OPERATION is a kind of value */

	CAL_LET,	/* variable, value */
	CAL_IN,		/* pattern, set */
	CAL_REDUCTION,	/* likewise, once scopes are resolved */
	CAL_SUBSET,	/* set, set */
	CAL_COMPARISON, /* left, right; OPERATION is a set of orders */

	CAL_RULE,     /* guards, assertions */
	CAL_PROVIDED, /* guards, statements */

	CAL_PORT,      /* variable; VALUE is the role */
	CAL_REFERENCE, /* to a box or a net */
	CAL_CHAIN,     /* parts */
	CAL_CHOICE,    /* branches */
};

/* Beside the characters + - * / and _, and the kinds CAL_MIN and CAL_MAX. */
enum {
	CAL_UNION = 'u'
};

struct cal_node {
	enum cal_node_kind kind : 8;
	unsigned char operation, joiner;
	bool binds;    /* a variable gets its value here */
	uint16_t slot; /* of a variable or a port; of a selecting CAL_IN, for what it matched */
	struct cal_place place;
	cal_ref value;
	struct cal_node *first, *second, *next;
};

enum cal_passport_kind {
	CAL_BOX,
	CAL_ACTOR,
	CAL_RESOURCE,
	CAL_SYNTHESIS,
	CAL_NET,
};

struct cal_port {
	cal_ref role, name;
	bool is_right;
	bool is_reference; /* an actor's: a value, and no set */
};

struct cal_passport {
	enum cal_passport_kind kind;
	cal_ref name;
	struct cal_place place;
	struct cal_port *ports;
	size_t port_count;
	struct cal_node *body; /* statements, or the net */
	bool is_part;	       /* of another net */
	struct cal_passport *next;
};

struct cal_program {
	struct cal_session *session;
	struct cal_passport *first, *last;
};

/* program.c.  A file that has been read is passed over. */
void cal_read_file(struct cal_program *program, const char *path);
void cal_read_text(struct cal_program *program, const char *name, const char *text);

/* A value that holds no variable; NAME stands for its file in messages. */
struct cal_node *cal_read_value(struct cal_session *session, const char *name, const char *text);

/* Boxes and nets share their names.  NULL if there is none. */
struct cal_passport *cal_find_passport(const struct cal_program *program,
				       enum cal_passport_kind kind, cal_ref name);

/* Once all files are read: the names in nets must be those of boxes and earlier nets. */
void cal_link_nets(struct cal_program *program);

/* Gives ?NAME a value; a fault if no passport has it. */
void cal_bind_unknown(struct cal_session *session, cal_ref name, cal_ref value);

/* NULL while it has none. */
cal_ref cal_unknown_value(struct cal_session *session, cal_ref name);

/* For the parser. */
void cal_note_unknown(struct cal_session *session, cal_ref name);
void cal_add_passport(struct cal_program *program, const struct cal_passport *passport,
		      const struct cal_node *left, const struct cal_node *right);

/* scope.c: checks ports and variables, and gives them their slots. */
void cal_check_port(struct cal_session *session, struct cal_passport *passport); /* its last */
void cal_resolve_passport(struct cal_session *session, struct cal_passport *passport);
void cal_resolve_value(struct cal_session *session, struct cal_node *value);

/* spell.c: a value or a condition, for a message. */
void cal_spell(FILE *out, const struct cal_node *node);

#endif
