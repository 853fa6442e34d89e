/* SPDX-License-Identifier: MIT */
/* A thread's tree of contexts.  It is bounded, so memory does not grow with the run. */
#include "runtime/state.h"

enum {
	CONTEXTS_IN_BLOCK = 1024,
	MOST_CONTEXTS = 256 * CONTEXTS_IN_BLOCK,
};

struct context_block {
	struct context_block *older;
	struct context contexts[CONTEXTS_IN_BLOCK];
};

/* Each chunk is twice as large as the last. */
static bool add_chunk(struct thread *thread)
{
	struct context_tree *tree = &thread->contexts;
	const struct lock lock = pf_lock();
	struct pf_contexts_chunk *chunk = pf_new_chunk((struct pf_chunk){
		.size = tree->chunk ? 2 * tree->chunk->chunk.size : LARGEST_PAGE,
		.kind = PF_CHUNK_CONTEXTS,
		.thread = thread->number,
	});

	if (chunk) {
		chunk->earlier = tree->count;
		tree->chunk = chunk;
		pf_share_chunks();
	}
	pf_unlock(lock);
	return chunk;
}

COLD static struct context *add_context(struct thread *thread, struct context *parent,
					const struct pf_slot *slot)
{
	struct context_tree *tree = &thread->contexts;
	const bool is_full = !tree->chunk ||
			     tree->count - tree->chunk->earlier == pf_context_capacity(tree->chunk);

	if (tree->count == MOST_CONTEXTS || (is_full && !add_chunk(thread)))
		return NULL;
	if (tree->count % CONTEXTS_IN_BLOCK == 0) {
		struct context_block *block = map_memory(sizeof(*block));

		if (!block)
			return NULL;
		block->older = tree->block;
		tree->block = block;
	}

	struct context *context = &tree->block->contexts[tree->count % CONTEXTS_IN_BLOCK];

	context->slot = slot;
	context->parent = parent;
	context->figures = &tree->chunk->contexts[tree->count - tree->chunk->earlier];
	context->figures->parent = parent ? parent->number : 0;
	context->figures->record = pf_record_of(slot);
	context->number = ++tree->count;
	__atomic_store_n(&thread->figures->contexts, tree->count, __ATOMIC_RELEASE);
	return context;
}

struct context *pf_find_context(struct thread *thread, struct context *parent,
				const struct pf_slot *slot)
{
	const uint64_t hash = ((uintptr_t)slot * 31 + (uintptr_t)parent) * 0x9e3779b97f4a7c15U;
	struct context **bucket = &thread->contexts.buckets[(hash >> 40) % CONTEXT_BUCKETS];
	struct context *context = *bucket;

	while (context && (context->slot != slot || context->parent != parent))
		context = context->same_bucket;
	if (context || !(context = add_context(thread, parent, slot)))
		return context;
	context->same_bucket = *bucket;
	return *bucket = context;
}

COLD void pf_clear_contexts(struct context_tree *tree)
{
	for (struct context_block *block = tree->block, *older; block; block = older) {
		older = block->older;
		unmap_memory(block, sizeof(*block));
	}
	for (size_t i = 0; i < CONTEXT_BUCKETS; i++)
		tree->buckets[i] = NULL;
	tree->block = NULL;
	tree->chunk = NULL;
	tree->count = 0;
}
