/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "effects.h"
#include "options.h"
#include "probes.h"
#include "runtime.h"

/* These live only within one pass, where nothing is collected. */
static tree slots;
static std::string records;
static size_t rows;

static std::string escape(const std::string &text)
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

static std::string list_notes(const loop_analysis &loop)
{
	const std::pair<bool, const char *> notes[] = {
		{!loop.counts.empty() || (loop.where->is_shared_work && !loop.refusal), "counted"},
		{!loop.strides.empty(), "strided"},
		{!loop.sums.empty(), "sums"},
		{loop.hazards & HAZARD_IO, "io"},
		{loop.hazards & HAZARD_LOCK, "lock"},
		{loop.hazards & HAZARD_FREE, "free"},
		{loop.where->in_system_header, "library"},
	};
	std::string list;

	for (const auto &[applies, name] : notes)
		if (applies)
			list += (list.empty() ? "" : ",") + std::string(name);
	return list.empty() ? "-" : list;
}

void start_unit_table(size_t most_rows)
{
	records = std::string("unit\t") + plugin_mode_name(options.mode) + "\t" +
		  escape(absolute_path(".")) + "\t" + escape(absolute_path(main_input_filename)) +
		  "\n";
	slots = most_rows ? new_static_array(uint64_type_node,
					     most_rows * sizeof(pf_slot) / sizeof(uint64_t),
					     PF_SLOT_SECTION)
			  : NULL_TREE;
}

size_t add_loop_row(const loop_analysis &loop, unsigned depth, size_t parent)
{
	const site &where = *loop.where;
	const std::string fields[] = {
		escape(where.places[0].file),
		std::to_string(where.places[0].line),
		std::to_string(where.places[0].column),
		escape(where.function),
		std::to_string(depth),
		std::to_string(parent),
		where.shape,
		list_notes(loop),
		loop.refusal ? loop.refusal : "",
	};

	for (const std::string &field : fields)
		records += field + '\t';
	records.back() = '\n';
	return ++rows;
}

tree row_slot(size_t row)
{
	return build_fold_addr_expr_with_type(field_at(build_fold_addr_expr(slots),
						       (row - 1) * sizeof(pf_slot),
						       uint64_type_node),
					      ptr_type_node);
}

void finish_unit_table()
{
	/* In the order of struct pf_unit. */
	const tree unit = new_static_array(ptr_type_node, sizeof(pf_unit) / sizeof(void *), NULL,
					   {null_pointer_node,
					    slots ? build_fold_addr_expr(slots) : null_pointer_node,
					    string_address(records)});

	cgraph_build_static_cdtor(
		'I',
		build_call_expr(runtime_function(RUNTIME_REGISTER), 1, build_fold_addr_expr(unit)),
		MAX_RESERVED_INIT_PRIORITY);
}
