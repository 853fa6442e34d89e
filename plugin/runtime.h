/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The plugin's side of runtime/abi.h: declarations, data, and the runtime's own code. */
#ifndef PERFORATE_PLUGIN_RUNTIME_H
#define PERFORATE_PLUGIN_RUNTIME_H

#include "gcc-compat.h"

#include "runtime/abi.h"

enum runtime_entry {
	RUNTIME_RESOLVE,
	RUNTIME_KEEPS,
	RUNTIME_REGISTER,
	RUNTIME_ATTACH,
	RUNTIME_START_SAMPLE,
	RUNTIME_STOP_SAMPLE,
	RUNTIME_OPEN_TIMED,
	RUNTIME_OPEN_COUNTED,
	RUNTIME_CLOSE,
	RUNTIME_OFFSET,
	RUNTIME_CLOCK,
	RUNTIME_ENTRIES,
};

/* Asking for a declaration makes the unit carry the runtime that defines it. */
tree runtime_function(runtime_entry entry);
tree runtime_variable(runtime_entry entry);

void register_runtime_roots(const char *plugin_name);

/* Zeroed, or holding INITIAL; in SECTION_NAME, if one is given. */
tree new_static_array(tree element_type, size_t length, const char *section_name = NULL,
		      std::initializer_list<tree> initial = {});

/* TEXT may hold null characters. */
tree string_address(const std::string &text);

tree field_at(tree pointer, size_t offset, tree type);

#endif
