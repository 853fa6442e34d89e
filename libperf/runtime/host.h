/* SPDX-License-Identifier: MIT */
/*
 * The runtime's whole view of the machine.  It calls the kernel directly: its
 * assembly lands in the user's own files, where a static function named "write"
 * would capture a call to libc, and this way errno is never touched.
 */
#ifndef PERFORATE_RUNTIME_HOST_H
#define PERFORATE_RUNTIME_HOST_H

#include "runtime/abi.h"
#include "runtime/knob.h"

#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

/* A name that instrumented code refers to. */
#define PF_EXPORT(name)                                                                            \
	__asm__(PF_SYMBOL(name))                                                                   \
		__attribute__((weak, used, visibility("hidden"), externally_visible))

/* Every instrumented file has to assemble the runtime, so what seldom runs is kept small. */
#define COLD __attribute__((cold, noinline))

/* Weak, so that programs without a C library still link. */
#pragma weak __environ

#if defined(__x86_64__)

#include <asm/prctl.h>
#include <cpuid.h>

#define LARGEST_PAGE 4096

static inline uint64_t glance_at_counter(void)
{
	return __builtin_ia32_rdtsc();
}

/* The fences keep the work on either side from overlapping the reading. */
static inline uint64_t read_counter(void)
{
	uint32_t low, high;

	__asm__ volatile("lfence\n\trdtsc\n\tlfence" : "=a"(low), "=d"(high));
	return (uint64_t)high << 32 | low;
}

static inline bool has_steady_counter(void)
{
	const unsigned power_management = 0x80000007, invariant_tsc = 1 << 8;
	unsigned a, b, c, d;

	return __get_cpuid(power_management, &a, &b, &c, &d) && (d & invariant_tsc);
}

/* Roughly. */
static inline int64_t counts_in_50_microseconds(void)
{
	return 150000;
}

static inline long call_kernel(long number, const long arguments[6])
{
	register long fourth __asm__("r10") = arguments[3];
	register long fifth __asm__("r8") = arguments[4];
	register long sixth __asm__("r9") = arguments[5];

	__asm__ volatile("syscall"
			 : "+a"(number)
			 : "D"(arguments[0]), "S"(arguments[1]), "d"(arguments[2]), "r"(fourth),
			   "r"(fifth), "r"(sixth)
			 : "rcx", "r11", "memory");
	return number;
}

/* Adds MORE to the two aligned words at PAIR, in one step. */
static inline void add_to_pair(void *pair, int64_t more)
{
	__asm__ volatile("movq (%0), %%rax\n\tmovq 8(%0), %%rdx\n"
			 "\t1: leaq (%%rax,%1), %%rbx\n\tleaq (%%rdx,%1), %%rcx\n"
			 "\tcmpxchg16b (%0)\n\tjne 1b"
			 :
			 : "r"(pair), "r"(more)
			 : "rax", "rbx", "rcx", "rdx", "cc", "memory");
}

static inline uintptr_t read_thread_word(intptr_t place)
{
	uintptr_t word;

	__asm__ volatile("movq %%fs:(%1), %0" : "=r"(word) : "r"(place));
	return word;
}

static inline uintptr_t thread_pointer(void)
{
	uintptr_t pointer;

	__asm__ volatile("movq %%fs:0, %0" : "=r"(pointer));
	return pointer;
}

static inline bool has_thread_pointer(void)
{
	uintptr_t pointer = 0;

	call_kernel(SYS_arch_prctl, (const long[6]){ARCH_GET_FS, (long)&pointer});
	return pointer;
}

#elif defined(__aarch64__)

#define LARGEST_PAGE 65536

static inline void add_to_pair(void *pair, int64_t more)
{
	__asm__ volatile("1: ldxp x9, x10, [%0]\n\tadd x9, x9, %1\n\tadd x10, x10, %1\n"
			 "\tstxp w11, x9, x10, [%0]\n\tcbnz w11, 1b"
			 :
			 : "r"(pair), "r"(more)
			 : "x9", "x10", "x11", "memory");
}

