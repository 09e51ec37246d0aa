#include "api/formats/decode/picture/picture.h"

#include <math.h>
#include <string.h>

static bool choose_channel(struct picture *picture)
{
    const struct sample_form *form = &picture->form;
    struct decoding *decoding = picture->decoding;
    unsigned channels = form->palette.count ? 3 : form->samples;
    picture->has_channel =
        channels > 1 && !form->channel_taken && option_given(decoding->options, OPTION_CHANNEL);
    picture->channel = picture->has_channel ? decoding->options->channel : 0;
    picture->sample = form->palette.count ? 0 : picture->channel;
    if (picture->has_channel) {
        decoding->options_used |= OPTION_BIT(OPTION_CHANNEL);
        return picture->channel < channels ||
               failure_set(decoding->arena->failure, FAILURE_IMPOSSIBLE,
                           "There is no channel=%u: the picture has channels 0 to %u.",
                           picture->channel, channels - 1);
    }
    bool joinable = form->dtype == DTYPE_UINT8 || form->dtype == DTYPE_UINT16;
    if (form->colour ? joinable : form->samples - form->has_alpha == 1)
        return true;
    return failure_set(decoding->arena->failure, FAILURE_IMPOSSIBLE,
                       "The picture has %u channels of %s. Pick one with channel=0 to %u.",
                       channels, dtypes[form->dtype].name, channels - 1);
}

static uint64_t palette_level(const struct picture *picture, unsigned index)
{
    const struct palette *palette = &picture->form.palette;
    if (index >= palette->count)
        return 0;
    if (picture->palette_use == PALETTE_PLANE)
        return palette->colours[picture->channel][index];
    uint64_t colour = 0;
    for (size_t part = 0; part < 3; part++)
        colour = colour << (palette->deep ? 16 : 8) | palette->colours[part][index];
    return colour;
}

static bool make_levels(struct picture *picture)
{
    const struct sample_form *form = &picture->form;
    struct decoding *decoding = picture->decoding;
    arena_free(decoding->arena, picture->levels);
    picture->levels = NULL;
    picture->palette_use =
        choose_palette_use(decoding->options, &form->palette, picture->has_channel);
    if (form->palette.count && !picture->has_channel)
        hint_at_palette(decoding, &form->palette);
    // A table of 16 bits would cost far more than a small page does.
    if (!picture->palette_use && (form->bits > 8 || (!form->white && !form->white_is_zero)))
        return true;
    unsigned top = (1u << form->bits) - 1;
    picture->levels = arena_alloc(decoding->arena, (top + 1) * sizeof *picture->levels);
    if (!picture->levels)
        return false;
    for (unsigned sample = 0; sample <= top; sample++) {
        uint64_t level = form->white_is_zero ? top - sample : sample;
        if (picture->palette_use)
            level = palette_level(picture, sample);
        else if (form->white)
            level = (level * 255 + form->white / 2) / form->white;
        picture->levels[sample] = level;
    }
    return true;
}

static bool is_colour(const struct picture *picture)
{
    return (picture->form.colour && !picture->has_channel) ||
           picture->palette_use == PALETTE_COLOURS;
}

static enum dtype value_dtype(const struct picture *picture)
{
    const struct sample_form *form = &picture->form;
    if (is_colour(picture))
        return (picture->palette_use ? form->palette.deep : form->dtype != DTYPE_UINT8)
                   ? DTYPE_UINT64
                   : DTYPE_UINT32;
    return form->palette.deep && picture->palette_use ? DTYPE_UINT16 : form->dtype;
}

static uint8_t level_of_bit(const struct picture *picture, unsigned bit)
{
    return (uint8_t)(picture->levels ? picture->levels[bit] : bit);
}

static size_t gaps_row_size(const struct picture *picture)
{
    return (picture->width + 7) / 8;
}

bool picture_expect_gaps(struct picture *picture)
{
    if (picture->opaque)
        return true;
    size_t size = picture->row_count * gaps_row_size(picture);
    picture->opaque = arena_alloc_staged(picture->decoding->arena, size);
    if (picture->opaque)
        picture->raster->opaque = memset(picture->opaque, 0xff, size);
    return picture->opaque != NULL;
}

bool picture_start(struct picture *picture, struct decoding *decoding,
                   const struct sample_form *form, size_t width, const uint8_t *whole,
                   struct raster *raster)
{
    *picture = (struct picture){.decoding = decoding,
                                .raster = raster,
                                .form = *form,
                                .lacks_data = form->has_no_data,
                                .width = width,
                                .row_count = width ? raster_size(raster) / width : 0};
    if (!choose_channel(picture) || !make_levels(picture))
        return false;
    raster->dtype = value_dtype(picture);
    raster->colour = is_colour(picture);
    size_t size = dtypes[raster->dtype].size;
    raster->packed = form->bits == 1 && form->samples == 1 && size == 1 && !form->unpacked;
    for (unsigned bit = 0; raster->packed && bit < 2; bit++)
        raster->bit_values[bit] = level_of_bit(picture, bit);
    raster->geometry.orientation = ORIENTATION_AS_STORED;
    raster->geometry.has_no_data =
        form->has_no_data && !raster->colour && !picture->levels && !form->white_is_zero;
    raster->geometry.no_data = form->no_data;
    if ((form->palette.count && !picture->palette_use &&
         !keep_palette(decoding, &form->palette, raster)) ||
        (picture_has_gaps(picture) && !picture_expect_gaps(picture)))
        return false;

