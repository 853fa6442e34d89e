/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Loops with a plain counter, which an author would change in their head: "i += 4", "k < 38". */
#include "patch/counter.h"
#include "patch/spell.h"

static bool has_lasting_position(const written_loop &loop)
{
	return std::any_of(loop.count.steps.begin(), loop.count.steps.end(),
			   [&](const step &one) { return is_read_later(loop.analysis, one.cell); });
}

/*
 * Whether the counter can go a little beyond its bound.  An index is taken to end well short of
 * 2^31; another counter of that size might be told to run as far as it can.
 */
static bool has_room(const written_loop &loop)
{
	const counter &count = loop.count;
	const tree type = counter_type(loop);

	if (POINTER_TYPE_P(type) || TYPE_PRECISION(type) < 32 || count.relation == "!=" ||
	    (count.own.is_down && TYPE_UNSIGNED(type)) || amount_of(loop.code, count.own) > 4096)
		return false;
	if (count.own.cell == NO_INDEX || literal(loop.code, count.bound) >= 0 ||
	    std::any_of(count.steps.begin(), count.steps.end(), [&](const step &one) {
		    return one.cell != NO_INDEX &&
			   loop.analysis.slice.study.purpose.feeds_address[one.cell];
	    }))
		return true;
	if (amount_of(loop.code, count.own) < 0 || loop.analysis.counts.size() != 1)
		return false;

	const counted_exit &test = loop.analysis.counts[0];
	const tree bound = count.own.is_down ? test.low : test.high;

	return tree_fits_shwi_p(bound)
		       ? abs_hwi(tree_to_shwi(bound) / 2) < INT32_MAX / 4
		       : TYPE_PRECISION(type) == 64 && literal(loop.code, count.start) >= 0;
}

/* FACTOR steps. */
static std::string multiple(const passage &code, const step &one, const std::string &factor)
{
	const long amount = amount_of(code, one);

	if (amount > 0 && ISDIGIT(factor[0]))
		return std::to_string(amount * atol(factor.c_str()));
	return amount == 1 ? factor : factor + " * " + operand(code, one.amount, ANY_OPERATOR);
}

static std::string advance_by(const passage &code, const step &one, const std::string &factor)
{
	return one.name + (one.is_down ? " -= " : " += ") + multiple(code, one, factor);
}

static bool write_stride(written_loop &loop)
{
	const counter &count = loop.count;
	const std::string period =
		either(loop, std::to_string(pf_modulo_period(loop.knob.rate)), "1");
	const std::string &name = count.own.name;

	if (has_room(loop) && !has_lasting_position(loop)) {
		for (const step &one : count.steps)
			replace(loop.out, one.whole, advance_by(loop.code, one, period));
		return true;
	}

	/* This ends where the original does, and cannot overflow. */
	if (count.steps.size() != 1 || !counts_up_from_zero(loop) ||
	    loop.analysis.counts.size() != 1 || TYPE_PRECISION(counter_type(loop)) < 32)
		return false;

	const std::string bound = operand(loop.code, count.bound, ADDS_OR_LOOSER);

	replace(loop.out, count.own.whole,
		name + " = " + bound + " - " + name + " > " + period + " ? " + name + " + " +
			period + " : " + bound);
	return true;
}

/* "i < (n + 3) / 4", or "i = n / 2". */
static bool truncate_in_place(written_loop &loop)
{
	const counter &count = loop.count;
	const pf_rate rate = loop.knob.rate;
	const bool at_end = loop.knob.strategy == PF_TRUNCATE_END;
	const long trips = literal(loop.code, count.bound);
	const std::string bound = operand(loop.code, count.bound, ANY_OPERATOR);
	std::string kept, dropped;

	if (!counts_up_from_zero(loop) || POINTER_TYPE_P(counter_type(loop)) ||
	    (at_end ? has_lasting_position(loop) : count.steps.size() > 1))
		return false;
	if (trips >= 0) {
		const uint64_t all = static_cast<uint64_t>(trips);

		dropped = std::to_string(pf_truncated(rate, all));
		kept = std::to_string(all - pf_truncated(rate, all));
	} else if (rate.skipped + 1 == rate.out_of && has_room(loop) &&
		   (at_end || rate.skipped > 1)) {
		kept = "(" + operand(loop.code, count.bound, "<< >>") + " + " +
		       std::to_string(rate.skipped) + ") / " + std::to_string(rate.out_of);
		dropped = bound + " - " + kept;
	} else if (rate.skipped == 1) {
		dropped = share_of(bound, rate);
		kept = bound + " - " + dropped;
	} else if (at_end && rate.skipped + 1 == rate.out_of) {
		const std::string whole = std::to_string(rate.out_of);

		kept = bound + " / " + whole + " + (" + bound + " % " + whole + " > 0)";
	} else {
		return false;
	}
	if (at_end)
		replace(loop.out, count.bound, either(loop, kept, bound));
	else
		replace(loop.out, count.start, either(loop, dropped, "0"));
	return true;
}

