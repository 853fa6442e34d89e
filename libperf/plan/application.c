/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Two tables drive this file: the keys that a user may write, and the properties
 * that the scripts get.  A new key needs a row in each, and one in the manual.
 */
#include "plan/application.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/array.h"
#include "base/path.h"
#include "judge/limit.h"
#include "plan/recipe.h"

enum {
	NEWEST_FORMAT = 1,
	MOST_CORES = 1000000,
};

static const struct pf_key keys[] = {
	{"format", PF_KEY_INTEGER, false, "the version of the file's format"},
	{"source", PF_KEY_GROUP, false, "where the source comes from"},
	{"source.path", PF_KEY_TEXT, false, "a folder"},
	{"source.debian", PF_KEY_TEXT, false, "a Debian source package"},
	{"source.parsec", PF_KEY_TEXT, false, "a PARSEC benchmark"},
	{"packages", PF_KEY_TEXTS, false, "the Debian packages that must be installed"},
	{"configure", PF_KEY_TEXT, false, "the command that prepares the build"},
	{"build", PF_KEY_TEXT, true, "the command that builds the program"},
	{"run", PF_KEY_TEXT, true, "the command that runs the program"},
	{"alternatives", PF_KEY_LIST, false, "other ways to run it, with its own options"},
	{"options", PF_KEY_LIST, false, "variables of the commands, and the values to search"},
	{"inputs", PF_KEY_GROUP, false, "what the program is run on"},
	{"inputs.prepare", PF_KEY_TEXT, false, "the command that fetches or makes the inputs"},
	{"inputs.train", PF_KEY_TEXTS, false, "the inputs that guide the search"},
	{"inputs.validate", PF_KEY_TEXTS, false, "the inputs that test its result"},
	{"inputs.train_args", PF_KEY_TEXTS, false, "strings of arguments that guide the search"},
	{"inputs.validate_args", PF_KEY_TEXTS, false, "strings of arguments that test its result"},
	{"qos", PF_KEY_GROUP, false, "how the output is judged"},
	{"qos.extract", PF_KEY_TEXT, false, "the command that turns an output into numbers"},
	{"qos.metric", PF_KEY_TEXT, false, "how the numbers are compared"},
	{"qos.compare", PF_KEY_TEXT, false, "the command that prints the loss"},
	{"qos.weights", PF_KEY_NUMBERS, false, "how much each number counts"},
	{"qos.better", PF_KEY_TEXTS, false, "which change of each number is no loss"},
	{"qos.limits", PF_KEY_TEXTS, false, "what single numbers are held to, beside the bound"},
	{"cores", PF_KEY_INTEGER, false, "the processors that Amdahl's bound assumes"},
	{0},
};

static bool make_name(const struct job *job)
{
	const char *const name = basename(job->config->files->name);
	const char *const dot = strrchr(name, '.');
	const bool has_suffix = dot && dot != name && !strcmp(dot, ".conf");

	fwrite(name, 1, has_suffix ? (size_t)(dot - name) : strlen(name), job->value);
	return true;
}

static bool make_folder(const struct job *job)
{
	fputs(job->config->files->folder, job->value);
	return true;
}

static bool make_command(const struct job *job)
{
	if (!job->setting)
		return true;

	const char *const command = config_setting_get_string(job->setting);

	if (!is_blank(command))
		fputs(command, job->value);
	else if (pf_key_find(keys, job->key)->required)
		return refuse(job, job->setting, "'%s' is empty", job->key);
	return true;
}

/* The scripts keep paths in lines and in tab-separated fields. */
static bool check_path(const struct job *job, const config_setting_t *item, const char *path)
{
	if (!*path)
		return refuse(job, item, "'%s' has an empty path", job->key);
	if (strpbrk(path, "\t\r\n"))
		return refuse(job, item, "a path in '%s' has a tab or a line break", job->key);
	return true;
}

static bool check_exists(const struct job *job, const config_setting_t *item, const char *path,
			 bool must_be_folder)
{
	struct stat status;

	if (stat(path, &status) || access(path, R_OK))
		return refuse(job, item, "'%s': %s: %s%s", job->key, path, strerror(errno),
			      pf_config_origin(job->config, item).joined
				      ? "; is a comma missing between two names?"
				      : "");
	if (must_be_folder && !S_ISDIR(status.st_mode))
		return refuse(job, item, "'%s': %s is not a folder", job->key, path);
	return true;
}

static bool put_existing_path(const struct job *job, const config_setting_t *item, bool is_folder)
{
	const char *const written = config_setting_get_string(item);

	if (!check_path(job, item, written))
		return false;

	char *const path = pf_path_join(pf_config_origin(job->config, item).file->folder, written);

	if (!path)
		return pf_out_of_memory(job->error);

	const bool done = check_path(job, item, path) && check_exists(job, item, path, is_folder);
	/* An input keeps the name that it was given, even if that is a link's. */
	char *const resolved = done && is_folder ? realpath(path, NULL) : NULL;

	fputs(resolved ? resolved : path, job->value);
	free(resolved);
	free(path);
	return done;
}

