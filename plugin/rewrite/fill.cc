/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * A skipped pass works out its own addresses, and copies from the last kept pass:
 *
 *	for (x = 0; x < w; x++)		for (x = 0; x < w; x++) {
 *		out[y][x] = f(x, y);		to = &out[y][x];
 *						first = first ? first : to;
 *						*to = *(source + clamp(to - first, 0, extent));
 *					}
 *
 * The clamp is for rows that differ in length.  To interpolate, the next kept pass then moves each
 * element of the passes between towards its own.  Those stay as they are if their rows are not
 * all alike, or if no kept pass follows.
 */
#include "rewrite/fill.h"
#include "source/formula.h"

namespace
{

struct watched_store {
	const function *owner;
	location_t location;
	tree target, first, last;
};

} // namespace

/* The rows of outer loops, to which what an inner loop holds belongs too. */
static std::vector<watched_store> watched_stores;

static tree zero()
{
	return size_zero_node;
}

static tree target_of(const filler &state, size_t store)
{
	return gimple_get_lhs(state.loop.body.statements[store]);
}

static tree address_of(tree reference)
{
	return fold_convert(sizetype, build_fold_addr_expr(unshare_expr(reference)));
}

/* An element like REFERENCE. */
static tree element_at(cursor &at, tree address, tree reference)
{
	const tree type = build_aligned_type(
		TYPE_MAIN_VARIANT(TREE_TYPE(reference)),
		std::min(get_object_alignment(reference), TYPE_ALIGN(TREE_TYPE(reference))));

	return build2(MEM_REF, type, emit_value(at, fold_convert(ptr_type_node, address)),
		      build_zero_cst(reference_alias_ptr_type(reference)));
}

static bool is_number(tree reference)
{
	return TREE_CODE(TREE_TYPE(reference)) == INTEGER_TYPE ||
	       SCALAR_FLOAT_TYPE_P(TREE_TYPE(reference));
}

/* With no branch, since the blocks of inner loops must stay as they are. */
static void note_store(const filled_row &row, gimple *store)
{
	gimple_stmt_iterator at = gsi_for_stmt(store);

	assign_before(&at, row.last, address_of(gimple_get_lhs(store)));
	if (!row.cell.is_row)
		return assign_before(&at, row.first, row.last);

	const tree is_first = new_variable(boolean_type_node, NULL);

	if (!watched_stores.empty() && watched_stores[0].owner != cfun)
		watched_stores.clear();
	watched_stores.push_back(
		{cfun, gimple_location(store), gimple_get_lhs(store), row.first, row.last});

	assign_before(&at, is_first, operate(EQ_EXPR, row.first, zero()));
	gsi_insert_before(&at,
			  gimple_build_assign(row.first, COND_EXPR, is_first, row.last, row.first),
			  GSI_SAME_STMT);
}

filler start_filling(cursor &ahead, const loop_analysis &loop, uint32_t longest_gap,
		     tree interpolates)
{
	filler state = {loop, {}, interpolates};
	const auto variable = [&](const char *name) { return emit_value(ahead, zero(), name); };

	for (const filled_cell &cell : loop.filling.cells) {
		filled_row row = {cell,
				  variable("first"),
				  variable("last"),
				  variable("source"),
				  cell.is_row ? variable("extent") : zero(),
				  NULL_TREE,
				  NULL_TREE,
				  NULL_TREE,
				  NULL_TREE};

		if (longest_gap && is_number(target_of(state, cell.stores[0]))) {
			row.stride = cell.is_row ? variable("stride") : zero();
			row.is_irregular = variable("is_irregular");
			row.gap = create_tmp_var(build_array_type_nelts(sizetype, longest_gap),
						 "gap");
			row.gap_length = variable("gap_length");
			silence_uninitialized(row.gap);
		}
		for (const size_t store : cell.stores)
			note_store(row, loop.body.statements[store]);
		state.rows.push_back(row);
	}
	return state;
}

static tree as_signed(tree number)
{
	return fold_convert(ssizetype, number);
}

static void check_stride(cursor &at, const filled_row &row, tree address)
{
	cursor later = emit_if(at, operate(NE_EXPR, address, row.first));
	const tree step = emit_value(later, operate(MINUS_EXPR, address, row.last));

	emit_assign(later, row.stride, emit_choice(later, row.stride, row.stride, step));
	emit_assign(later, row.is_irregular,
		    operate(BIT_IOR_EXPR, row.is_irregular, operate(MINUS_EXPR, step, row.stride)));
}

/* By their text, since a build with levels has copies of the statement. */
static void extend_outer_rows(cursor &at, const filled_row &row, const gimple *store, tree address)
{
	for (const watched_store &outer : watched_stores) {
		if (outer.owner != cfun || outer.first == row.first ||
		    outer.location != gimple_location(store) ||
		    !operand_equal_p(outer.target, gimple_get_lhs(store)))
			continue;
		emit_assign(at, outer.first, emit_choice(at, outer.first, outer.first, address));
		emit_assign(at, outer.last, address);
	}
}

static void hold_element(cursor &at, const filler &state, const filled_row &row)
{
	const tree reference = target_of(state, row.cell.stores[0]);

	for (const size_t statement : row.cell.in_arm)
		copy_statement(at, state.loop.body.statements[statement]);

	const tree address = emit_value(at, address_of(reference), "to");

	emit_assign(at, row.first,
		    row.cell.is_row ? emit_choice(at, row.first, row.first, address) : address);
	if (row.gap && row.cell.is_row)
		check_stride(at, row, address);
	emit_assign(at, row.last, address);
	extend_outer_rows(at, row, state.loop.body.statements[row.cell.stores[0]], address);

	const tree extent = as_signed(row.extent);
	const tree offset =
		operate(MIN_EXPR,
			operate(MAX_EXPR, as_signed(operate(MINUS_EXPR, address, row.first)),
				operate(MIN_EXPR, extent, zero())),
			operate(MAX_EXPR, extent, zero()));
	cursor held = emit_if(at, row.source);
	const tree from = element_at(
		held, row.cell.is_row ? operate(PLUS_EXPR, row.source, offset) : row.source,
		reference);

	if (is_gimple_reg_type(TREE_TYPE(reference)))
		emit_assign(held, reference, from);
	else
		emit(held, gimple_build_assign(unshare_expr(reference), from));
}

