/* SPDX-License-Identifier: GPL-3.0-or-later */
/* perforate-tool predict KEY=VALUE...: prints lines of QUANTITY<TAB>VALUE. */
#include <stdio.h>

#include "noise/predict.h"
#include "tool/commands.h"

int cmd_predict(int argc, char **argv)
{
	struct pf_error error;
	struct pf_parameters parameters = {.error = &error};
	struct pf_quantities quantities = {0};
	bool done = true;

	for (int i = 1; done && i < argc; i++)
		done = pf_parameters_add(&parameters, argv[i]);
	if (!done || !pf_predict(&quantities, &parameters))
		return complain(STATUS_USAGE, "%s", error.message);

	/* Adding 0 takes the sign off a negative zero. */
	for (size_t i = 0; i < quantities.count; i++)
		printf("%s\t%.12g\n", quantities.items[i].name, quantities.items[i].value + 0);
	return quantities.caveat ? complain(STATUS_DONE, "note: %s", quantities.caveat)
				 : STATUS_DONE;
}
