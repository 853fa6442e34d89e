/* SPDX-License-Identifier: GPL-3.0-or-later */
/* JPEG, through libjpeg. */
#include <setjmp.h>
#include <stdio.h>

#include <jpeglib.h>

#include "extract/signal-decoder.h"

struct reader {
	struct jpeg_decompress_struct jpeg;
	struct jpeg_error_mgr errors;
	struct pf_decoder *decoder;
	jmp_buf failure;
};

static void fail(j_common_ptr jpeg)
{
	struct reader *const reader = jpeg->client_data;
	char message[JMSG_LENGTH_MAX];

	jpeg->err->format_message(jpeg, message);
	pf_decoder_fail(reader->decoder, reader->decoder->at, "%s", message);
	longjmp(reader->failure, 1);
}

/* At damage or an early end, the library only warns, and makes up the rest. */
static void fail_at_warning(j_common_ptr jpeg, int level)
{
	if (level < 0)
		fail(jpeg);
}

static bool read_picture(struct reader *reader)
{
	struct jpeg_decompress_struct *const jpeg = &reader->jpeg;
	struct pf_decoder *const decoder = reader->decoder;

	if (setjmp(reader->failure))
		return false;
	jpeg_create_decompress(jpeg);
	jpeg_mem_src(jpeg, decoder->data + decoder->at, decoder->length - decoder->at);
	jpeg_read_header(jpeg, TRUE);

	struct pf_picture picture = {jpeg->image_width, jpeg->image_height,
				     jpeg->num_components == 1 ? 1 : 3, PF_8_BITS, NULL};
	const size_t row_size = picture.width * picture.channels;

	if (!pf_decoder_check_size(decoder, &picture))
		return false;
	jpeg->out_color_space = picture.channels == 1 ? JCS_GRAYSCALE : JCS_RGB;
	picture.pixels = jpeg->mem->alloc_large((j_common_ptr)jpeg, JPOOL_PERMANENT,
						picture.height * row_size);
	jpeg_start_decompress(jpeg);
	while (jpeg->output_scanline < picture.height) {
		JSAMPROW row = (JSAMPROW)picture.pixels + jpeg->output_scanline * row_size;

		jpeg_read_scanlines(jpeg, &row, 1);
	}
	jpeg_finish_decompress(jpeg);
	decoder->at = decoder->length - jpeg->src->bytes_in_buffer;
	return pf_decoder_add_picture(decoder, &picture);
}

bool pf_decode_jpeg(struct pf_decoder *decoder)
{
	struct reader reader = {.jpeg.client_data = &reader, .decoder = decoder};

	reader.jpeg.err = jpeg_std_error(&reader.errors);
	reader.errors.error_exit = fail;
	reader.errors.emit_message = fail_at_warning;

	const bool done = read_picture(&reader);

	jpeg_destroy_decompress(&reader.jpeg);
	return done;
}
