/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The one context tree of all threads, processes and runs.  Private to this folder. */
#ifndef PERFORATE_PROFILE_TREE_H
#define PERFORATE_PROFILE_TREE_H

#include "profile/file.h"

/*
 * A node gathers only its own cost, so that parts can be merged or moved without
 * touching their ancestors.  It does so by both clocks, since the choice between
 * them has to wait for the last file.
 */
struct pf_profile_node {
	struct pf_profile_node *parent;
	struct pf_profile_loop *loop;
	double self[PF_CLOCK_COUNT];

	/* For flattening. */
	struct pf_profile_context context;
	size_t position;
	size_t laid_out; /* how many of its descendants have their positions */
};

struct pf_tree {
	struct pf_profile_node root;
	struct pf_profile_node **nodes; /* parents before their children, without the root */
	size_t count;
	struct pf_set set;
};

/* Finds or makes the node of LOOP below PARENT.  NULL if memory ran out. */
struct pf_profile_node *pf_tree_child(struct pf_tree *tree, struct pf_profile_node *parent,
				      struct pf_profile_loop *loop);

/* These return false if memory ran out.  FILE has been reconciled. */
bool pf_tree_add_file(struct pf_tree *tree, const struct pf_profile_file *file);

/* Gives PROFILE, whose clock and total are set, its contexts and its loops' costs. */
bool pf_tree_flatten(struct pf_tree *tree, struct pf_profile *profile);

void pf_tree_free(struct pf_tree *tree);

#endif
