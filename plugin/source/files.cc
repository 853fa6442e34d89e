/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "source/files.h"
#include "source/site.h"
#include "source/token-site.h"

#include <dirent.h>

static std::string knob_path(const request &wanted)
{
	const pf_text path = pf_knob_path(&wanted.knob);

	return std::string(path.start, path.length);
}

static bool ends_in(const std::string &path, const std::string &end)
{
	return pf_path_ends_in(pf_text_of(path.c_str()), pf_text_of(end.c_str()));
}

static bool knob_names(const request &wanted, const std::string &file)
{
	return pf_knob_names_file(&wanted.knob, pf_text_of(file.c_str()));
}

/* The root folder is "". */
static std::string parent_of(const std::string &path)
{
	const size_t slash = path.rfind('/');

	return slash == std::string::npos ? "" : path.substr(0, slash);
}

/* The folder from which END leads to FILE. */
static std::string top_of(const std::string &file, const std::string &end)
{
	return parent_of(file.substr(0, file.size() - end.size()));
}

/* As with "!(app)/util.c", in a tree that is itself called "app". */
static bool is_excluded_by_mistake(const request &wanted, const std::string &file)
{
	const std::string end = knob_path(wanted);

	if (!ends_in(file, end))
		return false;

	const std::string top = top_of(file, end);

	return is_regular_file(top + "/" + lbasename(top.c_str()) + "/" + end) &&
	       !is_regular_file(parent_of(top) + "/" + end);
}

static bool names_file(const request &wanted, const std::string &file)
{
	const std::string relative = unanchored_name(file);

	return knob_names(wanted, file) || knob_names(wanted, mapped_path(file)) ||
	       is_excluded_by_mistake(wanted, file) ||
	       (!relative.empty() && !is_regular_file(file) &&
		ends_in(knob_path(wanted), relative));
}

const std::vector<std::string> &named_files(const request &wanted)
{
	static const std::set<std::string> files = unit_files();
	static std::map<const request *, std::vector<std::string>> known;
	const auto [entry, is_new] = known.try_emplace(&wanted);

	if (is_new)
		for (const std::string &file : files)
			if (names_file(wanted, file))
				entry->second.push_back(file);
	return entry->second;
}

bool is_in_doubt(const request &wanted, const std::string &file)
{
	const std::string relative = unanchored_name(file), end = knob_path(wanted);
	const bool excludes = wanted.knob.file.start[0] == '!';

	return !relative.empty() && (!ends_in(relative, end) || (excludes && relative == end));
}

bool has_planned_text(const request &wanted, const std::string &file)
{
	for (const source_position &start : statement_starts(file))
		if (have_same_text(wanted.shape, text_shape(start)))
			return true;
	return false;
}

bool is_same_file(const std::string &path, const std::string &other)
{
	struct stat first, second;

	return path == other ||
	       (stat(path.c_str(), &first) == 0 && stat(other.c_str(), &second) == 0 &&
		first.st_dev == second.st_dev && first.st_ino == second.st_ino);
}

static bool has_named_loop(const request &wanted, const std::string &file)
{
	if (!is_regular_file(file))
		return false;
	if (!pf_is_for_loop(&wanted.knob))
		return find_token(wanted, file).statement != NULL;
	if (wanted.shape)
		return has_planned_text(wanted, file);

	const loop_text text = text_at({file, wanted.knob.line, wanted.knob.column});

	return text.hash && !text.lacks_keyword;
}

/* Whether each source of ORIGINAL's kind in its folder is also beside COPY. */
static bool has_same_neighbours(const std::string &original, const std::string &copy)
{
	const char *kind = strrchr(lbasename(original.c_str()), '.');
	DIR *folder = opendir((parent_of(original) + "/").c_str());
	bool same = true;

	for (const dirent *next; same && kind && folder && (next = readdir(folder));) {
		const char *extension = strrchr(next->d_name, '.');

		same = !extension || strcmp(extension, kind) != 0 ||
		       is_regular_file(parent_of(copy) + "/" + next->d_name);
	}
	if (folder)
		closedir(folder);
	return same;
}

/* A knob that was written by hand may well be meant for every copy of a file. */
static bool is_copy_of_tree(const request &wanted, const std::string &outer,
			    const std::string &file)
{
	return file_lines(outer) == file_lines(file) &&
	       (!wanted.shape || has_same_neighbours(outer, file));
}

/*
 * "util.c" is the name of the outermost util.c, for the others have their folders in their
 * names.  But a tree does not reach above the folder that it shares with its plan, and it may
 * be a copy of the tree around it.
 */
static std::string find_outer_rival(const request &wanted, const std::string &file)
{
	const std::string end = knob_path(wanted);
	const std::string plan = wanted.plan ? absolute_path(wanted.plan) : "";

	for (std::string top = top_of(file, end); !top.empty() && plan.rfind(top + "/", 0) != 0;) {
		top = parent_of(top);

		const std::string other = top + "/" + end;

		if (knob_names(wanted, other) && has_named_loop(wanted, other) &&
		    !is_copy_of_tree(wanted, other, file))
			return other;
	}
	return "";
}

/* "app/util.c" also fits the outermost util.c, if the tree is itself called "app". */
static std::string find_inner_rival(const request &wanted, const std::string &file)
{
	const std::string end = knob_path(wanted), top = top_of(file, end);

	for (std::string inner = parent_of(file); inner.size() > top.size();
	     inner = parent_of(inner)) {
		const std::string other = inner + "/" + end;

		if (knob_names(wanted, other) && has_named_loop(wanted, other) &&
		    !is_same_file(other, file))
			return other;
	}
	return "";
}

std::string find_rival(const request &wanted, const std::string &file)
{
	const std::string end = knob_path(wanted);

	if (IS_ABSOLUTE_PATH(end.c_str()) || !ends_in(file, end))
		return "";

	const std::string outer = find_outer_rival(wanted, file);

	return outer.empty() ? find_inner_rival(wanted, file) : outer;
}
