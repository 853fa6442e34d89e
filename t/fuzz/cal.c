/* SPDX-License-Identifier: GPL-3.0-or-later */
/* For libFuzzer: reads passports and, with EVALUATE, does all that "passport.sh eval" does. */
#include <stdlib.h>
#include <string.h>

#include "passport/syntax.h"
#ifdef EVALUATE
#include "passport/report.h"
#endif

int LLVMFuzzerTestOneInput(const char *data, size_t size);

static void try_text(struct cal_session *session, void *text)
{
	struct cal_program program = {.session = session};

	/* Near their limits, endless programs are refused soon. */
	session->now.attempts = CAL_MOST_ATTEMPTS - 100000;
	session->now.work = CAL_MOST_WORK - 1000000;
	cal_read_text(&program, "fuzz.cal", text);
	cal_link_nets(&program);
#ifdef EVALUATE
	static FILE *nowhere;

	nowhere = nowhere ?: fopen("/dev/null", "w");
	cal_report_evaluation(&program,
			      &(struct cal_request){.role = "observation", .shows_details = true},
			      nowhere, nowhere);
#endif
}

int LLVMFuzzerTestOneInput(const char *data, size_t size)
{
	char *const text = strndup(data, size);
	struct pf_error error = {""};

	if (text && !cal_try(try_text, text, &error) && !*error.message)
		abort();
	free(text);
	return 0;
}
