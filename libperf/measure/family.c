/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "measure/family.h"

#include <ctype.h>
#include <dirent.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "base/array.h"

struct process {
	pid_t pid;
	pid_t parent;
	char state;
	uint64_t ticks; /* its own and those of the children it has reaped */
	uint64_t resident_pages;
};

struct process_list {
	struct process *items;
	size_t count;
};

static bool read_process(struct process *process, pid_t pid)
{
	unsigned long user, system, children_user, children_system, pages;
	char path[32], line[1024];
	const char *after_name;
	size_t length;
	FILE *file;

	snprintf(path, sizeof(path), "/proc/%d/stat", pid);
	file = fopen(path, "re");
	if (!file)
		return false;
	length = fread(line, 1, sizeof(line) - 1, file);
	fclose(file);
	line[length] = '\0';

	/* The name may hold anything, parentheses included; proc(5) lists the rest. */
	after_name = strrchr(line, ')');
	if (!after_name || sscanf(after_name,
				  ") %c %d %*s %*s %*s %*s %*s %*s %*s %*s %*s %lu %lu %lu %lu "
				  "%*s %*s %*s %*s %*s %*s %lu",
				  &process->state, &process->parent, &user, &system, &children_user,
				  &children_system, &pages) != 7)
		return false;
	process->pid = pid;
	process->ticks = user + system + children_user + children_system;
	process->resident_pages = pages;
	return true;
}

static bool make_room(struct process_list *list)
{
	struct process *items = pf_array_grow(list->items, list->count, sizeof(*items));

	if (!items)
		return false;
	list->items = items;
	return true;
}

static struct process_list list_processes(void)
{
	struct process_list list = {0};
	DIR *proc = opendir("/proc");
	const struct dirent *entry;

	if (!proc)
		return list;
	while ((entry = readdir(proc)) && make_room(&list))
		if (isdigit((unsigned char)entry->d_name[0]) &&
		    read_process(&list.items[list.count], (pid_t)strtol(entry->d_name, NULL, 10)))
			list.count++;
	closedir(proc);
	return list;
}

/* Moves the children of PARENT up behind the first KNOWN items; returns the new KNOWN. */
static size_t gather_children(struct process_list *list, size_t known, pid_t parent)
{
	for (size_t i = known; i < list->count; i++) {
		struct process child = list->items[i];

		if (child.parent != parent)
			continue;
		list->items[i] = list->items[known];
		list->items[known++] = child;
	}
	return known;
}

static struct process_list list_descendants(pid_t root)
{
	struct process_list list = list_processes();
	size_t known = gather_children(&list, 0, root);

	for (size_t i = 0; i < known; i++)
		known = gather_children(&list, known, list.items[i].pid);
	list.count = known;
	return list;
}

struct pf_family_usage pf_family_usage(void)
{
	struct process_list family = list_descendants(getpid());
	struct pf_family_usage usage = {.processes = family.count};
	uint64_t page_size = (uint64_t)sysconf(_SC_PAGESIZE);
	double ticks_per_second = (double)sysconf(_SC_CLK_TCK);

	for (size_t i = 0; i < family.count; i++) {
		usage.resident_bytes += family.items[i].resident_pages * page_size;
		usage.cpu_seconds += (double)family.items[i].ticks / ticks_per_second;
		usage.running |= family.items[i].state == 'R';
	}
	free(family.items);
	return usage;
}

static bool reap_and_find_survivors(void)
{
	pid_t pid;

	while ((pid = waitpid(-1, NULL, WNOHANG)) > 0)
		;
	return pid == 0;
}

void pf_family_kill(void)
{
	static const struct timespec pause = {.tv_nsec = 1000000};

	/* A process may fork between the listing and the signal, so go round again. */
	while (reap_and_find_survivors()) {
		struct process_list family = list_descendants(getpid());

		for (size_t i = 0; i < family.count; i++)
			kill(family.items[i].pid, SIGKILL);
		free(family.items);
		nanosleep(&pause, NULL);
	}
}

/* All are halted first, or one could fork, or be orphaned, and so get away. */
void pf_family_stop(pid_t root)
{
	struct process_list family = {0};
	size_t halted;

	kill(root, SIGSTOP);
	do {
		halted = family.count;
		free(family.items);
		family = list_descendants(root);
		for (size_t i = 0; i < family.count; i++)
			kill(family.items[i].pid, SIGSTOP);
	} while (family.count != halted);
	while (family.count--)
		kill(family.items[family.count].pid, SIGKILL);
	kill(root, SIGKILL);
	free(family.items);
}

bool pf_process_is_alive(pid_t pid)
{
	struct process process;

	return read_process(&process, pid) && process.state != 'Z';
}
