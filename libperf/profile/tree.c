/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Keeps the merged tree, and lays it out as an array.  Nothing recurses: it may be deep. */
#include "profile/tree.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "profile/merge.h"

static int compare_nodes(const void *first, const void *second)
{
	const struct pf_profile_node *const a = first, *const b = second;

	return a->parent == b->parent ? compare_numbers((uintptr_t)a->loop, (uintptr_t)b->loop)
				      : compare_numbers((uintptr_t)a->parent, (uintptr_t)b->parent);
}

struct pf_profile_node *pf_tree_child(struct pf_tree *tree, struct pf_profile_node *parent,
				      struct pf_profile_loop *loop)
{
	/* A macro used in its own argument puts one copy of a loop inside another. */
	if (parent->loop == loop)
		return parent;

	const struct pf_profile_node key = {.parent = parent, .loop = loop};
	struct pf_profile_node *const node =
		pf_set_add(&tree->set, &key, sizeof(key), compare_nodes);

	if (tree->set.count == tree->count)
		return node;

	struct pf_profile_node **const nodes =
		pf_array_grow(tree->nodes, tree->count, sizeof(*nodes));

	if (!nodes)
		return NULL;
	tree->nodes = nodes;
	nodes[tree->count++] = node;
	loop->node = node;
	return node;
}

/* A loop that was never timed, or never run, goes where its source puts it. */
static bool place_the_rest(struct pf_tree *tree, const struct pf_profile *profile)
{
	for (size_t i = 0; i < profile->loop_count; i++) {
		struct pf_profile_loop *const loop = profile->loops[i];

		if (!loop->node &&
		    !pf_tree_child(tree, loop->parent ? loop->parent->node : &tree->root, loop))
			return false;
	}
	return true;
}

static void add_up(struct pf_tree *tree, enum pf_clock clock)
{
	for (size_t i = tree->count; i-- > 0;) {
		struct pf_profile_node *const node = tree->nodes[i];
		struct pf_profile_context *const context = &node->context;
		struct pf_profile_context *const parent = &node->parent->context;

		context->loop = node->loop;
		context->size++;
		context->cost += node->self[clock];
		/* In format 1, samples can give children more than their parent has. */
		context->self = fmax(node->self[clock], 0);
		context->has_run |= pf_loop_has_run(node->loop) || context->cost > 0;
		parent->size += context->size;
		parent->cost += context->cost;
		parent->has_run |= context->has_run;
	}
}

static int compare_costs(const void *first, const void *second)
{
	const struct pf_profile_node *const a = *(struct pf_profile_node *const *)first;
	const struct pf_profile_node *const b = *(struct pf_profile_node *const *)second;
	const int order = compare_numbers(b->context.cost, a->context.cost);

	return order ? order : pf_compare_places(a->loop, b->loop);
}

/* Sets each node's position relative to its parent's. */
static bool order_siblings(struct pf_tree *tree)
{
	if (!tree->count)
		return true;

	struct pf_profile_node **const sorted = calloc(tree->count, sizeof(*sorted));

	if (!sorted)
		return false;
	memcpy(sorted, tree->nodes, tree->count * sizeof(*sorted));
	qsort(sorted, tree->count, sizeof(*sorted), compare_costs);
	for (size_t i = 0; i < tree->count; i++) {
		struct pf_profile_node *const node = sorted[i];

		node->position = 1 + node->parent->laid_out;
		node->parent->laid_out += node->context.size;
	}
	free(sorted);
	return true;
}

static void lay_out(struct pf_tree *tree, struct pf_profile *profile)
{
	profile->contexts[0] = (struct pf_profile_context){
		.size = profile->context_count,
		.cost = profile->total,
		.self = fmax(profile->total - tree->root.context.cost, 0),
		.has_run = tree->root.context.has_run,
	};
	for (size_t i = 0; i < tree->count; i++) {
		struct pf_profile_node *const node = tree->nodes[i];

		node->position += node->parent->position;
		node->context.parent = node->parent->position;
		node->context.level = node->parent->context.level + 1;
		profile->contexts[node->position] = node->context;
	}
}

static void charge_loops(struct pf_profile *profile)
{
	for (size_t i = 1; i < profile->context_count; i++) {
		const struct pf_profile_context *const context = &profile->contexts[i];
		struct pf_profile_loop *const loop = context->loop;

		loop->self += context->self;
		loop->is_outer |= context->level == 1;
		/* Copies of one loop can call each other; the outer one has the inner's cost. */
		if (i >= loop->counted_until) {
			loop->cost += context->cost;
			loop->counted_until = i + context->size;
		}
	}
}

bool pf_tree_flatten(struct pf_tree *tree, struct pf_profile *profile)
{
	if (!place_the_rest(tree, profile))
		return false;
	add_up(tree, profile->clock);
	profile->context_count = tree->count + 1;
	profile->contexts = calloc(profile->context_count, sizeof(*profile->contexts));
	if (!profile->contexts || !order_siblings(tree))
		return false;
	lay_out(tree, profile);
	charge_loops(profile);
	return true;
}

void pf_tree_free(struct pf_tree *tree)
{
	pf_set_free(&tree->set);
	free(tree->nodes);
}
