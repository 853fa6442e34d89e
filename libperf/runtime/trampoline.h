/* SPDX-License-Identifier: MIT */
/*
 * A leaf's probes call the runtime from inline assembly, so that the compiler
 * need not free a register for a call that seldom comes.  They pass two
 * arguments on the stack, and a trampoline saves the general registers; the
 * runtime uses no others.  plugin/probe/probe-asm.cc has the other side.
 */
#ifndef PERFORATE_RUNTIME_TRAMPOLINE_H
#define PERFORATE_RUNTIME_TRAMPOLINE_H

#include "runtime/abi.h"

#if defined(__x86_64__)

/*
 * The fences keep the way in and out from overlapping the loop, so it takes as long as in
 * calibration.  The caller steps over its red zone, and back: Valgrind takes "ret N" to
 * destroy it.
 */
#define TRAMPOLINE_BODY(function)                                                                  \
	"\tlfence\n\tpushq %rax\n\tpushq %rcx\n\tpushq %rdx\n\tpushq %rsi\n\tpushq %rdi\n"         \
	"\tpushq %r8\n\tpushq %r9\n\tpushq %r10\n\tpushq %r11\n"                                   \
	"\tmovq 88(%rsp), %rdi\n\tmovq 80(%rsp), %rsi\n"                                           \
	"\tcall " #function "\n"                                                                   \
	"\tpopq %r11\n\tpopq %r10\n\tpopq %r9\n\tpopq %r8\n"                                       \
	"\tpopq %rdi\n\tpopq %rsi\n\tpopq %rdx\n\tpopq %rcx\n\tpopq %rax\n"                        \
	"\tlfence\n\tret\n"

#define CALL_TRAMPOLINE(name)                                                                      \
	__asm__ volatile(                                                                          \
		"leaq -144(%%rsp), %%rsp\n\tcall " PF_SYMBOL(name) "\n\tleaq 144(%%rsp), %%rsp"    \
		:                                                                                  \
		:                                                                                  \
		: "cc", "memory")

#elif defined(__aarch64__)

#define REGISTER_PAIRS(instruction)                                                                \
	"\t" instruction " x0, x1, [sp]\n\t" instruction " x2, x3, [sp, 16]\n"                     \
	"\t" instruction " x4, x5, [sp, 32]\n\t" instruction " x6, x7, [sp, 48]\n"                 \
	"\t" instruction " x8, x9, [sp, 64]\n\t" instruction " x10, x11, [sp, 80]\n"               \
	"\t" instruction " x12, x13, [sp, 96]\n\t" instruction " x14, x15, [sp, 112]\n"            \
	"\t" instruction " x18, x30, [sp, 128]\n"

/* The first instruction is "bti c", for a veneer of the linker's. */
#define TRAMPOLINE_BODY(function)                                                                  \
	"\thint 34\n\tsub sp, sp, 144\n" REGISTER_PAIRS(                                           \
		"stp") "\tldp x0, x1, [sp, 144]\n"                                                 \
		       "\tbl " #function "\n" REGISTER_PAIRS("ldp") "\tadd sp, sp, 160\n\tret\n"

#define CALL_TRAMPOLINE(name)                                                                      \
	__asm__ volatile("sub sp, sp, 16\n\tbl " PF_SYMBOL(name)                                   \
			 :                                                                         \
			 :                                                                         \
			 : "x16", "x17", "x30", "cc", "memory")

#endif

/* clang-format off */
#define TRAMPOLINE(name, function)                                                                 \
	__attribute__((used)) static void function(struct pf_slot *, uint64_t);                    \
	__asm__("\t.text\n"                                                                        \
		"\t.weak " PF_SYMBOL(name) "\n"                                                    \
		"\t.hidden " PF_SYMBOL(name) "\n"                                                  \
		"\t.type " PF_SYMBOL(name) ", %function\n"                                         \
		"\t.balign 16\n"                                                                   \
		PF_SYMBOL(name) ":\n"                                                              \
		TRAMPOLINE_BODY(function))
/* clang-format on */

#endif
