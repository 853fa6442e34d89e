/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "noise/forecast-table.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/array.h"

static const char *const terms_names[] = {
	[PF_INDEPENDENT] = "iid", [PF_OVERLAPPING] = "overlap", [PF_WALKING] = "walk"};

struct row {
	const struct pf_perforation *subject;
	struct pf_fitted_model model, suggested;
	struct pf_comparison comparison;
	const struct pf_outcomes *fitted, *observed;
	double simulated;
};

/* Users' scripts read these: add only at the end. */
void pf_print_forecast_header(FILE *out)
{
	fputs("loop\tpattern\tstrategy\trate\textrapolate\tstores\t"
	      "distribution\tsuggested\tks\tskewness\tautocorrelation\tlow\thigh\t"
	      "model\tbound_kind\tassumption\t"
	      "observed_on\tfitted_executions\tobserved_executions\t"
	      "original\toriginal_sd\tpredicted\tpredicted_sd\tobserved\tobserved_sd\t"
	      "p95\tp99\tmax\tbound\texceeded\tworst\trelative\ttail\tsimulated\tanalytic\tflag\t"
	      "cut\twhole_original\twhole_bound\ttells\n",
	      out);
}

static void put_numbers(FILE *out, const double *numbers, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (isnan(numbers[i]))
			fputs("\t-", out);
		else
			fprintf(out, "\t%.6g", numbers[i] + 0);
}

#define PUT_NUMBERS(out, ...)                                                                      \
	put_numbers(out, (const double[]){__VA_ARGS__}, ARRAY_SIZE(((const double[]){__VA_ARGS__})))

static void put_fit(FILE *out, const struct pf_perforation *subject)
{
	static const char *const families[] = {
		[PF_NORMAL] = "N", [PF_UNIFORM] = "U", [PF_GAMMA] = "Gamma"};
	const struct pf_term_fit *const fit = subject->fit;

	if (isnan(fit->distance))
		fputs("\tconstant", out);
	else
		fprintf(out, "\t%s%s(%.3g,%.3g)", fit->fits ? "" : "Hist~",
			families[fit->closest.family], fit->closest.parameters[0],
			fit->closest.parameters[1]);
	fprintf(out, "\t%s", terms_names[fit->suggested]);
	if (fit->suggested == PF_OVERLAPPING)
		fprintf(out, ":%" PRIu64, fit->window);
	PUT_NUMBERS(out, fit->distance, fit->skewness, fit->autocorrelation, fit->source.low,
		    fit->source.high);
}

static void put_terms_assumption(FILE *out, const struct pf_fitted_model *model)
{
	const struct pf_terms terms = pf_fitted_terms(model->subject->fit, model->terms);

	if (terms.kind == PF_OVERLAPPING)
		fprintf(out, "each term is a sliding sum of %" PRIu64 " independent values",
			terms.window);
	else
		fputs(terms.kind == PF_WALKING ? "each term is the last and an independent step"
					       : "the terms are independent",
		      out);
	fprintf(out, ", distributed as recorded, with mean %.3g and standard deviation %.3g",
		terms.source.mean, sqrt(terms.source.variance));
}

static void put_model(FILE *out, const struct pf_fitted_model *model)
{
	static const char *const names[] = {[PF_MODEL_GAMMA] = "gamma",
					    [PF_MODEL_UNIFORM_PARTS] = "uniform-z",
					    [PF_MODEL_SIMULATED] = "simulated"};
	const struct pf_division *const division = &model->subject->fit->division;

	fprintf(out, "\t%s\t%s\t", names[model->kind] ?: terms_names[model->terms], model->bound);
	switch (model->kind) {
	case PF_MODEL_TERMS:
		put_terms_assumption(out, model);
		break;
	case PF_MODEL_GAMMA:
		fprintf(out,
			"the pairs are independent, and the divisor's terms are Gamma(%.3g,%.3g)",
			division->shape, division->scale);
		break;
	case PF_MODEL_UNIFORM_PARTS:
		fprintf(out, "the skipped parts are independent, and uniform over a width of %.3g",
			model->width);
		break;
	case PF_MODEL_SIMULATED:
		fputs("executions are like the recorded ones", out);
		break;
	}
}

