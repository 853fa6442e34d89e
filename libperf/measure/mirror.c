/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "measure/mirror.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/path.h"

struct mirror {
	const struct pf_mirror_options *options;
	struct pf_error *error;
	const char *top;
	struct stat logs[2];
	uint64_t bytes;
	uint64_t files;
};

/* The tree being copied; following a link out of it starts another. */
struct tree {
	const char *root; /* canonical */
	const struct tree *outer;
};

static bool mirror_entry(struct mirror *mirror, const struct tree *tree, const char *source,
			 const char *copy);

static bool failed(struct mirror *mirror, const char *action, const char *path)
{
	return pf_fail(mirror->error, "cannot %s %s: %s", action, path, strerror(errno));
}

static bool join(char path[PATH_MAX], const char *directory, const char *name)
{
	if (snprintf(path, PATH_MAX, "%s/%s", directory, name) < PATH_MAX)
		return true;
	errno = ENAMETOOLONG;
	return false;
}

static const char *next_name(DIR *directory)
{
	const struct dirent *entry;

	while ((entry = readdir(directory)))
		if (strcmp(entry->d_name, ".") && strcmp(entry->d_name, ".."))
			return entry->d_name;
	return NULL;
}

static bool remove_at(int parent, const char *name)
{
	bool emptied = true;
	const char *child;
	DIR *directory;

	if (!unlinkat(parent, name, 0) || errno == ENOENT)
		return true;
	if (errno != EISDIR)
		return false;
	fchmodat(parent, name, S_IRWXU, 0);
	directory = fdopendir(openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW));
	if (!directory)
		return false;
	while (emptied && (child = next_name(directory)))
		emptied = remove_at(dirfd(directory), child);
	closedir(directory);
	return emptied && !unlinkat(parent, name, AT_REMOVEDIR);
}

bool pf_remove_tree(const char *path, struct pf_error *error)
{
	return remove_at(AT_FDCWD, path) ||
	       pf_fail(error, "cannot remove %s: %s", path, strerror(errno));
}

static bool copy_contents(int from, int to)
{
	ssize_t sent;

	while ((sent = sendfile(to, from, NULL, 1 << 30)) > 0)
		;
	return sent == 0;
}

static bool copy_file(struct mirror *mirror, const char *source, const struct stat *status,
		      const char *copy, mode_t mode)
{
	const struct timespec times[2] = {status->st_atim, status->st_mtim};
	int from = open(source, O_RDONLY), to;
	bool copied;

	if (from < 0)
		return failed(mirror, "read", source);
	to = open(copy, O_WRONLY | O_CREAT | O_EXCL, S_IRUSR | S_IWUSR);
	copied = to >= 0 && copy_contents(from, to) && !fchmod(to, mode) && !futimens(to, times);
	if (to >= 0 && close(to))
		copied = false;
	if (!copied)
		failed(mirror, "write", copy);
	close(from);
	return copied;
}

static bool is_our_log(const struct mirror *mirror, const struct stat *status)
{
	for (size_t i = 0; i < 2; i++)
		if (mirror->logs[i].st_dev == status->st_dev &&
		    mirror->logs[i].st_ino == status->st_ino)
			return true;
	return false;
}

static bool mirror_file(struct mirror *mirror, const char *source, const struct stat *status,
			const char *copy)
{
	const struct pf_mirror_options *options = mirror->options;
	mode_t mode = (status->st_mode & ACCESSPERMS) | S_IRUSR | S_IWUSR;
	struct stat old;

	mirror->bytes += (uint64_t)status->st_size;
	mirror->files++;
	if (options->max_bytes && mirror->bytes > options->max_bytes)
		return pf_fail(mirror->error, "%s holds more than %llu MiB", mirror->top,
			       (unsigned long long)options->max_bytes >> 20);
	if (options->max_files && mirror->files > options->max_files)
		return pf_fail(mirror->error, "%s holds more than %llu files", mirror->top,
			       (unsigned long long)options->max_files);

	if (!lstat(copy, &old) && old.st_mode == (S_IFREG | mode) &&
	    old.st_size == status->st_size && old.st_mtim.tv_sec == status->st_mtim.tv_sec &&
	    old.st_mtim.tv_nsec == status->st_mtim.tv_nsec)
		return true;
	return pf_remove_tree(copy, mirror->error) && copy_file(mirror, source, status, copy, mode);
}

static bool is_skipped_name(const struct pf_mirror_options *options, const char *name)
{
	for (size_t i = 0; i < options->skipped_count; i++)
		if (!strcmp(name, options->skipped_names[i]))
			return true;
	return false;
}

