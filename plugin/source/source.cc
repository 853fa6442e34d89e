/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "source/source.h"
#include "options.h"

/* FNV-1a.  Plans store these hashes, so this can never change. */
uint64_t extend_hash(uint64_t hash, const std::string &text)
{
	const uint64_t prime = UINT64_C(0x100000001b3);

	for (const char c : text)
		hash = (hash ^ static_cast<unsigned char>(c)) * prime;
	return (hash ^ ' ') * prime;
}

std::string hexadecimal(uint64_t hash, size_t digits)
{
	char text[17];

	snprintf(text, sizeof(text), "%016" PRIx64, hash ^ (hash << 32));
	return std::string(text, digits);
}

std::string digest(const std::string &text, size_t digits)
{
	return hexadecimal(extend_hash(EMPTY_HASH, text), digits);
}

static std::string tidy_path(const char *directory, const char *path)
{
	const std::string whole =
		directory && !IS_ABSOLUTE_PATH(path) ? std::string(directory) + "/" + path : path;
	std::string tidy;

	for (size_t start = 0, end; start < whole.size(); start = end + 1) {
		end = std::min(whole.find('/', start), whole.size());

		const std::string part = whole.substr(start, end - start);

		if (part == "..")
			tidy.erase(tidy.empty() ? 0 : tidy.rfind('/'));
		else if (!part.empty() && part != ".")
			tidy += "/" + part;
	}
	return tidy;
}

std::string absolute_path(const char *path)
{
	return tidy_path(getpwd(), path);
}

std::string source_path(const char *name)
{
	return tidy_path(get_src_pwd(), name);
}

std::string mapped_path(const std::string &path)
{
	return options.ignore_prefix_map ? path : remap_macro_filename(path.c_str());
}

bool is_regular_file(const std::string &path)
{
	struct stat status;

	return stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode);
}

static std::set<std::string> list_files(bool with_system_headers)
{
	std::set<std::string> files;

	for (unsigned i = 0; i < LINEMAPS_ORDINARY_USED(line_table); i++) {
		const line_map_ordinary *map = LINEMAPS_ORDINARY_MAP_AT(line_table, i);

		if (ORDINARY_MAP_FILE_NAME(map))
			files.insert(source_path(ORDINARY_MAP_FILE_NAME(map)));
	}

	/* Preprocessed text marks a system macro's expansion too, but enters no file for it. */
	for (unsigned i = 0; !with_system_headers && i < LINEMAPS_ORDINARY_USED(line_table); i++) {
		const line_map_ordinary *map = LINEMAPS_ORDINARY_MAP_AT(line_table, i);

		if (map->sysp && map->reason == LC_ENTER)
			files.erase(source_path(ORDINARY_MAP_FILE_NAME(map)));
	}
	return files;
}

std::set<std::string> unit_files()
{
	return list_files(true);
}

std::set<std::string> own_files()
{
	return list_files(false);
}

const char *physical_file(location_t location)
{
	const line_map_ordinary *map = NULL;

	linemap_resolve_location(line_table, location, LRK_MACRO_EXPANSION_POINT, &map);
	if (!map)
		return main_input_filename;

	const location_t includer = linemap_included_from(map);

	while (map != LINEMAPS_ORDINARY_MAP_AT(line_table, 0) &&
	       (map->reason != LC_ENTER || linemap_included_from(map) != includer))
		map--;

	const char *name = ORDINARY_MAP_FILE_NAME(map);

	return name && strcmp(name, input_name()) != 0 ? name : main_input_filename;
}

static std::string read_file(const std::string &path)
{
	struct stat status;
	std::string text;

	/* Opening a pipe for a second time would block. */
	if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode))
		return text;
	if (FILE *stream = fopen(path.c_str(), "rb")) {
		text.resize(static_cast<size_t>(status.st_size));
		text.resize(fread(&text[0], 1, text.size(), stream));
		fclose(stream);
	}
	if (text.compare(0, 3, "\xef\xbb\xbf") == 0)
		text.erase(0, 3);
	return text;
}

const std::vector<std::string> &file_lines(const std::string &file)
{
	static std::map<std::string, std::vector<std::string>> files;
	const auto [entry, is_new] = files.try_emplace(file);

	if (!is_new)
		return entry->second;

	const std::string text = read_file(file);

	for (size_t start = 0, end; start < text.size(); start = end + 1) {
		end = start + strcspn(text.c_str() + start, "\r\n");
		entry->second.push_back(text.substr(start, end - start));
		if (text.compare(end, 2, "\r\n") == 0)
			end++;
	}
	return entry->second;
}

const std::vector<std::string> &source_lines(const std::string &file)
{
	/* A #line may give any number, and the lines before it would all take room. */
	const unsigned most_lines = 1000000;
	static std::map<std::string, std::vector<std::string>> rebuilt;

	if (!file_lines(file).empty())
		return file_lines(file);

	const auto [entry, is_new] = rebuilt.try_emplace(file);
	std::vector<std::string> &lines = entry->second;

	if (!is_new)
		return lines;
	for (const numbered_line &line : compiled_lines(file)) {
		if (!line.number || line.number > most_lines)
			continue;
		if (lines.size() < line.number)
			lines.resize(line.number);
		lines[line.number - 1] += line.text;
	}
	return lines;
}

loop_text text_at(const source_position &position)
{
	return lang_GNU_Fortran() ? fortran_loop_text(position) : c_loop_text(position);
}

std::vector<source_position> statement_starts(const std::string &file)
{
	return lang_GNU_Fortran() ? fortran_statement_starts(file) : c_statement_starts(file);
}
