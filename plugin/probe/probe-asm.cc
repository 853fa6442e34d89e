/* SPDX-License-Identifier: GPL-3.0-or-later */
/* runtime/trampoline.h has the other side of the calls. */
#include "probe/probe-asm.h"
#include "emit/runtime.h"

#define TAG "/* perforate */ "

static_assert(offsetof(pf_slot, countdown) == 8 && offsetof(pf_slot, limit) == 32 &&
		      offsetof(pf_slot, horizon) == 40,
	      "the templates have these offsets");

/* clang-format off */
#ifdef ix86_asm_dialect

/* Each has both dialects: {AT&T|Intel}. */
#define MOVE_STACK(bytes) "{leaq " #bytes "(%%rsp), %%rsp|lea rsp, [rsp+" #bytes "]}\n\t"
#define PUSH(operand) "push{q|} " operand "\n\t"
#define PUSH_SLOT(base, distance)                                                                  \
	PUSH(base) "{addq %" distance ", (%%rsp)|add QWORD PTR [rsp], %" distance "}\n\t"

/* The rare path lies after the section's other code, so the usual one takes no branch. */
#define SELDOM(condition, instructions)                                                            \
	"j" condition " .Lperforate%=\n.Lperforate_back%=:\n\t.subsection 1\n.Lperforate%=:\n\t"   \
	instructions "jmp .Lperforate_back%=\n\t.previous"

#define CALL(name) "call " PF_SYMBOL(name) "\n\t"
#define CALL_FOR_BASE(name) MOVE_STACK(-152) PUSH("%0") CALL(name) "pop{q|} %0\n\t" MOVE_STACK(152)

static const char find_slot[] = TAG
	"{movq " PF_SYMBOL("gate") "(%%rip), %1|mov %1, QWORD PTR " PF_SYMBOL("gate") "[rip]}\n\t"
	"test{q|} %1, %1\n\tjz .Lperforate%=\n\t"
	"{addq %%fs:(%1), %0|add %0, QWORD PTR fs:[%1]}\n"
	".Lperforate_back%=:\n\t.subsection 1\n.Lperforate%=:\n\t"
	CALL_FOR_BASE("find_slot") "jmp .Lperforate_back%=\n\t.previous";
static const char addition[] = TAG "{addq %1, %c2(%0)|add QWORD PTR [%0+%c2], %1}";
static const char first_start[] = TAG
	"{subq $1, 8(%0)|sub QWORD PTR [%0+8], 1}\n\t" SELDOM("s", CALL_FOR_BASE("start"));
static const char later_start[] = TAG
	"{subq $1, 8+%c1(%0)|sub QWORD PTR [%0+8+%c1], 1}\n\t"
	SELDOM("s", MOVE_STACK(-152) PUSH_SLOT("%0", "1") CALL("start") MOVE_STACK(160));
static const char stop[] = TAG
	"{cmpq %2, 32+%c1(%0)|cmp QWORD PTR [%0+32+%c1], %2}\n\t"
	SELDOM("l", MOVE_STACK(-144) PUSH("%2") PUSH_SLOT("%0", "1") CALL("stop") MOVE_STACK(160));
static const char check_in[] = TAG
	"{cmpl %k3, 40+%c1(%0)|cmp DWORD PTR [%0+40+%c1], %k3}\n\t"
	SELDOM("s", MOVE_STACK(-128) PUSH("%4") PUSH("%3") PUSH("%2") PUSH_SLOT("%0", "1")
		    CALL("check_in") MOVE_STACK(160));
static const char copy_check[] = TAG
	"{cmpq %3, %2|cmp %2, %3}\n\t"
	SELDOM("a", MOVE_STACK(-152) PUSH_SLOT("%0", "1") CALL("time_entry") MOVE_STACK(160));

static const char amount_constraint[] = "er";
static const std::initializer_list<const char *> scratch = {"cc"};

#else /* aarch64; the runtime builds for nothing else */

/* A conditional branch could not reach the end of a large section. */
#define UNLESS(condition, instructions)                                                            \
	"b." condition " .Lperforate%=\n\t" instructions ".Lperforate%=:"

#define CALL_FOR_BASE(name) "str %0, [sp, -32]!\n\tbl " PF_SYMBOL(name) "\n\tldr %0, [sp], 32\n"
#define PUSH_SLOT(argument) "mov x16, %1\n\tadd x16, %0, x16\n\tstp x16, " argument ", [sp, -32]!\n\t"
#define CALL(name) "bl " PF_SYMBOL(name) "\n\tadd sp, sp, 32\n"

