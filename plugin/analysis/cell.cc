/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "analysis/cell.h"

static HOST_WIDE_INT key_part(size_t index)
{
	return static_cast<HOST_WIDE_INT>(index);
}

size_t register_cell(cell_table &table, tree variable)
{
	const auto [entry, is_new] = table.registers.try_emplace(variable, table.cells.size());

	if (is_new) {
		cell added = {};

		added.variable = added.reference = variable;
		added.overlaps = {entry->second};
		added.fixed = true;
		table.cells.push_back(added);
	}
	return entry->second;
}

size_t memory_cell(cell_table &table, address where, HOST_WIDE_INT bits, tree reference)
{
	const auto [entry, is_new] = table.memory.try_emplace(
		{key_part(where.base), key_part(where.index), where.bit, bits}, table.cells.size());

	if (is_new) {
		cell added = {};

		added.variable = table.values[where.base].variable;
		added.in_memory = true;
		added.where = where;
		added.bits = bits;
		table.cells.push_back(added);
	}
	if (!table.cells[entry->second].reference)
		table.cells[entry->second].reference = reference;
	return entry->second;
}

static size_t add_value(cell_table &table, const index_list &operands)
{
	const size_t number = table.values.size();

	table.values.push_back({operands, NO_INDEX, false, {number, NO_INDEX, 0}, NULL_TREE});
	return number;
}

size_t computed_value(cell_table &table, int kind, HOST_WIDE_INT detail, const index_list &operands)
{
	std::vector<HOST_WIDE_INT> key = {kind, detail};

	for (const size_t operand : operands)
		key.push_back(key_part(operand));

	const auto [entry, is_new] = table.numbers.try_emplace(key, table.values.size());

	return is_new ? add_value(table, operands) : entry->second;
}

size_t address_value(cell_table &table, address where)
{
	index_list operands = {where.base};

	if (where.index != NO_INDEX)
		operands.push_back(where.index);

	const size_t number = computed_value(table, ADDR_EXPR, where.bit, operands);

	table.values[number].pointee = where;
	return number;
}

size_t declaration_value(cell_table &table, tree declaration)
{
	const size_t number = computed_value(table, VAR_DECL, DECL_UID(declaration), {});

	table.values[number].variable = declaration;
	return number;
}

size_t content_value(cell_table &table, size_t cell_index)
{
	const size_t number = computed_value(table, MEM_REF, key_part(cell_index), {});

	table.values[number].read_cell = cell_index;
	return number;
}

size_t unknown_value(cell_table &table)
{
	const size_t number = add_value(table, {});

	table.values[number].unknown = true;
	return number;
}

bool is_assigned(const cell_table &table, size_t cell_index)
{
	for (const size_t other : table.cells[cell_index].overlaps)
		if (!table.cells[other].definitions.empty())
			return true;
	return false;
}

tree cell_type(const cell &place)
{
	return place.reference ? TREE_TYPE(place.reference) : void_type_node;
}

static bool overlap(const cell &a, const cell &b)
{
	if (a.where.index != b.where.index)
		return a.variable && (a.bits == UNBOUNDED || b.bits == UNBOUNDED);
	return a.where.bit < b.where.bit + b.bits && b.where.bit < a.where.bit + a.bits;
}

/* Only assigned cells matter as others' neighbours, which keeps this far from quadratic. */
static void find_overlaps(cell_table &table)
{
	std::map<size_t, index_list> assigned_by_base;

	for (size_t i = 0; i < table.cells.size(); i++)
		if (table.cells[i].in_memory && !table.cells[i].definitions.empty())
			assigned_by_base[table.cells[i].where.base].push_back(i);
	for (size_t i = 0; i < table.cells.size(); i++) {
		cell &place = table.cells[i];

		if (!place.in_memory)
			continue;
		place.overlaps = {i};
		for (const size_t other : assigned_by_base[place.where.base])
			if (other != i && overlap(place, table.cells[other]))
				place.overlaps.push_back(other);
	}
}

static bool is_fixed(const cell &place, const index_set &varies)
{
	return !place.in_memory || (!varies[place.where.base] &&
				    (place.where.index == NO_INDEX || !varies[place.where.index]));
}

void relate_cells(cell_table &table)
{
	index_set varies(table.values.size());

	find_overlaps(table);

	/* A value is numbered after all that it is made of, a cell's address included. */
	for (size_t i = 0; i < table.values.size(); i++) {
		const value &one = table.values[i];

		varies[i] = one.unknown || (one.read_cell != NO_INDEX &&
					    (is_assigned(table, one.read_cell) ||
					     !is_fixed(table.cells[one.read_cell], varies)));
		for (const size_t operand : one.operands)
			varies[i] = varies[i] || varies[operand];
	}
	for (cell &place : table.cells)
		place.fixed = is_fixed(place, varies);
}
