/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * A call that is made every k-th time.  Its last result stands, as does all that it wrote:
 *
 *	x = f(a, dt);		static _Thread_local left, last;
 *				if (left) {
 *					left--;
 *				} else {
 *					last = f(a, dt * k);	with scale:2
 *					left = k - 1;
 *				}
 *				x = last;
 *
 * "left" is set after the call, so there is a result even if the first call recurs or throws.
 */
#include "analysis/additions.h"
#include "analysis/effects.h"
#include "emit/runtime.h"
#include "patch/patch.h"
#include "rewrite/tune.h"

/* A switch build leaves alone a callee without loops that has fewer. */
const size_t LEAST_STATEMENTS = 20;

namespace
{

/* Shared by the copies that a rewritten loop has of one call. */
struct call_memory {
	tree left;
	tree last;    /* NULL if the result is not used */
	tree setting; /* in a switch build, the address of its pf_call */
};

struct call_setting {
	tree period; /* 1 where the knob is off, and 0 in a survey */
	tree argument;
};

} // namespace

static std::map<tree, bool> costly_callees;

static bool may_be_costly(tree callee)
{
	const auto [entry, is_new] = costly_callees.try_emplace(callee, true);
	function *body = is_new ? find_body(callee) : NULL;
	size_t size = 0;

	if (!body || number_of_loops(body) > 1)
		return entry->second;
	for_each_statement(body, [&](const gimple *statement) {
		const gcall *call = dyn_cast<const gcall *>(statement);

		size += !is_idle(statement);
		if (call && !is_of_library(call) &&
		    (!gimple_call_fndecl(call) || may_be_costly(gimple_call_fndecl(call))))
			size += LEAST_STATEMENTS;
	});
	return entry->second = size >= LEAST_STATEMENTS;
}

void study_calls(function *fun)
{
	for_each_statement(fun, [](const gimple *statement) {
		const gcall *call = dyn_cast<const gcall *>(statement);

		if (!call || !gimple_call_fndecl(call))
			return;
		call_effects(call);
		if (!is_of_library(call))
			may_be_costly(gimple_call_fndecl(call));
	});
}

/* The callee's name, each time that the call's line has it. */
static std::vector<token_ref> find_names(const gcall *call)
{
	std::vector<token_ref> found;

	for (const source_statement *statement : statements_at(gimple_location(call)))
		for (size_t i = 0; i < statement->tokens.size(); i++)
			if (statement->tokens[i].text == callee_name(call))
				found.push_back({statement, i});
	return found;
}

static const char *judge_call(const gcall *call)
{
	const tree result = gimple_call_return_type(call);

	if (call_effects(call).hazards)
		return "the call does I/O, locks, allocates or frees";
	if (is_of_library(call))
		return "the callee belongs to the compiler or to a system header";
	if ((gimple_call_flags(call) & (ECF_NORETURN | ECF_RETURNS_TWICE)) ||
	    gimple_call_must_tail_p(call))
		return "the call does not return in the usual way";
	if (AGGREGATE_TYPE_P(result) || (POINTER_TYPE_P(result) && gimple_call_lhs(call)))
		return "the call returns a pointer or an object, which may not last";
	return NULL;
}

/* Fortran passes a number by its address. */
static bool is_scalable(tree argument)
{
	const tree type = TREE_TYPE(argument);

	if (!lang_GNU_Fortran() || !POINTER_TYPE_P(type))
		return SCALAR_FLOAT_TYPE_P(type);
	if (TREE_CODE(argument) == ADDR_EXPR)
		return SCALAR_FLOAT_TYPE_P(TREE_TYPE(TREE_OPERAND(argument, 0))) &&
		       TREE_CODE(TREE_OPERAND(argument, 0)) != ARRAY_REF;
	return TREE_CODE(argument) == PARM_DECL && TREE_CODE(type) == REFERENCE_TYPE &&
	       SCALAR_FLOAT_TYPE_P(TREE_TYPE(type));
}

