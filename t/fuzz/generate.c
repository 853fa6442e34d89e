/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * generate SEED COUNT: prints a program of COUNT random loops, valid as C and as C++,
 * that trace themselves in the form that fixtures/loops/check.sh compares.  Every
 * loop ends without overflow, though many come within one step of it.
 */
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define LENGTH(array) (sizeof(array) / sizeof(*(array)))

__extension__ typedef __int128 wide;

enum form {
	FOR,
	WHILE,
	ENDLESS_TEST_FIRST,
	DO_WHILE,
	ENDLESS_TEST_LAST,
	GOTO,
	FORMS,
};

struct counter_type {
	const char *name;
	wide least;
	wide most;
};

struct loop {
	const struct counter_type *type; /* NULL for a pointer */
	enum form form;
	wide start;
	wide bound;
	wide step; /* negative to count down */
	int trips;
	const char *relation;
	bool constant_range;
	bool constant_step;
	bool bound_in_memory;
	unsigned features; /* a bit for each entry of "features" */
	const char *leave; /* a statement that leaves at a sentinel, or NULL */
	bool sentinel_first;
	bool tally;
};

/* Something more for a loop to carry: a second position, or work that is skipped. */
static const struct feature {
	const char *setup;
	const char *work;
	const char *advance;
	const char *shown; /* an int that kept iterations and the end must see unchanged */
} features[] = {
	{"int k = 5;", "", "k += 3;", "k"},
	{"long down = 1000;", "", "down -= gap;", "(int)down"},
	{"const unsigned char *row = bytes;", "", "row += 7;", "row[1]"},
	{"const unsigned char *line = bytes;", "", "line += limits->stride;", "*line"},
	{"unsigned char small = 250;", "", "small += 9;", "small"},
	{"double x = 0.5;", "", "x += 0.25;", "(int)(x * 4)"},
	{"unsigned mask = 1;", "", "mask <<= 1;", "(int)(mask % 1000)"},
	{"int col = 0, band = 0;", "", "if (++col == 3) { col = 0; band++; }", "(band * 10 + col)"},
	{"const struct node *node = nodes;", "", "node = node->next;", "node->value"},
	{"int at = 0;", "", "at += 1 + bytes[at] % 3;", "bytes[at]"},
	{"int out = 0;", "", "for (int c = 0; c < gap; c++) scratch[out++ % 64] = c;", "out"},
	{"", "for (int c = 0; c < 5; c++) sink += c * gap;", "", NULL},
	{"", "switch (sink & 3) { case 0: sink += 5; break; case 2: sink ^= 9; break; }", "", NULL},
	{"", "if (opaque(1) < 0) return;", "", NULL},
	{"", "{ int local[4] = {1, 2, 3, 4}; touch(local); }", "", NULL},
	{"", "{ OBJECT; sink++; }", "", NULL},
};

static const struct counter_type types[] = {
	{"int", INT32_MIN, INT32_MAX},	  {"int", INT32_MIN, INT32_MAX},
	{"unsigned", 0, UINT32_MAX},	  {"long", INT64_MIN, INT64_MAX},
	{"unsigned long", 0, UINT64_MAX}, {"short", INT16_MIN, INT16_MAX},
	{"unsigned char", 0, UINT8_MAX},
};

static uint64_t state;

