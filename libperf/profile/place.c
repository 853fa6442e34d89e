/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Puts the contexts of one file into the merged tree.  Most go where they were recorded.
 * Three kinds of cost have to be given a place:
 *
 *  - A member of a nest is never timed.  It takes a share of the timed loop around it.
 *  - An OpenMP worker starts inside the region, and knows nothing of the loops around it.
 *    Its tree is a guest, grafted on the hosts: the contexts of the same loop in threads
 *    that do know.  Several hosts share it as they shared the loop.
 *  - Format 1, or a full tree in format 2, records a cost with no context.
 */
#include <math.h>
#include <stdlib.h>

#include "profile/tree.h"

/* The lists here are linked by index, and 0 ends them. */
struct copy_state {
	size_t owner;	    /* of a member: the timed loop whose time it shares */
	size_t next_member; /* of the same owner, parents first; the owner heads the list */
	size_t last_member;
	double nest_work; /* of an owner and its members */

	size_t first_host;
	double host_weights;

	double placed; /* the sum of its contexts */
	struct pf_profile_node *node;
};

struct context_state {
	size_t guest; /* the top of the guest that it is in, or 0 */
	size_t next;  /* in that guest, parents first; or the next host of the same copy */
	size_t last;
	struct pf_profile_node *node;
};

struct placer {
	struct pf_tree *tree;
	const struct pf_profile_file *file;
	struct copy_state *copies;
	struct context_state *contexts;
};

/* A stretch of the way from 0 to 1. */
struct slice {
	double from, to;
};

static const struct slice whole = {0, 1};

/* Rounding both ends makes adjacent slices add up to COST exactly. */
static double cut(double cost, struct slice slice)
{
	return round(cost * slice.to) - round(cost * slice.from);
}

static void list_members(struct placer *placer)
{
	for (size_t i = 1; i < placer->file->copy_count; i++) {
		const struct pf_file_copy *const copy = &placer->file->copies[i];
		struct copy_state *const state = &placer->copies[i];

		state->owner = copy->is_member ? placer->copies[copy->parent].owner : i;

		struct copy_state *const owner = &placer->copies[state->owner];

		if (copy->is_member)
			placer->copies[owner->last_member].next_member = i;
		owner->last_member = i;
		owner->nest_work += copy->work;
	}
}

/* Charges SELF, the own cost of COPY at NODE, to it and its members. */
static bool charge(struct placer *placer, size_t copy, struct pf_profile_node *node,
		   const double self[PF_CLOCK_COUNT])
{
	const double nest_work = placer->copies[copy].nest_work;
	double work = 0;

	for (enum pf_clock clock = 0; clock < PF_CLOCK_COUNT; clock++)
		node->self[clock] += self[clock];
	if (nest_work <= 0)
		return true;
	placer->copies[copy].node = node;
	for (size_t i = copy; (i = placer->copies[i].next_member);) {
		const struct pf_file_copy *const member = &placer->file->copies[i];
		const struct slice slice = {work / nest_work, (work + member->work) / nest_work};
		struct pf_profile_node *const inner = pf_tree_child(
			placer->tree, placer->copies[member->parent].node, member->loop);

		if (!inner)
			return false;
		placer->copies[i].node = inner;
		work += member->work;
		for (enum pf_clock clock = 0; clock < PF_CLOCK_COUNT; clock++) {
			inner->self[clock] += cut(self[clock], slice);
			node->self[clock] -= cut(self[clock], slice);
		}
	}
	return true;
}

static bool place(struct placer *placer, size_t index, struct pf_profile_node *parent,
		  struct slice slice)
{
	const struct pf_file_context *const context = &placer->file->contexts[index];
	struct pf_profile_node *const node =
		pf_tree_child(placer->tree, parent, placer->file->copies[context->copy].loop);
	double self[PF_CLOCK_COUNT];

	for (enum pf_clock clock = 0; clock < PF_CLOCK_COUNT; clock++)
		self[clock] = cut(context->self[clock], slice);
	placer->contexts[index].node = node;
	return node && charge(placer, context->copy, node, self);
}

static struct pf_profile_node *node_above(const struct placer *placer, size_t index)
{
	return placer->contexts[placer->file->contexts[index].parent].node;
}

/* Never 0, so that hosts without a cost still share. */
static double host_weight(const struct placer *placer, size_t host)
{
	return placer->file->contexts[host].cost + 1;
}

