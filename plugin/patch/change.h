/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The edits that make one knob at one place, in the layout of its file. */
#ifndef PERFORATE_CHANGE_H
#define PERFORATE_CHANGE_H

#include "options.h"
#include "patch/passage.h"

/* scripts/lib/patch/edit.awk says what each does. */
enum edit_role {
	EDIT_TEXT,
	EDIT_INDENT,
	EDIT_DEDENT,
	EDIT_CLONE,
	EDIT_RENAME,
	EDIT_DEFINITION,
	EDIT_MENTION,
	EDIT_OTHER_MENTION,
	EDIT_REFUSAL,
	EDIT_FACT,
};

/* Of insertions at one spot, those that end something come first, the innermost leading. */
enum edit_order {
	ENDS,
	BEGINS,
};

struct spot {
	unsigned line, column;
};

struct edit {
	edit_role role;
	std::string context; /* the copy of a macro that it is made in, or "" */
	std::string file;
	spot from, to;
	edit_order order;
	std::string text;
};

struct change {
	const request &wanted;
	std::string key; /* the same for all copies of the code that one text makes */
	std::string context = "";
	const char *refusal = NULL;
	std::vector<edit> edits = {};
};

/* Keeps the first cause. */
void refuse(change &made, const char *cause);

/* Hands it over, for write_edits(). */
void finish(const change &made);

/* BASE, perhaps with a number, so that it means nothing else in FILE. */
std::string fresh_name(const change &made, const std::string &file, const std::string &base);

/* "WHAT: " and then the place for the knob's figures. */
std::string remark_on(const change &made, const std::string &what);

/* From FROM to TO on one line, with the knobs on its numbers made. */
std::string edited_text(const std::string &file, spot from, spot to);

/* What a loop's knob does, as in "Keeps 1 in 4 iterations". */
std::string describe_knob(const pf_knob &knob);

#endif
