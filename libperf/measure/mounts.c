/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "measure/mounts.h"

#include <mntent.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mount.h>

#include "base/array.h"
#include "base/path.h"

static bool is_among(const char *type, const char *const *types)
{
	while (*types && strcmp(*types, type))
		types++;
	return *types;
}

static struct pf_mount describe(const struct mntent *entry, char *path)
{
	static const char *const local[] = {"ext2", "ext3",  "ext4",	"xfs",	  "btrfs", "zfs",
					    "f2fs", "tmpfs", "overlay", "rootfs", NULL};
	static const char *const kernels[] = {"proc", "autofs", "devpts", "nsfs", NULL};

	return (struct pf_mount){
		.path = path,
		.flags = (hasmntopt(entry, "ro") ? MS_RDONLY : 0UL) |
			 (hasmntopt(entry, "nosuid") ? MS_NOSUID : 0UL) |
			 (hasmntopt(entry, "nodev") ? MS_NODEV : 0UL) |
			 (hasmntopt(entry, "noexec") ? MS_NOEXEC : 0UL),
		.is_local = is_among(entry->mnt_type, local),
		.is_kernels = is_among(entry->mnt_type, kernels),
	};
}

static bool add_mount(struct pf_mounts *mounts, const struct mntent *entry)
{
	struct pf_mount *const covered = pf_mount_at(mounts, entry->mnt_dir);

	if (covered) {
		*covered = describe(entry, covered->path);
		return true;
	}

	struct pf_mount *const items = pf_array_grow(mounts->items, mounts->count, sizeof(*items));

	if (!items)
		return false;
	mounts->items = items;
	items[mounts->count] = describe(entry, strdup(entry->mnt_dir));
	return items[mounts->count++].path;
}

bool pf_mounts_read(struct pf_mounts *mounts)
{
	FILE *const table = setmntent("/proc/self/mounts", "re");
	const struct mntent *entry;
	bool done = table;

	*mounts = (struct pf_mounts){0};
	while (done && (entry = getmntent(table)))
		done = add_mount(mounts, entry);
	if (table)
		endmntent(table);
	return done;
}

void pf_mounts_free(struct pf_mounts *mounts)
{
	for (size_t i = 0; i < mounts->count; i++)
		free(mounts->items[i].path);
	free(mounts->items);
}

struct pf_mount *pf_mount_at(const struct pf_mounts *mounts, const char *path)
{
	for (size_t i = 0; i < mounts->count; i++)
		if (!strcmp(mounts->items[i].path, path))
			return &mounts->items[i];
	return NULL;
}

const struct pf_mount *pf_mount_of(const struct pf_mounts *mounts, const char *path)
{
	const struct pf_mount *deepest = NULL;

	for (size_t i = 0; i < mounts->count; i++) {
		const struct pf_mount *const mount = &mounts->items[i];

		if (pf_path_within(mount->path, path) &&
		    (!deepest || strlen(mount->path) > strlen(deepest->path)))
			deepest = mount;
	}
	return deepest;
}

bool pf_has_mounts_below(const struct pf_mounts *mounts, const char *path)
{
	for (size_t i = 0; i < mounts->count; i++)
		if (strcmp(mounts->items[i].path, path) &&
		    pf_path_below(path, mounts->items[i].path))
			return true;
	return false;
}
