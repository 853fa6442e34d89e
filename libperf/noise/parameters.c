/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "noise/parameters.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static struct pf_parameter *find(struct pf_parameters *parameters, const char *key)
{
	for (size_t i = 0; i < parameters->count; i++)
		if (!strcmp(parameters->items[i].key, key))
			return &parameters->items[i];
	return NULL;
}

bool pf_parameters_set(struct pf_parameters *parameters, const char *key, const char *value)
{
	if (find(parameters, key))
		return pf_fail(parameters->error, "%s is given twice", key);
	if (parameters->count == PF_MOST_PARAMETERS)
		return pf_fail(parameters->error, "there are more than %d keys",
			       PF_MOST_PARAMETERS);
	parameters->items[parameters->count++] = (struct pf_parameter){key, value, false};
	return true;
}

static bool add_one(struct pf_parameters *parameters, char *text)
{
	const char *const key = strsep(&text, "=");

	if (!text || !*key)
		return pf_fail(parameters->error, "expected KEY=VALUE, found '%s'", key);
	return !*text || !strcmp(text, "-") || pf_parameters_set(parameters, key, text);
}

bool pf_parameters_add(struct pf_parameters *parameters, char *word)
{
	while (word) {
		char *const text = strsep(&word, ";");

		if (*text && strcmp(text, "-") && !add_one(parameters, text))
			return false;
	}
	return true;
}

const char *pf_parameter_text(struct pf_parameters *parameters, const char *key)
{
	struct pf_parameter *const parameter = find(parameters, key);

	if (!parameter)
		return NULL;
	parameter->used = true;
	return parameter->value;
}

static bool need(struct pf_parameters *parameters, const char *key)
{
	return find(parameters, key) || pf_fail(parameters->error, "%s=... is missing", key);
}

/* NULL if VALUE is in DOMAIN. */
static const char *requirement_missed(enum pf_domain domain, double value)
{
	switch (domain) {
	case PF_NOT_NEGATIVE:
		return value >= 0 ? NULL : "0 or more";
	case PF_POSITIVE:
		return value > 0 ? NULL : "more than 0";
	case PF_PROBABILITY:
		return value > 0 && value < 1 ? NULL : "between 0 and 1, and neither";
	case PF_ANY_NUMBER:
		break;
	}
	return NULL;
}

bool pf_take_number(struct pf_parameters *parameters, const char *key, enum pf_domain domain,
		    double *value)
{
	const char *const text = pf_parameter_text(parameters, key);
	char *end;

	if (!text)
		return true;
	*value = strtod(text, &end);
	if (*end || !isfinite(*value))
		return pf_fail(parameters->error, "%s must be a number%s, not '%s'", key,
			       *end == ',' ? " with a decimal point" : "", text);

	const char *const requirement = requirement_missed(domain, *value);

	return !requirement ||
	       pf_fail(parameters->error, "%s must be %s, not %s", key, requirement, text);
}

bool pf_need_number(struct pf_parameters *parameters, const char *key, enum pf_domain domain,
		    double *value)
{
	return need(parameters, key) && pf_take_number(parameters, key, domain, value);
}

bool pf_take_count(struct pf_parameters *parameters, const char *key, uint64_t most,
		   uint64_t *value)
{
	double number = NAN;

	if (!pf_take_number(parameters, key, PF_ANY_NUMBER, &number))
		return false;
	if (isnan(number))
		return true;
	if (number < 1 || number > (double)most || number != trunc(number))
		return pf_fail(parameters->error,
			       "%s must be a whole number from 1 to %" PRIu64 ", not %s", key, most,
			       pf_parameter_text(parameters, key));
	*value = (uint64_t)number;
	return true;
}

bool pf_need_count(struct pf_parameters *parameters, const char *key, uint64_t most,
		   uint64_t *value)
{
	return need(parameters, key) && pf_take_count(parameters, key, most, value);
}

bool pf_need_range(struct pf_parameters *parameters, const char *low_key, const char *high_key,
		   double range[2])
{
	return pf_need_number(parameters, low_key, PF_ANY_NUMBER, &range[0]) &&
	       pf_need_number(parameters, high_key, PF_ANY_NUMBER, &range[1]) &&
	       (range[0] <= range[1] || pf_fail(parameters->error, "%s=%g is more than %s=%g",
						low_key, range[0], high_key, range[1]));
}

bool pf_parameters_all_used(const struct pf_parameters *parameters, const char *what)
{
	for (size_t i = 0; i < parameters->count; i++)
		if (!parameters->items[i].used)
			return pf_fail(parameters->error, "%s is not %s", parameters->items[i].key,
				       what);
	return true;
}

bool pf_parameter_is(struct pf_parameters *parameters, const char *key, const char *value)
{
	for (size_t i = 0; i < parameters->count; i++)
		if (!strcmp(parameters->items[i].key, key) &&
		    !strcmp(parameters->items[i].value, value))
			return parameters->items[i].used = true;
	return false;
}