static const char *flag_of(const struct pf_comparison *result)
{
	if (result->misses_mean)
		return result->misses_bound ? "mean,bound" : "mean";
	return result->misses_bound ? "bound" : "-";
}

static void put_row(FILE *out, const char *loop, const struct row *row)
{
	const struct pf_perforation *const subject = row->subject;
	const struct pf_knob *const knob = subject->knob;
	const struct pf_comparison *const result = &row->comparison;
	const bool is_argmin = subject->sample->pattern == PF_ARGMIN_SUM;
	const struct pf_whole_figures whole = pf_whole_figures(&row->model, row->observed);

	fprintf(out, "%s\t%s\t%s\t%u/%u\t%s\t%s", loop, pf_pattern_name(subject->sample->pattern),
		pf_strategy_name(knob->strategy), knob->rate.skipped, knob->rate.out_of,
		knob->extrapolate ? "yes" : "no",
		subject->sample->flags & PF_RECORD_STORES ? "yes" : "no");
	put_fit(out, subject);
	put_model(out, &row->model);
	fprintf(out, "\t%s\t%zu\t%zu", row->observed == row->fitted ? "fitted" : "held-out",
		row->fitted->count, row->observed->count);
	PUT_NUMBERS(
		out, result->original, result->original_sd, result->predicted, result->predicted_sd,
		result->observed, result->observed_sd, result->p95, result->p99, result->most,
		result->bound,
		isnan(result->bound) ? NAN : (double)result->beyond / (double)row->observed->count,
		pf_worst_noise(subject, row->observed),
		is_argmin ? NAN : pf_relative_noise(&row->suggested, row->fitted), result->tail,
		row->simulated,
		is_argmin
			? pf_if_confirmed(row->suggested.constant.bound, row->fitted, subject->eps)
			: NAN);
	fprintf(out, "\t%s\t%s", flag_of(result),
		subject->sample->flags & PF_RECORD_CUT ? "yes" : "no");
	PUT_NUMBERS(out, whole.original, whole.bound);
	fprintf(out, "\t%s\n", whole.tells ? "yes" : "no");
}

bool pf_print_forecast(FILE *out, const char *loop, const struct pf_perforation *subject,
		       const struct pf_sample *unseen, struct pf_error *error)
{
	struct pf_outcomes fitted = {0}, held_out = {0};
	bool done = pf_replay(&fitted, subject->sample, subject->knob, error) &&
		    (!unseen || pf_replay(&held_out, unseen, subject->knob, error));

	if (done && fitted.count) {
		struct row row = {
			.subject = subject,
			.suggested = pf_suggested_model(subject, &fitted),
			.fitted = &fitted,
			.observed = held_out.count ? &held_out : &fitted,
			.simulated = NAN,
		};

		row.model = row.suggested;
		done = pf_choose_model(&row.model, &fitted, error) &&
		       pf_compare(&row.comparison, &row.model, row.observed, error) &&
		       (subject->sample->pattern != PF_ARGMIN_SUM ||
			pf_simulated_bound(&row.simulated, subject, &fitted, error));
		if (done)
			put_row(out, loop, &row);
	}
	pf_outcomes_free(&fitted);
	pf_outcomes_free(&held_out);
	return done;
}

void pf_print_histogram_header(FILE *out)
{
	fputs("loop\tlow\thigh\tdensity\tfitted\n", out);
}

void pf_print_histogram(FILE *out, const char *loop, const struct pf_term_fit *fit)
{
	gsl_histogram *const bins = isnan(fit->distance) ? NULL : pf_histogram_of(&fit->sorted);

	if (!bins)
		return;
	for (size_t i = 0; i < bins->n; i++) {
		const double low = bins->range[i], high = bins->range[i + 1];

		fprintf(out, "%s\t%.12g\t%.12g", loop, low, high);
		PUT_NUMBERS(out, bins->bin[i] / (double)fit->sorted.count / (high - low),
			    (pf_distribution_below(&fit->closest, high) -
			     pf_distribution_below(&fit->closest, low)) /
				    (high - low));
		fputc('\n', out);
	}
	gsl_histogram_free(bins);
}