/* SplitMix64, so that a seed gives the same program everywhere. */
static unsigned below(size_t limit)
{
	uint64_t z = state += UINT64_C(0x9e3779b97f4a7c15);

	z = (z ^ (z >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
	z = (z ^ (z >> 27)) * UINT64_C(0x94d049bb133111eb);
	return (unsigned)((z ^ (z >> 31)) % limit);
}

static bool tests_last(const struct loop *loop)
{
	return loop->form >= DO_WHILE;
}

static void choose_range(struct loop *loop)
{
	const wide least = loop->type ? loop->type->least : 0;
	const wide most = loop->type ? loop->type->most : 255;
	const bool down = below(3) == 0;
	wide size = below(2) ? 1 : 1 + below(7);

	loop->trips = (int)below(24) + tests_last(loop);
	if (most >= INT32_MAX && below(6) == 0)
		size = (most - least) / 26;

	const wide span = size * loop->trips, room = most - least - span;
	const wide offsets[] = {0, room, room / 2, below(20)};
	const wide low = least + offsets[below(LENGTH(offsets))];
	const wide end = down ? low : low + span;
	const wide slack = loop->trips ? below(size < 1000 ? (size_t)size : 1000) : 0;

	loop->start = down ? low + span : low;
	loop->step = down ? -size : size;
	loop->relation = down ? ">" : "<";
	loop->bound = down ? end + slack : end - slack;
	if (below(4) == 0) {
		loop->relation = "!=";
		loop->bound = end;
	} else if (loop->trips && below(3) == 0) {
		loop->relation = down ? ">=" : "<=";
		loop->bound += down ? 1 : -1;
	}
}

static struct loop choose_loop(void)
{
	static const char *const leaves[] = {"break;", "goto done;", "{ puts(\"left\"); return; }"};
	struct loop loop = {0};

	loop.type = below(6) ? &types[below(LENGTH(types))] : NULL;
	loop.form = below(3) ? (enum form)below(FORMS) : FOR;
	choose_range(&loop);
	loop.constant_range = below(4) == 0;
	loop.constant_step = below(4) != 0;
	loop.bound_in_memory = below(10) == 0;
	for (unsigned count = below(4); count; count--)
		loop.features |= 1U << below(LENGTH(features));
	if (below(5) == 0)
		loop.leave = leaves[loop.form == GOTO ? 1 + below(2) : below(3)];
	loop.sentinel_first = below(2);
	loop.tally = below(3) == 0 && !loop.leave;
	return loop;
}

static bool is_counted(const struct loop *loop)
{
	return !loop->leave && !loop->bound_in_memory;
}

static void print_number(const struct loop *loop, const char *type, wide value, bool constant)
{
	printf(loop->type || type[0] == 'l' ? "(%s)" : "bytes + (long)", type);
	printf(constant ? "%lluULL" : "opaque(%lluULL)", (unsigned long long)value);
}

static void print_parts(const struct loop *loop, bool advances)
{
	for (size_t i = 0; i < LENGTH(features); i++)
		if (loop->features >> i & 1)
			printf("\t\t%s\n", advances ? features[i].advance : features[i].work);
}

static void print_trace(const struct loop *loop, const char *word)
{
	printf("\t\tprintf(\"%s %%lld\", (long long)(%s));", word, loop->type ? "i" : "i - bytes");
	for (size_t i = 0; i < LENGTH(features); i++)
		if ((loop->features >> i & 1) && features[i].shown)
			printf(" printf(\" %%d\", %s);", features[i].shown);
	puts(" puts(\"\");");
}

static void print_sentinel(const struct loop *loop)
{
	printf("\t\tif (bytes[seen++] == stop) %s\n", loop->leave);
}

static void print_body(const struct loop *loop)
{
	if (loop->leave && loop->sentinel_first)
		print_sentinel(loop);
	print_trace(loop, "it");
	if (loop->tally)
		puts("\t\ttally++;");
	if (loop->leave && !loop->sentinel_first)
		print_sentinel(loop);
	print_parts(loop, false);
	print_parts(loop, true);
	if (loop->form == FOR && below(3) == 0)
		puts("\t\tif (opaque(sink & 1)) continue;\n\t\tsink += 3;");
	if (loop->form != FOR)
		puts("\t\tSTEP;");
}

static void print_loop(const struct loop *loop)
{
	static const char *const heads[FORMS] = {
		"for (; TEST; STEP) {", "while (TEST) {", "for (;;) {", "do {",
		"while (1) {",		"again: {",
	};
	static const char *const tails[FORMS] = {
		"}",
		"}",
		"}",
		"} while (TEST);",
		"if (!(TEST)) break; }",
		"} if (TEST) goto again;",
	};

	printf("\t%s // %s\n", heads[loop->form], is_counted(loop) ? "COUNTED" : "WALKED");
	if (loop->form == ENDLESS_TEST_FIRST)
		puts("\t\tif (!(TEST)) break;");
	print_body(loop);
	printf("\t%s\n", tails[loop->form]);
}

static void print_function(unsigned number)
{
	const struct loop loop = choose_loop();
	const char *type = loop.type ? loop.type->name : "cursor";
	const char *step_type = loop.type ? type : "long";

	printf("\n#undef TEST\n#undef STEP\n#define TEST i %s %s\n#define STEP i %c= %s",
	       loop.relation, loop.bound_in_memory ? "kept_bound" : "bound",
	       loop.step < 0 ? '-' : '+', loop.constant_step ? "" : "step");
	if (loop.constant_step)
		print_number(&loop, step_type, loop.step < 0 ? -loop.step : loop.step, true);
	printf("\nstatic __attribute__((noipa)) void loop%u(void)\n{\n\t%s i = ", number, type);
	print_number(&loop, type, loop.start, loop.constant_range);
	printf(", bound = ");
	print_number(&loop, type, loop.bound, loop.constant_range);
	printf(";\n\t%s step = ", step_type);
	print_number(&loop, step_type, loop.step < 0 ? -loop.step : loop.step, false);
	printf(";\n\tint tally = 0, seen = 0, gap = (int)opaque(2), stop = (int)opaque(%u);\n",
	       below(30));
	printf("\tstatic %s kept_bound;\n\tkept_bound = bound;\n", type);
	for (size_t i = 0; i < LENGTH(features); i++)
		if (loop.features >> i & 1)
			printf("\t%s\n", features[i].setup);
	printf("\tputs(\"case %sloop%u\");\n", is_counted(&loop) ? "" : "walk_", number);
	print_loop(&loop);
	puts("done:");
	print_trace(&loop, "end");
	puts(loop.tally ? "\tprintf(\"tally %d\\n\", tally);\n}" : "}");
}

int main(int argc, char **argv)
{
	if (argc != 3) {
		fputs("usage: generate SEED COUNT\n", stderr);
		return 2;
	}
	state = strtoull(argv[1], NULL, 10);

	const unsigned count = (unsigned)strtoul(argv[2], NULL, 10);

	puts("#include \"prelude.h\"");
	for (unsigned number = 0; number < count; number++)
		print_function(number);
	puts("\nint main(void)\n{\n\tprepare();");
	for (unsigned number = 0; number < count; number++)
		printf("\tloop%u();\n", number);
	puts("}");
	return 0;
}