/* The index of each that can be scaled, by its number in the source. */
static std::map<uint32_t, unsigned> scalable_arguments(const gcall *call)
{
	const bool has_object = TREE_CODE(gimple_call_fntype(call)) == METHOD_TYPE;
	std::map<uint32_t, unsigned> found;

	for (unsigned i = has_object; i < gimple_call_num_args(call) && i < PF_MOST_ARGUMENTS; i++)
		if (is_scalable(gimple_call_arg(call, i)))
			found[i + !has_object] = i;
	return found;
}

static call_setting emit_switched_setting(cursor &at, const gcall *call, token_ref name,
					  tree setting)
{
	std::string notes;

	for (const auto &scalable : scalable_arguments(call))
		notes += (notes.empty() ? "scale:" : ",scale:") + std::to_string(scalable.first);

	const tree state =
		emit_resolved(at, setting, runtime_function(RUNTIME_RESOLVE_CALL),
			      {setting, string_address(token_label(name, PF_EVERY, PF_LABEL_TOKEN)),
			       string_address(survey_row(name, "call", notes))});

	return {emit_value(at, fold_convert(uint32_type_node, state), "period"),
		fold_convert(unsigned_char_type_node, operate(RSHIFT_EXPR, state, 32))};
}

static call_setting emit_planned_setting(cursor &at, const token_site &site)
{
	const tree level =
		options.mode == MODE_ADAPT ? emit_value(at, level_bit(), "level") : NULL_TREE;
	call_setting setting = {constant(uint32_type_node, 1), constant(uint32_type_node, 0)};

	for (const auto &[index, wanted] : site.levels) {
		const call_setting own = {constant(uint32_type_node, wanted->knob.count),
					  constant(uint32_type_node, wanted->knob.scaled_argument)};

		if (!level)
			return own;

		const tree applies = is_among(level, UINT32_C(1) << (index - 1));

		setting = {emit_choice(at, applies, own.period, setting.period),
			   emit_choice(at, applies, own.argument, setting.argument)};
	}
	return setting;
}

/* ARGUMENT is a variable. */
static void scale_argument(cursor &at, tree argument, tree period)
{
	if (!POINTER_TYPE_P(TREE_TYPE(argument)))
		return emit_assign(at, argument, operate(MULT_EXPR, argument, period));

	const tree number = build_simple_mem_ref(argument);
	const tree copy = new_variable(TREE_TYPE(number), "scaled");

	TREE_ADDRESSABLE(copy) = 1;
	emit_assign(at, copy, operate(MULT_EXPR, number, period));
	emit_assign(at, argument, build_fold_addr_expr(copy));
}

static void emit_survey(cursor &at, const call_memory &memory, tree period, int sign)
{
	if (!memory.setting || !options.count_statements)
		return;

	cursor surveyed = emit_if(at, operate(EQ_EXPR, period, uint64_t{0}));

	emit_call(surveyed, runtime_function(RUNTIME_SURVEY_CALL),
		  {memory.setting,
		   emit_call(surveyed, runtime_function(RUNTIME_STATEMENT_COUNTER), {}),
		   build_int_cst(uint64_type_node, sign)});
}