static inline uintptr_t thread_pointer(void)
{
	uintptr_t pointer;

	__asm__ volatile("mrs %0, tpidr_el0" : "=r"(pointer));
	return pointer;
}

static inline uintptr_t read_thread_word(intptr_t place)
{
	return *(const volatile uintptr_t *)(thread_pointer() + (uintptr_t)place);
}

static inline bool has_thread_pointer(void)
{
	return thread_pointer();
}

static inline uint64_t glance_at_counter(void)
{
	uint64_t ticks;

	__asm__ volatile("mrs %0, cntvct_el0" : "=r"(ticks));
	return ticks;
}

static inline bool has_steady_counter(void)
{
	return true;
}

static inline int64_t counts_in_50_microseconds(void)
{
	int64_t frequency;

	__asm__("mrs %0, cntfrq_el0" : "=r"(frequency));
	return frequency / 20000 + 1;
}

static inline uint64_t read_counter(void)
{
	uint64_t ticks;

	__asm__ volatile("isb\n\tmrs %0, cntvct_el0\n\tisb" : "=r"(ticks));
	return ticks;
}

static inline long call_kernel(long number, const long arguments[6])
{
	register long call __asm__("x8") = number;
	register long first __asm__("x0") = arguments[0];
	register long second __asm__("x1") = arguments[1];
	register long third __asm__("x2") = arguments[2];
	register long fourth __asm__("x3") = arguments[3];
	register long fifth __asm__("x4") = arguments[4];
	register long sixth __asm__("x5") = arguments[5];

	__asm__ volatile("svc 0"
			 : "+r"(first)
			 : "r"(call), "r"(second), "r"(third), "r"(fourth), "r"(fifth), "r"(sixth)
			 : "memory");
	return first;
}

#else
#error "perforate's runtime supports x86-64 and aarch64"
#endif

/* Gives the result, or a negated errno value. */
#define SYSCALL(name, ...) call_kernel(SYS_##name, (const long[6]){__VA_ARGS__})

#define SIGNAL_BIT(number) (UINT64_C(1) << ((number)-1))

/* Older headers lack these. */
enum {
	WIPE_ON_FORK = 18,	   /* MADV_WIPEONFORK */
	POPULATE_FOR_WRITING = 23, /* MADV_POPULATE_WRITE */
	MOVE_TO_ADDRESS = 3,	   /* MREMAP_MAYMOVE | MREMAP_FIXED */
};

static inline uint64_t read_nanoseconds(clockid_t clock)
{
	struct timespec now = {0, 0};

	SYSCALL(clock_gettime, clock, (long)&now);
	return (uint64_t)now.tv_sec * 1000000000U + (uint64_t)now.tv_nsec;
}

/* Zeroed, or NULL. */
static inline void *map_memory(size_t size)
{
	const long address = SYSCALL(mmap, 0, (long)size, PROT_READ | PROT_WRITE,
				     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	return address > 0 ? (void *)address : NULL;
}

static inline void unmap_memory(const void *mapping, size_t size)
{
	SYSCALL(munmap, (long)mapping, (long)size);
}

static inline bool is_same_string(const char *a, const char *b)
{
	while (*a && *a == *b)
		a++, b++;
	return *a == *b;
}

/* The value that follows PREFIX, which is "NAME=", in the environment; or NULL. */
static inline const char *environment_value(const char *prefix)
{
	for (char *const *entry = &__environ ? __environ : NULL; entry && *entry; entry++) {
		size_t length = 0;

		while (prefix[length] && (*entry)[length] == prefix[length])
			length++;
		if (!prefix[length])
			return *entry + length;
	}
	return NULL;
}

/* Whether all of TEXT is a number up to MOST. */
static inline bool read_whole_number(const char *text, uint32_t most, uint32_t *number)
{
	for (*number = 0; *text >= '0' && *text <= '9' && *number <= most; text++)
		*number = *number * 10 + (uint32_t)(*text - '0');
	return !*text && *number <= most;
}

#endif
