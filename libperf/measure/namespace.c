/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * 1. Each writable folder is bound onto itself, and so is a mount of its own.
 * 2. Every mount that was there before is made read-only.
 * 3. Overlays cover them.  Without root, an overlay cannot cover a folder that has mounts below
 *    it, so there each subfolder gets its own.  Their upper layers are in a tmpfs, since a
 *    network's file system cannot hold one.
 * 4. What the overlays hide is bound back on top: the writable folders, and sockets.
 */
#include "measure/namespace.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/array.h"
#include "base/path.h"
#include "measure/landlock.h"
#include "measure/mirror.h"
#include "measure/mounts.h"

/* Each costs every run a fraction of a millisecond.  What is left over stays read-only. */
#define MOST_OVERLAYS 256
#define MOST_SOCKETS 128

struct path {
	char text[PATH_MAX];
};

struct builder {
	const struct pf_confinement *confinement;
	struct pf_mounts mounts;
	int layers; /* the tmpfs */
	unsigned overlays;
	struct binding {
		int fd;
		char *path;
	} bindings[PF_MOST_WRITABLE + MOST_SOCKETS];
	size_t binding_count;
	struct pf_error *error;
};

static bool failed(struct pf_error *error, const char *action, const char *path)
{
	return pf_fail(error, "cannot confine the run: %s %s: %s", action, path, strerror(errno));
}

/* One that is too long is empty, and so names nothing. */
static struct path path_of(const char *start, const char *end)
{
	struct path path;

	if (snprintf(path.text, sizeof(path.text), "%s%s", start, end) >= PATH_MAX)
		*path.text = '\0';
	return path;
}

/* It has no comma or colon, which an overlay's options cannot hold, and no mount hides it. */
static struct path path_of_fd(int fd)
{
	struct path path;

	snprintf(path.text, sizeof(path.text), "/proc/self/fd/%d", fd);
	return path;
}

static bool write_text(const char *path, const char *text)
{
	FILE *const file = fopen(path, "we");

	return file && (fputs(text, file) >= 0) & !fclose(file);
}

static bool map_to_itself(const char *path, unsigned id)
{
	char line[32];

	snprintf(line, sizeof(line), "%u %u 1", id, id);
	return write_text(path, line);
}

/* In a user namespace, root would lose its way into other users' folders. */
static bool unshare_mounts(void)
{
	const uid_t user = geteuid();
	const gid_t group = getegid();

	return !unshare(CLONE_NEWNS) || (!unshare(CLONE_NEWUSER | CLONE_NEWNS) &&
					 map_to_itself("/proc/self/uid_map", user) &&
					 write_text("/proc/self/setgroups", "deny") &&
					 map_to_itself("/proc/self/gid_map", group));
}

static bool is_writable(const struct builder *builder, const char *path)
{
	for (size_t i = 0; i < builder->confinement->writable_count; i++)
		if (pf_path_within(builder->confinement->writable[i], path))
			return true;
	return false;
}

static bool note_binding(struct builder *builder, const char *path)
{
	const struct binding binding = {open(path, O_PATH | O_CLOEXEC), strdup(path)};

	builder->bindings[builder->binding_count++] = binding;
	return binding.fd >= 0 && binding.path;
}

/* Bound back by itself, such a folder would hide what was mounted in it through the other. */
static bool is_in_another(const struct pf_confinement *confinement, size_t which)
{
	const char *const path = confinement->writable[which];

	for (size_t i = 0; i < confinement->writable_count; i++)
		if (pf_path_within(confinement->writable[i], path) &&
		    (strcmp(confinement->writable[i], path) || which > i))
			return true;
	return false;
}

static bool bind_writable(struct builder *builder)
{
	for (size_t i = 0; i < builder->confinement->writable_count; i++) {
		const char *const path = builder->confinement->writable[i];

		if (is_in_another(builder->confinement, i))
			continue;
		if (mount(path, path, NULL, MS_BIND | MS_REC, NULL) || !note_binding(builder, path))
			return failed(builder->error, "binding", path);
	}
	return true;
}

static bool is_open_to_change(const struct builder *builder, const struct pf_mount *each)
{
	return !(each->flags & MS_RDONLY) && !each->is_kernels && !is_writable(builder, each->path);
}

