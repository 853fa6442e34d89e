/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * perforate-hook.so, which every process of a build preloads.
 *
 * In GCC's cc1, cc1plus and f951 it gives way to $PERFORATE_BUILD_WRAPPER, which adds the plugin.
 * That reaches a compiler whatever it is called and wherever it is.  COMPILER_PATH would not: a
 * GCC that has been moved from its configured prefix looks in its own folders first.
 *
 * In all other programs it puts our variables back into the environment of each child, since
 * tools such as SCons start their commands without any.  That may happen after vfork(), and so
 * takes no memory but the stack's.
 */
#include <dlfcn.h>
#include <errno.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

#include "base/array.h"

#define MOST_KEPT 32

/* One call of a function that starts a program. */
struct launch {
	enum {
		EXECVE,
		EXECVPE,
		SPAWN,
		SPAWNP,
		SYSTEM,
		POPEN
	} function;
	const char *command;
	char *const *argv;
	pid_t *child;
	const posix_spawn_file_actions_t *actions;
	const posix_spawnattr_t *attributes;
	const char *mode;
	FILE *stream;
};

static struct {
	__typeof__(execve) *execve, *execvpe;
	__typeof__(posix_spawn) *spawn, *spawnp;
	__typeof__(system) *system;
	__typeof__(popen) *popen;
} next;

/* As NAME=VALUE. */
static char *kept[MOST_KEPT + 1];
static size_t kept_count;

/* LD_PRELOAD cannot hold a blank, so it has only our name, and LD_LIBRARY_PATH our folder. */
static const char *folder;

static bool starts_with(const char *text, const char *start)
{
	return !strncmp(text, start, strlen(start));
}

static bool is_ours(const char *setting)
{
	return starts_with(setting, "PERFORATE_BUILD_") || starts_with(setting, "PERFORATE_OUT=") ||
	       starts_with(setting, "CCACHE_DISABLE=") || starts_with(setting, "TMPDIR=");
}

static size_t length_of(char *const *list)
{
	size_t length = 0;

	while (list && list[length])
		length++;
	return length;
}

/* The place of the variable that SETTING sets, or else the list's end. */
static char **find(char **environment, const char *setting)
{
	const size_t length = strcspn(setting, "=") + 1;

	while (*environment && strncmp(*environment, setting, length))
		environment++;
	return environment;
}

/* Another library's constructor may start a program before ours has run. */
static void prepare(void)
{
	if (next.execve)
		return;
	next.execve = dlsym(RTLD_NEXT, "execve");
	next.execvpe = dlsym(RTLD_NEXT, "execvpe");
	next.spawn = dlsym(RTLD_NEXT, "posix_spawn");
	next.spawnp = dlsym(RTLD_NEXT, "posix_spawnp");
	next.system = dlsym(RTLD_NEXT, "system");
	next.popen = dlsym(RTLD_NEXT, "popen");

	/* Copies, since a program that changes its title writes over these. */
	for (char **setting = environ; setting && *setting && kept_count < MOST_KEPT; setting++)
		if (is_ours(*setting) && (kept[kept_count] = strdup(*setting)))
			kept_count++;

	const char *const hook = *find(kept, "PERFORATE_BUILD_HOOK=");

	folder = hook ? strchr(hook, '=') + 1 : NULL;
}

static bool has_item(const char *setting, const char *item)
{
	for (const char *at = setting; (at = strstr(at + 1, item));)
		if (strchr("=: ", at[-1]) && strchr(": ", at[strlen(item)]))
			return true;
	return false;
}

/* Adds ITEM to the list in the variable NAME, by way of BUFFER.  False if it was there. */
static bool add_item(char **environment, const char *name, const char *item, char *buffer)
{
	char **const place = find(environment, name);

	if (*place && has_item(*place, item))
		return false;

	char *end = stpcpy(buffer, *place ? *place : name);

	if (end[-1] != '=')
		*end++ = ':';
	strcpy(end, item);
	*place = buffer;
	return true;
}

static size_t room_for(char **environment, const char *name, const char *item)
{
	const char *const setting = *find(environment, name);

	return strlen(setting ? setting : name) + strlen(item) + 2;
}

/* system() and popen() take no environment, so the process's own is exchanged meanwhile. */
static int call_shell(struct launch *launch, char *const *environment)
{
	char **const own = environ;
	const bool differs = environment != own;
	int result = 0;

	if (differs)
		environ = (char **)environment;
	if (launch->function == SYSTEM)
		result = next.system(launch->command);
	else
		launch->stream = next.popen(launch->command, launch->mode);
	if (differs)
		environ = own;
	return result;
}

static int call(struct launch *launch, char *const *environment)
{
	switch (launch->function) {
	case EXECVE:
		return next.execve(launch->command, launch->argv, environment);
	case EXECVPE:
		return next.execvpe(launch->command, launch->argv, environment);
	case SPAWN:
	case SPAWNP:
		return (launch->function == SPAWN ? next.spawn : next.spawnp)(
			launch->child, launch->command, launch->actions, launch->attributes,
			launch->argv, environment);
	default:
		return call_shell(launch, environment);
	}
}

