/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Writes a user's text, which may hold any byte, as each format needs it. */
#ifndef PERFORATE_REPORT_ESCAPE_H
#define PERFORATE_REPORT_ESCAPE_H

#include <stdio.h>

/* For people: control characters, and bytes that are not UTF-8, become "\xNN". */
void pf_put_visible(FILE *out, const char *text);

/* Likewise in at most WIDTH characters, or 3: what has to be cut ends in "...". */
void pf_put_cut(FILE *out, const char *text, size_t width);

/* Likewise for a line of source, whose tabs become spaces. */
void pf_put_source_line(FILE *out, const char *text);

/* The characters that pf_put_visible() writes for TEXT. */
size_t pf_visible_width(const char *text);

void pf_put_tsv_field(FILE *out, const char *text);
void pf_put_csv_field(FILE *out, const char *text);
void pf_put_json_string(FILE *out, const char *text);

/* As one frame of a folded stack. */
void pf_put_frame(FILE *out, const char *text);

#endif