static bool make_read_only(const struct builder *builder)
{
	for (size_t i = 0; i < builder->mounts.count; i++) {
		const struct pf_mount *const each = &builder->mounts.items[i];
		const unsigned long flags = each->flags | MS_REMOUNT | MS_BIND | MS_RDONLY;

		/* What we cannot reach, or another mount hides, the command cannot reach either. */
		if (is_open_to_change(builder, each) &&
		    mount(NULL, each->path, NULL, flags, NULL) && errno != EACCES &&
		    errno != ENOENT && errno != EINVAL && errno != ESTALE)
			return failed(builder->error, "protecting", each->path);
	}
	return true;
}

/* No connection passes through an overlay, and names of users may be looked up by one. */
static void note_sockets(struct builder *builder)
{
	const size_t most = builder->binding_count + MOST_SOCKETS;
	FILE *const table = fopen("/proc/net/unix", "re");
	char line[256];

	while (table && builder->binding_count < most && fgets(line, sizeof(line), table)) {
		char *const path = strstr(line, " /");
		unsigned flags;

		/* Only those that listen have a flag. */
		if (path && sscanf(line, "%*s %*s %*s %x", &flags) == 1 && flags &&
		    !pf_path_within("/run", strtok(path + 1, "\n")))
			note_binding(builder, path + 1);
	}
	if (table)
		fclose(table);
}

/* Opens PATH below the directory PARENT, and makes whatever of it is missing. */
static int open_made(int parent, struct path path)
{
	for (char *slash = path.text; (slash = strchr(slash + 1, '/')); *slash = '/') {
		*slash = '\0';
		mkdirat(parent, path.text, ACCESSPERMS);
	}
	mkdirat(parent, path.text, ACCESSPERMS);
	return openat(parent, path.text, O_PATH | O_DIRECTORY | O_CLOEXEC);
}

static void mount_overlay(struct builder *builder, const char *path)
{
	const int lower = open(path, O_PATH | O_DIRECTORY | O_CLOEXEC);
	const int upper = open_made(builder->layers, path_of("upper", path));
	const int work = open_made(builder->layers, path_of("work", path));
	char options[128];
	struct stat status;

	/* The top of an overlay looks as that of its upper layer does. */
	if (!fstat(lower, &status))
		chmod(path_of_fd(upper).text, (status.st_mode & ALLPERMS) | S_IRWXU);
	snprintf(options, sizeof(options),
		 "lowerdir=/proc/self/fd/%d,upperdir=/proc/self/fd/%d,workdir=/proc/self/fd/%d",
		 lower, upper, work);
	if (!mount("overlay", path, "overlay", 0, options)) {
		const int top = open(path, O_PATH | O_CLOEXEC);

		builder->overlays++;
		if (builder->confinement->rules >= 0)
			pf_landlock_allow(builder->confinement->rules, top);
		close(top);
	}
	close(lower);
	close(upper);
	close(work);
}

static void cover(struct builder *builder, const char *path)
{
	if (builder->overlays == MOST_OVERLAYS || is_writable(builder, path) ||
	    pf_path_within("/run", path) || pf_path_within("/sys", path))
		return;
	if (!pf_has_mounts_below(&builder->mounts, path)) {
		mount_overlay(builder, path);
		return;
	}

	DIR *const directory = opendir(path);
	const struct dirent *entry;

	while (directory && (entry = readdir(directory))) {
		if (entry->d_type != DT_DIR || !strcmp(entry->d_name, ".") ||
		    !strcmp(entry->d_name, ".."))
			continue;

		char *const child = pf_path_join(path, entry->d_name);

		if (child && !pf_mount_at(&builder->mounts, child))
			cover(builder, child);
		free(child);
	}
	if (directory)
		closedir(directory);
}

/* An overlay asks its file server for figures, so only those that are in use anyway get one. */
static bool deserves_overlay(const struct builder *builder, const struct pf_mount *each)
{
	const char *const home = getenv("HOME");

	return is_open_to_change(builder, each) &&
	       (each->is_local || (home && each == pf_mount_of(&builder->mounts, home)) ||
		each == pf_mount_of(&builder->mounts, builder->confinement->outside));
}