static tree gap_entry(const filled_row &row, tree index)
{
	return build4(ARRAY_REF, sizetype, row.gap, index, NULL_TREE, NULL_TREE);
}

static tree differs_in_extent(const filled_row &row)
{
	return row.cell.is_row
		       ? operate(MINUS_EXPR, operate(MINUS_EXPR, row.last, row.first), row.extent)
		       : zero();
}

static void end_skipped_pass(cursor &at, const filler &state, const filled_row &row)
{
	if (row.gap) {
		const tree last_index = TYPE_MAX_VALUE(TYPE_DOMAIN(TREE_TYPE(row.gap)));
		cursor wanted = emit_if(at, state.interpolates);
		cursor noted = emit_if(wanted, operate(LE_EXPR, row.gap_length, last_index));
		const tree is_unlike =
			operate(BIT_IOR_EXPR, row.is_irregular, differs_in_extent(row));

		emit_assign(noted, gap_entry(row, row.gap_length),
			    emit_choice(noted, is_unlike, zero(), row.first));
		emit_assign(noted, row.gap_length, operate(PLUS_EXPR, row.gap_length, 1));
		emit_assign(noted, row.is_irregular, zero());
	}
	emit_assign(at, row.first, zero());
}

skeleton build_filling_skeleton(const filler &state)
{
	skeleton bones = build_skeleton(state.loop, state.loop.filling.statements,
					[&](cursor &at, size_t statement) {
						for (const filled_row &row : state.rows)
							if (row.cell.anchor == statement)
								hold_element(at, state, row);
					});

	for (const filled_row &row : state.rows)
		end_skipped_pass(bones.last, state, row);
	return bones;
}

/* Runs what BODY emits for each index below COUNT, which is at least 1. */
template <typename emitter> static void emit_loop(cursor &at, tree count, emitter body)
{
	const tree index = emit_value(at, zero(), "index");

	at = cursor_on_edge(single_succ_edge(at.block), at.location);

	const basic_block top = at.block;

	body(at, index);
	emit_assign(at, index, operate(PLUS_EXPR, index, 1));
	emit_branch(at, operate(LT_EXPR, index, count), top);
}

/* HELD + (KEPT - HELD) * PART / WHOLE, which for integers rounds towards HELD. */
static tree blend(tree held, tree kept, tree part, tree whole)
{
	const tree own = TYPE_MAIN_VARIANT(TREE_TYPE(held));
	const tree type = FLOAT_TYPE_P(own)	     ? own
			  : TYPE_PRECISION(own) < 32 ? integer_type_node
			  : TYPE_PRECISION(own) < 64 ? long_long_integer_type_node
						     : long_double_type_node;
	const tree start = fold_convert(type, held);
	const tree scaled = operate(MULT_EXPR, operate(MINUS_EXPR, fold_convert(type, kept), start),
				    as_signed(part));

	const tree step =
		operate(FLOAT_TYPE_P(type) ? RDIV_EXPR : TRUNC_DIV_EXPR, scaled, as_signed(whole));

	return FLOAT_TYPE_P(type) ? operate(PLUS_EXPR, held, convert_number(own, step))
				  : operate(PLUS_EXPR, start, step);
}

static void blend_gap(cursor &at, const filled_row &row, tree reference)
{
	const tree steps = operate(TRUNC_DIV_EXPR, as_signed(row.extent),
				   emit_choice(at, row.stride, row.stride, size_one_node));
	const tree length =
		emit_value(at, operate(PLUS_EXPR, fold_convert(sizetype, steps), 1), "length");

	emit_loop(at, row.gap_length, [&](cursor &in_gap, tree pass) {
		const tree start = emit_value(in_gap, gap_entry(row, pass));
		cursor stored = emit_if(in_gap, start);

		emit_loop(stored, length, [&](cursor &in_row, tree index) {
			const tree offset = operate(MULT_EXPR, index, row.stride);
			const tree held =
				element_at(in_row, operate(PLUS_EXPR, start, offset), reference);
			const tree kept = element_at(in_row, operate(PLUS_EXPR, row.first, offset),
						     reference);

			emit_assign(in_row, held,
				    blend(emit_value(in_row, held), emit_value(in_row, kept),
					  operate(PLUS_EXPR, pass, 1),
					  operate(PLUS_EXPR, row.gap_length, 1)));
		});
	});
}

void end_kept_pass(cursor &at, const filler &state)
{
	for (const filled_row &row : state.rows) {
		cursor stored = emit_if(at, row.first);

		if (row.gap) {
			cursor has_gap = emit_if(stored, row.gap_length);
			cursor has_source = emit_if(has_gap, row.source);
			cursor alike = emit_if(has_source,
					       operate(EQ_EXPR, differs_in_extent(row), zero()));

			blend_gap(alike, row, target_of(state, row.cell.stores[0]));
			emit_assign(at, row.gap_length, zero());
		}
		emit_assign(stored, row.source, row.first);
		if (row.cell.is_row)
			emit_assign(stored, row.extent, operate(MINUS_EXPR, row.last, row.first));
		emit_assign(stored, row.first, zero());
	}
}
