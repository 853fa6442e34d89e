/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 *	caller --fork--> supervisor --fork--> command
 *
 * The supervisor has a session of its own, so that a SIGKILL sent to the
 * caller's whole process group leaves it alive to clean up.
 */
#include "measure/run.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "measure/disk.h"
#include "measure/family.h"
#include "measure/load.h"

#define POLL_NANOSECONDS 100000000
#define POLLS_PER_DISK_CHECK 5

/* No load keeps the supervisor from its next poll for this long. */
#define PAUSE_SECONDS 3

/* An empty file is not free, or a program could make them until the disk has no inodes. */
#define BYTES_PER_FILE 512

/* Between the fork and the exec.  That time is ours, and would take from a short run's speedup. */
struct set_up {
	double end, cpu_seconds;
};

/* Shared among the three processes. */
struct report {
	bool finished;
	bool failed;
	struct set_up set_up;
	struct pf_run_result result;
	struct pf_error error;
};

/* nftw() has no argument for its callback. */
static uint64_t bytes_walked;

static int add_file_size(const char *path, const struct stat *status, int type, struct FTW *where)
{
	(void)path;
	(void)where;
	if (type != FTW_NS)
		bytes_walked += BYTES_PER_FILE + (uint64_t)status->st_size;
	return 0;
}

static uint64_t directory_size(const char *path)
{
	bytes_walked = 0;
	if (path)
		nftw(path, add_file_size, 32, FTW_PHYS);
	return bytes_walked;
}

static double read_clock(clockid_t clock)
{
	struct timespec time;

	clock_gettime(clock, &time);
	return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static double now(void)
{
	return read_clock(CLOCK_MONOTONIC);
}

static double seconds_of(struct timeval time)
{
	return (double)time.tv_sec + (double)time.tv_usec * 1e-6;
}

static void raise_peak(uint64_t *peak, uint64_t value)
{
	if (value > *peak)
		*peak = value;
}

static bool redirect(int target, const char *path, int flags, struct pf_error *error)
{
	const int fd = open(path ? path : "/dev/null", flags, 0666);

	if (fd < 0 || dup2(fd, target) < 0)
		return pf_fail(error, "cannot open %s: %s", path ? path : "/dev/null",
			       strerror(errno));
	return true;
}

static void lower_limit(int resource, rlim_t value)
{
	struct rlimit limit = {value, value};

	/* This fails only where the limit is lower already. */
	setrlimit(resource, &limit);
}

/* For the command to inherit.  Once it is confined, a log may be out of its reach. */
static bool open_streams(const struct pf_run *run, struct pf_error *error)
{
	const int append = O_WRONLY | O_CREAT | O_APPEND;

	return redirect(STDIN_FILENO, run->stdin_path, O_RDONLY, error) &&
	       redirect(STDOUT_FILENO, run->stdout_path, append, error) &&
	       redirect(STDERR_FILENO, run->stderr_path, append, error);
}

/* closefrom() needs glibc 2.34. */
static void close_other_files(void)
{
	DIR *const files = opendir("/proc/self/fd");
	const struct dirent *entry;

	if (!files)
		return;
	while ((entry = readdir(files))) {
		const long fd = strtol(entry->d_name, NULL, 10);

		if (fd > STDERR_FILENO && fd != dirfd(files))
			close((int)fd);
	}
	closedir(files);
}

/* Returns only on failure. */
static bool become_command(const struct pf_run *run, struct set_up *set_up, struct pf_error *error)
{
	sigset_t none;

	setpgid(0, 0);
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
	lower_limit(RLIMIT_CORE, 0);
	if (run->limits.output_bytes)
		lower_limit(RLIMIT_FSIZE, run->limits.output_bytes);

	if (!pf_confinement_enter(&run->confinement, error))
		return false;
	close_other_files();
	if (run->directory && chdir(run->directory))
		return pf_fail(error, "cannot enter %s: %s", run->directory, strerror(errno));
	*set_up = (struct set_up){now(), read_clock(CLOCK_PROCESS_CPUTIME_ID)};
	execvp(run->argv[0], run->argv);
	return pf_fail(error, "cannot run %s: %s", run->argv[0], strerror(errno));
}

/* Reaps whatever has ended, orphans too; true if COMMAND has. */
static bool reap(pid_t command, struct pf_run_result *result)
{
	int status;
	pid_t pid;

	while ((pid = waitpid(-1, &status, WNOHANG)) > 0) {
		if (pid != command)
			continue;
		result->ending = WIFEXITED(status) ? PF_EXITED : PF_SIGNALLED;
		result->code = WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status);
		return true;
	}
	return false;
}

