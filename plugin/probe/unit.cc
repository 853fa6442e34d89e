/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "analysis/effects.h"
#include "options.h"
#include "probe/probes.h"
#include "emit/runtime.h"

/* A loop's step and test, which mostly run alongside its work. */
const unsigned LOOP_CONTROL = 2;

/* The collector keeps this, as it does any variable that is to be written. */
static tree slots;
static std::string records;
static size_t rows;
static std::map<size_t, size_t> plain_parents;
static uint64_t fingerprint = EMPTY_HASH;

std::string escape_field(const std::string &text)
{
	static const char special[] = "\\\t\r\n", letters[] = "\\trn";
	std::string escaped;

	for (const char c : text) {
		const char *found = strchr(special, c);

		if (found)
			escaped += '\\';
		escaped += found ? letters[found - special] : c;
	}
	return escaped;
}

static std::string list_notes(const probed_loop &probed)
{
	const loop_analysis &loop = *probed.analysis;
	const std::pair<bool, const char *> notes[] = {
		{!loop.counts.empty() || (loop.where->is_shared_work && !loop.refusal), "counted"},
		{!loop.strides.empty(), "strided"},
		{!loop.sums.empty(), "sums"},
		{loop.hazards & HAZARD_IO, "io"},
		{loop.hazards & HAZARD_LOCK, "lock"},
		{loop.hazards & HAZARD_FREE, "free"},
		{loop.where->in_system_header, "library"},
		{probed.kind == MEMBER, "estimated"},
		{cgraph_node::get(current_function_decl)->parallelized_function != 0, "parallel"},
		{!loop.cap.refusal && has_open_end(loop), "cap"},
		{!loop.filling.refusal, "fills"},
		{loop.where->needs_tag, "namesake"},
		{probed.has_calls, "calls"},
	};
	std::string list = "tag=" + loop.where->member.tag;

	for (const auto &[applies, name] : notes)
		if (applies)
			list += "," + std::string(name);
	return list;
}

void start_unit_table(size_t most_rows)
{
	slots = new_static_array(ptr_type_node, (most_rows + 1) * sizeof(pf_slot) / sizeof(void *),
				 PF_SLOT_SECTION);
	TREE_TYPE(slots) = build_aligned_type(TREE_TYPE(slots), sizeof(pf_slot) * BITS_PER_UNIT);
	relayout_decl(slots);
	DECL_PRESERVE_P(slots) = 1;
	varpool_node::get(slots)->force_output = true;
	carry_probe_runtime();
}

static void extend_fingerprint(uint64_t value)
{
	fingerprint = (fingerprint ^ value) * UINT64_C(0x100000001b3);
}

/* Macros and headers can change the code without a change to the unit's own text. */
void fingerprint_function()
{
	for_each_statement(cfun, [](const gimple *statement) {
		if (is_idle(statement))
			return;
		extend_fingerprint(is_gimple_assign(statement) ? gimple_assign_rhs_code(statement)
							       : ERROR_MARK);
		for (unsigned i = 0; i < gimple_num_ops(statement); i++) {
			const tree operand = gimple_op(statement, i);

			if (operand && TREE_CODE(operand) == INTEGER_CST)
				extend_fingerprint(TREE_INT_CST_LOW(operand));
		}
	});
}

size_t add_loop_row(const probed_loop &loop, size_t parent)
{
	const site &where = *loop.analysis->where;
	const std::string fields[] = {
		escape_field(mapped_path(where.places[0].file)),
		std::to_string(where.places[0].line),
		std::to_string(where.places[0].column),
		escape_field(where.function),
		std::to_string(loop.depth),
		std::to_string(parent),
		format_shape(where),
		list_notes(loop),
		loop.analysis->refusal ? loop.analysis->refusal : "",
		std::to_string(std::max(loop.weight, LOOP_CONTROL + 1) - LOOP_CONTROL),
		pf_pattern_name(loop.analysis->pattern.kind),
	};

	for (const std::string &field : fields)
		records += field + '\t';
	records.back() = '\n';
	return ++rows;
}

tree row_slot(size_t row)
{
	return build_fold_addr_expr_with_type(
		field_at(build_fold_addr_expr(slots), row * sizeof(pf_slot), uint64_type_node),
		ptr_type_node);
}

void link_rows(size_t row, size_t parent)
{
	plain_parents[row] = parent;
}

static void publish_records()
{
	/* In the order of struct pf_unit. */
	std::map<size_t, tree> words = {{0, string_address(records)}, {1, size_int(rows)}};

	for (const auto &[row, parent] : plain_parents)
		words[(row * sizeof(pf_slot) + offsetof(pf_slot, to_parent)) / sizeof(void *)] =
			size_int(row - parent);
	set_initial_elements(slots, words);
}

void finish_unit_table()
{
	const std::string main_file = source_path(main_input_filename);

	/* The prefix of a map may end in a slash. */
	std::string folder = mapped_path(source_path(".") + "/");

	if (!folder.empty() && folder.back() == '/')
		folder.pop_back();
	extend_fingerprint(static_cast<uint64_t>(optimize));
	for (const std::string &line : source_lines(main_file))
		fingerprint = extend_hash(fingerprint, line);
	records.insert(0, std::string("unit\t") + plugin_mode_name(options.mode) + "\t" +
				  escape_field(folder) + "\t" +
				  escape_field(mapped_path(main_file)) + "\t" +
				  std::to_string(fingerprint) + "\n");
	publish_records();
}

void append_unit_record(const std::string &line)
{
	records += line;
	if (records.back() != '\n')
		records += '\n';
	publish_records();
}
