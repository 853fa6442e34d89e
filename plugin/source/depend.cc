/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "source/depend.h"
#include "options.h"

#include "cpplib.h"

/* GCC installs no header for these.  Each is in only some front ends; see plugin.mk. */
extern cpp_reader *parse_in;
void deps_add_dep(mkdeps *, const char *);
bool gfc_cpp_makedep();
void gfc_cpp_add_dep(const char *, bool system);

static std::vector<std::string> pending;

void add_dependency(const std::string &path)
{
	if (std::find(pending.begin(), pending.end(), path) == pending.end())
		pending.push_back(path);
}

/* Not before the source is listed: rules take the first dependency for it, and -MP skips that. */
static void list_dependencies(void *, void *)
{
	for (const std::string &path : pending) {
		if (lang_GNU_Fortran()) {
			if (gfc_cpp_makedep())
				gfc_cpp_add_dep(path.c_str(), false);
		} else if (mkdeps *list = cpp_get_deps(parse_in)) {
			deps_add_dep(list, path.c_str());
		}
	}
	pending.clear();
}

static bool has_folder(const request &wanted)
{
	return memchr(wanted.knob.file.start, '/', wanted.knob.file.length);
}

void cooperate_with_preprocessor(const plugin_name_args *plugin)
{
	const bool is_unset = flag_working_directory == -1;

	for (const char *file : options.plan_files)
		add_dependency(file);
	register_callback(plugin->base_name,
			  lang_GNU_Fortran() ? PLUGIN_START_UNIT : PLUGIN_INCLUDE_FILE,
			  list_dependencies, NULL);

	/* As with -g.  Without it, "util.c" in a line marker could be in any folder. */
	if (is_unset && option_argument({OPT_E}) &&
	    std::any_of(options.requests.begin(), options.requests.end(), has_folder))
		flag_working_directory = 1;
}