/* Moves the start or the bound, ahead of the loop. */
static bool truncate_ahead(written_loop &loop)
{
	const counter &count = loop.count;
	const bool at_end = loop.knob.strategy == PF_TRUNCATE_END;
	const std::string type = spell_type(counter_type(loop));

	if (!has_plain_count(loop) || (at_end && (has_lasting_position(loop) || type.empty())))
		return false;

	const std::string dropped = either(loop, share_of(count_trips(loop), loop.knob.rate), "0");

	if (!at_end && count.steps.size() == 1 && has_repeatable_start(loop)) {
		replace(loop.out, count.start,
			operand(loop.code, count.start, ADDS_OR_LOOSER) +
				(count.own.is_down ? " - " : " + ") +
				multiple(loop.code, count.own, dropped));
		return true;
	}
	for (size_t i = 0; !at_end && i < count.steps.size(); i++)
		loop.ahead += advance_by(loop.code, count.steps[i], dropped) + ";\n";
	loop.starts_ahead |= !at_end;
	if (!at_end)
		return true;

	const std::string limit = new_name(loop, "limit");

	loop.declarations += declare(type, limit) + ";\n";
	const std::string start =
		operand(loop.code, count.bound, "<< >>") + (count.own.is_down ? " + " : " - ");

	loop.ahead += limit + " = " + (start == "0 + " ? "" : start) +
		      multiple(loop.code, count.own, dropped) + ";\n";
	replace(loop.out, count.bound, limit);
	return true;
}

/* The number of kept iterations is then known ahead, if the loop has no other way out. */
static bool can_scale_in_head(const written_loop &loop)
{
	const loop_analysis &analysis = loop.analysis;
	const auto is_in_memory = [&](size_t sum) {
		return !DECL_P(analysis.flow.cells[sum].reference);
	};

	return has_plain_count(loop) && loop.instance.empty() &&
	       std::none_of(analysis.sums.begin(), analysis.sums.end(), is_in_memory) &&
	       std::count_if(analysis.body.exits.begin(), analysis.body.exits.end(),
			     [](const body_exit &way_out) {
				     return classify_exit(way_out) == EXIT_GOES_ON;
			     }) == 1;
}

static void scale_in_head(written_loop &loop)
{
	const pf_rate rate = loop.knob.rate;
	const uint32_t period = pf_modulo_period(rate);
	const long known = only_sets_zero(loop) ? literal(loop.code, loop.count.bound) : -1;
	std::string first_pass;

	if (known > 0) {
		const uint64_t all = static_cast<uint64_t>(known);
		const uint64_t kept = loop.knob.strategy == PF_MODULO
					      ? (all + period - 1) / period
					      : all - pf_truncated(rate, all);

		return write_scaling(loop, std::to_string(all), std::to_string(kept), first_pass);
	}

	const std::string trips = count_trips(loop), kept = new_name(loop, "kept");

	loop.declarations += wide_type() + " " + kept + ";\n";
	loop.ahead += kept + " = " +
		      (loop.knob.strategy == PF_MODULO
			       ? "(" + trips + " + " + std::to_string(period - 1) + ") / " +
					 std::to_string(period)
			       : trips + " - " + share_of(trips, rate)) +
		      ";\n";
	write_scaling(loop, trips, kept, first_pass);
}

bool write_in_head(written_loop &loop)
{
	const pf_knob &knob = loop.knob;
	const bool scales = knob.extrapolate && !loop.analysis.sums.empty();
	bool is_written = false;

	if (!loop.count.is_found || !loop.count.is_alone || knob.filling || knob.min_trips ||
	    (scales && !can_scale_in_head(loop)))
		return false;
	if (pf_needs_trip_count(knob.strategy))
		is_written = truncate_in_place(loop) || truncate_ahead(loop);
	else if (knob.strategy == PF_MODULO && pf_modulo_keeps_one(knob.rate))
		is_written = write_stride(loop);
	if (is_written && scales)
		scale_in_head(loop);
	return is_written;
}
