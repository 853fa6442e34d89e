/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "source.h"

/* FNV-1a.  Plans store these hashes, so this can never change. */
uint64_t extend_hash(uint64_t hash, const std::string &text)
{
	const uint64_t prime = UINT64_C(0x100000001b3);

	for (const char c : text)
		hash = (hash ^ static_cast<unsigned char>(c)) * prime;
	return (hash ^ ' ') * prime;
}

std::string absolute_path(const char *path)
{
	const char *directory = IS_ABSOLUTE_PATH(path) ? NULL : getpwd();
	const std::string whole = directory ? std::string(directory) + "/" + path : path;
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

std::set<std::string> unit_files()
{
	std::set<std::string> files;

	for (unsigned i = 0; i < LINEMAPS_ORDINARY_USED(line_table); i++)
		if (const char *name =
			    ORDINARY_MAP_FILE_NAME(LINEMAPS_ORDINARY_MAP_AT(line_table, i)))
			files.insert(absolute_path(name));
	return files;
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

const std::vector<std::string> &source_lines(const std::string &file)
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
