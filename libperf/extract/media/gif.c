/* SPDX-License-Identifier: GPL-3.0-or-later */
/* GIF, through giflib.  Each frame is an image: all that a viewer shows at that time. */
#include <gif_lib.h>
#include <stdlib.h>
#include <string.h>

#include "extract/signal-decoder.h"

struct pixel {
	GifColorType colour;
	GifByteType alpha;
};

static int read_bytes(GifFileType *gif, GifByteType *buffer, int size)
{
	return (int)pf_decoder_read(gif->UserData, buffer, (size_t)size);
}

static bool fail(struct pf_decoder *decoder, int code)
{
	const char *const cause = GifErrorString(code);

	return pf_decoder_fail(decoder, decoder->at, "%s", cause ? cause : "the GIF is damaged");
}

/*
 * Draws frame INDEX on SHOWN, and leaves in KEPT what its disposal leaves for the next
 * frame.  They start out equal.
 */
static bool draw(GifFileType *gif, int index, struct pixel *shown, struct pixel *kept)
{
	const SavedImage *const frame = &gif->SavedImages[index];
	const GifImageDesc *const area = &frame->ImageDesc;
	const ColorMapObject *const palette = area->ColorMap ? area->ColorMap : gif->SColorMap;
	const GifByteType *entry = frame->RasterBits;
	GraphicsControlBlock control;

	if (!palette || area->Left + area->Width > gif->SWidth ||
	    area->Top + area->Height > gif->SHeight)
		return false;
	DGifSavedExtensionToGCB(gif, index, &control);
	for (int y = area->Top; y < area->Top + area->Height; y++)
		for (int x = area->Left; x < area->Left + area->Width; x++, entry++) {
			const int at = y * gif->SWidth + x;

			if (*entry != control.TransparentColor) {
				if (*entry >= palette->ColorCount)
					return false;
				shown[at] = (struct pixel){palette->Colors[*entry], 255};
			}
			if (control.DisposalMode == DISPOSE_BACKGROUND)
				kept[at] = (struct pixel){0};
			else if (control.DisposalMode != DISPOSE_PREVIOUS)
				kept[at] = shown[at];
		}
	return true;
}

static bool read_frames(struct pf_decoder *decoder, GifFileType *gif)
{
	struct pf_picture picture = {(size_t)gif->SWidth, (size_t)gif->SHeight,
				     sizeof(struct pixel), PF_8_BITS, NULL};

	if (!pf_decoder_check_size(decoder, &picture))
		return false;
	if (DGifSlurp(gif) != GIF_OK || !gif->ImageCount)
		return fail(decoder, gif->Error);

	const size_t count = picture.width * picture.height;
	struct pixel *const shown = calloc(2 * count, sizeof(*shown));
	bool done = shown || fail(decoder, D_GIF_ERR_NOT_ENOUGH_MEM);

	picture.pixels = shown;
	for (int i = 0; done && i < gif->ImageCount; i++) {
		memcpy(shown, shown + count, count * sizeof(*shown));
		done = draw(gif, i, shown, shown + count)
			       ? pf_decoder_add_picture(decoder, &picture)
			       : fail(decoder, D_GIF_ERR_IMAGE_DEFECT);
	}
	free(shown);
	return done;
}

bool pf_decode_gif(struct pf_decoder *decoder)
{
	int code = 0;
	GifFileType *const gif = DGifOpen(decoder, read_bytes, &code);

	if (!gif)
		return fail(decoder, code);

	const bool done = read_frames(decoder, gif);

	DGifCloseFile(gif, &code);
	return done;
}