/* For names that nothing here can look up, so that a missing comma would go unnoticed. */
static bool put_unjoined(const struct job *job, const config_setting_t *item)
{
	const char *const name = config_setting_get_string(item);

	if (pf_config_origin(job->config, item).joined)
		return refuse(job, item, "'%s' is written as several strings; is a comma missing?",
			      name);
	fputs(name, job->value);
	return true;
}

/* Package names end up on command lines, where they must not pass for options or patterns. */
static bool put_package(const struct job *job, const config_setting_t *item)
{
	const char *const name = config_setting_get_string(item);

	if (strchr("+.-", name[0]) || name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789+.-")])
		return refuse(job, item,
			      "'%s': '%s' is not a package name, "
			      "which has only a-z, 0-9, and after the first of them + . -",
			      job->key, name);
	return put_unjoined(job, item);
}

static bool make_source_kind(const struct job *job)
{
	if (job->setting && config_setting_length(job->setting) != 1)
		return refuse(job, job->setting,
			      "'source' must have exactly one of path, debian and parsec");
	fputs(job->setting ? config_setting_name(config_setting_get_elem(job->setting, 0)) : "path",
	      job->value);
	return true;
}

static bool make_source(const struct job *job)
{
	if (!job->setting)
		return make_folder(job);

	const config_setting_t *const source = config_setting_get_elem(job->setting, 0);

	if (!strcmp(config_setting_name(source), "path"))
		return put_existing_path(job, source, true);
	return put_package(job, source);
}

static bool make_packages(const struct job *job)
{
	return put_list(job, ' ', put_package);
}

/* Such as "simlarge", which the harness looks up. */
static bool is_parsec_size(const struct job *job, const char *input)
{
	return config_lookup(&job->config->tree, "source.parsec") && !strpbrk(input, "./");
}

static bool put_input(const struct job *job, const config_setting_t *item)
{
	const char *const path = config_setting_get_string(item);
	const char *prepare = "";

	config_lookup_string(&job->config->tree, "inputs.prepare", &prepare);
	if ((is_blank(prepare) || path[0] == '/') && !is_parsec_size(job, path))
		return put_existing_path(job, item, false);
	return check_path(job, item, path) && put_unjoined(job, item);
}

/* After a tab, which no path has. */
static bool put_arguments(const struct job *job, const config_setting_t *item)
{
	const char *const text = config_setting_get_string(item);

	if (is_blank(text) || strpbrk(text, "\t\r\n"))
		return refuse(job, item, "a string in '%s' is empty, or has a tab or a line break",
			      job->key);
	fputc('\t', job->value);
	return put_unjoined(job, item);
}

static unsigned count_at(const struct job *job, const char *key)
{
	return pf_config_count(config_lookup(&job->config->tree, key));
}

static bool make_inputs(const struct job *job)
{
	if (strstr(job->key, "validate") && pf_config_count(job->setting) &&
	    !count_at(job, "inputs.train") && !count_at(job, "inputs.train_args"))
		return refuse(job, job->setting, "'%s' needs 'inputs.train' beside it", job->key);
	return put_list(job, '\n', strstr(job->key, "_args") ? put_arguments : put_input);
}

/* Empty if the file names none: the scripts choose, once they have seen the command line. */
static bool make_metric(const struct job *job)
{
	static const char *const known[] = {"quantities", "worst",   "absolute", "distortion",
					    "vector",	  "overlap", "bcubed",	 "command"};
	const char *const metric = job->setting ? config_setting_get_string(job->setting) : "";
	const config_setting_t *const weights = config_lookup(&job->config->tree, "qos.weights");
	const config_setting_t *const better = config_lookup(&job->config->tree, "qos.better");
	const config_setting_t *const compare = config_lookup(&job->config->tree, "qos.compare");
	const bool is_distortion = !job->setting || !strcmp(metric, "distortion");
	const size_t by_quantities = 3;
	size_t place = 0;

	while (place < ARRAY_SIZE(known) && strcmp(metric, known[place]))
		place++;
	if (job->setting && place == ARRAY_SIZE(known))
		return refuse(job, job->setting,
			      "unknown metric '%s'; use quantities, worst, absolute, "
			      "distortion, vector, overlap, bcubed or command",
			      metric);
	if (weights && !is_distortion)
		return refuse(job, weights, "'qos.weights' is only for the metric 'distortion'");
	if (better && !is_distortion && (place >= by_quantities || pf_config_count(better) > 1))
		return refuse(job, better,
			      "'qos.better' is only for the metric 'distortion', "
			      "or as one word for quantities, worst and absolute");
	if (compare && strcmp(metric, "command"))
		return refuse(job, compare, "'qos.compare' is only for the metric 'command'");
	if (!compare && !strcmp(metric, "command"))
		return refuse(job, job->setting, "the metric 'command' needs 'qos.compare'");
	fputs(metric, job->value);
	return true;
}

static bool put_weight(const struct job *job, const config_setting_t *item)
{
	const double weight = pf_config_number(item);

	if (weight < 0)
		return refuse(job, item, "'%s' cannot be negative, as %g is", job->key, weight);
	fprintf(job->value, "%.15g", weight);
	return true;
}

static bool make_weights(const struct job *job)
{
	bool any_counts = false;

	for (unsigned i = 0; i < pf_config_count(job->setting); i++)
		any_counts |= pf_config_number(pf_config_item(job->setting, i)) != 0;
	if (job->setting && !any_counts)
		return refuse(job, job->setting, "'%s' needs a weight above 0", job->key);
	return put_list(job, ' ', put_weight);
}

static bool put_direction(const struct job *job, const config_setting_t *item)
{
	const char *const word = config_setting_get_string(item);

	if (strcmp(word, "higher") && strcmp(word, "lower") && strcmp(word, "neither"))
		return refuse(job, item, "'%s' must be higher, lower or neither, not '%s'",
			      job->key, word);
	fputs(word, job->value);
	return true;
}

static bool make_directions(const struct job *job)
{
	return put_list(job, ' ', put_direction);
}

static bool put_limit(const struct job *job, const config_setting_t *item)
{
	struct pf_limit limit;

	if (pf_config_origin(job->config, item).joined)
		return put_unjoined(job, item);
	if (!pf_limit_parse(&limit, config_setting_get_string(item), job->error))
		return refuse(job, item, "%s", job->error->message);
	fputs(limit.text, job->value);
	return true;
}

static bool make_limits(const struct job *job)
{
	return put_list(job, '\n', put_limit);
}

static bool make_cores(const struct job *job)
{
	if (!job->setting)
		return true;

	const long long cores = config_setting_get_int64(job->setting);

	if (cores < 1 || cores > MOST_CORES)
		return refuse(job, job->setting, "'%s' must be from 1 to %d, not %lld", job->key,
			      MOST_CORES, cores);
	fprintf(job->value, "%lld", cores);
	return true;
}

/* Made in this order, so a recipe may rely on the checks of those above it. */
static const struct recipe {
	const char *name;
	const char *key;
	bool (*make)(const struct job *job);
} recipes[] = {
	{"name", NULL, make_name},
	{"dir", NULL, make_folder},
	{"source_kind", "source", make_source_kind},
	{"source", "source", make_source},
	{"packages", "packages", make_packages},
	{"configure", "configure", make_command},
	{"build", "build", make_command},
	{"run", "run", make_command},
	{"alternatives", "alternatives", pf_make_alternatives},
	{"options", "options", pf_make_options},
	{"prepare", "inputs.prepare", make_command},
	{"train", "inputs.train", make_inputs},
	{"validate", "inputs.validate", make_inputs},
	{"train_args", "inputs.train_args", make_inputs},
	{"validate_args", "inputs.validate_args", make_inputs},
	{"extract", "qos.extract", make_command},
	{"metric", "qos.metric", make_metric},
	{"compare", "qos.compare", make_command},
	{"weights", "qos.weights", make_weights},
	{"better", "qos.better", make_directions},
	{"limits", "qos.limits", make_limits},
	{"cores", "cores", make_cores},
};

static bool make_property(struct pf_property *property, const struct recipe *recipe,
			  const struct pf_config *config, struct pf_error *error)
{
	size_t size;
	const struct job job = {
		.config = config,
		.key = recipe->key,
		.setting = recipe->key ? config_lookup(&config->tree, recipe->key) : NULL,
		.value = open_memstream(&property->value, &size),
		.error = error,
	};

	if (!job.value)
		return pf_out_of_memory(error);
	property->name = recipe->name;

	const bool done = recipe->make(&job);
	const bool written = !ferror(job.value);

	if (fclose(job.value) || !written)
		return pf_out_of_memory(error);
	return done;
}

bool pf_application_read(struct pf_application *application, const char *path,
			 struct pf_error *error)
{
	struct pf_config config;

	if (!pf_config_read(&config, path, NEWEST_FORMAT, keys, error))
		return false;
	*application = (struct pf_application){
		.properties = calloc(ARRAY_SIZE(recipes), sizeof(struct pf_property))};

	bool done = application->properties || pf_out_of_memory(error);

	for (size_t i = 0; done && i < ARRAY_SIZE(recipes); i++)
		done = make_property(&application->properties[application->count++], &recipes[i],
				     &config, error);
	pf_config_free(&config);
	if (!done)
		pf_application_free(application);
	return done;
}

void pf_application_free(struct pf_application *application)
{
	for (size_t i = 0; i < application->count; i++)
		free(application->properties[i].value);
	free(application->properties);
	*application = (struct pf_application){0};
}