static const char find_slot[] = TAG
	"adrp %1, " PF_SYMBOL("gate") "\n\tldr %1, [%1, :lo12:" PF_SYMBOL("gate") "]\n\t"
	"cbnz %1, .Lperforate_open%=\n\t" CALL_FOR_BASE("find_slot") "\tb .Lperforate%=\n"
	".Lperforate_open%=:\n\tmrs x16, tpidr_el0\n\tldr %1, [x16, %1]\n\tadd %0, %0, %1\n"
	".Lperforate%=:";
static const char addition[] = TAG "ldr x16, [%0, %2]\n\tadd x16, x16, %1\n\tstr x16, [%0, %2]";
static const char first_start[] = TAG
	"ldr x16, [%0, 8]\n\tsubs x16, x16, 1\n\tstr x16, [%0, 8]\n\t"
	UNLESS("pl", CALL_FOR_BASE("start"));
static const char later_start[] = TAG
	"ldr x16, [%0, 8+%1]\n\tsubs x16, x16, 1\n\tstr x16, [%0, 8+%1]\n\t"
	UNLESS("pl", PUSH_SLOT("xzr") CALL("start"));
static const char stop[] = TAG
	"ldr x16, [%0, 32+%1]\n\tcmp x16, %2\n\t" UNLESS("ge", PUSH_SLOT("%2") CALL("stop"));
static const char check_in[] = TAG
	"ldr w16, [%0, 40+%1]\n\tcmp w16, %w3\n\t"
	UNLESS("pl", PUSH_SLOT("%2") "mov x16, %4\n\tstp %3, x16, [sp, 16]\n\t" CALL("check_in"));
static const char copy_check[] = TAG
	"cmp %2, %3\n\t" UNLESS("ls", PUSH_SLOT("xzr") CALL("time_entry"));

static const char amount_constraint[] = "r";
static const std::initializer_list<const char *> scratch = {"x16", "x17", "x30", "cc"};

#endif
/* clang-format on */

typedef std::initializer_list<std::pair<const char *, tree>> operand_list;

static tree terminated_string(const char *text)
{
	return build_string(static_cast<unsigned>(strlen(text) + 1), text);
}

static vec<tree, va_gc> *build_operands(operand_list operands)
{
	vec<tree, va_gc> *list = NULL;

	for (const auto &[constraint, value] : operands)
		vec_safe_push(list, build_tree_list(build_tree_list(NULL_TREE,
								    terminated_string(constraint)),
						    value));
	return list;
}

static gimple *build_probe(const char *text, operand_list outputs, operand_list inputs)
{
	vec<tree, va_gc> *clobbers = NULL;

	for (const char *name : scratch)
		vec_safe_push(clobbers, build_tree_list(NULL_TREE, terminated_string(name)));

	gasm *statement = gimple_build_asm_vec(text, build_operands(inputs),
					       build_operands(outputs), clobbers, NULL);

	carry_probe_runtime();
	gimple_asm_set_volatile(statement, true);
	gimple_asm_set_inline(statement, true);
	return statement;
}

tree emit_own_slot(cursor &at, tree original)
{
	const tree slot = new_variable(ptr_type_node, PROBE_VARIABLE);
	const tree word = new_variable(uint64_type_node, PROBE_VARIABLE);

	emit(at, build_probe(find_slot, {{"=r", slot}, {"=r", word}},
			     {{"0", emit_value(at, original, PROBE_VARIABLE)}}));
	return slot;
}

gimple *build_addition(tree base, size_t offset, tree amount)
{
	return build_probe(addition, {},
			   {{"r", base}, {amount_constraint, amount}, {"i", size_int(offset)}});
}

gimple *build_start(own_slot slot)
{
	if (!slot.distance)
		return build_probe(first_start, {{"=r", slot.base}}, {{"0", slot.base}});
	return build_probe(later_start, {}, {{"r", slot.base}, {"i", size_int(slot.distance)}});
}

gimple *build_stop(own_slot slot, tree iterations)
{
	return build_probe(stop, {},
			   {{"r", slot.base},
			    {"i", size_int(slot.distance)},
			    {amount_constraint, iterations}});
}

gimple *build_check_in(own_slot slot, tree iterations, size_t to_member, tree member_iterations)
{
	return build_probe(check_in, {},
			   {{"r", slot.base},
			    {"i", size_int(slot.distance)},
			    {amount_constraint, iterations},
			    {amount_constraint, member_iterations},
			    {"i", size_int(to_member)}});
}

gimple *build_copy_check(own_slot slot, tree bytes)
{
	/* About ten microseconds' worth. */
	const size_t long_copy = 256 * 1024;

	return build_probe(copy_check, {},
			   {{"r", slot.base},
			    {"i", size_int(slot.distance)},
			    {"r", bytes},
			    {"i", size_int(long_copy)}});
}

bool is_probe_asm(const gimple *statement)
{
	const gasm *assembly = dyn_cast<const gasm *>(statement);

	return assembly && strncmp(gimple_asm_string(assembly), TAG, strlen(TAG)) == 0;
}
