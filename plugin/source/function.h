/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What a function is called in a knob, and what tells it from others of that name. */
#ifndef PERFORATE_FUNCTION_H
#define PERFORATE_FUNCTION_H

#include "gcc-compat.h"

/* None of this depends on the folder of the source, or on how it was preprocessed. */
struct function_identity {
	std::string name;
	std::string home; /* the names of the files that define it and its local arguments */
	std::string signature;
	bool may_have_namesakes; /* as an overload, an instance of a template or a nested function
				  */
};

function_identity identify_function(tree function);
std::string name_in_knobs(tree function);

/* To be called for each function as it has been parsed. */
void note_parsed_function(tree function);

#endif