/* A busy machine stretches a run, but not its sleep.  So one that waits for ever shows sooner. */
static bool is_out_of_time(const struct pf_resources *limits, const struct pf_run_result *result)
{
	const double most_asleep = limits->cpu_seconds > 0 ? limits->seconds / 5 : limits->seconds;

	return (limits->seconds > 0 &&
		(result->used.seconds > limits->seconds || result->asleep_seconds > most_asleep)) ||
	       (limits->cpu_seconds > 0 && result->used.cpu_seconds > limits->cpu_seconds);
}

static bool exceeds_limit(const struct pf_resources *limits, struct pf_run_result *result)
{
	const struct pf_resources *used = &result->used;

	if (limits->output_bytes && used->output_bytes >= limits->output_bytes)
		result->ending = PF_OUT_OF_OUTPUT;
	else if (limits->processes && used->processes > limits->processes)
		result->ending = PF_OUT_OF_PROCESSES;
	else if (limits->memory_bytes && used->memory_bytes > limits->memory_bytes)
		result->ending = PF_OUT_OF_MEMORY;
	else if (is_out_of_time(limits, result))
		result->ending = PF_OUT_OF_TIME;
	else
		return false;
	result->code = 0;
	return true;
}

static void sample_family(struct pf_run_result *result)
{
	struct pf_family_usage usage = pf_family_usage();
	struct pf_resources *used = &result->used;

	if (!usage.running)
		result->asleep_seconds += POLL_NANOSECONDS * 1e-9;
	used->cpu_seconds = fmax(used->cpu_seconds, usage.cpu_seconds);
	raise_peak(&used->memory_bytes, usage.resident_bytes);
	raise_peak(&used->processes, usage.processes);
}

static void sample_output(struct pf_resources *used, const char *sandbox, uint64_t size_before)
{
	uint64_t size = directory_size(sandbox);

	if (size > size_before)
		raise_peak(&used->output_bytes, size - size_before);
}

/* The state of a supervisor whose command is running. */
struct watch {
	const struct pf_run *run;
	sigset_t signals;
	pid_t command;
	double start;
	struct pf_load load_before;
	uint64_t size_before;
	const char *disk; /* a directory on the one that it writes to, or NULL */
	bool disk_was_full;
};

static void sample_disk(struct watch *watch)
{
	watch->disk_was_full |= watch->disk && pf_disk_is_full(watch->disk);
}

/* False if the run has to be abandoned. */
static bool watch_command(struct watch *watch, struct pf_run_result *result)
{
	static const struct timespec interval = {.tv_nsec = POLL_NANOSECONDS};
	const struct pf_run *run = watch->run;
	double next_poll = 0;
	unsigned polls = 0;

	for (;;) {
		const double last_seen = result->used.seconds;
		int signal = sigtimedwait(&watch->signals, NULL, &interval);

		result->used.seconds = now() - watch->start;
		if ((signal > 0 && signal != SIGCHLD) ||
		    (run->owner && !pf_process_is_alive(run->owner)))
			return false;
		if (run->ends_if_paused && result->used.seconds - last_seen > PAUSE_SECONDS) {
			*result = (struct pf_run_result){.ending = PF_PAUSED};
			return true;
		}
		if (reap(watch->command, result))
			return true;
		if (result->used.seconds < next_poll)
			continue;
		next_poll = result->used.seconds + POLL_NANOSECONDS * 1e-9;
		sample_family(result);
		sample_disk(watch);
		if (++polls % POLLS_PER_DISK_CHECK == 0)
			sample_output(&result->used, run->sandbox, watch->size_before);
		if (exceeds_limit(&run->limits, result))
			return true;
	}
}