static int start(struct launch *launch, char *const *given)
{
	static const char preload[] = "LD_PRELOAD=", path[] = "LD_LIBRARY_PATH=";
	static const char name[] = "perforate-hook.so";

	prepare();
	if (!folder)
		return call(launch, given);

	const size_t length = length_of(given);
	char *environment[length + MOST_KEPT + 3];
	bool is_changed = false;

	for (size_t i = 0; i < ARRAY_SIZE(environment); i++)
		environment[i] = i < length ? given[i] : NULL;
	for (size_t i = 0; i < kept_count; i++) {
		char **const place = find(environment, kept[i]);

		is_changed |= !*place;
		if (!*place)
			*place = kept[i];
	}

	char preloads[room_for(environment, preload, name)];
	char folders[room_for(environment, path, folder)];

	is_changed |= add_item(environment, preload, name, preloads);
	is_changed |= add_item(environment, path, folder, folders);
	return call(launch, is_changed ? environment : given);
}

int execve(const char *path, char *const argv[], char *const environment[])
{
	return start(&(struct launch){.function = EXECVE, .command = path, .argv = argv},
		     environment);
}

int execvpe(const char *file, char *const argv[], char *const environment[])
{
	return start(&(struct launch){.function = EXECVPE, .command = file, .argv = argv},
		     environment);
}

/* The C library's own versions of these would not come through the two above. */
int execv(const char *path, char *const argv[])
{
	return execve(path, argv, environ);
}

int execvp(const char *file, char *const argv[])
{
	return execvpe(file, argv, environ);
}

static int exec_list(__typeof__(execve) *function, const char *command, const char *first,
		     va_list rest, bool has_environment)
{
	size_t count = 1;
	va_list counted;

	va_copy(counted, rest);
	while (va_arg(counted, char *))
		count++;
	va_end(counted);

	char *argv[count + 1];

	argv[0] = (char *)first;
	for (size_t i = 1; i <= count; i++)
		argv[i] = va_arg(rest, char *);
	return function(command, argv, has_environment ? va_arg(rest, char **) : environ);
}

int execl(const char *path, const char *first, ...)
{
	va_list rest;

	va_start(rest, first);
	exec_list(execve, path, first, rest, false);
	va_end(rest);
	return -1;
}

int execle(const char *path, const char *first, ...)
{
	va_list rest;

	va_start(rest, first);
	exec_list(execve, path, first, rest, true);
	va_end(rest);
	return -1;
}

int execlp(const char *file, const char *first, ...)
{
	va_list rest;

	va_start(rest, first);
	exec_list(execvpe, file, first, rest, false);
	va_end(rest);
	return -1;
}

int posix_spawn(pid_t *child, const char *path, const posix_spawn_file_actions_t *actions,
		const posix_spawnattr_t *attributes, char *const argv[], char *const environment[])
{
	return start(&(struct launch){SPAWN, path, argv, child, actions, attributes, NULL, NULL},
		     environment);
}

int posix_spawnp(pid_t *child, const char *file, const posix_spawn_file_actions_t *actions,
		 const posix_spawnattr_t *attributes, char *const argv[], char *const environment[])
{
	return start(&(struct launch){SPAWNP, file, argv, child, actions, attributes, NULL, NULL},
		     environment);
}

int system(const char *command)
{
	return start(&(struct launch){.function = SYSTEM, .command = command}, environ);
}

FILE *popen(const char *command, const char *mode)
{
	struct launch launch = {.function = POPEN, .command = command, .mode = mode};

	start(&launch, environ);
	return launch.stream;
}

/* A sanitized program that the build runs would refuse to start after a preloaded library. */
const char *__asan_default_options(void);

const char *__asan_default_options(void)
{
	return "verify_asan_link_order=0";
}

/* The driver sets COLLECT_GCC, and the wrapper PERFORATE_WRAPPED. */
static bool is_bare_compiler(void)
{
	const char *const name = program_invocation_short_name;

	return (!strcmp(name, "cc1") || !strcmp(name, "cc1plus") || !strcmp(name, "f951")) &&
	       getenv("COLLECT_GCC") && !getenv("PERFORATE_WRAPPED");
}

/* glibc passes the arguments of main() to constructors. */
__attribute__((constructor)) static void enter(int argc, char **argv)
{
	char *const wrapper = getenv("PERFORATE_BUILD_WRAPPER");

	prepare();
	if (!wrapper || !is_bare_compiler())
		return;

	char *words[argc + 2];

	words[0] = wrapper;
	words[1] = (char *)getauxval(AT_EXECFN);
	memcpy(words + 2, argv + 1, (size_t)argc * sizeof(*argv));
	execv(wrapper, words);
	perror(wrapper);
	_exit(127);
}
