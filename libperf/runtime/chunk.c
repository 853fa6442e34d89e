/* SPDX-License-Identifier: MIT */
/*
 * Keeps the chunks in a mapped file, whose layout is in image.h.  A store to a page that the file
 * has lost, or that the disk has no room for, would kill the host.  So the file is read-only, and
 * each chunk has its room before it is mapped.
 */
#include "runtime/state.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/stat.h>

/* The spare is a hole until it is used.  Root is the most likely to give up its rights. */
enum {
	SPARE = 2 << 20,
	SPARE_OF_ROOT = 32 << 20,
	LEAST_LIMIT_IN_SPARES = 32,
	RETIRED = 1 << 30, /* in the header's "guests" */
};

/* From linux/fs.h, which clashes with the C library's headers. */
#define GET_FILE_FLAGS ((long)_IOR('f', 1, long))
#define SET_FILE_FLAGS ((long)_IOW('f', 2, long))
#define NO_COPY_ON_WRITE 0x800000

COLD void *pf_new_chunk(struct pf_chunk description)
{
	struct process *process = pf_process;

	description.size = (description.size + LARGEST_PAGE - 1) / LARGEST_PAGE * LARGEST_PAGE;

	struct pf_chunk *chunk =
		process->chunk_count < MOST_CHUNKS ? map_memory(description.size) : NULL;

	if (!chunk) {
		pf_warn_of_error(-ENOMEM);
		return NULL;
	}
	*chunk = description;
	process->chunks[process->chunk_count] = chunk;
	__atomic_store_n(&process->chunk_count, process->chunk_count + 1, __ATOMIC_RELEASE);
	return chunk;
}

COLD void *pf_find_chunk(enum pf_chunk_kind kind, uint32_t module, uint32_t thread)
{
	const size_t count = __atomic_load_n(&pf_process->chunk_count, __ATOMIC_ACQUIRE);

	for (size_t i = 0; i < count; i++) {
		struct pf_chunk *chunk = pf_process->chunks[i];

		if (chunk->kind == kind && chunk->module == module && chunk->thread == thread)
			return chunk;
	}
	return NULL;
}

COLD const struct pf_slots_chunk *pf_copy_holding(const struct pf_slot *slot)
{
	const size_t count = __atomic_load_n(&pf_process->chunk_count, __ATOMIC_ACQUIRE);

	for (size_t i = 0; i < count; i++) {
		const struct pf_chunk *chunk = pf_process->chunks[i];

		if ((uintptr_t)slot - (uintptr_t)chunk < chunk->size)
			return (const void *)chunk;
	}
	return NULL;
}

/* These return 0 or an address, or a negated errno value. */

COLD static long write_at(long file, const void *data, size_t size, uint64_t position)
{
	for (size_t done = 0; done < size;) {
		const long written = SYSCALL(pwrite64, file, (long)data + (long)done,
					     (long)(size - done), (long)(position + done));

		if (written <= 0)
			return written ? written : -ENOSPC;
		done += (size_t)written;
	}
	return 0;
}

COLD static long map_file(long file, size_t size, uint64_t position)
{
	return SYSCALL(mmap, 0, (long)size, PROT_READ | PROT_WRITE, MAP_SHARED, file,
		       (long)position);
}

/* Unlike a fixed mmap, this leaves the chunk as it was if the file cannot be mapped. */
COLD static long move_onto(struct pf_chunk *chunk, long mapping)
{
	const long moved = mapping < 0 ? mapping
				       : SYSCALL(mremap, mapping, (long)chunk->size,
						 (long)chunk->size, MOVE_TO_ADDRESS, (long)chunk);

	return moved < 0 ? moved : 0;
}

static long append_chunk(struct pf_chunk *chunk, long file)
{
	struct pf_image_header *header = pf_process->header;
	long error = write_at(file, chunk, chunk->size, header->end);

	if (!error)
		error = move_onto(chunk, map_file(file, chunk->size, header->end));
	if (!error)
		__atomic_store_n(&header->end, header->end + chunk->size, __ATOMIC_RELEASE);
	return error;
}

/* Other processes take from the spare too. */
static bool put_in_spare(struct pf_chunk *chunk)
{
	struct pf_image_header *header = pf_process->header;
	uint64_t used = __atomic_load_n(&header->spare_used, __ATOMIC_RELAXED);

	do
		if (header->spare_start + used + chunk->size > header->spare_end)
			return false;
	while (!__atomic_compare_exchange_n(&header->spare_used, &used, used + chunk->size, false,
					    __ATOMIC_RELAXED, __ATOMIC_RELAXED));

	struct pf_chunk *room = (void *)((char *)header + header->spare_start + used);
	const long refusal = SYSCALL(madvise, (long)room, (long)chunk->size, POPULATE_FOR_WRITING);

	/* Before Linux 5.14 there is no way to ask. */
	if (refusal && refusal != -EINVAL)
		return false;
	*room = (struct pf_chunk){chunk->size, PF_CHUNK_UNWRITTEN, pf_process->guest, chunk->module,
				  chunk->thread};
	__atomic_signal_fence(__ATOMIC_SEQ_CST);
	for (size_t i = sizeof(*chunk); i < chunk->size; i++)
		((char *)room)[i] = ((const char *)chunk)[i];
	__atomic_store_n(&room->kind, chunk->kind, __ATOMIC_RELEASE);
	return !move_onto(chunk, (long)room);
}

