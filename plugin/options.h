/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the user asked for, through -fplugin-arg-perforate-... and PERFORATE_ARGS. */
#ifndef PERFORATE_OPTIONS_H
#define PERFORATE_OPTIONS_H

#include "gcc-compat.h"

extern "C" {
#include "runtime/schedule.h"
}

enum plugin_mode {
	MODE_PROFILE,
	MODE_COUNT,
	MODE_SWITCH,
	MODE_APPLY,
	MODE_RECORD,
	MODE_ADAPT,
};

/* What a switch build can switch, besides the skipping of iterations.  These are bits. */
enum switch_kind {
	SWITCH_CAP = 1,
	SWITCH_HOLD = 2,
	SWITCH_CONSTANT = 4,
	SWITCH_CALL = 8,
	SWITCH_FAST_MATH = 16, /* only for a survey */
};

/* A knob to apply for good, or at one level. */
struct request {
	const char *text;
	pf_knob knob;
	const char *shape; /* or NULL */
	const char *plan;  /* NULL if it came from loop= */
	unsigned plan_line;
	unsigned level; /* from 1; 0 in an apply build */
};

struct plugin_options {
	plugin_mode mode;
	unsigned switch_kinds;
	bool count_statements;
	bool explain;
	bool ignore_prefix_map;
	const char *tally;		      /* or NULL */
	std::vector<const char *> plan_files; /* with those that they include */
	std::vector<request> requests;
	unsigned levels;
	const char *shapes; /* the file to list them in, or NULL */
	const char *edits;  /* likewise, for what a patch would change */
};

extern plugin_options options;

/* Reports each fault as a compiler error. */
void read_options(const plugin_name_args *plugin);

const char *plugin_mode_name(plugin_mode mode);

/* The argument of the last of these options of the compiler, "" if it has none, or NULL. */
const char *option_argument(std::initializer_list<opt_code> codes);

/* The file that the compiler was given.  If it is preprocessed, main_input_filename is another. */
const char *input_name();

static inline bool switches(switch_kind kind)
{
	return options.mode == MODE_SWITCH && (options.switch_kinds & kind);
}

/* Whether only the sites that are asked for concern us. */
static inline bool follows_requests()
{
	return options.mode == MODE_APPLY || options.mode == MODE_ADAPT;
}

#endif
