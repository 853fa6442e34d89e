/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Sound, through libsndfile.  It plays what it can of a file that is cut short, and
 * says nothing, so most of this is to find that out.
 */
#include <endian.h>
#include <ogg/ogg.h>
#include <sndfile.h>
#include <stdint.h>
#include <string.h>

#include "base/array.h"
#include "extract/signal-decoder.h"

/* A writer that cannot seek back leaves a size near 2 or 4 GiB, which is above these. */
#define LONG_FILE 0x7d000000
#define LONGER_FILE 0x7e000000

/* Not ADPCM and its like, in which the library makes up the rest of a block that is cut. */
static const struct encoding {
	int subtype;
	size_t width; /* of a sample, in bytes; 0 if that varies */
	double peak;
} encodings[] = {
	{SF_FORMAT_PCM_S8, 1, 0x1p7},  {SF_FORMAT_PCM_U8, 1, 0x1p7},  {SF_FORMAT_PCM_16, 2, 0x1p15},
	{SF_FORMAT_PCM_24, 3, 0x1p23}, {SF_FORMAT_PCM_32, 4, 0x1p31}, {SF_FORMAT_FLOAT, 4, 1},
	{SF_FORMAT_DOUBLE, 8, 1},      {SF_FORMAT_ULAW, 1, 0x1p15},   {SF_FORMAT_ALAW, 1, 0x1p15},
	{SF_FORMAT_VORBIS, 0, 1},      {SF_FORMAT_OPUS, 0, 1},
};

/* The file as the library sees it. */
struct source {
	struct pf_decoder decoder;
	sf_count_t length;
};

static sf_count_t get_length(void *context)
{
	return ((const struct source *)context)->length;
}

static sf_count_t tell(void *context)
{
	return (sf_count_t)((const struct source *)context)->decoder.at;
}

static sf_count_t seek(sf_count_t offset, int whence, void *context)
{
	struct source *const source = context;
	const sf_count_t base = whence == SEEK_CUR   ? tell(source)
				: whence == SEEK_END ? source->length
						     : 0;

	if (__builtin_add_overflow(base, offset, &offset) || offset < 0)
		return -1;
	source->decoder.at = (size_t)offset;
	return offset;
}

/* Whether it is a WAV file whose writer did not go back to fill in the sizes. */
static bool is_unfinished(const struct pf_decoder *decoder)
{
	uint32_t size;

	memcpy(&size, decoder->data + 4, sizeof(size));
	return !memcmp(decoder->data, "RIFF", 4) && le32toh(size) + 8 != decoder->length;
}

static sf_count_t read_bytes(void *buffer, sf_count_t size, void *context)
{
	struct source *const source = context;
	struct pf_decoder *const decoder = &source->decoder;
	const size_t start = decoder->at, count = pf_decoder_read(decoder, buffer, (size_t)size);

	/* The library takes a size of 0 for unknown only if the whole file's is given as 8. */
	if (!start && count >= 8 && is_unfinished(decoder))
		memcpy((char *)buffer + 4, "\10\0\0\0", 4);
	/* It looks for chunks until it stands at the length that it was told. */
	if (count < (size_t)size)
		decoder->at = (size_t)source->length;
	return (sf_count_t)count;
}

static SNDFILE *open_source(struct source *source, SF_INFO *info)
{
	SF_VIRTUAL_IO io = {
		.get_filelen = get_length, .seek = seek, .read = read_bytes, .tell = tell};

	*info = (SF_INFO){0};
	return sf_open_virtual(&io, SFM_READ, info, source);
}

/* The frames that the header would give if the file had LENGTH bytes. */
static sf_count_t frames_within(const struct pf_decoder *decoder, sf_count_t length)
{
	struct source source = {*decoder, length};
	SF_INFO info;
	SNDFILE *const file = open_source(&source, &info);

	if (!file)
		return -1;
	sf_close(file);
	return info.frames;
}

/* SF_COUNT_MAX if the header leaves that open. */
static sf_count_t promised_frames(const struct pf_decoder *decoder, const SF_INFO *info)
{
	const int container = info->format & SF_FORMAT_TYPEMASK;

	if (container == SF_FORMAT_FLAC || container == SF_FORMAT_OGG)
		return info->frames;

	const sf_count_t frames = frames_within(decoder, LONG_FILE);

	return frames < 0 || frames != frames_within(decoder, LONGER_FILE) ? SF_COUNT_MAX : frames;
}

