/* SPDX-License-Identifier: MIT */
/* What strtod does, without a library and without touching the host's floating-point state. */
#include "runtime/switch.h"

/* A number in fixed point, with room for all that a knob can spell. */
enum {
	LIMB_BITS = 32,
	FRACTION_LIMBS = 9,
	LIMBS = FRACTION_LIMBS + 9,
};

enum {
	MANTISSA_BITS = 52,
	EXPONENT_BIAS = 1023,
};

static void multiply_by_ten(uint32_t *limbs)
{
	uint64_t carry = 0;

	for (int i = 0; i < LIMBS; i++, carry >>= LIMB_BITS) {
		carry += (uint64_t)limbs[i] * 10;
		limbs[i] = (uint32_t)carry;
	}
}

/* Returns whether there was a remainder. */
static bool divide_by_ten(uint32_t *limbs)
{
	uint64_t rest = 0;

	for (int i = LIMBS; i-- > 0; rest %= 10) {
		rest = rest << LIMB_BITS | limbs[i];
		limbs[i] = (uint32_t)(rest / 10);
	}
	return rest;
}

static bool bit_of(const uint32_t *limbs, int bit)
{
	return limbs[bit / LIMB_BITS] >> bit % LIMB_BITS & 1;
}

uint64_t pf_decimal_bits(struct pf_decimal value)
{
	uint32_t limbs[LIMBS];
	uint64_t mantissa = 0;
	bool has_more = false;
	int top = LIMBS * LIMB_BITS - 1, bit;

	if (!value.digits)
		return 0;
	for (int i = 0; i < LIMBS; i++)
		limbs[i] = i == FRACTION_LIMBS	     ? (uint32_t)value.digits
			   : i == FRACTION_LIMBS + 1 ? (uint32_t)(value.digits >> LIMB_BITS)
						     : 0;
	for (; value.exponent > 0; value.exponent--)
		multiply_by_ten(limbs);
	for (; value.exponent < 0; value.exponent++)
		has_more |= divide_by_ten(limbs);

	while (!bit_of(limbs, top))
		top--;
	for (bit = top - 1; bit >= top - MANTISSA_BITS; bit--)
		mantissa = mantissa << 1 | bit_of(limbs, bit);

	const bool has_half = bit_of(limbs, bit);

	while (bit-- > 0)
		has_more |= bit_of(limbs, bit);

	/* A mantissa that rounds up to 2 carries into the exponent. */
	return ((uint64_t)(top - FRACTION_LIMBS * LIMB_BITS + EXPONENT_BIAS) << MANTISSA_BITS) +
	       mantissa + (has_half && (has_more || mantissa % 2));
}
