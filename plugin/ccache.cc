/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * ccache sees neither PERFORATE_ARGS nor what a plan holds.  What it does see is the
 * preprocessor's output or, in its depend mode, the list of dependencies; so under
 * ccache, and only there, the plugin adds to those.
 */
#include "ccache.h"
#include "options.h"
#include "source.h"

#include "opts.h"

#include <dlfcn.h>

/* ccache does not reuse what depends on a file with this word, and the plugin is now such a file.
 */
__attribute__((used)) static const char changes_every_time[] = " __TIME__ ";

/* The preprocessor closes its output before the plugin's turn comes. */
static int standard_output = -1;

static long parent_of(long process)
{
	const std::string path = "/proc/" + std::to_string(process) + "/status";
	FILE *status = fopen(path.c_str(), "r");
	long parent = 0;
	char line[256];

	while (status && !parent && fgets(line, sizeof(line), status))
		if (strncmp(line, "PPid:", 5) == 0)
			parent = strtol(line + 5, NULL, 10);
	if (status)
		fclose(status);
	return parent;
}

static bool is_ccache(long process)
{
	const std::string link = "/proc/" + std::to_string(process) + "/exe";
	char program[PATH_MAX] = "";

	return readlink(link.c_str(), program, sizeof(program) - 1) > 0 &&
	       strcmp(lbasename(program), "ccache") == 0;
}

/* The driver is in between, and perhaps a wrapper or two. */
static bool runs_under_ccache()
{
	const int generations = 4;
	long process = getppid();

	for (int i = 0; i < generations && process > 1; i++, process = parent_of(process))
		if (is_ccache(process))
			return true;
	return false;
}

/* The argument of the last of these options, "" if it has none, or NULL. */
static const char *option_argument(std::initializer_list<opt_code> codes)
{
	for (unsigned i = save_decoded_options_count; i-- > 0;)
		for (const opt_code code : codes)
			if (save_decoded_options[i].opt_index == code)
				return save_decoded_options[i].arg ? save_decoded_options[i].arg
								   : "";
	return NULL;
}

/* The sources count in full: preprocessing hides where a macro's loop stands. */
static uint64_t hash_settings()
{
	uint64_t hash = extend_hash(EMPTY_HASH, PERFORATE_VERSION);

	hash = extend_hash(hash, plugin_mode_name(options.mode));
	hash = extend_hash(hash, options.count_statements ? "statements" : "");
	hash = extend_hash(hash, options.explain ? "explain" : "");
	hash = extend_hash(hash, std::to_string(options.levels));
	for (const request &wanted : options.requests)
		hash = extend_hash(extend_hash(hash, std::to_string(wanted.level) + wanted.text),
				   wanted.shape ? wanted.shape : "");
	for (const std::string &file : unit_files()) {
		hash = extend_hash(hash, file);
		for (const std::string &line : source_lines(file))
			hash = extend_hash(hash, line);
	}
	return hash;
}

/*
 * A line marker that names a missing file changes ccache's key, and keeps it from
 * its direct mode, in which it would not even run the preprocessor next time.
 */
static void mark_preprocessed_output(void *, void *)
{
	const char *path = option_argument({OPT_o});
	FILE *output =
		path && strcmp(path, "-") != 0 ? fopen(path, "a") : fdopen(standard_output, "w");

	if (!output)
		return;
	fprintf(output, "# 1 \"/nonexistent/perforate-%016" PRIx64 "\"\n", hash_settings());
	fclose(output);
}

static std::string escape_for_make(const std::string &path)
{
	std::string escaped;

	for (const char c : path) {
		if (c == ' ' || c == '#' || c == '$')
			escaped += c == '$' ? '$' : '\\';
		escaped += c;
	}
	return escaped;
}

/* The first rule of the file is the object's; this adds the plugin to it. */
static void depend_on_plugin(void *, void *)
{
	const char *path = option_argument({OPT_MF});
	Dl_info plugin;

	if (!path)
		path = option_argument({OPT_MD, OPT_MMD});
	if (seen_error() || !dladdr(changes_every_time, &plugin))
		return;

	std::vector<std::string> lines = source_lines(path);
	const auto last = std::find_if(lines.begin(), lines.end(), [](const std::string &line) {
		return line.empty() || line.back() != '\\';
	});
	FILE *rules = last == lines.end() ? NULL : fopen(path, "w");

	if (!rules)
		return;
	*last += " " + escape_for_make(absolute_path(plugin.dli_fname));
	for (const std::string &line : lines)
		fprintf(rules, "%s\n", line.c_str());
	fclose(rules);
}

void cooperate_with_ccache(const plugin_name_args *plugin)
{
	const bool preprocesses = option_argument({OPT_E}) && !lang_GNU_Fortran();

	if ((!preprocesses && !option_argument({OPT_MD, OPT_MMD})) || !runs_under_ccache())
		return;
	if (preprocesses)
		standard_output = dup(STDOUT_FILENO);
	register_callback(plugin->base_name, PLUGIN_FINISH,
			  preprocesses ? mark_preprocessed_output : depend_on_plugin, NULL);
}