static bool holds_marker(const struct pf_mirror_options *options, const char *directory)
{
	char path[PATH_MAX];

	for (size_t i = 0; i < options->marker_count; i++)
		if (join(path, directory, options->markers[i]) && !access(path, F_OK))
			return true;
	return false;
}

/* Mirrors each name that LISTED, which is SOURCE or COPY, holds and the other may not. */
static bool mirror_names(struct mirror *mirror, const struct tree *tree, const char *source,
			 const char *copy, const char *listed)
{
	char source_child[PATH_MAX], copy_child[PATH_MAX];
	DIR *directory = opendir(listed);
	struct stat status;
	const char *name;
	bool done = true;

	if (!directory)
		return failed(mirror, "read", listed);
	while (done && (name = next_name(directory))) {
		if (!join(source_child, source, name) || !join(copy_child, copy, name))
			done = failed(mirror, "copy a file in", source);
		else if (is_skipped_name(mirror->options, name) || lstat(source_child, &status))
			done = pf_remove_tree(copy_child, mirror->error);
		else if (listed == source)
			done = mirror_entry(mirror, tree, source_child, copy_child);
	}
	closedir(directory);
	return done;
}

static bool mirror_directory(struct mirror *mirror, const struct tree *tree, const char *source,
			     const char *copy)
{
	struct stat old;

	if (lstat(copy, &old) || !S_ISDIR(old.st_mode) || (old.st_mode & S_IRWXU) != S_IRWXU) {
		if (!pf_remove_tree(copy, mirror->error))
			return false;
		if (mkdir(copy, ACCESSPERMS))
			return failed(mirror, "create", copy);
	}
	return mirror_names(mirror, tree, source, copy, copy) &&
	       mirror_names(mirror, tree, source, copy, source);
}

static bool make_link(struct mirror *mirror, const char *target, const char *copy)
{
	return pf_remove_tree(copy, mirror->error) &&
	       (!symlink(target, copy) || failed(mirror, "create", copy));
}

/* LINK and TARGET are both relative to the root of the tree. */
static bool make_relative_link(struct mirror *mirror, const char *link, const char *target,
			       const char *copy)
{
	char relative[3 * PATH_MAX];
	char *end = relative;

	while ((link = strchr(link + 1, '/')))
		end = stpcpy(end, "../");
	strcpy(end, target);
	return make_link(mirror, relative, copy);
}

static bool encloses_a_tree(const char *path, const struct tree *tree)
{
	for (; tree; tree = tree->outer)
		if (pf_path_within(path, tree->root))
			return true;
	return false;
}

static bool mirror_link(struct mirror *mirror, const struct tree *tree, const char *source,
			const char *copy)
{
	char target[PATH_MAX];
	const struct tree other = {target, tree};
	const bool as_it_is = mirror->options->keeps_links;
	const bool dangling = as_it_is || !realpath(source, target);

	if (dangling) {
		ssize_t length = readlink(source, target, sizeof(target) - 1);

		if (length < 0)
			return failed(mirror, "read", source);
		target[length] = '\0';
		/* The build may be about to make its target. */
		if (as_it_is || target[0] != '/')
			return make_link(mirror, target, copy);
	}
	if (pf_path_within(tree->root, target))
		return make_relative_link(mirror, pf_path_within(tree->root, source),
					  pf_path_within(tree->root, target), copy);
	if (dangling || encloses_a_tree(target, tree))
		return pf_remove_tree(copy, mirror->error);
	return mirror_entry(mirror, &other, target, copy);
}

static bool mirror_entry(struct mirror *mirror, const struct tree *tree, const char *source,
			 const char *copy)
{
	struct stat status;

	if (lstat(source, &status))
		return failed(mirror, "read", source);
	if (S_ISLNK(status.st_mode))
		return mirror_link(mirror, tree, source, copy);
	if (S_ISDIR(status.st_mode) && !holds_marker(mirror->options, source))
		return mirror_directory(mirror, tree, source, copy);
	if (S_ISREG(status.st_mode) && !is_our_log(mirror, &status))
		return mirror_file(mirror, source, &status, copy);
	return pf_remove_tree(copy, mirror->error);
}

bool pf_mirror(const char *source, const char *copy, const struct pf_mirror_options *options,
	       struct pf_error *error)
{
	struct mirror mirror = {.options = options, .error = error, .top = source};
	char root[PATH_MAX];
	const struct tree tree = {root, NULL};

	if (!realpath(source, root))
		return failed(&mirror, "read", source);
	fstat(STDOUT_FILENO, &mirror.logs[0]);
	fstat(STDERR_FILENO, &mirror.logs[1]);
	return mirror_entry(&mirror, &tree, root, copy);
}
