/* SPDX-License-Identifier: MIT */
/* Reads the text of a knob. */
#include "runtime/knob.h"
#include "runtime/scan.h"
#include "runtime/schedule.h"

enum {
	LARGEST_NUMBER = 1000000000,
	LARGEST_DENOMINATOR = 1000000,
	LARGEST_EXPONENT = 60,
};

static const uint64_t largest_digits = UINT64_C(999999999999999999);

struct pf_text pf_text_of(const char *string)
{
	size_t length = 0;

	while (string[length])
		length++;
	return (struct pf_text){string, length};
}

const char *pf_strategy_name(enum pf_strategy strategy)
{
	static const char names[][16] = {"modulo", "truncate-end", "truncate-start", "random"};

	return names[strategy];
}

static bool is_blank(char c)
{
	return c == ' ' || c == '\t' || c == '\n' || c == '\r';
}

static bool take_word(struct pf_text *rest, const char *word)
{
	const struct pf_text wanted = pf_text_of(word);

	if (rest->length < wanted.length ||
	    !same_text((struct pf_text){rest->start, wanted.length}, wanted))
		return false;
	*rest = text_after(*rest, wanted.length);
	return true;
}

static bool take_number(struct pf_text *rest, uint32_t *number)
{
	uint64_t value = 0;
	size_t digits = 0;

	for (; digits < rest->length && is_digit(rest->start[digits]); digits++) {
		value = value * 10 + (uint64_t)(rest->start[digits] - '0');
		if (value > LARGEST_NUMBER)
			return false;
	}
	*rest = text_after(*rest, digits);
	*number = (uint32_t)value;
	return digits > 0;
}

static struct pf_text take_field(struct pf_text *rest)
{
	return take_until(rest, ',');
}

/* Whether TEXT starts with a ":LINE", as opposed to a colon within a file name. */
static bool starts_with_line(struct pf_text text)
{
	size_t end = 1;

	if (text.start[0] != ':')
		return false;
	while (end < text.length && is_digit(text.start[end]))
		end++;
	return end > 1 && (end == text.length || text.start[end] == ':' || text.start[end] == '@' ||
			   text.start[end] == ',');
}

static size_t file_name_length(struct pf_text text)
{
	size_t length = 0;

	while (length < text.length && !starts_with_line(text_after(text, length)))
		length++;
	return length;
}

static uint32_t greatest_common_divisor(uint32_t a, uint32_t b)
{
	while (b) {
		const uint32_t remainder = a % b;

		a = b;
		b = remainder;
	}
	return a;
}

static const char *parse_rate(struct pf_rate *rate, struct pf_text text)
{
	static const char malformed[] = "the rate must be written like 3/4 or 0.75";
	static const char too_fine[] = "the rate must have at most six decimals, "
				       "or a denominator of at most 1000000";
	uint32_t skipped = 0, out_of = 1;
	const bool has_whole_part = take_number(&text, &skipped);

	if (has_whole_part && take_char(&text, '/')) {
		if (!take_number(&text, &out_of))
			return malformed;
	} else if (take_char(&text, '.')) {
		const bool below_one = skipped == 0;

		for (; text.length && is_digit(text.start[0]); text = text_after(text, 1)) {
			if (out_of == LARGEST_DENOMINATOR)
				return too_fine;
			out_of *= 10;
			skipped =
				below_one ? skipped * 10 + (uint32_t)(text.start[0] - '0') : out_of;
		}
	} else if (!has_whole_part) {
		return malformed;
	}
	if (text.length)
		return malformed;
	if (skipped == 0 || skipped >= out_of)
		return "the rate is the share of iterations skipped: above 0 and below 1, "
		       "like 3/4 or 0.75";
	if (out_of > LARGEST_DENOMINATOR)
		return too_fine;

	const uint32_t divisor = greatest_common_divisor(skipped, out_of);

	*rate = (struct pf_rate){skipped / divisor, out_of / divisor};
	return NULL;
}