/* The path may have come to mean another file. */
COLD static long open_own_file(int access)
{
	const long file = SYSCALL(openat, AT_FDCWD, (long)pf_process->path.buffer,
				  access | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
	const struct file_identity found = pf_identify_file(file);

	if (file < 0 ||
	    (found.device == pf_process->file.device && found.inode == pf_process->file.inode))
		return file;
	SYSCALL(close, file);
	return -ENOENT;
}

static long reopen_file(void)
{
	const long readable = pf_process->guest ? -EACCES : open_own_file(O_RDONLY);
	struct stat status;

	if (readable < 0)
		return readable;
	status.st_mode = S_IRUSR;
	SYSCALL(fstat, readable, (long)&status);
	SYSCALL(fchmod, readable, status.st_mode | S_IWUSR);

	const long file = open_own_file(O_RDWR);

	SYSCALL(fchmod, readable, status.st_mode);
	SYSCALL(close, readable);
	return file;
}

COLD void pf_share_chunks(void)
{
	struct process *process = pf_process;

	if (!process->is_mapping || process->error ||
	    process->chunks_in_file == process->chunk_count)
		return;

	const struct held_signals held = pf_hold_write_signals();
	const long file = reopen_file();

	/* Later chunks refer to earlier ones, so the first that fails is the last. */
	while (!process->error && process->chunks_in_file < process->chunk_count) {
		struct pf_chunk *chunk = process->chunks[process->chunks_in_file++];

		process->error = file >= 0	       ? append_chunk(chunk, file)
				 : put_in_spare(chunk) ? 0
						       : file;
	}
	if (file >= 0)
		SYSCALL(close, file);
	if (process->error)
		process->header->is_incomplete = true;
	pf_drop_write_signals(held);
}

/* The parts of the spare that were moved away may since have become the host's. */
COLD void pf_unmap_file(void)
{
	const struct pf_image_header *header = pf_process->header;

	if (!header)
		return;

	const uint64_t unused = header->spare_start + header->spare_used;

	unmap_memory((const char *)header + unused, header->spare_end - unused);
	unmap_memory(header, LARGEST_PAGE);
	pf_process->header = NULL;
}

COLD static bool affords(int resource, uint64_t spare)
{
	struct rlimit limit = {0, 0};

	SYSCALL(prlimit64, 0, resource, 0, (long)&limit);
	return limit.rlim_cur / LEAST_LIMIT_IN_SPARES >= spare;
}

static uint64_t spare_size(void)
{
	const uint64_t wanted = SYSCALL(geteuid, 0) ? SPARE : SPARE_OF_ROOT;

	return affords(RLIMIT_FSIZE, wanted) && affords(RLIMIT_AS, wanted) ? wanted : 0;
}

/* Btrfs would need new room each time that a page is saved.  The file must still be empty. */
static void ask_for_writes_in_place(long file)
{
	int flags = 0;

	if (SYSCALL(ioctl, file, GET_FILE_FLAGS, (long)&flags))
		return;
	flags |= NO_COPY_ON_WRITE;
	SYSCALL(ioctl, file, SET_FILE_FLAGS, (long)&flags);
}

static long create_file(void)
{
	const uint64_t end = LARGEST_PAGE + spare_size();
	const struct pf_image_header header = {PF_IMAGE_SIGNATURE, LARGEST_PAGE, end, 0, end, 0, 0};
	const long file = pf_create_partial(0444);

	if (file < 0)
		return file;
	ask_for_writes_in_place(file);

	long error = write_at(file, &header, sizeof(header), 0);

	if (!error)
		error = SYSCALL(ftruncate, file, (long)end);

	const long mapping = error ? error : map_file(file, end, 0);

	pf_process->file = pf_identify_file(file);
	SYSCALL(close, file);
	if ((error = pf_publish_partial(mapping < 0 ? mapping : 0))) {
		if (mapping > 0)
			unmap_memory((void *)mapping, end);
		return error;
	}
	pf_unmap_file();
	pf_process->header = (void *)mapping;
	pf_process->guest = 0;
	return 0;
}

static bool become_guest(void)
{
	if (!pf_process->header)
		return false;
	pf_process->guest = __atomic_add_fetch(&pf_process->header->guests, 1, __ATOMIC_RELAXED);
	return pf_process->guest < RETIRED;
}

COLD void pf_start_mapping(void)
{
	if (pf_process->is_mapping)
		return;

	const struct held_signals held = pf_hold_write_signals();
	const long error = create_file();

	pf_drop_write_signals(held);
	pf_process->is_mapping = true;
	if (error && !become_guest()) {
		pf_unmap_file();
		pf_process->guest = 0;
		pf_process->error = error;
	}
	pf_share_chunks();
}

COLD bool pf_retire_file(void)
{
	uint32_t guests = 0;

	if (!pf_process->is_mapping || !pf_process->header)
		return true;
	return !pf_process->guest &&
	       __atomic_compare_exchange_n(&pf_process->header->guests, &guests, RETIRED, false,
					   __ATOMIC_RELAXED, __ATOMIC_RELAXED);
}

COLD void pf_reinstate_file(void)
{
	if (pf_process->is_mapping && pf_process->header)
		__atomic_fetch_and(&pf_process->header->guests, ~(uint32_t)RETIRED,
				   __ATOMIC_RELAXED);
}
