/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Tells the format of a picture or sound, and calls its decoder. */
#include <ctype.h>
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "extract/signal-decoder.h"

#define MEDIA_MODULE "$ORIGIN/perforate-media.so"

/* Text may start with the same letters, but has no NUL. */
static bool has_binary_header(const unsigned char *data, size_t length)
{
	return memchr(data, 0, length < 32 ? length : 32) != NULL;
}

/* Raw numbers may start with the same three bytes, so a second segment must follow the first. */
static bool has_jpeg_segments(const unsigned char *data, size_t length)
{
	if (length < 6 || data[3] < 0xc0 || data[3] == 0xff)
		return false;

	const size_t next = 4 + (size_t)(data[4] << 8 | data[5]);

	return next < length ? next >= 6 && data[next] == 0xff : data[3] >> 4 == 0xe;
}

/* The second header starts with its size, of which each version has its own. */
static bool has_bmp_header(const unsigned char *data, size_t length)
{
	static const unsigned char sizes[] = {12, 40, 52, 56, 64, 108, 124};

	return length >= 18 && memchr(sizes, data[14], sizeof(sizes)) &&
	       !memcmp(data + 15, "\0\0\0", 3);
}

static const struct format {
	const char *magic; /* "?" is any byte */
	bool (*confirm)(const unsigned char *data, size_t length);
	const char *decoder; /* in the module */
} formats[] = {
	{"\x89PNG\r\n\x1a\n", NULL, "pf_decode_png"},
	{"\xff\xd8\xff", has_jpeg_segments, "pf_decode_jpeg"},
	{"GIF8?a", has_binary_header, "pf_decode_gif"},
	{"BM", has_bmp_header, "pf_decode_bmp"},
	{"#?RADIANCE\n", NULL, "pf_decode_hdr"},
	{"#?RGBE\n", NULL, "pf_decode_hdr"},
	{"RIF?????WAVE", has_binary_header, "pf_decode_sound"},
	{"RF64????WAVE", has_binary_header, "pf_decode_sound"},
	{"FORM????AIF", has_binary_header, "pf_decode_sound"},
	{".snd", has_binary_header, "pf_decode_sound"},
	{"fLaC", has_binary_header, "pf_decode_sound"},
	{"OggS", has_binary_header, "pf_decode_sound"},
};

static bool starts_with(const unsigned char *data, size_t length, const char *magic)
{
	for (size_t i = 0; magic[i]; i++)
		if (i == length || (magic[i] != '?' && (unsigned char)magic[i] != data[i]))
			return false;
	return true;
}

static const struct format *format_of(const unsigned char *data, size_t length)
{
	for (const struct format *format = formats; format < formats + ARRAY_SIZE(formats);
	     format++)
		if (starts_with(data, length, format->magic) &&
		    (!format->confirm || format->confirm(data, length)))
			return format;
	return NULL;
}

bool pf_is_signal(const struct pf_bytes *bytes)
{
	return pf_is_pnm(bytes) || format_of((const unsigned char *)bytes->data, bytes->length);
}

static bool decode_in_module(struct pf_decoder *decoder, const struct format *format)
{
	void *const module = dlopen(MEDIA_MODULE, RTLD_LAZY);

	if (!module)
		return pf_fail_at(decoder->error, decoder->signal->name, 0,
				  "cannot load its decoder: %s", dlerror());

	pf_decode_function *const decode = dlsym(module, format->decoder);

	if (!decode)
		return pf_fail_at(decoder->error, decoder->signal->name, 0,
				  "perforate was built without stb_image, which reads BMP and HDR");
	return decode(decoder);
}

/* Some writers pad a file.  Anything else after an image must be another, as in a film. */
static bool decode_all(struct pf_decoder *decoder, const struct format *format)
{
	const unsigned char *const data = decoder->data;

	while (decode_in_module(decoder, format)) {
		while (decoder->at < decoder->length &&
		       (!data[decoder->at] || isspace(data[decoder->at])))
			decoder->at++;
		if (decoder->at >= decoder->length)
			return true;
		if (format_of(data + decoder->at, decoder->length - decoder->at) != format)
			return pf_decoder_fail(decoder, decoder->at,
					       "what follows the image is not another one");
	}
	return false;
}

bool pf_signal_decode(struct pf_signal *signal, const char *name, const struct pf_bytes *bytes,
		      struct pf_error *error)
{
	struct pf_decoder decoder = {(const unsigned char *)bytes->data, bytes->length, 0, signal,
				     error};
	const struct format *const format = format_of(decoder.data, decoder.length);

	*signal = (struct pf_signal){.name = name};
	if (!bytes->length)
		return pf_fail_at(error, name, 0, "the file is empty");
	if (format)
		return decode_all(&decoder, format);
	if (*bytes->data == 'P')
		return pf_decode_pnm(&decoder);
	return pf_decoder_fail(&decoder, 0, "not a picture or sound in a known format");
}

bool pf_signal_read(struct pf_signal *signal, const char *path, struct pf_error *error)
{
	struct pf_bytes bytes;

	*signal = (struct pf_signal){0};

	const bool done = pf_bytes_read(&bytes, path, PF_MOST_OUTPUT_BYTES, error) &&
			  pf_signal_decode(signal, pf_input_name(path), &bytes, error);

	free(bytes.data);
	return done;
}

void pf_signal_free(struct pf_signal *signal)
{
	pf_numbers_free(&signal->samples);
	free(signal->parts);
}