static bool starts_guest(const struct pf_profile_file *file, const struct pf_file_context *context)
{
	const size_t first_thread = 1;

	return file->copies[context->copy].is_parallel && context->parent != first_thread &&
	       !file->contexts[context->parent].copy;
}

/* Places the contexts that are in no guest, and lists the others. */
static bool place_residents(struct placer *placer)
{
	for (size_t i = 1; i < placer->file->context_count; i++) {
		const struct pf_file_context *const context = &placer->file->contexts[i];
		struct context_state *const state = &placer->contexts[i];
		struct copy_state *const copy = &placer->copies[context->copy];

		copy->placed += context->measured + context->extrapolated;
		if (!context->copy) {
			state->node = &placer->tree->root;
		} else if (starts_guest(placer->file, context)) {
			state->guest = state->last = i;
		} else if ((state->guest = placer->contexts[context->parent].guest)) {
			struct context_state *const top = &placer->contexts[state->guest];

			placer->contexts[top->last].next = i;
			top->last = i;
		} else {
			if (!place(placer, i, node_above(placer, i), whole))
				return false;
			state->next = copy->first_host;
			copy->first_host = i;
			copy->host_weights += host_weight(placer, i);
		}
	}
	return true;
}

static bool graft(struct placer *placer, size_t top, struct pf_profile_node *parent,
		  struct slice slice)
{
	for (size_t i = top; i; i = placer->contexts[i].next)
		if (!place(placer, i, i == top ? parent : node_above(placer, i), slice))
			return false;
	return true;
}

static bool place_guest(struct placer *placer, size_t top)
{
	const struct copy_state *const copy = &placer->copies[placer->file->contexts[top].copy];
	double weights = 0;

	if (!copy->first_host)
		return graft(placer, top, &placer->tree->root, whole);
	for (size_t host = copy->first_host; host; host = placer->contexts[host].next) {
		struct slice slice = {.from = weights / copy->host_weights};

		weights += host_weight(placer, host);
		slice.to = weights / copy->host_weights;
		if (!graft(placer, top, node_above(placer, host), slice))
			return false;
	}
	return true;
}

static bool place_remainders(struct placer *placer)
{
	for (size_t i = 1; i < placer->file->copy_count; i++) {
		const struct pf_file_copy *const copy = &placer->file->copies[i];
		const double rest = copy->cost - placer->copies[i].placed;

		/* Rounding ticks to nanoseconds leaves crumbs, but far less than this. */
		if (!copy->loop || rest <= copy->cost / 1e4)
			continue;

		struct pf_profile_node *const node =
			pf_tree_child(placer->tree, &placer->tree->root, copy->loop);

		if (!node || !charge(placer, i, node, (const double[]){rest, rest}))
			return false;
	}
	return true;
}

static bool place_contexts(struct placer *placer)
{
	list_members(placer);
	if (!place_residents(placer))
		return false;
	for (size_t i = 1; i < placer->file->context_count; i++)
		if (placer->contexts[i].guest == i && !place_guest(placer, i))
			return false;
	return !placer->file->process.unplaced || place_remainders(placer);
}

/* Format 1 knows only which loop of a function holds which. */
static bool place_by_source(struct placer *placer)
{
	placer->copies[0].node = &placer->tree->root;
	for (size_t i = 1; i < placer->file->copy_count; i++) {
		const struct pf_file_copy *const copy = &placer->file->copies[i];
		struct pf_profile_node *const parent = placer->copies[copy->parent].node;

		if (!copy->loop)
			continue;

		struct pf_profile_node *const node =
			pf_tree_child(placer->tree, parent, copy->loop);

		if (!node)
			return false;
		placer->copies[i].node = node;
		node->self[PF_CLOCK_WALL] += copy->cost;
		parent->self[PF_CLOCK_WALL] -= copy->cost;
	}
	return true;
}

bool pf_tree_add_file(struct pf_tree *tree, const struct pf_profile_file *file)
{
	struct placer placer = {
		.tree = tree,
		.file = file,
		.copies = calloc(file->copy_count, sizeof(*placer.copies)),
		.contexts = calloc(file->context_count, sizeof(*placer.contexts)),
	};
	const bool done = placer.copies && placer.contexts &&
			  (file->format == 1 ? place_by_source(&placer) : place_contexts(&placer));

	free(placer.copies);
	free(placer.contexts);
	return done;
}
