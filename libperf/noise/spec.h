/* SPDX-License-Identifier: GPL-3.0-or-later */
/* An acceptability specification, as a tree.  doc/specifications.md has the language. */
#ifndef PERFORATE_NOISE_SPEC_H
#define PERFORATE_NOISE_SPEC_H

#include <stddef.h>

#include "base/error.h"

/* Every walk of the tree is recursive, so this also bounds the stack. */
#define PF_MOST_SPEC_DEPTH 200

#define PF_MOST_SPEC_BYTES ((size_t)16 << 20)
#define PF_MOST_SPEC_NODES 20000
#define PF_MOST_OUTPUTS 32

/* Each comment gives the parts; a list goes on through "next". */
enum pf_node_kind {
	PF_NUMBER,
	PF_NAME,
	PF_STRING,
	PF_INDEX,     /* array, index */
	PF_CALL,      /* a list of arguments */
	PF_UNARY,     /* operand */
	PF_BINARY,    /* left, right */
	PF_CHOICE,    /* condition, if true, if false */
	PF_RANGE_SUM, /* term, first index, end; its name is the index's */
	PF_DRAWN,     /* stands for an expression that a clause describes */

	PF_ASSIGN, /* target, value; the operation is '=', or that of a compound assignment */
	PF_IF,	   /* condition, statements, other statements */
	PF_FOR,	   /* start, condition, step, statements */
	PF_RETURN, /* value */
	PF_CLAUSE, /* expression, distribution */

	PF_INPUT,	 /* index or none, distribution or definition */
	PF_DISTRIBUTION, /* a list of parameters */
	PF_OUTPUT,	 /* noise, limit, probability or order; its name is the measure */
	PF_NOISE_OF,	 /* target; its name is "rel", or there is none */
	PF_BLOCK,	 /* inputs, outputs, statements */
};

/* The operations that are not one character. */
enum pf_operation {
	PF_AT_MOST = 256,
	PF_AT_LEAST,
	PF_EQUAL,
	PF_UNEQUAL,
	PF_AND,
	PF_OR,
	PF_TO_INTEGER,
	PF_TO_REAL,
};

struct pf_span {
	unsigned line, column;
	size_t start, end;
};

struct pf_node {
	enum pf_node_kind kind;
	int operation;
	bool declares; /* an assignment, outside the head of a loop */
	double number;
	char *name;
	struct pf_node *parts[4], *next;
	struct pf_span span;
	unsigned depth;
	size_t id; /* its place among the specification's nodes */
};

struct pf_spec {
	const char *path;
	char *text;	/* with blanks for its comments, and for the marks of ours */
	bool is_source; /* its blocks are in comments */
	struct pf_node *blocks;
	struct pf_node **nodes;
	size_t node_count;
	struct pf_error *error; /* for every function that takes it */
};

/* A file of blocks, or a source with blocks in its comments.  Either way it must be freed. */
bool pf_spec_read(struct pf_spec *spec, const char *path, struct pf_error *error);
bool pf_spec_read_text(struct pf_spec *spec, const char *name, const char *text,
		       struct pf_error *error);
void pf_spec_free(struct pf_spec *spec);

/* Sets the error, with the place in front, and returns false. */
bool pf_spec_fail(const struct pf_spec *spec, struct pf_span where, const char *format, ...)
	__attribute__((format(printf, 3, 4)));

/* For the grammar.  NULL, with the error set, beyond a limit. */
struct pf_node *pf_node_new(struct pf_spec *spec, enum pf_node_kind kind, struct pf_span span,
			    struct pf_node *const parts[4]);
bool pf_spec_parse_block(struct pf_spec *spec, struct pf_span *at, struct pf_node **block);

/* Blanks the comments of a source in place, and so moves nothing. */
void pf_blank_comments(char *text);

/* conditionals.c: likewise, what the preprocessor is sure to leave out. */
bool pf_blank_dead_code(char *text, struct pf_error *error);

bool pf_node_is_named(const struct pf_node *node, const char *name);

#endif
