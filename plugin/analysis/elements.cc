/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "analysis/elements.h"
#include "analysis/effects.h"

/* What a value is the sum of, besides what never changes.  These are bits. */
enum term {
	POSITION = 1,
	SCALED_POSITION = 2,
	OTHER = 4,
	SCALED_OTHER = 8,
};

const unsigned ANY_POSITION = POSITION | SCALED_POSITION, ANY_OTHER = OTHER | SCALED_OTHER;

/* Unlike "if (++x == width) x = 0", it never has the same value in two passes. */
static bool moves_on(const loop_analysis &loop, size_t index)
{
	const cell &place = loop.flow.cells[index];
	const auto is_inner = [&](size_t update) {
		return loop.body.blocks[loop.body.block_of[update]].in_inner_loop;
	};

	return loop.slice.study.is_position[index] &&
	       (on_every_path(loop.body, place.definitions) ||
		std::all_of(place.definitions.begin(), place.definitions.end(), is_inner)) &&
	       (!INTEGRAL_TYPE_P(cell_type(place)) || is_sum(loop.body, loop.flow, index));
}

static unsigned terms_of_content(const loop_analysis &loop, size_t index)
{
	const cell &place = loop.flow.cells[index];

	if (moves_on(loop, index))
		return INTEGRAL_TYPE_P(cell_type(place)) ? POSITION : SCALED_POSITION;
	return place.fixed && !is_assigned(loop.flow, index) ? 0 : OTHER;
}

static unsigned scale(unsigned terms)
{
	/* "c[i + j]" */
	if (terms == (POSITION | OTHER))
		return SCALED_OTHER;
	return (terms & ANY_POSITION ? SCALED_POSITION : 0) |
	       (terms & ANY_OTHER ? SCALED_OTHER : 0);
}

/* The functions behind "v[i]", "*it" and the like, by their DECL_UID. */
static std::set<HOST_WIDE_INT> find_accessors(const loop_body &body)
{
	std::set<HOST_WIDE_INT> found;

	for (const gimple *statement : body.statements) {
		const gcall *call = dyn_cast<const gcall *>(statement);

		for (const char *name :
		     {"operator[]", "operator()", "operator*", "operator->", "at"})
			if (call && !strcmp(callee_name(call), name) &&
			    POINTER_TYPE_P(gimple_call_return_type(call)))
				found.insert(DECL_UID(gimple_call_fndecl(call)));
	}
	return found;
}

static unsigned terms_of_operation(HOST_WIDE_INT code, const index_list &operands,
				   const std::vector<unsigned> &terms, bool is_accessor)
{
	unsigned all = 0, varying = 0;

	for (const size_t operand : operands) {
		all |= terms[operand];
		varying += terms[operand] != 0;
	}
	if (is_accessor)
		return std::any_of(operands.begin(), operands.end(),
				   [&](size_t one) { return scale(terms[one]) & SCALED_POSITION; })
			       ? unsigned{SCALED_POSITION}
			       : scale(all & ANY_OTHER);
	switch (code) {
	case PLUS_EXPR:
	case MINUS_EXPR:
	case NEGATE_EXPR:
	case POINTER_PLUS_EXPR:
	case ADDR_EXPR:
	case NOP_EXPR:
	case CONVERT_EXPR:
		return all;
	case MULT_EXPR:
		return varying > 1 ? unsigned{OTHER} : scale(all);
	default:
		return varying ? OTHER : 0;
	}
}

static std::vector<unsigned> find_terms(const loop_analysis &loop)
{
	const std::vector<value> &values = loop.flow.values;
	const std::set<HOST_WIDE_INT> accessors = find_accessors(loop.body);
	std::vector<const std::vector<HOST_WIDE_INT> *> keys(values.size());
	std::vector<unsigned> terms(values.size(), OTHER);

	for (const auto &[key, number] : loop.flow.numbers)
		keys[number] = &key;
	for (size_t i = 0; i < values.size(); i++) {
		if (values[i].read_cell != NO_INDEX) {
			terms[i] = terms_of_content(loop, values[i].read_cell);
		} else if (keys[i]) {
			const HOST_WIDE_INT code = keys[i]->at(0), detail = keys[i]->at(1);

			terms[i] = terms_of_operation(code, values[i].operands, terms,
						      code == CALL_EXPR && accessors.count(detail));
		}
	}
	return terms;
}

index_set find_own_elements(const loop_analysis &loop)
{
	const std::vector<unsigned> terms = find_terms(loop);
	index_set is_own;

	for (const cell &place : loop.flow.cells) {
		const address &where = place.where;

		is_own.push_back(place.in_memory &&
				 (scale(terms[where.base] |
					(where.index == NO_INDEX ? 0 : terms[where.index])) &
				  SCALED_POSITION));
	}
	return is_own;
}

/* Once in each pass, or in each pass of an inner loop that is. */
static bool always_runs(const loop_body &body, const gimple *statement)
{
	basic_block block = gimple_bb(statement);

	while (dominated_by_p(CDI_DOMINATORS, block->loop_father->latch, block)) {
		if (block->loop_father == body.loop)
			return true;
		block = loop_preheader_edge(block->loop_father)->src;
	}
	return false;
}

/* The value that an address counts from. */
static size_t array_of(const loop_flow &flow, size_t number)
{
	while (!flow.values[number].operands.empty() && flow.values[number].read_cell == NO_INDEX)
		number = flow.values[number].operands[0];
	return number;
}

/* The cell that STATEMENT sets to zero, or NO_INDEX. */
static size_t cleared_cell(const loop_analysis &loop, size_t statement)
{
	const gimple *source = loop.body.statements[statement];
	const statement_flow &flow = loop.flow.statements[statement];

	if (gimple_assign_single_p(source) && !flow.definitions.empty() &&
	    initializer_zerop(gimple_assign_rhs1(source)))
		return flow.definitions[0].cell;
	if (gimple_call_builtin_p(source, BUILT_IN_MEMSET))
		for (const cell_use &use : flow.uses)
			if (use.through_call)
				return use.cell;
	return NO_INDEX;
}

bool is_cleared_before(const loop_analysis &loop, size_t index, size_t statement)
{
	const loop_flow &flow = loop.flow;
	const cell &place = flow.cells[index];
	const index_set before = statements_before(loop.body, statement);
	const index_set after = statements_after(loop.body, statement);

	for (size_t i = 0; i < before.size(); i++) {
		const size_t cleared = before[i] && !after[i] ? cleared_cell(loop, i) : NO_INDEX;

		if (cleared == NO_INDEX || !flow.cells[cleared].in_memory)
			continue;

		const cell &zero = flow.cells[cleared];
		const gimple *source = loop.body.statements[i];
		const bool is_whole = is_gimple_call(source) ||
				      (zero.fixed && TREE_CODE(cell_type(zero)) == ARRAY_TYPE);
		const bool is_each =
			!zero.fixed && loop.body.blocks[loop.body.block_of[i]].in_inner_loop;

		if ((is_whole || is_each) && zero.where.bit == place.where.bit &&
		    array_of(flow, zero.where.base) == array_of(flow, place.where.base) &&
		    always_runs(loop.body, source))
			return true;
	}
	return false;
}