static void thin_call(gcall *call, const token_site &site, const call_memory &memory)
{
	const auto emit_if_on = options.mode == MODE_SWITCH ? emit_if_seldom : emit_if;
	const tree target = gimple_call_lhs(call);
	const tree result = target ? new_variable(TREE_TYPE(target), "result") : NULL_TREE;
	cursor before = cursor_ahead_of(call), after = cursor_behind(call);
	cursor joined = cursor_on_edge(single_succ_edge(after.block), after.location);
	const call_setting setting =
		memory.setting ? emit_switched_setting(before, call, site.at, memory.setting)
			       : emit_planned_setting(before, site);
	const tree is_on = operate(NE_EXPR, setting.period, 1);
	const std::map<uint32_t, unsigned> scalable = scalable_arguments(call);

	for (const auto &[number, index] : scalable)
		gimple_call_set_arg(call, index, emit_value(before, gimple_call_arg(call, index)));

	cursor on = emit_if_on(before, is_on);
	cursor skipped = emit_if(on, operate(NE_EXPR, memory.left, uint64_t{0}));

	emit_assign(skipped, memory.left, operate(MINUS_EXPR, memory.left, 1));
	for (const auto &[number, index] : scalable) {
		cursor scaled = emit_if(on, operate(EQ_EXPR, setting.argument, number));

		scale_argument(scaled, gimple_call_arg(call, index), setting.period);
	}
	emit_survey(on, memory, setting.period, -1);

	/* A level may change at any time, and must then find the latest result. */
	cursor made = emit_if_on(after, memory.setting ? is_on : boolean_true_node);

	emit_survey(made, memory, setting.period, 1);
	emit_assign(made, memory.left,
		    operate(MINUS_EXPR, operate(MAX_EXPR, setting.period, 1), 1));
	if (result) {
		gimple_call_set_lhs(call, result);
		emit_assign(made, memory.last, result);
		emit_assign(skipped, result, memory.last);
		emit(joined, gimple_build_assign(target, result));
	}
	emit_jump(skipped, joined.block);
}

static const char *judge_settings(const gcall *call, const token_site &site)
{
	for (const auto &level : site.levels) {
		const uint32_t number = level.second->knob.scaled_argument;

		if (number && !scalable_arguments(call).count(number))
			return "the argument to scale is no floating-point number";
	}
	return NULL;
}

/* NULL if this build leaves the call alone. */
static token_site *accept_call(const gcall *call)
{
	if (options.mode == MODE_SWITCH &&
	    (judge_call(call) || !may_be_costly(gimple_call_fndecl(call))))
		return NULL;

	const std::vector<token_ref> names = find_names(call);

	for (const token_ref name : names) {
		token_site &site = site_at(name, PF_EVERY);
		const char *refusal = names.size() > 1 ? "its line has the callee's name twice"
						       : judge_call(call) ?: judge_settings(call, site);

		if (refusal)
			refuse_site(site, gimple_location(call), refusal);
		else if (is_wanted(site))
			return &site;
	}
	return NULL;
}

/* A survey thus sees the hazards of callees in other files. */
static void note_hazard(gcall *call)
{
	gimple_stmt_iterator at = gsi_for_stmt(call);

	if (options.count_statements && !find_body(gimple_call_fndecl(call)) &&
	    call_effects(call).hazards)
		gsi_insert_before(&at, gimple_build_call(runtime_function(RUNTIME_NOTE_HAZARD), 0),
				  GSI_SAME_STMT);
}

bool rewrite_calls()
{
	std::map<std::pair<const token_site *, location_t>, call_memory> memories;
	std::vector<gcall *> calls;

	if (!switches(SWITCH_CALL) && !wants_tokens(PF_EVERY))
		return false;
	for_each_statement(cfun, [&](gimple *statement) {
		if (is_gimple_call(statement) && gimple_call_fndecl(statement) &&
		    !calls_runtime(statement))
			calls.push_back(as_a<gcall *>(statement));
	});
	for (gcall *call : calls) {
		token_site *site = accept_call(call);

		note_hazard(call);
		if (!site)
			continue;

		call_memory &memory = memories[{site, get_pure_location(gimple_location(call))}];

		if (!memory.left)
			memory.left = new_thread_variable(uint32_type_node);
		if (!memory.last && gimple_call_lhs(call))
			memory.last = new_thread_variable(TREE_TYPE(gimple_call_lhs(call)));
		if (!memory.setting && options.mode == MODE_SWITCH)
			memory.setting = build_fold_addr_expr(new_static_array(
				uint64_type_node, sizeof(pf_call) / sizeof(uint64_t)));
		if (options.edits)
			patch_call(call, *site);
		thin_call(call, *site, memory);
		site->is_applied = true;
	}
	return options.mode == MODE_SWITCH || !memories.empty();
}
