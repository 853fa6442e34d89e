/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "measure/landlock.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdint.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <unistd.h>

/* As in <linux/landlock.h>, which is missing or incomplete on systems whose kernels have it. */
enum {
	CREATE_RULESET = 444,
	ADD_RULE = 445,
	RESTRICT_SELF = 446,

	ASK_VERSION = 1,
	RULE_PATH_BENEATH = 1,

	WRITE_FILE = 1 << 1,
	REMOVE_AND_MAKE = 0x1ff << 4,
	REFER = 1 << 13,
	TRUNCATE = 1 << 14,
};

struct path_beneath {
	uint64_t allowed;
	int32_t fd;
} __attribute__((packed));

int pf_landlock_version(void)
{
	const long version = syscall(CREATE_RULESET, NULL, 0, ASK_VERSION);

	return version < 0 ? 0 : (int)version;
}

static uint64_t all_changes(void)
{
	const int version = pf_landlock_version();

	return WRITE_FILE | REMOVE_AND_MAKE | (version >= PF_LANDLOCK_MOVES_FILES ? REFER : 0U) |
	       (version >= 3 ? TRUNCATE : 0U);
}

static bool add_rule(int rules, int fd, uint64_t allowed)
{
	const struct path_beneath rule = {allowed, fd};

	return !syscall(ADD_RULE, rules, RULE_PATH_BENEATH, &rule, 0);
}

bool pf_landlock_allow(int rules, int fd)
{
	struct stat status;

	return !fstat(fd, &status) &&
	       add_rule(rules, fd,
			all_changes() & (S_ISDIR(status.st_mode) ? ~0U : WRITE_FILE | TRUNCATE));
}

static void allow_writing(int rules, int parent, const char *name)
{
	const int fd = openat(parent, name, O_PATH | O_CLOEXEC);

	if (fd < 0)
		return;
	add_rule(rules, fd, all_changes() & (WRITE_FILE | TRUNCATE));
	close(fd);
}

/* /dev/shm holds ordinary files. */
static void allow_devices(int rules)
{
	DIR *const devices = opendir("/dev");
	const struct dirent *entry;

	if (!devices)
		return;
	while ((entry = readdir(devices)))
		if (entry->d_type != DT_LNK && entry->d_type != DT_BLK && *entry->d_name != '.' &&
		    strcmp(entry->d_name, "shm"))
			allow_writing(rules, dirfd(devices), entry->d_name);
	closedir(devices);
}

int pf_landlock_open(void)
{
	const uint64_t handled = all_changes();
	const int rules = (int)syscall(CREATE_RULESET, &handled, sizeof(handled), 0);

	if (rules >= 0) {
		allow_devices(rules);
		allow_writing(rules, AT_FDCWD, "/proc");
	}
	return rules;
}

bool pf_landlock_enforce(int rules)
{
	return !prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) && !syscall(RESTRICT_SELF, rules, 0);
}
