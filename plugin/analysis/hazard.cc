/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "analysis/effects.h"

/* Symbol names; one that ends in "*" is a prefix. */
static const char *const io_functions[] = {
	"printf",
	"fprintf",
	"vprintf",
	"vfprintf",
	"dprintf",
	"puts",
	"fputs*",
	"putc*",
	"fputc*",
	"fwrite*",
	"fread*",
	"fgets*",
	"fgetc*",
	"getc",
	"getc_unlocked",
	"getchar*",
	"getline",
	"getdelim",
	"scanf",
	"fscanf",
	"__isoc99_scanf",
	"__isoc99_fscanf",
	"__isoc23_scanf",
	"__isoc23_fscanf",
	"__printf_chk",
	"__fprintf_chk",
	"__vfprintf_chk",
	"__fread_chk",
	"__fgets_chk",
	"__read_chk",
	"__uflow",
	"__overflow",
	"fflush*",
	"fseek*",
	"fopen*",
	"fclose",
	"read",
	"write",
	"pread*",
	"pwrite*",
	"readv",
	"writev",
	"open",
	"open64",
	"close",
	"readdir*",
	"send",
	"sendto",
	"sendmsg",
	"recv",
	"recvfrom",
	"recvmsg",
	"_gfortran_st_*",
	/* std::ostream, std::istream and their operators */
	"_ZNSo*",
	"_ZNSi*",
	"_ZStls*",
	"_ZStrs*",
	"_ZSt7getline*",
	"_ZSt16__ostream_insert*",
	NULL,
};

static const char *const lock_functions[] = {
	"pthread_mutex_*",
	"pthread_rwlock_*",
	"pthread_spin_*",
	"pthread_cond_*",
	"pthread_barrier_*",
	"pthread_create",
	"pthread_join",
	"mtx_*",
	"cnd_*",
	"sem_wait",
	"sem_post",
	"flock*",
	"lockf*",
	"omp_set_lock*",
	"omp_unset_lock*",
	"omp_set_nest_lock*",
	"omp_unset_nest_lock*",
	"GOMP_critical_*",
	"GOMP_barrier*",
	"GOMP_ordered_*",
	"MPI_*",
	"mpi_*",
	NULL,
};

static const char *const free_functions[] = {
	"free", "realloc", "reallocarray", "munmap", "_ZdlPv*", "_ZdaPv*", NULL,
};

static const char *const allocating_functions[] = {
	"malloc", "calloc",  "aligned_alloc", "posix_memalign", "memalign", "mmap*",
	"strdup", "strndup", "_Znwm*",	      "_Znam*",		NULL,
};

static bool is_listed(const char *name, const char *const *patterns)
{
	for (; *patterns; patterns++) {
		const size_t length = strcspn(*patterns, "*");

		if (strncmp(name, *patterns, length) == 0 && ((*patterns)[length] || !name[length]))
			return true;
	}
	return false;
}

unsigned named_hazards(tree function)
{
	const char *name = IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME(function));

	name += *name == '*';
	return (is_listed(name, io_functions) ? HAZARD_IO : 0) |
	       (is_listed(name, lock_functions) ? HAZARD_LOCK : 0) |
	       (is_listed(name, free_functions) ? HAZARD_FREE : 0) |
	       (is_listed(name, allocating_functions) ? HAZARD_ALLOCATE : 0);
}
