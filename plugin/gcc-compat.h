/* SPDX-License-Identifier: GPL-3.0-or-later */
/* GCC's headers in the order that they need, and all that differs between its releases. */
#ifndef PERFORATE_GCC_COMPAT_H
#define PERFORATE_GCC_COMPAT_H

#define INCLUDE_ALGORITHM
#define INCLUDE_FUNCTIONAL
#define INCLUDE_MAP
#define INCLUDE_MEMORY
#define INCLUDE_SET
#define INCLUDE_STRING
#define INCLUDE_VECTOR

#include "gcc-plugin.h"
#include "plugin-version.h"

#include "backend.h"
#include "tree.h"
#include "gimple.h"
#include "tree-pass.h"
#include "ssa.h"

#include "alias.h"
#include "attribs.h"
#include "builtins.h"
#include "cfgloop.h"
#include "cgraph.h"
#include "context.h"
#include "diagnostic.h"
#include "file-prefix-map.h"
#include "fold-const.h"
#include "gimple-iterator.h"
#include "gimple-predict.h"
#include "gimple-walk.h"
#include "gimplify-me.h"
#include "gimplify.h"
#include "langhooks.h"
#include "opts.h"
#include "stor-layout.h"
#include "toplev.h"
#include "tree-cfg.h"
#include "tree-cfgcleanup.h"
#include "tree-dfa.h"
#include "tree-eh.h"
#include "tree-iterator.h"
#include "varasm.h"

#include "omp-general.h"
#include "tree-data-ref.h"
#include "tree-scalar-evolution.h"
#include "tree-ssa-loop.h"

#include "tree-ssa-loop-niter.h"

static inline void silence_uninitialized(tree variable)
{
#if GCCPLUGIN_VERSION_MAJOR >= 12
	suppress_warning(variable, OPT_Wuninitialized);
#else
	TREE_NO_WARNING(variable) = 1;
#endif
}

/* Whether STATEMENT ends the scope of a variable. */
static inline bool ends_lifetime(const gimple *statement)
{
#if GCCPLUGIN_VERSION_MAJOR >= 14
	return gimple_clobber_p(statement, CLOBBER_STORAGE_END);
#elif GCCPLUGIN_VERSION_MAJOR >= 12
	return gimple_clobber_p(statement, CLOBBER_EOL);
#else
	/*
	 * All clobbers look alike.  A constructor's is in a scope other than its object's, but
	 * that of an intent(out) argument need not be.
	 */
	if (!gimple_clobber_p(statement) || !gimple_block(statement) || lang_GNU_Fortran())
		return false;
	for (tree local = BLOCK_VARS(gimple_block(statement)); local; local = DECL_CHAIN(local))
		if (local == gimple_assign_lhs(statement))
			return true;
	return false;
#endif
}

#if GCCPLUGIN_VERSION_MAJOR >= 13
const opt_code ARRAY_BOUNDS_WARNING = OPT_Warray_bounds_;
#else
const opt_code ARRAY_BOUNDS_WARNING = OPT_Warray_bounds;
#endif

#if GCCPLUGIN_VERSION_MAJOR >= 16
const diagnostics::kind DK_IGNORED = diagnostics::kind::ignored;
#endif

/* Sets whether -Werror is in force, and returns whether it was. */
static inline bool exchange_warnings_are_errors(bool wanted)
{
#if GCCPLUGIN_VERSION_MAJOR >= 14
	const bool before = global_dc->warning_as_error_requested_p();

	global_dc->set_warning_as_error_requested(wanted);
#else
	const bool before = global_dc->warning_as_error_requested;

	global_dc->warning_as_error_requested = wanted;
#endif
	return before;
}

static inline location_t macro_use_location(const line_map_macro *map)
{
#if GCCPLUGIN_VERSION_MAJOR >= 14
	return map->get_expansion_point_location();
#else
	return MACRO_MAP_EXPANSION_POINT_LOCATION(map);
#endif
}

/* The runtime is assembly for the 64-bit ABI of the target. */
static inline bool target_suits_runtime()
{
	return TYPE_PRECISION(ptr_type_node) == 64;
}

static inline bool target_uses_intel_syntax()
{
#ifdef ix86_asm_dialect
	return ix86_asm_dialect == ASM_INTEL;
#else
	return false;
#endif
}

#endif
