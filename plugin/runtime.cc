/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "runtime.h"

#include "ggc.h"
#include "stringpool.h"

static const char switch_runtime[] =
#include "switch-runtime.inc"
	;

static const char probe_runtime[] =
#include "probe-runtime.inc"
	;

static tree declarations[RUNTIME_ENTRIES];

void register_runtime_roots(const char *plugin_name)
{
	static ggc_root_tab roots[] = {
		{declarations, RUNTIME_ENTRIES, sizeof(tree), &gt_ggc_mx_tree_node,
		 &gt_pch_nx_tree_node},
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

static tree finish_declaration(runtime_entry entry, tree declaration)
{
	TREE_PUBLIC(declaration) = 1;
	DECL_EXTERNAL(declaration) = 1;
	DECL_ARTIFICIAL(declaration) = 1;
	DECL_IGNORED_P(declaration) = 1;
	DECL_VISIBILITY(declaration) = VISIBILITY_HIDDEN;
	DECL_VISIBILITY_SPECIFIED(declaration) = 1;
	SET_DECL_ASSEMBLER_NAME(declaration, DECL_NAME(declaration));
	carry_runtime(entry <= RUNTIME_KEEPS ? switch_runtime : probe_runtime);
	return declarations[entry] = declaration;
}

tree runtime_function(runtime_entry entry)
{
	const tree pointer = ptr_type_node, word = uint32_type_node, wide = uint64_type_node;
	const struct {
		const char *name;
		tree result;
		tree parameters[3];
	} signatures[] = {
		{PF_SYMBOL("resolve"), word, {pointer, const_ptr_type_node}},
		{PF_SYMBOL("keeps"), word, {const_ptr_type_node, wide, wide}},
		{PF_SYMBOL("register"), void_type_node, {pointer}},
		{PF_SYMBOL("attach"), void_type_node, {}},
		{PF_SYMBOL("start_sample"), wide, {pointer}},
		{PF_SYMBOL("stop_sample"), void_type_node, {pointer, wide}},
		{PF_SYMBOL("open_timed"), word, {pointer}},
		{PF_SYMBOL("open_counted"), word, {pointer}},
		{PF_SYMBOL("close"), void_type_node, {word}},
	};

	if (declarations[entry])
		return declarations[entry];

	const auto &[name, result, parameters] = signatures[entry];
	const tree function =
		build_fn_decl(name, build_function_type_list(result, parameters[0], parameters[1],
							     parameters[2], NULL_TREE));

	/* A leaf needs no abnormal edges in a function that uses setjmp. */
	DECL_ATTRIBUTES(function) = tree_cons(get_identifier("leaf"), NULL_TREE, NULL_TREE);
	DECL_PURE_P(function) = entry == RUNTIME_KEEPS;
	/* It touches nothing that generated code does, so the optimiser need not work around it. */
	DECL_IS_NOVOPS(function) = entry == RUNTIME_STOP_SAMPLE;
	return finish_declaration(entry, function);
}

tree runtime_variable(runtime_entry entry)
{
	if (declarations[entry])
		return declarations[entry];

	const bool is_offset = entry == RUNTIME_OFFSET;
	const tree type = is_offset ? uint64_type_node
				    : build_array_type_nelts(uint64_type_node,
							     sizeof(pf_slot) / sizeof(uint64_t));
	const tree variable = finish_declaration(
		entry,
		build_decl(BUILTINS_LOCATION, VAR_DECL,
			   get_identifier(is_offset ? PF_SYMBOL("offset") : PF_SYMBOL("clock")),
			   type));

	TREE_ADDRESSABLE(variable) = 1;
	if (is_offset)
		set_decl_tls_model(variable, TLS_MODEL_INITIAL_EXEC);
	return variable;
}

tree new_static_array(tree element_type, size_t length, const char *section_name,
		      std::initializer_list<tree> initial)
{
	static unsigned serial;
	const std::string name = PF_SYMBOL("data.") + std::to_string(serial++);
	const tree type = build_array_type_nelts(element_type, length);
	const tree variable =
		build_decl(BUILTINS_LOCATION, VAR_DECL, get_identifier(name.c_str()), type);
	vec<constructor_elt, va_gc> *elements = NULL;

	TREE_STATIC(variable) = 1;
	TREE_ADDRESSABLE(variable) = 1;
	TREE_USED(variable) = 1;
	DECL_ARTIFICIAL(variable) = 1;
	DECL_IGNORED_P(variable) = 1;
	SET_DECL_ASSEMBLER_NAME(variable, DECL_NAME(variable));
	for (const tree element : initial)
		CONSTRUCTOR_APPEND_ELT(elements, size_int(vec_safe_length(elements)),
				       fold_convert(element_type, element));
	if (elements) {
		DECL_INITIAL(variable) = build_constructor(type, elements);
		TREE_STATIC(DECL_INITIAL(variable)) = 1;
	}
	if (section_name)
		set_decl_section_name(variable, section_name);
	varpool_node::finalize_decl(variable);
	varpool_node::get(variable)->analyze();
	return variable;
}

tree string_address(const std::string &text)
{
	return build_string_literal(static_cast<unsigned>(text.size() + 1), text.c_str());
}

tree field_at(tree pointer, size_t offset, tree type)
{
	return build2(MEM_REF, type, pointer, build_int_cstu(build_pointer_type(type), offset));
}
