/* SPDX-License-Identifier: MIT */
#include "runtime/writer.h"
#include "runtime/host.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/stat.h>

static const uint64_t write_signals = SIGNAL_BIT(SIGPIPE) | SIGNAL_BIT(SIGXFSZ);

void pf_start_writer(struct writer *writer, long descriptor)
{
	writer->descriptor = descriptor;
	writer->error = 0;
	writer->length = 0;
}

COLD void pf_flush_writer(struct writer *writer)
{
	if (writer->descriptor < 0)
		writer->error = -ENAMETOOLONG;
	for (size_t done = 0; done < writer->length && !writer->error;) {
		const long written =
			SYSCALL(write, writer->descriptor, (long)(writer->buffer + done),
				(long)(writer->length - done));

		if (written >= 0)
			done += (size_t)written;
		else if (written != -EINTR)
			writer->error = written;
	}
	writer->length = 0;
}

COLD void pf_put_char(struct writer *writer, char c)
{
	if (writer->length == sizeof(writer->buffer) - 1)
		pf_flush_writer(writer);
	writer->buffer[writer->length++] = c;
	writer->buffer[writer->length] = '\0';
}

COLD void pf_put_string(struct writer *writer, const char *string)
{
	while (*string)
		pf_put_char(writer, *string++);
}

COLD void pf_put_number(struct writer *writer, char separator, uint64_t number)
{
	uint64_t unit = 1;

	pf_put_char(writer, separator);
	while (number / unit >= 10)
		unit *= 10;
	for (; unit; unit /= 10)
		pf_put_char(writer, (char)('0' + number / unit % 10));
}

void pf_put_text(struct writer *writer, struct pf_text text)
{
	for (size_t done = 0; done < text.length;) {
		size_t length = writer->length;

		while (done < text.length && length < sizeof(writer->buffer) - 1)
			writer->buffer[length++] = text.start[done++];
		writer->buffer[writer->length = length] = '\0';
		if (done < text.length)
			pf_flush_writer(writer);
	}
}

COLD struct file_identity pf_identify_file(long descriptor)
{
	struct stat status;

	status.st_dev = status.st_ino = 0;
	SYSCALL(fstat, descriptor, (long)&status);
	return (struct file_identity){status.st_dev, status.st_ino};
}

bool pf_takes_warning(long descriptor, struct file_identity expected)
{
	const struct file_identity found = pf_identify_file(descriptor);
	struct pollfd room = {(int)descriptor, POLLOUT, 0};
	struct timespec no_wait = {0, 0};

	return found.device == expected.device && found.inode == expected.inode &&
	       SYSCALL(ppoll, (long)&room, 1, (long)&no_wait) == 1;
}

COLD struct held_signals pf_hold_write_signals(void)
{
	struct held_signals held = {0, 0};

	SYSCALL(rt_sigprocmask, SIG_BLOCK, (long)&write_signals, (long)&held.mask,
		sizeof(held.mask));
	SYSCALL(rt_sigpending, (long)&held.pending, sizeof(held.pending));
	return held;
}

COLD void pf_drop_write_signals(struct held_signals held)
{
	const uint64_t ours = write_signals & ~held.pending;
	const struct timespec no_wait = {0, 0};

	while (SYSCALL(rt_sigtimedwait, (long)&ours, 0, (long)&no_wait, sizeof(ours)) > 0)
		;
	SYSCALL(rt_sigprocmask, SIG_SETMASK, (long)&held.mask, 0, sizeof(held.mask));
}

COLD void pf_put_warning(const char *opening, struct pf_text subject, const char *cause)
{
	const struct pf_text parts[] = {
		pf_text_of("perforate: "), pf_text_of(opening), subject,
		pf_text_of(": "),	   pf_text_of(cause),	pf_text_of("\n"),
	};
	const struct held_signals held = pf_hold_write_signals();

	/* A pf_text is laid out like a struct iovec. */
	SYSCALL(writev, STDERR_FILENO, (long)parts, sizeof(parts) / sizeof(*parts));
	pf_drop_write_signals(held);
}
