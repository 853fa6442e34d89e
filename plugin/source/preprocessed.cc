/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Under -save-temps or on a build farm, the compiler reads the preprocessor's output.
 * Markers such as
 *
 *	# 12 "src/app.c" 2
 *
 * say where its lines came from.  Those files need not be on this machine.
 */
#include "options.h"
#include "source/source.h"

namespace
{

struct marked_file {
	std::string name; /* as a marker has it */
	std::vector<numbered_line> lines;
};

struct marked_input {
	std::map<std::string, marked_file> files; /* by absolute path */
	bool names_folder;			  /* as -fworking-directory makes it do */
};

} // namespace

static bool read_marker(const std::string &line, unsigned &number, std::string &name)
{
	int name_start = 0;
	unsigned marked;

	if (line.empty() || line[0] != '#' ||
	    sscanf(line.c_str(), "# %u \"%n", &marked, &name_start) != 1 || !name_start)
		return false;
	number = marked;
	name.clear();
	for (size_t i = static_cast<size_t>(name_start); i < line.size() && line[i] != '"'; i++)
		name += line[i] == '\\' ? line[++i] : line[i];
	return true;
}

static marked_input read_input()
{
	marked_input input = {};
	marked_file *current = NULL;
	unsigned number = 0;
	std::string name;

	for (const std::string &line : file_lines(absolute_path(input_name()))) {
		if (!read_marker(line, number, name)) {
			if (current && !line.empty())
				current->lines.push_back({number, line});
			number++;
		} else if (name.size() > 2 && name.compare(name.size() - 2, 2, "//") == 0) {
			input.names_folder = true;
		} else {
			current = &input.files[source_path(name.c_str())];
			current->name = name;
		}
	}
	return input;
}

/* GNU Fortran follows markers in any input. */
static const marked_input &the_input()
{
	static const marked_input input = lang_GNU_Fortran() || option_argument({OPT_fpreprocessed})
						  ? read_input()
						  : marked_input();

	return input;
}

bool is_preprocessed()
{
	return option_argument({OPT_fpreprocessed}) || !the_input().files.empty();
}

bool is_expanded()
{
	return is_preprocessed() && !option_argument({OPT_fdirectives_only});
}

const std::vector<numbered_line> &compiled_lines(const std::string &file)
{
	static const std::vector<numbered_line> none;
	const auto found = the_input().files.find(file);

	return found == the_input().files.end() ? none : found->second.lines;
}

std::string unanchored_name(const std::string &file)
{
	const auto found = the_input().files.find(file);

	if (found == the_input().files.end() || the_input().names_folder ||
	    IS_ABSOLUTE_PATH(found->second.name.c_str()))
		return "";
	return absolute_path(("/" + found->second.name).c_str()).erase(0, 1);
}
