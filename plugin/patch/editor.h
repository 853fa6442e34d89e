/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Edits of C and C++.  New code is given as lines that each end in a newline, with a tab for each
 * level, and is laid out as its file is.
 */
#ifndef PERFORATE_EDITOR_H
#define PERFORATE_EDITOR_H

#include "patch/change.h"

struct editor {
	change &made;
	const passage &code;
	std::string unit;    /* of indentation */
	std::string gap;     /* between "if" and "(" */
	std::string padding; /* within those parentheses */
	bool braces_stand_alone;
};

/* For the code around the token NEAR. */
editor open_editor(change &made, const passage &code, size_t near);

spot start_of(const passage &code, size_t index);
spot end_of(const passage &code, size_t index);

/* Of the line that has the token. */
std::string indent_of(const passage &code, size_t index);

/* On one line. */
std::string text_of(const passage &code, span tokens);

/* In parentheses, if it has one of OPERATORS outside any. */
std::string operand(const passage &code, span tokens, const char *operators);
extern const char ANY_OPERATOR[], LOOSER_THAN_AND[];

/* As in "if (CONDITION)". */
std::string head(const editor &out, const char *keyword, const std::string &condition);
std::string indented(const std::string &lines);
std::string attach(const std::string &start, const std::string &lines); /* in braces, if need be */
std::string comment(const editor &out, const std::string &what);

void replace(editor &out, span tokens, const std::string &text, edit_role role = EDIT_TEXT);
void surround(editor &out, span tokens, const std::string &before, const std::string &after);

/* Ahead of a statement and its pragmas, and behind one. */
void insert_before(editor &out, size_t first, const std::string &lines);
void insert_after(editor &out, size_t last, const std::string &indent, const std::string &lines);

/* OPENING ends in "{", and CLOSING goes before the "}". */
void enclose(editor &out, span statements, const std::string &opening, const std::string &closing);

/* Before and behind BODY, which gets braces if it has none; OWNER is the keyword that it follows.
 */
void add_braces(editor &out, size_t owner, span body, const std::string &first,
		const std::string &last);

/* A token on the line of the "if", "else" or loop whose body starts at FIRST. */
size_t owner_of(const passage &code, size_t first);

/* Whether a statement that starts at FIRST stands in a block, so that others may join it. */
bool is_in_block(const passage &code, size_t first);

/* Whether this build wants declarations ahead of all statements. */
bool declares_first();

#endif
