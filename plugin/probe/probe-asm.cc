/* SPDX-License-Identifier: GPL-3.0-or-later */
/* runtime/trampoline.h has the other side of the calls. */
#include "probe/probe-asm.h"
#include "emit/runtime.h"

#define TAG "/* perforate */ "

static_assert(offsetof(pf_slot, countdown) == 0 && offsetof(pf_slot, limit) == 16,
	      "the templates have these offsets");

/* clang-format off */
#ifdef ix86_asm_dialect

/* Each has both dialects: {AT&T|Intel}. */
#define CALL(name, argument)                                                                       \
	"{leaq -128(%%rsp), %%rsp|lea rsp, [rsp-128]}\n\t"                                         \
	"push{q|} %0\n\tpush{q|} " argument "\n\tcall " PF_SYMBOL(name) "\n\t"                   \
	"{leaq 144(%%rsp), %%rsp|lea rsp, [rsp+144]}\n.Lperforate%=:"

static const char load_offset[] = TAG
	"{movq " PF_SYMBOL("offset") "@gottpoff(%%rip), %0"
	"|mov %0, QWORD PTR " PF_SYMBOL("offset") "@gottpoff[rip]}\n\t"
	"{movq %%fs:(%0), %0|mov %0, QWORD PTR fs:[%0]}";
static const char addition[] = TAG "{addq %1, %c2(%0)|add QWORD PTR [%0+%c2], %1}";
static const char leaf_start[] = TAG
	"{subq $1, (%0)|sub QWORD PTR [%0], 1}\n\tjns .Lperforate%=\n\t" CALL("start_leaf", "%0");
static const char leaf_stop[] = TAG
	"{cmpq %1, 16(%0)|cmp QWORD PTR [%0+16], %1}\n\tjge .Lperforate%=\n\t"
	CALL("stop_leaf", "%1");

static const char amount_constraint[] = "er";
static const std::initializer_list<const char *> scratch = {"cc"};

#else /* aarch64; the runtime builds for nothing else */

#define CALL(name, argument)                                                                       \
	"stp %0, " argument ", [sp, -16]!\n\tbl " PF_SYMBOL(name) "\n.Lperforate%=:"

static const char load_offset[] = TAG
	"adrp %0, :gottprel:" PF_SYMBOL("offset") "\n\t"
	"ldr %0, [%0, :gottprel_lo12:" PF_SYMBOL("offset") "]\n\t"
	"mrs x16, tpidr_el0\n\tldr %0, [x16, %0]";
static const char addition[] = TAG "ldr x16, [%0, %2]\n\tadd x16, x16, %1\n\tstr x16, [%0, %2]";
static const char leaf_start[] = TAG
	"ldr x16, [%0]\n\tsubs x16, x16, 1\n\tstr x16, [%0]\n\tb.pl .Lperforate%=\n\t"
	CALL("start_leaf", "%0");
static const char leaf_stop[] = TAG
	"ldr x16, [%0, 16]\n\tcmp x16, %1\n\tb.ge .Lperforate%=\n\t" CALL("stop_leaf", "%1");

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
	const tree offset = new_variable(uint64_type_node, PROBE_VARIABLE);

	emit(at, build_probe(load_offset, {{"=r", offset}}, {}));
	return emit_value(at, operate(PLUS_EXPR, offset, original), PROBE_VARIABLE);
}

gimple *build_addition(tree base, size_t offset, tree amount)
{
	return build_probe(addition, {},
			   {{"r", base}, {amount_constraint, amount}, {"i", size_int(offset)}});
}

gimple *build_leaf_start(tree slot)
{
	return build_probe(leaf_start, {}, {{"r", slot}});
}

gimple *build_leaf_stop(tree slot, tree iterations)
{
	return build_probe(leaf_stop, {}, {{"r", slot}, {amount_constraint, iterations}});
}

bool is_probe_asm(const gimple *statement)
{
	const gasm *assembly = dyn_cast<const gasm *>(statement);

	return assembly && strncmp(gimple_asm_string(assembly), TAG, strlen(TAG)) == 0;
}
