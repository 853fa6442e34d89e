/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * What was read off the clock is certain, and what was extrapolated from samples is not.
 * So each context has a floor, the certain part, and a claim, which is both.  Costs are
 * dealt out from the top: where children claim more than their parent has, each keeps its
 * floor, and the rest of every claim shrinks by one factor.
 *
 *	parent 100	child A: 40 + 0 claimed, gets 40
 *			child B: 10 + 90 claimed, gets 60
 *
 * A thread has at most the life of the process to deal out.  By the CPU clock, the
 * threads together have at most its CPU time.
 */
#include "profile/reconcile.h"

#include <math.h>
#include <stdlib.h>

struct bid {
	double floor;
	double claim;
	double inner_floors; /* the sums over its children */
	double inner_claims;
};

static double time_off_cpu(const struct pf_file_context *context)
{
	return context->blocked + context->preempted;
}

static void collect_bids(const struct pf_profile_file *file, struct bid *bids, double lifetime)
{
	for (size_t i = file->context_count - 1; i > 0; i--) {
		const struct pf_file_context *const context = &file->contexts[i];
		struct bid *const bid = &bids[i];
		const double claim = context->copy ? context->measured + context->extrapolated
						   : fmin(bid->inner_claims, lifetime);

		bid->floor = fmax(context->measured, bid->inner_floors);
		bid->claim = fmax(claim, bid->floor);
		bids[context->parent].inner_floors += bid->floor;
		bids[context->parent].inner_claims += bid->claim;
	}
}

static void deal_out(struct pf_profile_file *file, const struct bid *bids, enum pf_clock clock,
		     double budget)
{
	file->contexts[0].cost = budget;
	for (size_t i = 1; i < file->context_count; i++) {
		struct pf_file_context *const context = &file->contexts[i];
		struct pf_file_context *const parent = &file->contexts[context->parent];
		const struct bid *const family = &bids[context->parent];
		const double wanted = family->inner_claims - family->inner_floors;
		const double room =
			fmax(parent->cost - time_off_cpu(parent) - family->inner_floors, 0);
		const double doubtful = bids[i].claim - bids[i].floor;

		context->cost = bids[i].floor;
		context->cost += wanted <= room ? doubtful : floor(doubtful * room / wanted);
		context->self[clock] = context->cost;
		parent->self[clock] -= context->cost;
	}
}

/* Takes out the time that CLOCK does not charge to loops, and returns how much that was. */
static double discount(struct pf_profile_file *file, enum pf_clock clock)
{
	double sum = 0;

	for (size_t i = 1; i < file->context_count; i++) {
		struct pf_file_context *const context = &file->contexts[i];
		const double away =
			clock == PF_CLOCK_CPU ? time_off_cpu(context) : context->preempted;
		const double taken = fmin(away, context->self[clock]);

		context->self[clock] -= taken;
		sum += taken;
	}
	return sum;
}

static double time_in_loops(const struct pf_profile_file *file, enum pf_clock clock)
{
	double sum = 0;

	for (size_t i = 1; i < file->context_count; i++)
		if (file->contexts[i].copy)
			sum += file->contexts[i].self[clock];
	return sum;
}

bool pf_reconcile(struct pf_profile_file *file, double nanoseconds[PF_CLOCK_COUNT])
{
	/* The file does not say which thread lost what, so they share it. */
	const double threads = fmax((double)file->thread_count, 1);
	const double probes = pf_file_nanoseconds(file, file->process.probe_ticks);
	double wall = fmax((double)file->process.nanoseconds - round(probes / threads), 0);
	const double cpu = fmax((double)file->process.cpu_nanoseconds - probes, 0);
	struct bid *const bids = calloc(file->context_count, sizeof(*bids));
	double off_cpu = 0;

	if (!bids)
		return false;
	for (size_t i = 1; i < file->context_count; i++)
		off_cpu += time_off_cpu(&file->contexts[i]);
	collect_bids(file, bids, wall);
	deal_out(file, bids, PF_CLOCK_CPU, cpu + off_cpu);
	deal_out(file, bids, PF_CLOCK_WALL, INFINITY);
	free(bids);

	discount(file, PF_CLOCK_CPU);
	wall -= round(discount(file, PF_CLOCK_WALL) / threads);
	if (file->is_timed) {
		nanoseconds[PF_CLOCK_WALL] += fmax(wall, time_in_loops(file, PF_CLOCK_WALL));
		nanoseconds[PF_CLOCK_CPU] += fmax(cpu, time_in_loops(file, PF_CLOCK_CPU));
	} else {
		nanoseconds[PF_CLOCK_WALL] += wall;
		nanoseconds[PF_CLOCK_CPU] += cpu;
	}
	return true;
}
