/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "emit/runtime.h"
#include "emit/emit.h"

#include "ggc.h"
#include "stringpool.h"

static const char switch_runtime[] =
#include "switch-runtime.inc"
	;

static const char probe_runtime[] =
#include "probe-runtime.inc"
	;

static const char record_runtime[] =
#include "record-runtime.inc"
	;

static const char adapt_runtime[] =
#include "adapt-runtime.inc"
	;

static tree declarations[RUNTIME_ENTRIES], level_variable;

void register_runtime_roots(const char *plugin_name)
{
	static ggc_root_tab roots[] = {
		{declarations, RUNTIME_ENTRIES, sizeof(tree), &gt_ggc_mx_tree_node,
		 &gt_pch_nx_tree_node},
		{&level_variable, 1, sizeof(tree), &gt_ggc_mx_tree_node, &gt_pch_nx_tree_node},
		LAST_GGC_ROOT_TAB,
	};

	register_callback(plugin_name, PLUGIN_REGISTER_GGC_ROOTS, NULL, roots);
}

static void carry_runtime(const char *assembly)
{
	static std::set<const char *> carried;
	std::string text = assembly;

	if (!carried.insert(assembly).second)
		return;
	if (target_uses_intel_syntax())
		text = ".att_syntax\n" + text + ".intel_syntax noprefix\n";
	symtab->finalize_toplevel_asm(
		build_string(static_cast<unsigned>(text.size()), text.c_str()));
}

void carry_probe_runtime()
{
	carry_runtime(probe_runtime);
}

void carry_adapt_runtime(unsigned levels)
{
	static const std::string name = PF_LEVEL_COUNT_SYMBOL;
	static const std::string count = ".ifndef " + name + "\n.pushsection .rodata." + name +
					 ",\"aG\",%progbits," + name + ",comdat\n.weak " + name +
					 "\n.hidden " + name + "\n.balign 4\n" + name + ": .long " +
					 std::to_string(levels) + "\n.popsection\n.endif\n";

	carry_runtime(count.c_str());
	carry_runtime(adapt_runtime);
}

static tree make_external(tree declaration, symbol_visibility visibility)
{
	TREE_PUBLIC(declaration) = 1;
	DECL_EXTERNAL(declaration) = 1;
	DECL_ARTIFICIAL(declaration) = 1;
	DECL_IGNORED_P(declaration) = 1;
	DECL_VISIBILITY(declaration) = visibility;
	DECL_VISIBILITY_SPECIFIED(declaration) = 1;
	SET_DECL_ASSEMBLER_NAME(declaration, DECL_NAME(declaration));
	return declaration;
}

tree level_bit()
{
	if (!level_variable) {
		level_variable = make_external(build_decl(BUILTINS_LOCATION, VAR_DECL,
							  get_identifier(PF_LEVEL_BIT_SYMBOL),
							  uint32_type_node),
					       VISIBILITY_DEFAULT);

		/* Another thread may change it while a loop around ours goes on for ever. */
		TREE_THIS_VOLATILE(level_variable) = TREE_SIDE_EFFECTS(level_variable) = 1;
		varpool_node::get_create(level_variable);
	}
	return level_variable;
}

tree is_among(tree level, uint32_t levels)
{
	return operate(NE_EXPR, operate(BIT_AND_EXPR, level, levels), uint64_t{0});
}

static const char *runtime_with(runtime_entry entry)
{
	if (entry <= RUNTIME_DECIDE)
		return switch_runtime;
	return entry <= RUNTIME_FLUSH ? probe_runtime : record_runtime;
}

