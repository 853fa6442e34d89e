/* SPDX-License-Identifier: GPL-3.0-or-later */
/* DO loops.  A variable of our own is declared in a BLOCK around the loop. */
#include "patch/fortran.h"
#include "analysis/effects.h"
#include "patch/loop.h"

namespace
{

struct do_loop {
	const loop_analysis &analysis;
	const pf_knob &knob;
	fortran_editor &out;
	const source_statement &head;
	const source_statement *last; /* which ends it */
	std::string counter;	      /* empty if it has none */
	span first, bound, step;
	std::string declarations, ahead, top, afterwards;
};

} // namespace

static const source_statement *statement_on(const std::string &file, unsigned line)
{
	const std::vector<const source_statement *> &found = statements_on_line(file, line);

	return found.empty() ? NULL : found[0];
}

static const source_statement *statement_of(const do_loop &loop, size_t index)
{
	const source_position at =
		position_of(gimple_location(loop.analysis.body.statements[index]));

	return at.file == loop.head.file ? statement_on(at.file, at.line) : NULL;
}

static void read_head(do_loop &loop)
{
	const passage code = as_passage(loop.head);
	const size_t end = code.tokens.size(), equals = find_outside_brackets(code, {0, end}, "=");
	const std::vector<span> parts = split(code, {equals + 1, end}, ",");

	if (equals == end || parts.size() < 2)
		return;
	loop.counter = code[equals - 1];
	loop.first = parts[0];
	loop.bound = parts[1];
	loop.step = parts.size() > 2 ? parts[2] : span{end, end};
}

static std::string term(const do_loop &loop, span tokens)
{
	const std::string text = text_of(loop.head, tokens);

	return tokens.end == tokens.first + 1 ? text : "(" + text + ")";
}

static bool counts_down(const do_loop &loop)
{
	return term(loop, loop.step) == "(-1)";
}

/* FROM, moved by COUNT steps forwards or backwards. */
static std::string moved(const do_loop &loop, span from, bool forwards, const std::string &count)
{
	return text_of(loop.head, from) + (forwards != counts_down(loop) ? " + " : " - ") + count +
	       (loop.step.empty() || counts_down(loop) ? "" : " * " + term(loop, loop.step));
}

static std::string trips_of(const do_loop &loop)
{
	const std::string bound = text_of(loop.head, loop.bound), first = term(loop, loop.first);

	if (counts_down(loop))
		return bound == "1" ? first
				    : "(" + first + " - " + term(loop, loop.bound) + " + 1)";
	if (!loop.step.empty())
		return "((" + bound + " - " + first + " + " + term(loop, loop.step) + ") / " +
		       term(loop, loop.step) + ")";
	return first == "1" ? term(loop, loop.bound) : "(" + bound + " - " + first + " + 1)";
}

/* With no product that could overflow. */
static std::string dropped_of(const std::string &trips, pf_rate rate)
{
	const std::string part = std::to_string(rate.skipped), whole = std::to_string(rate.out_of);

	if (rate.skipped == 1)
		return trips + " / " + whole;
	if (rate.skipped + 1 == rate.out_of)
		return "(" + trips + " - (" + trips + " + " + part + ") / " + whole + ")";
	return "(" + trips + " / " + whole + " * " + part + " + mod(" + trips + ", " + whole +
	       ") * " + part + " / " + whole + ")";
}

static size_t counter_cell(const do_loop &loop)
{
	for (size_t i = 0; i < loop.analysis.flow.cells.size(); i++) {
		const cell &place = loop.analysis.flow.cells[i];

		if (place.reference && DECL_P(place.reference) && DECL_NAME(place.reference) &&
		    id_equal(DECL_NAME(place.reference), loop.counter.c_str()))
			return i;
	}
	return NO_INDEX;
}

static bool is_counter_read_later(const do_loop &loop)
{
	const size_t index = counter_cell(loop);

	return !loop.analysis.where->is_shared_work &&
	       (index == NO_INDEX || is_read_later(loop.analysis, index));
}

static std::string new_integer(do_loop &loop, const char *base, const std::string &value)
{
	const std::string name = fresh_name(loop.out.made, loop.head.file, base);

	loop.declarations += "integer(selected_int_kind(18)) :: " + name + "\n";
	loop.ahead += name + " = " + value + "\n";
	return name;
}