/* Polling misses a short run, and the end of any. */
static void settle_accounts(const struct watch *watch, struct set_up set_up,
			    struct pf_run_result *result)
{
	struct pf_resources *used = &result->used;
	struct rusage usage;

	getrusage(RUSAGE_CHILDREN, &usage);
	used->cpu_seconds = seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime);
	result->crowded_seconds = pf_crowding(watch->load_before, used->seconds, used->cpu_seconds);
	if (set_up.end > watch->start && set_up.end < watch->start + used->seconds) {
		used->seconds -= set_up.end - watch->start;
		used->cpu_seconds = fmax(used->cpu_seconds - set_up.cpu_seconds, 0);
	}
	raise_peak(&used->memory_bytes, (uint64_t)usage.ru_maxrss * 1024);
	raise_peak(&used->processes, 1);
	sample_output(used, watch->run->sandbox, watch->size_before);
	exceeds_limit(&watch->run->limits, result);
}

/* Even a run that ends well may not have noticed that its output was cut short. */
static bool lacked_room(struct watch *watch)
{
	sample_disk(watch);
	return watch->disk_was_full || (watch->disk && pf_disk_refuses_more(watch->disk));
}

static bool supervise(struct pf_run *run, pid_t caller, struct report *report)
{
	if (!open_streams(run, &report->error) ||
	    !pf_confinement_prepare(&run->confinement, &report->error))
		return false;

	struct watch watch = {
		.run = run,
		.size_before = directory_size(run->sandbox),
		.load_before = pf_load_now(),
		.disk = run->sandbox ? run->sandbox : run->directory,
	};
	bool ended;

	sigemptyset(&watch.signals);
	sigaddset(&watch.signals, SIGCHLD);
	sigaddset(&watch.signals, SIGTERM);
	sigaddset(&watch.signals, SIGHUP);
	sigprocmask(SIG_BLOCK, &watch.signals, NULL);
	if (setsid() < 0 || prctl(PR_SET_CHILD_SUBREAPER, 1) || prctl(PR_SET_PDEATHSIG, SIGTERM))
		return pf_fail(&report->error, "cannot supervise a run: %s", strerror(errno));
	if (getppid() != caller)
		return pf_fail(&report->error, "the run was abandoned");

	watch.start = now();
	watch.command = fork();
	if (watch.command < 0)
		return pf_fail(&report->error, "cannot fork: %s", strerror(errno));
	if (!watch.command) {
		report->failed = !become_command(run, &report->set_up, &report->error);
		_exit(127);
	}

	ended = watch_command(&watch, &report->result);
	kill(-watch.command, SIGKILL);
	pf_family_kill();
	if (!ended)
		return pf_fail(&report->error, "the run was abandoned");
	settle_accounts(&watch, report->set_up, &report->result);
	if (lacked_room(&watch))
		return pf_fail(&report->error, "the disk or the quota is full at %s", watch.disk);
	return !report->failed && pf_confinement_save(&run->confinement, &report->error);
}

bool pf_run(const struct pf_run *run, struct pf_run_result *result, struct pf_error *error)
{
	struct report *report = mmap(NULL, sizeof(*report), PROT_READ | PROT_WRITE,
				     MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	pid_t caller = getpid(), supervisor;
	bool finished;

	if (report == MAP_FAILED)
		return pf_fail(error, "cannot map memory: %s", strerror(errno));
	pf_fail(&report->error, "the supervisor of a run was killed");

	/* An ignored SIGCHLD is inherited, and would discard the exit status. */
	signal(SIGCHLD, SIG_DFL);
	supervisor = fork();
	if (!supervisor) {
		struct pf_run own = *run;

		report->finished = supervise(&own, caller, report);
		_exit(0);
	}
	if (supervisor < 0)
		pf_fail(&report->error, "cannot fork: %s", strerror(errno));
	else
		TEMP_FAILURE_RETRY(waitpid(supervisor, NULL, 0));

	finished = report->finished;
	*result = report->result;
	*error = report->error;
	munmap(report, sizeof(*report));
	return finished;
}
