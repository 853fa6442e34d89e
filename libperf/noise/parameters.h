/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The KEY=VALUE words that describe a prediction. */
#ifndef PERFORATE_NOISE_PARAMETERS_H
#define PERFORATE_NOISE_PARAMETERS_H

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

#define PF_MOST_PARAMETERS 64

struct pf_parameter {
	const char *key, *value;
	bool used;
};

struct pf_parameters {
	struct pf_parameter items[PF_MOST_PARAMETERS];
	size_t count;
	struct pf_error *error; /* for every function that takes them */
};

enum pf_domain {
	PF_ANY_NUMBER,
	PF_NOT_NEGATIVE,
	PF_POSITIVE,
	PF_PROBABILITY, /* without 0 and 1 */
};

bool pf_parameters_set(struct pf_parameters *parameters, const char *key, const char *value);

/* Cuts WORD up in place.  It may hold several, joined by ';'; a value of "-" is none. */
bool pf_parameters_add(struct pf_parameters *parameters, char *word);

/* NULL if it was not given. */
const char *pf_parameter_text(struct pf_parameters *parameters, const char *key);

/* With another value, the key does not count as used. */
bool pf_parameter_is(struct pf_parameters *parameters, const char *key, const char *value);

/* Each "need" fails without the key, and each "take" then leaves VALUE as it is. */
bool pf_need_number(struct pf_parameters *parameters, const char *key, enum pf_domain domain,
		    double *value);
bool pf_take_number(struct pf_parameters *parameters, const char *key, enum pf_domain domain,
		    double *value);
bool pf_need_count(struct pf_parameters *parameters, const char *key, uint64_t most,
		   uint64_t *value);
bool pf_take_count(struct pf_parameters *parameters, const char *key, uint64_t most,
		   uint64_t *value);
bool pf_need_range(struct pf_parameters *parameters, const char *low_key, const char *high_key,
		   double range[2]);

/* Fails for one that nothing asked for, since it is likely misspelt; WHAT it should have been. */
bool pf_parameters_all_used(const struct pf_parameters *parameters, const char *what);

#endif