/* The statements of the body that a skipped iteration runs. */
static std::string write_skeleton(do_loop &loop)
{
	const loop_analysis &analysis = loop.analysis;
	std::set<const source_statement *> kept, working;
	std::string lines;

	for (size_t i = 0; i < analysis.body.statements.size(); i++) {
		const source_statement *own =
			is_idle(analysis.body.statements[i]) ? NULL : statement_of(loop, i);

		if (!own || own <= &loop.head || own > loop.last ||
		    is_one_of(text_of(*own, 0), "end enddo continue"))
			continue;
		if (!analysis.slice.statements[i]) {
			if (is_skipped_effect(analysis.slice, analysis.body, analysis.flow, i))
				working.insert(own);
		} else if (kept.insert(own).second &&
			   (!analysis.body.blocks[analysis.body.block_of[i]].on_spine ||
			    text_of(*own, 0) == "do" || own->tokens.back().text == "then")) {
			refuse(loop.out.made, "skipped iterations would have to run part of a "
					      "branch or an inner loop");
		}
	}
	for (const source_statement *one : kept) {
		if (working.count(one))
			refuse(loop.out.made, "one statement both does its work and moves it on");
		lines += text_of(*one, span{0, one->tokens.size()}) + "\n";
	}
	return lines;
}

static void write_in_head(do_loop &loop)
{
	const pf_rate rate = loop.knob.rate;
	const std::string period = std::to_string(pf_modulo_period(rate)),
			  dropped = dropped_of(trips_of(loop), rate);
	const bool is_from_one = term(loop, loop.first) == "1" && loop.step.empty();

	if (loop.knob.strategy == PF_MODULO)
		replace(loop.out, loop.head, loop.step,
			loop.step.empty() ? ", " + period : period + " * " + term(loop, loop.step));
	else if (loop.knob.strategy == PF_TRUNCATE_START)
		replace(loop.out, loop.head, loop.first, moved(loop, loop.first, true, dropped));
	else if (is_from_one && rate.skipped + 1 == rate.out_of)
		replace(loop.out, loop.head, loop.bound,
			"(" + text_of(loop.head, loop.bound) + " + " +
				std::to_string(rate.skipped) + ") / " +
				std::to_string(rate.out_of));
	else
		replace(loop.out, loop.head, loop.bound, moved(loop, loop.bound, false, dropped));
}

/* PASS counts from 1 there. */
static std::string skips(do_loop &loop, const std::string &pass)
{
	const pf_rate rate = loop.knob.rate;
	const std::string period = std::to_string(pf_modulo_period(rate));

	if (loop.knob.strategy == PF_MODULO)
		return "mod(" + pass + ", int(" + period + ", kind(" + pass + ")))" +
		       (pf_modulo_keeps_one(rate) ? " .ne. 1" : " .eq. 0");
	if (loop.counter.empty() || loop.analysis.counts.size() != 1)
		refuse(loop.out.made, "its trip count is not that of its DO statement");

	const std::string trips =
		new_integer(loop, "ntrips", loop.counter.empty() ? "" : trips_of(loop));
	const std::string dropped = share_of(trips, rate);

	return pass +
	       (loop.knob.strategy == PF_TRUNCATE_END ? " .gt. " + trips + " - " : " .le. ") +
	       dropped;
}

static void write_scaling(do_loop &loop, const std::string &trips, const std::string &kept)
{
	std::string lines;

	for (const size_t index : loop.analysis.sums) {
		const cell &place = loop.analysis.flow.cells[index];
		const source_statement *own = statement_of(loop, place.definitions[0]);
		const passage code = own ? as_passage(*own) : passage();
		const size_t first = code[0] == "if" ? matching(code, 1) + 1 : 0;
		const size_t equals = find_outside_brackets(code, {first, code.tokens.size()}, "=");

		if (equals >= code.tokens.size() || COMPLEX_FLOAT_TYPE_P(cell_type(place)))
			return refuse(loop.out.made,
				      "one of its sums cannot be read ahead of the loop");

		const std::string sum = text_of(*own, span{first, equals});
		const std::string before =
			fresh_name(loop.out.made, own->file,
				   code[first] + "_before" +
					   (code[first + 1] == "=" ? "" : std::to_string(index)));
		const bool is_integer = INTEGRAL_TYPE_P(cell_type(place));

		loop.declarations += (is_integer ? "integer(kind(" : "real(kind(") + sum +
				     ")) :: " + before + "\n";
		loop.ahead += before + " = " + sum + "\n";
		lines += "\t" + sum + " = " + before + " + (" + sum + " - " + before + ") * " +
			 (is_integer ? trips + " / " + kept
				     : "real(dble(" + trips + ") / " + kept + ", kind(" + before +
					       "))") +
			 "\n";
	}
	loop.afterwards = "if (" + kept + " .gt. 0 .and. " + kept + " .lt. " + trips + ") then\n" +
			  lines + "end if\n";
}

