/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "options.h"

extern "C" {
#include "plan/plan.h"
#include "runtime/abi.h"
}

plugin_options options;

static const char *const mode_names[] = {"profile", "count", "switch", "apply", "record", "adapt"};
static bool mode_given, loops_given, levels_given;

const char *plugin_mode_name(plugin_mode mode)
{
	return mode_names[mode];
}

const char *option_argument(std::initializer_list<opt_code> codes)
{
	for (unsigned i = save_decoded_options_count; i-- > 0;) {
		const cl_decoded_option &option = save_decoded_options[i];

		for (const opt_code code : codes)
			if (option.opt_index == code)
				return !option.value ? NULL : option.arg ? option.arg : "";
	}
	return NULL;
}

const char *input_name()
{
	return num_in_fnames ? in_fnames[0] : "";
}

static void read_mode(const char *value)
{
	for (size_t i = 0; i < ARRAY_SIZE(mode_names); i++) {
		if (strcmp(value, mode_names[i]) == 0) {
			options.mode = static_cast<plugin_mode>(i);
			mode_given = true;
			return;
		}
	}
	error_at(UNKNOWN_LOCATION,
		 "perforate: %<mode%> must be profile, count, switch, apply, record or adapt, not "
		 "%qs",
		 value);
}

static bool read_flag(const char *key, const char *value)
{
	if (strcmp(value, "on") != 0 && strcmp(value, "off") != 0)
		error_at(UNKNOWN_LOCATION, "perforate: %qs must be on or off, not %qs", key, value);
	return strcmp(value, "on") == 0;
}

static void read_statements(const char *value)
{
	options.count_statements = read_flag("statements", value);
}

static void read_explain(const char *value)
{
	options.explain = read_flag("explain", value);
}

static void read_prefix_map(const char *value)
{
	options.ignore_prefix_map = !read_flag("prefix-map", value);
}

static void read_kinds(const char *value)
{
	static const std::map<std::string, unsigned> known = {
		{"cap", SWITCH_CAP},
		{"hold", SWITCH_HOLD},
		{"constant", SWITCH_CONSTANT},
		{"call", SWITCH_CALL},
		{"fast-math", SWITCH_FAST_MATH},
		{"all", ~0u},
	};

	for (const char *rest = value; *rest; rest += *rest == ',') {
		const std::string name(rest, strcspn(rest, ","));

		if (known.count(name))
			options.switch_kinds |= known.at(name);
		else
			error_at(UNKNOWN_LOCATION,
				 "perforate: %<kinds%> must list cap, hold, constant, call, "
				 "fast-math "
				 "or all, not %qs",
				 name.c_str());
		rest += name.size();
	}
}

static void read_tally(const char *value)
{
	options.tally = xstrdup(value);
}

static void read_shapes(const char *value)
{
	options.shapes = xstrdup(value);
}

static void read_edits(const char *value)
{
	options.edits = xstrdup(value);
}

static void read_loop(const char *value)
{
	request wanted = {xstrdup(value), {}, NULL, NULL, 0, 0};
	const char *fault = pf_knob_parse(&wanted.knob, pf_text_of(wanted.text));

	loops_given = true;
	if (fault)
		error_at(UNKNOWN_LOCATION, "perforate: malformed knob %qs: %s", value, fault);
	else
		options.requests.push_back(wanted);
}

/* The plan stays in memory for as long as the compiler runs. */
static void add_plan(const char *path, unsigned level)
{
	pf_plan plan;
	pf_error failure;

	if (!pf_plan_read(&plan, path, &failure)) {
		error_at(UNKNOWN_LOCATION, "perforate: %s", failure.message);
		return;
	}
	path = xstrdup(path);
	options.plan_files.insert(options.plan_files.end(), plan.files,
				  plan.files + plan.file_count);
	for (size_t i = 0; i < plan.count; i++) {
		const pf_plan_entry *entry = &plan.entries[i];

		options.requests.push_back(
			{entry->text, entry->knob, entry->shape, path, entry->line, level});
	}
}

static void read_plan(const char *path)
{
	loops_given = true;
	add_plan(path, 0);
}

