/* SPDX-License-Identifier: MIT */
/*
 * Probes call the runtime from inline assembly, so that the compiler need not
 * free a register for a call that seldom comes.  They pass their arguments on
 * the stack, and a trampoline saves the general registers; the runtime uses no
 * others.  plugin/probe/probe-asm.cc has the other side.
 */
#ifndef PERFORATE_RUNTIME_TRAMPOLINE_H
#define PERFORATE_RUNTIME_TRAMPOLINE_H

#include "runtime/abi.h"

/* A probe makes room for all of it, so that its calls agree in their stack position. */
struct probe_call {
	struct pf_slot *slot; /* which the probe reads back */
	uint64_t iterations;
	uint64_t member_iterations; /* of its innermost long member, or its own if it has none */
	uint64_t to_member;	    /* in slots */
};

/* clang-format off */
#define ASSEMBLY_FUNCTION(name, body)                                                              \
	__asm__("\t.text\n"                                                                        \
		"\t.weak " PF_SYMBOL(name) "\n"                                                    \
		"\t.hidden " PF_SYMBOL(name) "\n"                                                  \
		"\t.type " PF_SYMBOL(name) ", %function\n"                                         \
		"\t.balign 16\n"                                                                   \
		PF_SYMBOL(name) ":\n"                                                              \
		body)

#define UNFENCED ""

#if defined(__x86_64__)

/* Fences keep the way in and out from overlapping the loop, so it takes as long as in calibration. */
#define FENCED "\tlfence\n"

/* The caller steps over its red zone, and back: Valgrind takes "ret N" to destroy it. */
#define TRAMPOLINE_BODY(function, fence)                                                           \
	fence "\tpushq %rax\n\tpushq %rcx\n\tpushq %rdx\n\tpushq %rsi\n\tpushq %rdi\n"             \
	"\tpushq %r8\n\tpushq %r9\n\tpushq %r10\n\tpushq %r11\n"                                   \
	"\tleaq 80(%rsp), %rdi\n\tcall " #function "\n"                                            \
	"\tpopq %r11\n\tpopq %r10\n\tpopq %r9\n\tpopq %r8\n"                                       \
	"\tpopq %rdi\n\tpopq %rsi\n\tpopq %rdx\n\tpopq %rcx\n\tpopq %rax\n"                        \
	fence "\tret\n"

#define CALL_TRAMPOLINE(name)                                                                      \
	__asm__ volatile("leaq -160(%%rsp), %%rsp\n\tcall " PF_SYMBOL(name) "\n"                   \
			 "\tleaq 160(%%rsp), %%rsp" : : : "cc", "memory")

/* Returns the place of a thread-local VARIABLE, and the descriptor through which it asked. */
#define TLS_LOOKUP(name, variable)                                                                 \
	ASSEMBLY_FUNCTION(name,                                                                    \
		"\tleaq " #variable "@TLSDESC(%rip), %rax\n\tpushq %rax\n"                         \
		"\tcall *" #variable "@TLSCALL(%rax)\n\tpopq %rdx\n\tret\n")

#elif defined(__aarch64__)

#define FENCED ""

#define REGISTER_PAIRS(instruction)                                                                \
	"\t" instruction " x0, x1, [sp]\n\t" instruction " x2, x3, [sp, 16]\n"                     \
	"\t" instruction " x4, x5, [sp, 32]\n\t" instruction " x6, x7, [sp, 48]\n"                 \
	"\t" instruction " x8, x9, [sp, 64]\n\t" instruction " x10, x11, [sp, 80]\n"               \
	"\t" instruction " x12, x13, [sp, 96]\n\t" instruction " x14, x15, [sp, 112]\n"            \
	"\t" instruction " x18, x30, [sp, 128]\n"

/* The first instruction is "bti c", for a veneer of the linker's. */
#define TRAMPOLINE_BODY(function, fence)                                                           \
	"\thint 34\n\tsub sp, sp, 144\n" REGISTER_PAIRS("stp")                                     \
	"\tadd x0, sp, 144\n\tbl " #function "\n"                                                  \
	REGISTER_PAIRS("ldp") "\tadd sp, sp, 144\n\tret\n"

#define CALL_TRAMPOLINE(name)                                                                      \
	__asm__ volatile("sub sp, sp, 32\n\tbl " PF_SYMBOL(name) "\n\tadd sp, sp, 32"              \
			 : : : "x16", "x17", "x30", "cc", "memory")

#define TLS_LOOKUP(name, variable)                                                                 \
	ASSEMBLY_FUNCTION(name,                                                                    \
		"\thint 34\n\tadrp x0, :tlsdesc:" #variable "\n"                                   \
		"\tldr x1, [x0, :tlsdesc_lo12:" #variable "]\n"                                    \
		"\tadd x0, x0, :tlsdesc_lo12:" #variable "\n\tstp x0, x30, [sp, -16]!\n"           \
		"\t.tlsdesccall " #variable "\n\tblr x1\n\tldp x1, x30, [sp], 16\n\tret\n")

#endif

#define TRAMPOLINE(name, function, fence)                                                          \
	__attribute__((used)) static void function(struct probe_call *call);                       \
	ASSEMBLY_FUNCTION(name, TRAMPOLINE_BODY(function, fence))
/* clang-format on */

#endif