static void write_skipping(do_loop &loop)
{
	const pf_knob &knob = loop.knob;
	const std::string skeleton = write_skeleton(loop);
	const bool scales = knob.extrapolate && !loop.analysis.sums.empty();
	const bool strides = knob.strategy != PF_MODULO || pf_modulo_keeps_one(knob.rate);

	if (knob.strategy == PF_RANDOM || knob.filling || knob.min_trips)
		return refuse(loop.out.made,
			      "Fortran is not written for random, hold, interpolate or min-trips");
	if (!loop.counter.empty() && skeleton.empty() && strides &&
	    (!scales || loop.analysis.body.exits.size() == 1) &&
	    (knob.strategy == PF_TRUNCATE_START || !is_counter_read_later(loop))) {
		if (scales) {
			const uint32_t period = pf_modulo_period(knob.rate);
			const std::string trips = new_integer(loop, "ntrips", trips_of(loop));

			write_scaling(
				loop, trips,
				new_integer(loop, "nkept",
					    knob.strategy == PF_MODULO
						    ? "(" + trips + " + " +
							      std::to_string(period - 1) + ") / " +
							      std::to_string(period)
						    : trips + " - " + share_of(trips, knob.rate)));
		}
		return write_in_head(loop);
	}

	const std::string pass = new_integer(loop, "npass", "0"),
			  test = "if (" + skips(loop, pass) + ")";

	loop.top = pass + " = " + pass + " + 1\n" +
		   (skeleton.empty() ? test + " cycle\n"
				     : test + " then\n" + indented(skeleton) + "\tcycle\nend if\n");
	if (!scales)
		return;

	const std::string kept = new_integer(loop, "nkept", "0");

	loop.top += kept + " = " + kept + " + 1\n";
	write_scaling(loop, pass, kept);
}

static void write_cap(do_loop &loop)
{
	const loop_cap &cap = loop.analysis.cap;
	const source_statement *test =
		statement_of(loop, loop.analysis.body.exits[cap.exit].statement);
	const std::string most = std::to_string(loop.knob.count);

	if (test == &loop.head && !loop.counter.empty() && loop.step.empty()) {
		const std::string first = text_of(loop.head, loop.first),
				  bound = text_of(loop.head, loop.bound);

		if (first == "1" && bound.find_first_not_of("0123456789") == std::string::npos &&
		    atol(bound.c_str()) > loop.knob.count)
			return replace(loop.out, loop.head, loop.bound, most);

		return replace(
			loop.out, loop.head, loop.bound,
			"min(" + text_of(loop.head, loop.bound) + ", " +
				(first == "1"
					 ? most
					 : first + " + " + std::to_string(loop.knob.count - 1)) +
				")");
	}

	const std::string pass = new_integer(loop, "npass", "0");
	const std::string is_over =
		pass + (cap.leads || test == &loop.head ? " .gt. " : " .ge. ") + most;
	const passage code = test ? as_passage(*test) : passage();
	const size_t close = matching(code, 1);

	loop.top = pass + " = " + pass + " + 1\n";
	if (test == &loop.head)
		loop.top += "if (" + is_over + ") exit\n";
	else if (code[0] == "if" && is_one_of(code[close + 1], "exit go goto return"))
		replace(loop.out, *test, {close, close}, " .or. " + is_over);
	else
		refuse(loop.out.made, "its exit is no IF statement that leaves it");
}

/* An outer DO may end at the same label, and no BLOCK can end between the two. */
static bool shares_its_end(const do_loop &loop)
{
	const std::string &label = text_of(loop.head, 1);

	for (const source_statement *one = &loop.head;
	     is_number(label) && one > statements_of(loop.head.file).data();) {
		one--;
		if (is_one_of(text_of(*one, 0), "subroutine function program") ||
		    (text_of(*one, 0) == "end" && one->tokens.size() == 1))
			break;
		if (text_of(*one, 0) == "do" && text_of(*one, 1) == label)
			return true;
	}
	return false;
}

void patch_fortran_loop(change &made, const loop_analysis &analysis)
{
	const place &at = analysis.where->places[0];
	const source_statement *head = statement_on(at.file, at.line);
	const source_statement *last = statement_on(at.file, text_at(at).last_line);

	if (!head || !last || last <= head || text_of(*head, 0) != "do" ||
	    text_of(*head, 1) == "concurrent")
		return refuse(made, "it is no DO loop");

	fortran_editor out = {made, *head};
	do_loop loop = {analysis, made.wanted.knob, out, *head, last, "", {}, {}, {}, "", "", "",
			""};

	read_head(loop);
	add_comment(out, *head, describe_knob(loop.knob));
	if (loop.knob.kind == PF_CAP)
		write_cap(loop);
	else
		write_skipping(loop);
	if (loop.declarations.empty())
		return;
	if (analysis.where->is_shared_work || shares_its_end(loop))
		refuse(made,
		       "it needs a variable of its own, and has no room for a BLOCK around it");
	insert_lines(out, *head, at.line, BEGINS, "block\n" + loop.declarations + loop.ahead);
	insert_lines(out, head[1], head->tokens.back().line + 1, BEGINS, loop.top);
	insert_lines(out, *head, last->tokens.back().line + 1, ENDS,
		     loop.afterwards + "end block\n");
}
