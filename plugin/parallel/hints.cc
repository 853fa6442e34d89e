/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Probes go in before SSA form, and dependence analysis needs it, so a row is judged
 * later.  Its loop is found again by number: GCC keeps those, and gives inlined loops
 * new ones.  A loop that has been optimised away gets no hint.
 */
#include "parallel/hints.h"
#include "parallel/dependence.h"
#include "probe/probes.h"

namespace
{

/* Asking GCC about a loop leaves bounds in it, by which later passes would decide. */
class saved_bounds
{
public:
	explicit saved_bounds(class loop *of)
	    : loop(of), upper(of->nb_iterations_upper_bound),
	      likely(of->nb_iterations_likely_upper_bound), estimate(of->nb_iterations_estimate),
	      has_upper(of->any_upper_bound), has_likely(of->any_likely_upper_bound),
	      has_estimate(of->any_estimate)
	{
	}

	void restore() const
	{
		loop->nb_iterations_upper_bound = upper;
		loop->nb_iterations_likely_upper_bound = likely;
		loop->nb_iterations_estimate = estimate;
		loop->any_upper_bound = has_upper;
		loop->any_likely_upper_bound = has_likely;
		loop->any_estimate = has_estimate;
	}

private:
	class loop *loop;
	decltype(loop->nb_iterations_estimate) upper, likely, estimate;
	bool has_upper, has_likely, has_estimate;
};

} // namespace

/* By the DECL_UID of a function, and then the number of a loop: its row. */
static std::map<unsigned, std::map<int, size_t>> expected;
static std::map<size_t, hint> found;

void expect_hint(class loop *loop, size_t row)
{
	/* With setjmp, the loops that the probes see are not those that GCC will find. */
	if (!cfun->calls_setjmp)
		expected[DECL_UID(current_function_decl)][loop->num] = row;
}

bool awaits_hints()
{
	return expected.count(DECL_UID(current_function_decl));
}

/* Otherwise GCC would split it in two, and the number might go to either part. */
static bool is_intact(const class loop *loop)
{
	return loop && loop->header && loop->latch;
}

void find_hints()
{
	const auto rows = expected.extract(DECL_UID(current_function_decl));
	std::vector<std::pair<class loop *, size_t>> wanted;
	std::vector<saved_bounds> saved;

	loop_optimizer_init(AVOID_CFG_MODIFICATIONS);
	for (const auto &[number, row] : rows.mapped())
		if (class loop *loop = get_loop(cfun, static_cast<unsigned>(number));
		    is_intact(loop))
			wanted.emplace_back(loop, row);
	loop_optimizer_finalize();

	loop_optimizer_init(LOOPS_NORMAL | LOOPS_HAVE_RECORDED_EXITS);
	for (class loop *loop : *get_loops(cfun))
		if (loop)
			saved.emplace_back(loop);
	scev_initialize();
	fold_defer_overflow_warnings();
	for (const auto &[loop, row] : wanted)
		found[row] = judge_dependences(loop);
	fold_undefer_and_ignore_overflow_warnings();
	scev_finalize();
	loop_optimizer_finalize();
	for (const saved_bounds &bounds : saved)
		bounds.restore();
}

void record_hints()
{
	static const char *const kinds[] = {"independent", "reduction", "unknown", "dependent"};
	std::string lines;

	for (const auto &[row, verdict] : found)
		lines += "hint\t" + std::to_string(row) + '\t' + kinds[verdict.kind] + '\t' +
			 escape_field(verdict.detail) + '\n';
	found.clear();
	if (!lines.empty())
		append_unit_record(lines);
}
