/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plan/config.h"

#include <stdlib.h>
#include <string.h>

#include "plan/config-clean.h"

static struct pf_origin origin_of_line(const struct pf_config *config, size_t line)
{
	if (line < 1 || line > config->origin_count)
		return (struct pf_origin){.file = config->files, .token = ""};
	return config->origins[line - 1];
}

struct pf_origin pf_config_origin(const struct pf_config *config, const config_setting_t *setting)
{
	return origin_of_line(config, config_setting_source_line(setting));
}

bool pf_config_fail(const struct pf_config *config, const config_setting_t *setting,
		    struct pf_error *error, const char *format, ...)
{
	const struct pf_origin origin = pf_config_origin(config, setting);
	va_list arguments;

	va_start(arguments, format);
	pf_vfail_at(error, origin.file->name, origin.line, format, arguments);
	va_end(arguments);
	return false;
}

static bool parse(struct pf_config *config, const char *clean, struct pf_error *error)
{
	if (config_read_string(&config->tree, clean))
		return true;

	const struct pf_origin at =
		origin_of_line(config, (size_t)config_error_line(&config->tree));
	const char *const cause = config_error_text(&config->tree);

	return pf_fail_at(error, at.file->name, at.line, "%s at '%.*s'", cause, at.token_length,
			  at.token);
}

/* This comes before the keys are checked: a newer format may well have others. */
static bool check_format(const struct pf_config *config, int newest, struct pf_error *error)
{
	const config_setting_t *const setting = config_lookup(&config->tree, "format");

	if (!setting)
		return true;

	const long long format = config_setting_get_int64(setting);

	if (format < 1)
		return pf_config_fail(config, setting, error,
				      "'format' must be a whole number, as in format = %d;",
				      newest);
	if (format > newest)
		return pf_config_fail(config, setting, error,
				      "format %lld needs a newer perforate; "
				      "version " PERFORATE_VERSION " reads up to format %d",
				      format, newest);
	return true;
}

bool pf_config_read(struct pf_config *config, const char *path, int newest_format,
		    const struct pf_key *keys, struct pf_error *error)
{
	char *clean = NULL;

	*config = (struct pf_config){0};
	config_init(&config->tree);

	const bool done = pf_config_clean(config, path, &clean, error) &&
			  parse(config, clean, error) &&
			  check_format(config, newest_format, error) &&
			  pf_config_check(config, config_root_setting(&config->tree), keys, error);

	free(clean);
	if (!done)
		pf_config_free(config);
	return done;
}

void pf_config_free(struct pf_config *config)
{
	while (config->files) {
		struct pf_config_file *const file = config->files;

		config->files = file->next;
		free(file->name);
		free(file->folder);
		free(file->text);
		free(file);
	}
	free(config->origins);
	config_destroy(&config->tree);
}

unsigned pf_config_count(const config_setting_t *list)
{
	if (!list)
		return 0;
	return config_setting_is_list(list) ? (unsigned)config_setting_length(list) : 1;
}

const config_setting_t *pf_config_item(const config_setting_t *list, unsigned index)
{
	return config_setting_is_list(list) ? config_setting_get_elem(list, index) : list;
}

double pf_config_number(const config_setting_t *setting)
{
	if (config_setting_type(setting) == CONFIG_TYPE_FLOAT)
		return config_setting_get_float(setting);
	return (double)config_setting_get_int64(setting);
}

void pf_config_quote(FILE *stream, const char *text)
{
	fputc('"', stream);
	for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
		if (*c == '"' || *c == '\\')
			fprintf(stream, "\\%c", *c);
		else if (*c < ' ')
			fprintf(stream, "\\x%02x", *c);
		else
			fputc(*c, stream);
	}
	fputc('"', stream);
}
