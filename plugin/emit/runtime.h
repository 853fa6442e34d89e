/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The plugin's side of runtime/abi.h: declarations, data, and the runtime's own code. */
#ifndef PERFORATE_PLUGIN_RUNTIME_H
#define PERFORATE_PLUGIN_RUNTIME_H

#include "gcc-compat.h"

#include "runtime/abi.h"

enum runtime_entry {
	RUNTIME_RESOLVE,
	RUNTIME_RESOLVE_CONSTANT,
	RUNTIME_RESOLVE_CALL,
	RUNTIME_SURVEY_CALL,
	RUNTIME_NOTE_HAZARD,
	RUNTIME_DECIDE,
	RUNTIME_ENTER,
	RUNTIME_ENTER_WATCHED,
	RUNTIME_ENTER_COUNTED,
	RUNTIME_DEPTH,
	RUNTIME_UNWIND,
	RUNTIME_ITERATE,
	RUNTIME_LEAVE_WATCHED,
	RUNTIME_LEAVE,
	RUNTIME_STATEMENT_COUNTER,
	RUNTIME_SUSPEND,
	RUNTIME_RESUME,
	RUNTIME_FINISH,
	RUNTIME_FLUSH,
	RUNTIME_BEGIN,
	RUNTIME_NOTE,
	RUNTIME_END,
	RUNTIME_ENTRIES,
};

/* Asking for a declaration makes the unit carry the runtime that defines it. */
tree runtime_function(runtime_entry entry);
void carry_probe_runtime();
void carry_adapt_runtime(unsigned levels);

/* The variable that holds the level. */
tree level_bit();

/* Whether LEVEL, as read from that variable, has one of the bits LEVELS. */
tree is_among(tree level, uint32_t levels);

bool calls_runtime(const gimple *statement);

/* The name of the probes' counters and addresses. */
const char PROBE_VARIABLE[] = "perforate";

void register_runtime_roots(const char *plugin_name);

/* Zeroed; in SECTION_NAME, if one is given. */
tree new_static_array(tree element_type, size_t length, const char *section_name = NULL);
tree new_thread_variable(tree type);

/* By their indices; the rest stay zero. */
void set_initial_elements(tree array, const std::map<size_t, tree> &initial);

/* TEXT may hold null characters. */
tree string_address(const std::string &text);

tree field_at(tree pointer, size_t offset, tree type);

#endif
