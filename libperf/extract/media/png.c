/* SPDX-License-Identifier: GPL-3.0-or-later */
/* PNG, through libpng.  Samples are as stored, with no correction of gamma. */
#include <png.h>
#include <stdlib.h>

#include "extract/signal-decoder.h"

static void fail(png_structp png, const char *message)
{
	struct pf_decoder *const decoder = png_get_error_ptr(png);

	pf_decoder_fail(decoder, decoder->at, "%s", message);
	png_longjmp(png, 1);
}

static void ignore(png_structp png, const char *message)
{
	(void)png;
	(void)message;
}

static void read_bytes(png_structp png, png_bytep buffer, size_t size)
{
	if (pf_decoder_read(png_get_io_ptr(png), buffer, size) < size)
		png_error(png, "the file ends within the image");
}

/* Any damage is an error; but chunks that do not bear on the samples are not looked into. */
static void read_header(png_structp png, png_infop info)
{
	png_unknown_chunkp chunks;

	png_set_benign_errors(png, false);
	png_set_crc_action(png, PNG_CRC_ERROR_QUIT, PNG_CRC_ERROR_QUIT);
	png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
	png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
	png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_ALWAYS, (png_const_bytep) "acTL", 1);
	png_read_info(png, info);
	if (png_get_unknown_chunks(png, info, &chunks))
		png_error(png, "an animated PNG, whose later frames cannot be read");
}

static bool read_picture(struct pf_decoder *decoder, png_structp png, png_infop info,
			 struct pf_picture *picture)
{
	if (setjmp(png_jmpbuf(png)))
		return false;
	png_set_read_fn(png, decoder, read_bytes);
	read_header(png, info);
	picture->width = png_get_image_width(png, info);
	picture->height = png_get_image_height(png, info);
	picture->channels = png_get_channels(png, info);
	if (!pf_decoder_check_size(decoder, picture))
		return false;
	png_set_expand(png);

	const int passes = png_set_interlace_handling(png);

	png_read_update_info(png, info);
	picture->channels = png_get_channels(png, info);
	picture->depth = png_get_bit_depth(png, info) == 16 ? PF_16_BITS : PF_8_BITS;

	const size_t row_size = png_get_rowbytes(png, info);

	if (!(picture->pixels = calloc(picture->height, row_size)))
		png_error(png, "out of memory");
	for (int pass = 0; pass < passes; pass++)
		for (size_t row = 0; row < picture->height; row++)
			png_read_row(png, (png_bytep)picture->pixels + row * row_size, NULL);
	png_read_end(png, NULL);
	return true;
}

bool pf_decode_png(struct pf_decoder *decoder)
{
	png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, decoder, fail, ignore);
	png_infop info = png_create_info_struct(png);
	struct pf_picture picture = {0};
	const bool done = info ? read_picture(decoder, png, info, &picture) &&
					  pf_decoder_add_picture(decoder, &picture)
			       : pf_decoder_fail(decoder, decoder->at, "out of memory");

	png_destroy_read_struct(&png, &info, NULL);
	free(picture.pixels);
	return done;
}
