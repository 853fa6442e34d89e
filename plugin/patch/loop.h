/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A loop of C or C++ as it is written, beside what the analysis knows of it. */
#ifndef PERFORATE_PATCH_LOOP_H
#define PERFORATE_PATCH_LOOP_H

#include "analysis/analysis.h"
#include "patch/editor.h"

/* As in "i++" or "row -= stride". */
struct step {
	span whole;
	std::string name;
	bool is_down;
	span amount; /* empty for 1 */
	size_t cell; /* NO_INDEX in a loop of OpenMP, which is not analysed */
};

/* Of "for (i = start; i < bound; i++, ...)". */
struct counter {
	bool is_found;
	span start; /* empty if the head sets it in some other way */
	std::string relation;
	span bound;
	step own;
	std::vector<step> steps; /* with those that end the body */
	bool is_alone;		 /* skipped iterations do nothing but these steps */
};

struct written_loop {
	const loop_analysis &analysis;
	const pf_knob &knob;
	const passage &code;
	editor &out;
	node whole;
	std::vector<node> body;
	span setup, test, advance; /* the parts of its head */
	std::string instance;	   /* the condition for one instance of a template, or "" */
	std::multimap<size_t, size_t> statements; /* of the analysis, by their tokens */
	counter count;

	/* New code, as lines. */
	std::string declarations, ahead, afterwards;
	bool starts_ahead; /* "ahead" needs what the head sets up */
};

/* What the analysis has within some tokens. */
struct contents {
	index_list all, tests;
	bool has_kept; /* that a skipped iteration runs */
	bool has_work; /* that it leaves out, and that shows */
};

/* loop.cc */
contents contents_of(const written_loop &loop, span tokens);
size_t token_of(const written_loop &loop, size_t statement);
std::string new_name(written_loop &loop, const std::string &base);

/* WANTED in the knob's instance, and else OTHERWISE. */
std::string either(const written_loop &loop, const std::string &wanted,
		   const std::string &otherwise);

/* As "for (int i = 0; ..." does. */
bool declares_counter(const written_loop &loop);

/* The simple statement that holds a token; empty if it is in some head. */
span statement_around(const written_loop &loop, size_t index);

/* As "out[i]" in "SET(out[i], x);"; empty if no argument of a macro is what STORE assigns to. */
span stored_argument(const written_loop &loop, size_t store);

/* copies.cc: sets the context, and returns the condition, that keep a knob from other copies. */
std::string single_out(change &made, const site &loop, const passage &code);

/* counter.cc */
counter find_counter(const written_loop &loop);

/* head.cc: changes just the head, where that does all.  Returns whether it did. */
bool write_in_head(written_loop &loop);

/* counter.cc: the number of an iteration from its counter, or "". */
std::string counted_iteration(const written_loop &loop);

/* trips.cc: "WHOLE * 3 / 4", for a variable that is wide enough. */
std::string share_of(const std::string &whole, pf_rate rate);

/* Declares and sets a variable with the number of iterations, and returns its name. */
std::string count_trips(written_loop &loop);

/* counter.cc: whether anything after the loop may read what it has left in that cell. */
bool is_read_later(const loop_analysis &loop, size_t cell_index);

/* skeleton.cc: the lines that a skipped iteration runs, of the body from its statement FIRST on. */
std::string write_skeleton(written_loop &loop, size_t first,
			   const std::multimap<size_t, std::string> &at_anchors);
bool is_declaration(const passage &code, const node &statement);

/* guard.cc */
void write_guard(written_loop &loop);

/* FIRST goes ahead of the body's statement AT, and LAST at its end. */
void add_to_body(written_loop &loop, size_t at, const std::string &first, const std::string &last);

/* sums.cc: FIRST_PASS gets what must wait until the loop has begun. */
void write_scaling(written_loop &loop, const std::string &trips, const std::string &kept,
		   std::string &first_pass);

/* hold.cc */
struct filling_code {
	std::multimap<size_t, std::string> at_anchors; /* by token */
	std::string before_skipped, after_skipped, before_kept, after_kept;
};

filling_code write_filling(written_loop &loop);

bool can_blend(tree type);

/* The statement that moves HELD towards KEPT by PART of WHOLE, as rewrite/fill.cc does. */
std::string blend(tree type, const std::string &held, const std::string &kept,
		  const std::string &part, const std::string &whole);

/* neighbours.cc: returns whether the loop suits it. */
bool fill_from_neighbours(written_loop &loop, filling_code &lines);

/* cap.cc */
void write_cap(written_loop &loop);

/* fortran.cc */
void patch_fortran_loop(change &made, const loop_analysis &loop);

#endif