static struct path layers_of(const struct pf_confinement *confinement)
{
	return path_of(confinement->outside, ".layers");
}

static bool copy_layer(const char *source, const char *copy, struct pf_error *error)
{
	return pf_mirror(source, copy, &(struct pf_mirror_options){.keeps_links = true}, error);
}

/*
 * Without root, an overlay cannot copy up another user's folder to make room for a file in it.
 * So those that are likely to be needed are made beforehand.
 */
static const char *likely_folder(const struct pf_confinement *confinement, unsigned number)
{
	const char *const folders[] = {"/var/tmp", confinement->writable[0], getenv("HOME")};

	return geteuid() && number < ARRAY_SIZE(folders) ? folders[number] : NULL;
}

static bool mount_layers(struct builder *builder)
{
	const char *const outside = builder->confinement->outside;
	const struct path layers = layers_of(builder->confinement);

	mkdir(layers.text, S_IRWXU);
	if (mount("tmpfs", layers.text, "tmpfs", 0, "mode=700") ||
	    (builder->layers = open(layers.text, O_PATH | O_CLOEXEC)) < 0)
		return failed(builder->error, "mounting", layers.text);
	return access(outside, F_OK) ||
	       copy_layer(outside, path_of(layers.text, "/upper").text, builder->error);
}

static bool add_overlays(struct builder *builder)
{
	const size_t folders = builder->binding_count;
	const char *folder;

	if (!mount_layers(builder))
		return false;
	for (unsigned i = 0; (folder = likely_folder(builder->confinement, i)); i++)
		if (!access(folder, W_OK))
			close(open_made(builder->layers, path_of("upper", folder)));
	note_sockets(builder);
	for (size_t i = 0; i < builder->mounts.count; i++)
		if (deserves_overlay(builder, &builder->mounts.items[i]))
			cover(builder, builder->mounts.items[i].path);
	if (!builder->overlays)
		return failed(builder->error, "mounting", "overlays");

	for (size_t i = 0; i < builder->binding_count; i++) {
		const struct binding *const binding = &builder->bindings[i];

		if (mount(path_of_fd(binding->fd).text, binding->path, NULL, MS_BIND | MS_REC,
			  NULL) &&
		    i < folders)
			return failed(builder->error, "binding", binding->path);
	}
	return true;
}

bool pf_namespace_enter(const struct pf_confinement *confinement, struct pf_error *error)
{
	/* A mount that arrives later is writable, so none may unless Landlock guards it. */
	const unsigned long propagation = confinement->rules >= 0 ? MS_SLAVE : MS_PRIVATE;
	struct builder builder = {.confinement = confinement, .layers = -1, .error = error};

	if (!unshare_mounts() || mount(NULL, "/", NULL, MS_REC | propagation, NULL))
		return failed(error, "making", "a mount namespace");

	const bool done = (pf_mounts_read(&builder.mounts) || failed(error, "listing", "mounts")) &&
			  bind_writable(&builder) && make_read_only(&builder) &&
			  (confinement->barrier != PF_OVERLAYS || add_overlays(&builder));

	for (size_t i = 0; i < builder.binding_count; i++) {
		close(builder.bindings[i].fd);
		free(builder.bindings[i].path);
	}
	close(builder.layers);
	pf_mounts_free(&builder.mounts);
	return done;
}

/* Most overlays got nothing, and their folders are not worth the disk's time. */
static void drop_empty_folders(const char *path)
{
	DIR *const directory = opendir(path);
	const struct dirent *entry;

	while (directory && (entry = readdir(directory)))
		unlinkat(dirfd(directory), entry->d_name, AT_REMOVEDIR);
	if (directory)
		closedir(directory);
}

bool pf_namespace_save(const struct pf_confinement *confinement, struct pf_error *error)
{
	const struct path upper = path_of(layers_of(confinement).text, "/upper");
	const char *folder;

	for (unsigned i = 0; (folder = likely_folder(confinement, i)); i++)
		for (struct path path = path_of(upper.text, folder);
		     strlen(path.text) > strlen(upper.text) && !rmdir(path.text);)
			*strrchr(path.text, '/') = '\0';
	drop_empty_folders(upper.text);
	return copy_layer(upper.text, confinement->outside, error);
}