    picture->stored_row_size = (width * form->bits * (form->planar ? 1 : form->samples) + 7) / 8;
    picture->row_size = raster->packed ? picture->stored_row_size : width * size;
    picture->same_size = raster->packed || (form->samples == 1 && form->bits == 8 * size);
    if (whole && picture_is_as_stored(picture))
        raster->pixels = whole;
    else
        raster->pixels = picture->pixels =
            arena_alloc_staged(decoding->arena, picture->row_count * picture->row_size);
    return raster->pixels != NULL;
}

static bool has_bit_values(const struct picture *picture, bool swapped)
{
    return level_of_bit(picture, swapped) == picture->raster->bit_values[0] &&
           level_of_bit(picture, !swapped) == picture->raster->bit_values[1];
}

bool picture_turn_page(struct picture *picture, const struct sample_form *form)
{
    picture->form = *form;
    if (!choose_channel(picture) || !make_levels(picture))
        return false;
    if (value_dtype(picture) == picture->raster->dtype &&
        (!picture->raster->packed || has_bit_values(picture, false) ||
         has_bit_values(picture, true)))
        return true;
    return failure_set(
        picture->decoding->arena->failure, FAILURE_IMPOSSIBLE,
        "The pages' palettes are too unlike to make one volume. Pick a page with frame=.");
}

static bool is_zero(const struct picture *picture, size_t row, size_t x)
{
    const struct raster *raster = picture->raster;
    const uint8_t *pixels = (const uint8_t *)raster->pixels + row * picture->row_size;
    if (raster->packed)
        return raster->bit_values[row_bit(pixels, x)] == 0;
    return dtype_load(raster->dtype, pixels, x) == 0;
}

// Whether some pixels are opaque, and all of those are 0.
static bool is_black_on_transparent(const struct picture *picture)
{
    bool has_strokes = false;
    for (size_t row = 0; row < picture->row_count; row++) {
        const uint8_t *opaque = picture->opaque + row * gaps_row_size(picture);
        for (size_t x = 0; x < picture->width; x++) {
            if (!opaque[x / 8])
                x |= 7;
            if (!row_bit(opaque, x))
                continue;
            if (!is_zero(picture, row, x))
                return false;
            has_strokes = true;
        }
    }
    return has_strokes;
}

// A drawing in black on nothing would have no foreground at all.
static void take_strokes_as_foreground(const struct picture *picture)
{
    struct options *options = picture->decoding->options;
    uint64_t deciding =
        OPTION_BIT(OPTION_INVERT) | OPTION_BIT(OPTION_BACKGROUND) | OPTION_BIT(OPTION_CHANNEL);
    if (options->given & deciding || !is_black_on_transparent(picture))
        return;
    if (options->mode == MODE_BINARY)
        options->invert = true;
    else
        options->background = (struct number){.real = NAN};
    options->given |= OPTION_BIT(options->mode == MODE_BINARY ? OPTION_INVERT : OPTION_BACKGROUND);
}

void picture_finish(struct picture *picture)
{
    uint8_t *opaque = picture->opaque;
    size_t size = picture->row_count * gaps_row_size(picture);
    if (!opaque)
        return;
    if (size > 0 && (opaque[0] != 0xff || memcmp(opaque, opaque + 1, size - 1) != 0)) {
        // On a map, alpha marks the edge of the data.
        struct raster *raster = picture->raster;
        raster->transparent = !picture->lacks_data && raster->geometry.placement.world != WORLD_MAP;
        if (raster->transparent)
            take_strokes_as_foreground(picture);
        return;
    }
    // Most pictures with alpha have no transparent pixel.
    arena_free(picture->decoding->arena, opaque);
    picture->raster->opaque = picture->opaque = NULL;
}

bool picture_read(struct decoding *decoding, const struct sample_form *form, const uint8_t *whole,
                  struct raster *raster)
{
    struct picture picture;
    if (!picture_start(&picture, decoding, form, raster->shape[raster->rank - 1], whole, raster) ||
        !picture_convert_all(
            &picture, (struct stored_rows){whole, picture.stored_row_size, 0, picture.row_count}))
        return false;
    picture_finish(&picture);
    return true;
}

void default_to_otsu(struct decoding *decoding)
{
    struct options *options = decoding->options;
    if (options->mode != MODE_BINARY || option_given(options, OPTION_BACKGROUND) ||
        (options->given | options->left_unset) & OPTION_BIT(OPTION_THRESHOLD))
        return;
    options->threshold = (struct number){.real = NAN};
    options->given |= OPTION_BIT(OPTION_THRESHOLD);
}
