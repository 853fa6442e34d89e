/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * A site is a loop of the source, in one function.  Lowering loses the position of
 * a loop's keyword, and can merge nested loops into one, so an early pass notes
 * each site and plants a marker, an empty statement, at the top of its body.
 */
#ifndef PERFORATE_SITE_H
#define PERFORATE_SITE_H

#include "source/shape.h"
#include "source/source.h"

/* A position by which a knob may name a site. */
struct place : source_position {
	bool first_of_line;
};

struct request;

struct site {
	location_t location;
	std::vector<place> places; /* tables print the first; a macro's loop has two */
	std::string function;
	std::string shape;    /* the hash of its text, then of what tells equal texts apart */
	std::string unworded; /* see shape.h; empty if it has no string */
	shape_member member;
	bool is_as_written; /* its places and its text are those of the source file */
	bool needs_tag;	    /* its position names another loop of the function too */
	bool needs_member;  /* its shape must say which of several loops it is */
	bool needs_code;    /* preprocessing changes its text */
	bool in_system_header;
	bool is_label;	     /* with a goto back to it, which need not make a loop */
	bool is_shared_work; /* an OpenMP "for"; see openmp.cc */
	const char *refusal; /* why it is left whole, or NULL */
	const request *wanted;
	std::map<unsigned, const request *> levels; /* what each wants of it */
};

/* Every site of the unit. */
extern std::vector<site> sites;

/* What a front end gives as the position of a loop. */
enum anchor {
	AT_KEYWORD,
	AFTER_KEYWORD, /* C does this for "while" and "do" */
	AT_LABEL,      /* of a loop made with goto, or anywhere in a Fortran statement */
	NEAR_DIRECTIVE,
};

/* A loop as the marking pass meets it. */
struct found_loop {
	location_t location;
	anchor kind;
	uint64_t code; /* from hash_statements() */
};

/*
 * Adds sites for the current function's LOOPS, outer ones first.  Returns the
 * index of each in "sites", or -1 for a loop that the compiler made up.
 */
std::vector<int> add_sites(const std::vector<found_loop> &loops);

std::string format_place(const source_position &position);

/* The position at which the front end has LOCATION, with no regard to keywords. */
source_position position_of(location_t location,
			    location_resolution_kind kind = LRK_MACRO_EXPANSION_POINT);

/* As a profile has it. */
std::string format_shape(const site &loop);

/* The first SHAPE_TEXT_LENGTH characters of the shape of a loop at POSITION. */
std::string text_shape(const source_position &position);

/* marker.cc */
void note_loop_keywords(tree function);
void mark_loops(function *fun);
void make_marker(gimple *statement, int site_index);

/* NULL if STATEMENT is not a marker. */
site *marked_site(const gimple *statement);

#endif
