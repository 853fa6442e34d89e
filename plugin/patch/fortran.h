/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Edits of Fortran, in free and fixed form. */
#ifndef PERFORATE_PATCH_FORTRAN_H
#define PERFORATE_PATCH_FORTRAN_H

#include "patch/change.h"
#include "source/statements.h"

/* Puts TEXT in place of a token.  WHAT is for the comment. */
void patch_fortran_token(change &made, token_ref at, const std::string &text,
			 const std::string &what);

void patch_fortran_call(change &made, token_ref name);

/* fortran-editor.cc: new code is in lower case, and gets the case of MODEL's first word. */
struct fortran_editor {
	change &made;
	const source_statement &model;
};

/* As the file has them. */
std::string text_of(const source_statement &statement, span tokens);

void replace(fortran_editor &out, const source_statement &statement, span tokens,
	     const std::string &text);
void add_comment(fortran_editor &out, const source_statement &statement, const std::string &what);

/* LINES as in editor.h, at the depth of the statement LEVEL, ahead of the line NUMBER. */
void insert_lines(fortran_editor &out, const source_statement &level, unsigned number,
		  edit_order order, const std::string &lines);

/* The same tokens, for the functions that match brackets. */
passage as_passage(const source_statement &statement);

#endif
