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

#include <sys/syscall.h>
#include <unistd.h>

/* A name that instrumented code refers to. */
#define PF_EXPORT(name)                                                                            \
	__asm__(PF_SYMBOL(name))                                                                   \
		__attribute__((weak, used, visibility("hidden"), externally_visible))

/* Weak, so that programs without a C library still link. */
#pragma weak __environ

#if defined(__x86_64__)

static inline uint64_t read_ticks(void)
{
	return __builtin_ia32_rdtsc();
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

#elif defined(__aarch64__)

static inline uint64_t read_ticks(void)
{
	uint64_t ticks;

	__asm__ volatile("mrs %0, cntvct_el0" : "=r"(ticks));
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

static inline void warn(const char *opening, struct pf_text subject, const char *cause)
{
	const struct pf_text parts[] = {
		pf_text_of("perforate: "), pf_text_of(opening), subject,
		pf_text_of(": "),	   pf_text_of(cause),	pf_text_of("\n"),
	};

	/* A pf_text is laid out like a struct iovec. */
	SYSCALL(writev, STDERR_FILENO, (long)parts, sizeof(parts) / sizeof(*parts));
}

#endif
