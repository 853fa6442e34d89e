/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The plugin's entry point, and where its passes sit.  doc/architecture.md has the overview. */
#include "source/cache.h"
#include "source/depend.h"
#include "source/function.h"
#include "parallel/hints.h"
#include "patch/patch.h"
#include "instrument.h"
#include "source/listing.h"
#include "options.h"
#include "source/request.h"
#include "emit/runtime.h"
#include "source/site.h"

int plugin_is_GPL_compatible;

namespace
{

/* Before OpenMP lowering, the first pass that would obscure a loop. */
struct mark_pass : gimple_opt_pass {
	explicit mark_pass(gcc::context *context)
	    : gimple_opt_pass({GIMPLE_PASS, "perforate-mark", OPTGROUP_NONE, TV_PLUGIN_RUN,
			       PROP_gimple_any, 0, 0, 0, 0},
			      context)
	{
	}

	unsigned execute(function *fun) override
	{
		if (!seen_error())
			mark_loops(fun);
		return 0;
	}
};

/*
 * First among the passes over the whole unit.  It runs at -O0 and not again at link
 * time; every function has a CFG, so callees can be inspected; nothing has been
 * inlined yet; and variables are not in SSA form, so there are no PHIs to repair.
 */
struct instrument_pass : simple_ipa_opt_pass {
	explicit instrument_pass(gcc::context *context)
	    : simple_ipa_opt_pass(
		      {SIMPLE_IPA_PASS, "perforate", OPTGROUP_NONE, TV_PLUGIN_RUN, 0, 0, 0, 0, 0},
		      context)
	{
	}

	unsigned execute(function *) override
	{
		if (!seen_error())
			instrument_unit();
		return 0;
	}
};

/*
 * At the end of the early optimisations, where "v[i]" has been inlined and points-to sets
 * are known, but nothing is yet streamed for link time.  The pass after it gives loops
 * the same form that this one needs.  At -O0 neither runs, so a second instance follows.
 */
struct hint_pass : gimple_opt_pass {
	explicit hint_pass(gcc::context *context)
	    : gimple_opt_pass({GIMPLE_PASS, "*perforate-hints", OPTGROUP_NONE, TV_PLUGIN_RUN,
			       PROP_cfg | PROP_ssa, 0, 0, 0, 0},
			      context)
	{
	}

	unsigned execute(function *) override
	{
		if (!seen_error() && awaits_hints())
			find_hints();
		return 0;
	}
};

} // namespace

static void insert_pass_before(const char *plugin_name, const char *reference, opt_pass *pass)
{
	register_pass_info position = {pass, reference, 1, PASS_POS_INSERT_BEFORE};

	register_callback(plugin_name, PLUGIN_PASS_MANAGER_SETUP, NULL, &position);
}

static void before_genericize(void *function, void *)
{
	note_loop_keywords(static_cast<tree>(function));
	note_parsed_function(static_cast<tree>(function));
}

static void after_early_passes(void *, void *)
{
	record_hints();
}

static void finish_unit(void *, void *)
{
	report_requests();
	if (options.edits)
		write_edits(options.edits);
	if (options.shapes)
		list_shapes(options.shapes);
}

/* As in "12.2.0 for x86_64". */
static std::string describe_compiler(const plugin_gcc_version *version)
{
	static const char option[] = "--target=";
	const char *target = strstr(version->configuration_arguments, option);
	std::string description = version->basever;

	if (target) {
		target += strlen(option);
		description += " for " + std::string(target, strcspn(target, "- "));
	}
	return description;
}

/*
 * GCC's own check would also refuse the same compiler installed somewhere else.  Until
 * this one has passed, any function of GCC may be missing; see plugin.mk.
 */
static bool suits_compiler(const plugin_gcc_version *running)
{
	const std::string ours = describe_compiler(&gcc_version),
			  theirs = describe_compiler(running);

	if (ours == theirs)
		return true;
	fprintf(stderr,
		"perforate: this plugin was built for GCC %s, but the compiler is GCC %s\n"
		"perforate: build one for this compiler: make TARGET_GCC=COMPILER BUILD=FOLDER\n",
		ours.c_str(), theirs.c_str());
	return false;
}

int plugin_init(plugin_name_args *plugin, plugin_gcc_version *version)
{
	static plugin_info about = {
		PERFORATE_VERSION,
		"-fplugin-arg-perforate-mode=profile|count|switch|record, "
		"-fplugin-arg-perforate-loop=KNOB, "
		"-fplugin-arg-perforate-plan=FILE, "
		"-fplugin-arg-perforate-level=FILE",
	};

	if (!suits_compiler(version))
		return 1;
	register_callback(plugin->base_name, PLUGIN_INFO, NULL, &about);
	if (strcmp(lang_hooks.name, "GNU GIMPLE") == 0)
		return 0;
	read_options(plugin);
	cooperate_with_preprocessor(plugin);
	cooperate_with_caches(plugin);
	register_runtime_roots(plugin->base_name);
	register_callback(plugin->base_name, PLUGIN_PRE_GENERICIZE, before_genericize, NULL);
	register_callback(plugin->base_name, PLUGIN_EARLY_GIMPLE_PASSES_END, after_early_passes,
			  NULL);
	register_callback(plugin->base_name, PLUGIN_FINISH_UNIT, finish_unit, NULL);
	insert_pass_before(plugin->base_name, "omplower", new mark_pass(g));
	insert_pass_before(plugin->base_name, "*free_lang_data", new instrument_pass(g));
	insert_pass_before(plugin->base_name, "profile_estimate", new hint_pass(g));
	insert_pass_before(plugin->base_name, "release_ssa", new hint_pass(g));
	return 0;
}
