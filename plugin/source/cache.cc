/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * ccache and sccache see neither PERFORATE_ARGS nor what a plan holds.  What they do see is
 * the preprocessor's output or, in ccache's depend mode, the list of dependencies; so under
 * them, and only there, the plugin adds to those.
 */
#include "source/cache.h"
#include "source/depend.h"
#include "source/files.h"
#include "source/source.h"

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

static bool runs_program(long process, const char *name)
{
	const std::string link = "/proc/" + std::to_string(process) + "/exe";
	char program[PATH_MAX] = "";

	if (readlink(link.c_str(), program, sizeof(program) - 1) <= 0)
		return false;

	/* A server outlives an upgrade of its package. */
	return strcmp(lbasename(program), name) == 0 ||
	       lbasename(program) == std::string(name) + " (deleted)";
}

/* The driver is in between, and perhaps a wrapper or two. */
static bool runs_under(const char *cache)
{
	const int generations = 4;
	long process = getppid();

	for (int i = 0; i < generations && process > 1; i++, process = parent_of(process))
		if (runs_program(process, cache))
			return true;
	return false;
}

/* A cache has no copy of the lines that a compilation adds to the tally. */
static bool must_compile()
{
	return (options.tally || options.edits) &&
	       std::any_of(options.requests.begin(), options.requests.end(),
			   [](const request &wanted) { return !named_files(wanted).empty(); });
}

static std::string unique_text()
{
	timespec now;

	clock_gettime(CLOCK_REALTIME, &now);
	return std::to_string(getpid()) + " " + std::to_string(now.tv_sec) + " " +
	       std::to_string(now.tv_nsec);
}

/* The sources count in full: preprocessing hides where a macro's loop stands. */
static uint64_t hash_settings()
{
	uint64_t hash = extend_hash(EMPTY_HASH, PERFORATE_VERSION);

	hash = extend_hash(hash, plugin_mode_name(options.mode));
	hash = extend_hash(hash, options.count_statements ? "statements" : "");
	hash = extend_hash(hash, options.explain ? "explain" : "");
	hash = extend_hash(hash, options.ignore_prefix_map ? "real paths" : "");
	hash = extend_hash(hash, must_compile() ? unique_text() : "");
	hash = extend_hash(hash, std::to_string(options.levels));
	for (const request &wanted : options.requests)
		hash = extend_hash(extend_hash(hash, std::to_string(wanted.level) + wanted.text),
				   wanted.shape ? wanted.shape : "");
	for (const std::string &file : unit_files()) {
		hash = extend_hash(hash, file);
		for (const std::string &line : file_lines(file))
			hash = extend_hash(hash, line);
	}
	return hash;
}

/*
 * A line marker that names a missing file changes the cache's key, and keeps it from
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

void cooperate_with_caches(const plugin_name_args *plugin)
{
	Dl_info self;

	if (lang_GNU_Fortran())
		return;
	if (!option_argument({OPT_E})) {
		if (option_argument({OPT_MD, OPT_MMD}) && runs_under("ccache") &&
		    dladdr(changes_every_time, &self))
			add_dependency(absolute_path(self.dli_fname));
	} else if (runs_under("ccache") || runs_under("sccache")) {
		standard_output = dup(STDOUT_FILENO);
		register_callback(plugin->base_name, PLUGIN_FINISH, mark_preprocessed_output, NULL);
	}
}
