/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * usage: test-reaper NAME SECONDS COMMAND...
 *
 * Runs COMMAND with a $TMPDIR of its own.  Once it has ended, has run for SECONDS (unless
 * that is 0), is interrupted or has lost its caller, all that it started is killed, and the
 * folder is removed.
 *
 *	caller --> front --fork--> reaper --fork--> command
 *
 * The reaper alone leaves the caller's process group, so it outlives a SIGKILL to the front
 * or to the whole group, while the command keeps the terminal.
 */
#include <err.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/path.h"
#include "measure/family.h"
#include "measure/mirror.h"

enum {
	OUT_OF_TIME = 124,
	OWN_FAILURE = 125,
	SIGNALLED = 128,
};

struct job {
	const char *name;
	unsigned seconds;
	char **argv;
	pid_t group;
	sigset_t first_mask;
	sigset_t awaited;
};

static void block_signals(struct job *job)
{
	static const int from_terminal[] = {SIGHUP, SIGINT, SIGQUIT};

	sigemptyset(&job->awaited);
	sigaddset(&job->awaited, SIGALRM);
	sigaddset(&job->awaited, SIGCHLD);
	sigaddset(&job->awaited, SIGTERM);
	for (size_t i = 0; i < sizeof(from_terminal) / sizeof(*from_terminal); i++) {
		struct sigaction action;

		/* Blocking would let through one that nohup ignores. */
		if (!sigaction(from_terminal[i], NULL, &action) && action.sa_handler != SIG_IGN)
			sigaddset(&job->awaited, from_terminal[i]);
	}
	signal(SIGCHLD, SIG_DFL);
	sigprocmask(SIG_BLOCK, &job->awaited, &job->first_mask);
}

static void end_with(pid_t parent)
{
	if (prctl(PR_SET_PDEATHSIG, SIGTERM))
		err(OWN_FAILURE, "cannot watch the parent");
	if (getppid() != parent)
		exit(SIGNALLED + SIGTERM);
}

/* Returns the signal that came first, or else 0, with CHILD's status in CODE. */
static int await(const struct job *job, pid_t child, int *code)
{
	for (;;) {
		const int number = sigwaitinfo(&job->awaited, NULL);
		int status;
		pid_t ended;

		if (number > 0 && number != SIGCHLD)
			return number;
		while ((ended = waitpid(-1, &status, WNOHANG)) > 0) {
			if (ended != child)
				continue;
			*code = WIFEXITED(status) ? WEXITSTATUS(status)
						  : SIGNALLED + WTERMSIG(status);
			return 0;
		}
	}
}

/*
 * Short and open to all, for the sockets of daemons.  It lies within that of an enclosing
 * reaper, which may kill this one.
 */
static char *make_folder(void)
{
	const char *const enclosing = getenv("PERFORATE_TEST_TMP");
	char *const folder = enclosing ? pf_path_join(enclosing, "XXXXXX")
				       : pf_path_join("/tmp", "perforate-test.XXXXXX");

	if (!folder || !mkdtemp(folder) || chmod(folder, 0755) || setenv("TMPDIR", folder, 1) ||
	    setenv("PERFORATE_TEST_TMP", folder, 1))
		err(OWN_FAILURE, "cannot make a temporary folder");
	return folder;
}

static _Noreturn void become_command(const struct job *job)
{
	setpgid(0, job->group);
	sigprocmask(SIG_SETMASK, &job->first_mask, NULL);
	execvp(job->argv[0], job->argv);
	err(OWN_FAILURE, "cannot run %s", job->argv[0]);
}

static int run_and_reap(const struct job *job)
{
	int code = OWN_FAILURE, interruption = 0;
	struct pf_error error;

	if (setpgid(0, 0) || prctl(PR_SET_CHILD_SUBREAPER, 1))
		err(OWN_FAILURE, "cannot become a subreaper");

	char *const folder = make_folder();
	const pid_t command = fork();

	if (!command)
		become_command(job);
	signal(SIGTTOU, SIG_IGN);
	alarm(job->seconds);
	if (command < 0)
		warn("cannot fork");
	else
		interruption = await(job, command, &code);

	pf_family_kill();
	if (!pf_remove_tree(folder, &error))
		errx(OWN_FAILURE, "%s", error.message);
	free(folder);
	if (interruption == SIGALRM)
		errx(OUT_OF_TIME, "%s was stopped at its time limit of %u s", job->name,
		     job->seconds);
	return interruption ? SIGNALLED + interruption : code;
}

/* The caller hears of an interruption only once all is gone. */
static int stand_in_front(const struct job *job, pid_t reaper)
{
	int code = OWN_FAILURE;
	const int interruption = await(job, reaper, &code);

	if (!interruption)
		return code;
	kill(reaper, SIGTERM);
	waitpid(reaper, NULL, 0);
	raise(interruption);
	sigprocmask(SIG_SETMASK, &job->first_mask, NULL);
	return SIGNALLED + interruption;
}

int main(int argc, char **argv)
{
	const pid_t caller = getppid(), front = getpid();
	struct job job = {.group = getpgrp()};
	char *end;

	if (argc < 4)
		errx(OWN_FAILURE, "usage: test-reaper NAME SECONDS COMMAND...");
	job.name = argv[1];
	job.seconds = (unsigned)strtoul(argv[2], &end, 10);
	job.argv = argv + 3;
	if (end == argv[2] || *end)
		errx(OWN_FAILURE, "the time limit must be whole seconds, not '%s'", argv[2]);

	block_signals(&job);
	end_with(caller);

	const pid_t reaper = fork();

	if (reaper < 0)
		err(OWN_FAILURE, "cannot fork");
	if (reaper)
		return stand_in_front(&job, reaper);
	end_with(front);
	return run_and_reap(&job);
}
