/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Finds the profiles in a directory. */
#include "measure/profile.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "base/path.h"
#include "measure/profile-file.h"

static int is_profile(const struct dirent *entry)
{
	return !fnmatch("*.profile", entry->d_name, FNM_PERIOD);
}

static bool read_files(struct pf_profile *profile, const char *directory,
		       struct dirent *const *entries, size_t count, struct pf_error *error)
{
	struct pf_profile_process *const processes = calloc(count, sizeof(*processes));
	bool done = true;

	if (!processes)
		return pf_out_of_memory(error);
	for (size_t i = 0; done && i < count; i++) {
		char *const path = pf_path_join(directory, entries[i]->d_name);

		done = path ? pf_profile_read_file(profile, path, &processes[i], error)
			    : pf_out_of_memory(error);
		free(path);
	}
	if (done)
		pf_profile_finish(profile, processes, count);
	else
		pf_profile_free(profile);
	free(processes);
	return done;
}

bool pf_profile_read(struct pf_profile *profile, const char *directory, struct pf_error *error)
{
	struct dirent **entries;
	const int count = scandir(directory, &entries, is_profile, alphasort);
	bool done;

	*profile = (struct pf_profile){0};
	if (count < 0)
		return pf_fail(error, "%s: %s", directory, strerror(errno));
	if (count)
		done = read_files(profile, directory, entries, (size_t)count, error);
	else
		done = pf_fail(error,
			       "%s holds no *.profile file: the program was not compiled with the "
			       "plugin, or none of the code that was has run, or it was killed or "
			       "left through _exit(), or PERFORATE_OUT named another directory",
			       directory);
	for (int i = 0; i < count; i++)
		free(entries[i]);
	free(entries);
	return done;
}
