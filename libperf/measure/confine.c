/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "measure/confine.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/path.h"
#include "measure/landlock.h"
#include "measure/namespace.h"

static bool allow_writable(const struct pf_confinement *confinement, struct pf_error *error)
{
	for (size_t i = 0; i < confinement->writable_count; i++) {
		const int fd = open(confinement->writable[i], O_PATH | O_CLOEXEC);

		if (fd < 0 || !pf_landlock_allow(confinement->rules, fd))
			return pf_fail(error, "cannot allow writing in %s: %s",
				       confinement->writable[i], strerror(errno));
		close(fd);
	}
	return true;
}

bool pf_confinement_prepare(struct pf_confinement *confinement, struct pf_error *error)
{
	const enum pf_barrier barrier = confinement->barrier;

	confinement->rules = -1;
	if (barrier == PF_NO_BARRIER)
		return true;

	/* Beside a namespace, Landlock guards what an automounter adds later. */
	if (barrier == PF_LANDLOCK || pf_landlock_version() >= PF_LANDLOCK_MOVES_FILES) {
		confinement->rules = pf_landlock_open();
		if (confinement->rules < 0)
			return pf_fail(error, "cannot use Landlock: %s", strerror(errno));
		if (!allow_writable(confinement, error))
			return false;
	}
	return barrier == PF_LANDLOCK || pf_namespace_enter(confinement, error);
}

bool pf_confinement_enter(const struct pf_confinement *confinement, struct pf_error *error)
{
	if (confinement->rules < 0)
		return true;

	/* For those who open /dev/stdout again. */
	pf_landlock_allow(confinement->rules, STDOUT_FILENO);
	pf_landlock_allow(confinement->rules, STDERR_FILENO);
	return pf_landlock_enforce(confinement->rules) ||
	       pf_fail(error, "cannot use Landlock: %s", strerror(errno));
}

bool pf_confinement_save(const struct pf_confinement *confinement, struct pf_error *error)
{
	return confinement->barrier != PF_OVERLAYS || pf_namespace_save(confinement, error);
}

/* In a child, since there is no way back from a namespace that turns out to be of no use. */
static bool works(enum pf_barrier barrier, const char *scratch)
{
	const pid_t child = fork();
	int status;

	if (!child) {
		struct pf_confinement confinement = {
			.barrier = barrier,
			.writable = {scratch},
			.writable_count = 1,
			.outside = pf_path_join(scratch, "outside"),
		};
		struct pf_error error;

		_exit(!confinement.outside || !pf_confinement_prepare(&confinement, &error) ||
		      !pf_confinement_enter(&confinement, &error));
	}
	return child > 0 && waitpid(child, &status, 0) == child && !status;
}

enum pf_barrier pf_best_barrier(const char *scratch)
{
	enum pf_barrier barrier = PF_OVERLAYS;

	while (barrier != PF_NO_BARRIER && !works(barrier, scratch))
		barrier--;
	return barrier;
}