static void read_level(const char *path)
{
	levels_given = true;
	if (options.levels == PF_MOST_LEVELS)
		error_at(UNKNOWN_LOCATION,
			 "perforate: a build may have %d levels, and %qs is one more",
			 PF_MOST_LEVELS, path);
	else
		add_plan(path, ++options.levels);
}

static void read_argument(const char *key, const char *value)
{
	static const struct {
		const char *key;
		void (*read)(const char *value);
	} arguments[] = {
		{"mode", read_mode},	   {"loop", read_loop},
		{"plan", read_plan},	   {"statements", read_statements},
		{"explain", read_explain}, {"tally", read_tally},
		{"level", read_level},	   {"prefix-map", read_prefix_map},
		{"shapes", read_shapes},   {"kinds", read_kinds},
		{"edits", read_edits},
	};

	for (const auto &argument : arguments) {
		if (strcmp(key, argument.key) != 0)
			continue;
		if (value && *value)
			argument.read(value);
		else
			error_at(UNKNOWN_LOCATION, "perforate: %qs needs a value", key);
		return;
	}
	error_at(UNKNOWN_LOCATION,
		 "perforate: unknown argument %qs; the known ones are mode, loop, plan, level, "
		 "kinds, statements, explain, prefix-map, shapes, tally and edits",
		 key);
}

static bool starts_with_key(const char *text)
{
	const size_t length = strspn(text, "abcdefghijklmnopqrstuvwxyz-");

	return length && text[length] == '=';
}

/* A value runs up to the next KEY=, so paths may hold blanks. */
static void read_environment(const char *cursor)
{
	static const char blanks[] = " \t\r\n";

	while (*(cursor += strspn(cursor, blanks))) {
		const char *start = cursor, *end;

		do {
			end = cursor + strcspn(cursor, blanks);
			cursor = end + strspn(end, blanks);
		} while (*cursor && !starts_with_key(cursor));

		const std::string argument(start, end);
		const size_t equals = argument.find('=');

		read_argument(argument.substr(0, equals).c_str(),
			      equals == std::string::npos ? NULL : argument.c_str() + equals + 1);
	}
}

/* The flags, and then PERFORATE_ARGS, each choose a mode; the later choice stands. */
static void settle_mode()
{
	if (loops_given && (levels_given || (mode_given && options.mode != MODE_APPLY)))
		error_at(UNKNOWN_LOCATION,
			 "perforate: %<loop%> and %<plan%> belong to %<mode=apply%>, not "
			 "%<mode=%s%>",
			 plugin_mode_name(levels_given ? MODE_ADAPT : options.mode));
	else if (levels_given && mode_given && options.mode != MODE_ADAPT)
		error_at(UNKNOWN_LOCATION,
			 "perforate: %<level%> belongs to %<mode=adapt%>, not %<mode=%s%>",
			 plugin_mode_name(options.mode));
	if (loops_given || levels_given)
		options.mode = loops_given ? MODE_APPLY : MODE_ADAPT;
	if (options.mode != MODE_ADAPT)
		options.levels = 0;
	options.requests.erase(std::remove_if(options.requests.begin(), options.requests.end(),
					      [](const request &wanted) {
						      return options.mode != (wanted.level
										      ? MODE_ADAPT
										      : MODE_APPLY);
					      }),
			       options.requests.end());
	mode_given = loops_given = levels_given = false;
}

void read_options(const plugin_name_args *plugin)
{
	for (int i = 0; i < plugin->argc; i++)
		read_argument(plugin->argv[i].key, plugin->argv[i].value);
	settle_mode();
	if (const char *arguments = getenv("PERFORATE_ARGS"))
		read_environment(arguments);
	settle_mode();

	if (options.count_statements && options.mode != MODE_SWITCH && options.mode != MODE_COUNT)
		error_at(UNKNOWN_LOCATION, "perforate: %<statements=on%> needs %<mode=switch%>");
	if (options.edits && options.mode != MODE_APPLY)
		error_at(UNKNOWN_LOCATION, "perforate: %<edits%> needs %<loop%> or %<plan%>");
	if (options.mode == MODE_COUNT)
		options.count_statements = true;
}