/* Every page must be sound, and the last must end the one stream that the first began. */
static bool check_ogg(struct pf_decoder *decoder)
{
	ogg_sync_state sync;
	ogg_page page;
	size_t at = 0;
	bool ended = false;

	ogg_sync_init(&sync);

	char *const buffer = ogg_sync_buffer(&sync, (long)decoder->length);

	if (!buffer)
		return pf_decoder_fail(decoder, 0, "out of memory");
	memcpy(buffer, decoder->data, decoder->length);
	ogg_sync_wrote(&sync, (long)decoder->length);
	for (long size; !ended && (size = ogg_sync_pageseek(&sync, &page)) > 0; at += (size_t)size)
		ended = ogg_page_eos(&page);
	ogg_sync_clear(&sync);
	if (!ended)
		return pf_decoder_fail(decoder, at, "an Ogg page is damaged or missing");
	return at == decoder->length ||
	       pf_decoder_fail(decoder, at, "more follows the end of the sound");
}

static const struct encoding *encoding_of(const SF_INFO *info)
{
	for (size_t i = 0; i < ARRAY_SIZE(encodings); i++)
		if (encodings[i].subtype == (info->format & SF_FORMAT_SUBMASK))
			return &encodings[i];
	return NULL;
}

/* Whether SIZE bytes are whole frames, but for one that makes their count even. */
static bool are_whole_frames(const SF_INFO *info, size_t size)
{
	const size_t frame = encoding_of(info)->width * (size_t)info->channels;

	if (!frame || (info->format & SF_FORMAT_TYPEMASK) == SF_FORMAT_FLAC)
		return true;
	return size % frame == 0 || (size % frame == 1 && size % 2 == 0);
}

static bool read_samples(struct pf_decoder *decoder, SNDFILE *file, struct pf_signal_part *part)
{
	double block[4096];
	const sf_count_t room = (sf_count_t)(ARRAY_SIZE(block) / part->channels);
	size_t frames;

	do {
		frames = (size_t)sf_readf_double(file, block, room);
		if (sf_error(file))
			return pf_decoder_fail(decoder, 0, "%s", sf_strerror(file));
		for (size_t i = 0; i < frames * part->channels; i++)
			if (!pf_decoder_add_sample(decoder, block[i] * part->peak))
				return false;
		part->rows += frames;
	} while (frames);
	return true;
}

/* The library has just opened FILE, and stands at START, the offset of the samples. */
static bool read_sound(struct pf_decoder *decoder, SNDFILE *file, const SF_INFO *info, size_t start)
{
	const sf_count_t promised = promised_frames(decoder, info);
	const size_t end = decoder->length;
	struct pf_signal_part part = {
		.kind = PF_SOUND,
		.row_length = (size_t)info->channels,
		.channels = (size_t)info->channels,
		.rate = (size_t)info->samplerate,
		.peak = encoding_of(info)->peak,
	};

	if (!read_samples(decoder, file, &part))
		return false;
	if (promised != SF_COUNT_MAX && (sf_count_t)part.rows < promised)
		return pf_decoder_fail(decoder, end, "the file ends after %zu of its %zu frames",
				       part.rows, (size_t)promised);
	if (!part.rows)
		return pf_decoder_fail(decoder, end, "there are no samples");
	if (promised == SF_COUNT_MAX && !are_whole_frames(info, end - start))
		return pf_decoder_fail(decoder, end, "the samples end within a frame");
	return pf_decoder_add_part(decoder, &part);
}

bool pf_decode_sound(struct pf_decoder *decoder)
{
	if (!memcmp(decoder->data, "OggS", 4) && !check_ogg(decoder))
		return false;

	struct source source = {*decoder, (sf_count_t)decoder->length};
	SF_INFO info;
	SNDFILE *const file = open_source(&source, &info);

	if (!file)
		return pf_decoder_fail(decoder, 0, "%s", sf_strerror(NULL));

	const bool done =
		encoding_of(&info)
			? read_sound(decoder, file, &info, source.decoder.at)
			: pf_decoder_fail(
				  decoder, 0,
				  "the sound is compressed, but not as FLAC, Vorbis or Opus");

	sf_close(file);
	decoder->at = decoder->length;
	return done;
}