static const char *parse_strategy(enum pf_strategy *strategy, struct pf_text text)
{
	for (*strategy = PF_MODULO; *strategy <= PF_RANDOM; ++*strategy)
		if (same_text(text, pf_text_of(pf_strategy_name(*strategy))))
			return NULL;
	return "the strategy must be modulo, truncate-end, truncate-start or random; "
	       "or give cap, constant, every or fast-math";
}

/* Returns how many it took. */
static int32_t take_digits(struct pf_text *rest, uint64_t *digits)
{
	int32_t count = 0;

	for (; rest->length && is_digit(rest->start[0]) && *digits <= largest_digits / 10 &&
	       count < LARGEST_EXPONENT;
	     *rest = text_after(*rest, 1), count++)
		*digits = *digits * 10 + (uint64_t)(rest->start[0] - '0');
	return count;
}

static const char *parse_value(struct pf_decimal *value, struct pf_text text)
{
	static const char malformed[] = "the value must be written like 40, 0.9 or 1e-6, in at "
					"most 18 digits and with no sign";
	const int32_t whole = take_digits(&text, &value->digits);
	const int32_t decimals = take_char(&text, '.') ? take_digits(&text, &value->digits) : 0;
	uint32_t power = 0;
	bool is_negative = false;

	if (take_char(&text, 'e') || take_char(&text, 'E')) {
		is_negative = take_char(&text, '-');
		if (!is_negative)
			take_char(&text, '+');
		if (!take_number(&text, &power))
			return malformed;
	}
	if (whole + decimals == 0 || text.length)
		return malformed;
	value->exponent = (is_negative ? -(int32_t)power : (int32_t)power) - decimals;
	if (value->exponent < -LARGEST_EXPONENT || value->exponent > LARGEST_EXPONENT)
		return "the value's last digit must stand for 1e-60 to 1e60";
	return NULL;
}

bool pf_decimal_is_whole(struct pf_decimal value, uint64_t *whole)
{
	for (; value.exponent < 0 && value.digits % 10 == 0; value.exponent++)
		value.digits /= 10;
	for (; value.exponent > 0 && value.digits <= largest_digits / 10; value.exponent--)
		value.digits *= 10;
	*whole = value.digits;
	return value.exponent == 0;
}

static const char *parse_place(struct pf_knob *knob, struct pf_text *rest)
{
	knob->file = (struct pf_text){rest->start, file_name_length(*rest)};
	*rest = text_after(*rest, knob->file.length);
	if (!knob->file.length || !take_char(rest, ':'))
		return "it must start with FILE:LINE";
	if (!take_number(rest, &knob->line) || !knob->line)
		return "the line must be a number from 1 to 1000000000";
	if (take_char(rest, ':') && (!take_number(rest, &knob->column) || !knob->column))
		return "the column must be a number from 1 to 1000000000";
	if (take_char(rest, '@')) {
		knob->function = take_field(rest);
		if (!knob->function.length)
			return "a function's name must follow the @";
	}
	if (rest->length && rest->start[0] != ',')
		return "only @FUNCTION or ,STRATEGY may follow the position";
	return NULL;
}

/* The guard has no '=', since GCC cuts short an argument for a plugin that has a second one. */
static const char *parse_modifiers(struct pf_knob *knob, struct pf_text text)
{
	struct pf_text rest = text;
	const struct pf_text first = take_field(&rest);

	knob->extrapolate = same_text(first, pf_text_of("extrapolate"));
	knob->filling = same_text(first, pf_text_of("hold"))	      ? PF_HOLD
			: same_text(first, pf_text_of("interpolate")) ? PF_INTERPOLATE
								      : PF_NO_FILLING;
	if (knob->filling && knob->strategy != PF_MODULO)
		return "hold and interpolate need the strategy modulo";
	if (knob->filling == PF_INTERPOLATE && pf_modulo_keeps_one(knob->rate) &&
	    pf_modulo_period(knob->rate) > PF_LONGEST_GAP + 1)
		return "interpolate takes a rate of at most 15/16";
	if (knob->extrapolate || knob->filling) {
		if (!take_char(&rest, ','))
			return NULL;
		text = rest;
	}
	if (!take_word(&text, "min-trips:"))
		return "only one of ,extrapolate ,hold and ,interpolate, and then ,min-trips:N, "
		       "may follow the rate";
	if (!take_number(&text, &knob->min_trips) || !knob->min_trips || text.length)
		return "min-trips must be a number from 1 to 1000000000, and come last";
	return NULL;
}