tree runtime_function(runtime_entry entry)
{
	const tree pointer = ptr_type_node, word = uint32_type_node, wide = uint64_type_node;
	const struct {
		const char *name;
		tree result;
		tree parameters[4];
	} signatures[] = {
		{PF_SYMBOL("resolve"), wide, {pointer, const_ptr_type_node, word}},
		{PF_SYMBOL("resolve_constant"),
		 wide,
		 {pointer, const_ptr_type_node, const_ptr_type_node, wide}},
		{PF_SYMBOL("resolve_call"),
		 wide,
		 {pointer, const_ptr_type_node, const_ptr_type_node}},
		{PF_SYMBOL("survey_call"), void_type_node, {pointer, const_ptr_type_node, wide}},
		{PF_SYMBOL("note_hazard"), void_type_node, {}},
		{PF_SYMBOL("decide"), wide, {const_ptr_type_node, wide, wide}},
		{PF_SYMBOL("enter"), word, {pointer}},
		{PF_SYMBOL("enter_watched"), word, {pointer}},
		{PF_SYMBOL("enter_counted"), word, {pointer}},
		{PF_SYMBOL("depth"), word, {}},
		{PF_SYMBOL("unwind"), void_type_node, {word}},
		{PF_SYMBOL("iterate"), void_type_node, {pointer}},
		{PF_SYMBOL("leave_watched"), void_type_node, {pointer, word}},
		{PF_SYMBOL("leave"), void_type_node, {pointer, word}},
		{PF_SYMBOL("statement_counter"), pointer, {}},
		{PF_SYMBOL("suspend"), void_type_node, {pointer}},
		{PF_SYMBOL("resume"), void_type_node, {pointer}},
		{PF_SYMBOL("finish"), void_type_node, {}},
		{PF_SYMBOL("flush"), void_type_node, {}},
		{PF_SYMBOL("begin"), pointer, {pointer, const_ptr_type_node, wide}},
		{PF_SYMBOL("note"), void_type_node, {pointer, wide, wide}},
		{PF_SYMBOL("end"), word, {pointer}},
	};

	if (declarations[entry])
		return declarations[entry];

	const auto &[name, result, parameters] = signatures[entry];
	const tree function = build_fn_decl(
		name, build_function_type_list(result, parameters[0], parameters[1], parameters[2],
					       parameters[3], NULL_TREE));

	/* A leaf needs no abnormal edges in a function that uses setjmp. */
	DECL_ATTRIBUTES(function) = tree_cons(get_identifier("leaf"), NULL_TREE, NULL_TREE);
	DECL_PURE_P(function) = entry == RUNTIME_DECIDE;
	TREE_READONLY(function) = entry == RUNTIME_STATEMENT_COUNTER;
	/* These touch none of the program's memory, so the optimiser need not work around them. */
	DECL_IS_NOVOPS(function) = entry >= RUNTIME_ENTER && entry <= RUNTIME_LEAVE;
	carry_runtime(runtime_with(entry));
	return declarations[entry] = make_external(function, VISIBILITY_HIDDEN);
}

bool calls_runtime(const gimple *statement)
{
	const tree callee = is_gimple_call(statement) ? gimple_call_fndecl(statement) : NULL_TREE;

	return callee && std::count(declarations, declarations + RUNTIME_ENTRIES, callee);
}

static tree declare_static(tree type)
{
	static unsigned serial;
	const std::string name = PF_SYMBOL("data.") + std::to_string(serial++);
	const tree variable =
		build_decl(BUILTINS_LOCATION, VAR_DECL, get_identifier(name.c_str()), type);

	TREE_STATIC(variable) = 1;
	TREE_USED(variable) = 1;
	DECL_ARTIFICIAL(variable) = 1;
	DECL_IGNORED_P(variable) = 1;
	SET_DECL_ASSEMBLER_NAME(variable, DECL_NAME(variable));
	return variable;
}

static tree define_static(tree variable)
{
	varpool_node::finalize_decl(variable);
	varpool_node::get(variable)->analyze();
	return variable;
}

tree new_static_array(tree element_type, size_t length, const char *section_name)
{
	const tree variable = declare_static(build_array_type_nelts(element_type, length));

	TREE_ADDRESSABLE(variable) = 1;
	if (section_name)
		set_decl_section_name(variable, section_name);
	return define_static(variable);
}

tree new_thread_variable(tree type)
{
	const tree variable = declare_static(TYPE_MAIN_VARIANT(type));

	set_decl_tls_model(variable, decl_default_tls_model(variable));
	return define_static(variable);
}

void set_initial_elements(tree array, const std::map<size_t, tree> &initial)
{
	vec<constructor_elt, va_gc> *elements = NULL;

	for (const auto &[index, element] : initial)
		CONSTRUCTOR_APPEND_ELT(elements, size_int(index),
				       fold_convert(TREE_TYPE(TREE_TYPE(array)), element));
	DECL_INITIAL(array) = build_constructor(TREE_TYPE(array), elements);
	TREE_STATIC(DECL_INITIAL(array)) = 1;
}

tree string_address(const std::string &text)
{
	return build_string_literal(static_cast<unsigned>(text.size() + 1), text.c_str());
}

tree field_at(tree pointer, size_t offset, tree type)
{
	return build2(MEM_REF, type, pointer, build_int_cstu(build_pointer_type(type), offset));
}