static const char *parse_skipping(struct pf_knob *knob, struct pf_text text)
{
	const char *fault = parse_strategy(&knob->strategy, take_field(&text));

	if (!fault && take_char(&text, ','))
		fault = parse_rate(&knob->rate, take_field(&text));
	if (!fault && take_char(&text, ','))
		fault = parse_modifiers(knob, text);
	return fault;
}

static const char *parse_period(struct pf_knob *knob, struct pf_text text)
{
	if (!take_number(&text, &knob->count) || knob->count < 2)
		return "every needs a period from 2 to 1000000000, as in every,4";
	if (text.length &&
	    (!take_word(&text, ",scale:") || !take_number(&text, &knob->scaled_argument) ||
	     !knob->scaled_argument || knob->scaled_argument > PF_MOST_ARGUMENTS || text.length))
		return "only ,scale:N may follow the period, where N counts the arguments from 1";
	return NULL;
}

static const char *parse_setting(struct pf_knob *knob, struct pf_text text)
{
	static const char names[][10] = {[PF_CAP] = "cap",
					 [PF_CONSTANT] = "constant",
					 [PF_EVERY] = "every",
					 [PF_FAST_MATH] = "fast-math"};
	struct pf_text rest = text;
	const struct pf_text name = take_field(&rest);

	knob->kind = PF_FAST_MATH;
	while (knob->kind != PF_SKIP && !same_text(name, pf_text_of(names[knob->kind])))
		knob->kind--;
	if (!pf_is_for_loop(knob) && knob->function.length)
		return "only a loop's name has an @FUNCTION";

	const bool has_more = take_char(&rest, ',');

	switch (knob->kind) {
	case PF_SKIP:
		break;
	case PF_CAP:
		return take_number(&rest, &knob->count) && knob->count && !rest.length
			       ? NULL
			       : "cap needs a number of iterations from 1 to 1000000000, as in "
				 "cap,40";
	case PF_CONSTANT:
		return parse_value(&knob->value, rest);
	case PF_EVERY:
		return parse_period(knob, rest);
	case PF_FAST_MATH:
		return has_more ? "nothing may follow fast-math" : NULL;
	}
	return parse_skipping(knob, text);
}

/* Field by field, since a compiler may clear a whole structure by a call of memset. */
const char *pf_knob_parse(struct pf_knob *knob, struct pf_text text)
{
	knob->column = knob->min_trips = knob->count = knob->scaled_argument = 0;
	knob->function = (struct pf_text){text.start, 0};
	knob->kind = PF_SKIP;
	knob->strategy = PF_MODULO;
	knob->rate = (struct pf_rate){1, 2};
	knob->extrapolate = false;
	knob->filling = PF_NO_FILLING;
	knob->value = (struct pf_decimal){0, 0};

	const char *const fault = parse_place(knob, &text);

	return !fault && take_char(&text, ',') ? parse_setting(knob, text) : fault;
}

struct pf_text pf_knob_list_next(const char **cursor)
{
	while (is_blank(**cursor))
		++*cursor;

	struct pf_text knob = {*cursor, 0};

	while (**cursor) {
		struct pf_text word = {*cursor, 0};

		while (word.start[word.length] && !is_blank(word.start[word.length]))
			word.length++;
		*cursor += word.length;
		knob.length = (size_t)(*cursor - knob.start);
		if (file_name_length(word) < word.length)
			break;
		while (is_blank(**cursor))
			++*cursor;
	}
	return knob;
}
