#include "api/formats/decode/picture/picture.h"

#include <string.h>

enum {
    CHUNK = 512, // pixels converted at a time; a multiple of 8
    PIXELS_PER_CHECK = 1 << 16,
};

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

static bool make_levels(struct picture *picture)
{
    const struct sample_form *form = &picture->form;
    struct arena *arena = picture->decoding->arena;
    arena_free(arena, picture->levels);
    picture->levels = NULL;
    bool by_palette = palette_is_applied(&form->palette, picture->has_channel);
    if (form->palette.count && !picture->has_channel)
        warn_of_palette(picture->decoding, &form->palette);
    // A table of 16 bits would cost far more than a small page does.
    if (!by_palette && (form->bits > 8 || (!form->white && !form->white_is_zero)))
        return true;
    unsigned top = (1u << form->bits) - 1;
    picture->levels = arena_alloc(arena, (top + 1) * sizeof *picture->levels);
    if (!picture->levels)
        return false;
    for (unsigned sample = 0; sample <= top; sample++) {
        unsigned level = form->white_is_zero ? top - sample : sample;
        if (by_palette)
            level =
                sample < form->palette.count ? form->palette.colours[picture->channel][sample] : 0;
        else if (form->white)
            level = (level * 255 + form->white / 2) / form->white;
        picture->levels[sample] = (uint16_t)level;
    }
    return true;
}

static enum dtype value_dtype(const struct picture *picture)
{
    const struct sample_form *form = &picture->form;
    if (form->colour && !picture->has_channel)
        return form->dtype == DTYPE_UINT8 ? DTYPE_UINT32 : DTYPE_UINT64;
    return form->palette.deep && palette_is_applied(&form->palette, picture->has_channel)
               ? DTYPE_UINT16
               : form->dtype;
}

static uint8_t level_of_bit(const struct picture *picture, unsigned bit)
{
    return (uint8_t)(picture->levels ? picture->levels[bit] : bit);
}

bool picture_start(struct picture *picture, struct decoding *decoding,
                   const struct sample_form *form, size_t width, struct raster *raster)
{
    *picture = (struct picture){.decoding = decoding,
                                .raster = raster,
                                .form = *form,
                                .width = width,
                                .row_count = width ? raster_size(raster) / width : 0};
    if (!choose_channel(picture) || !make_levels(picture))
        return false;
    raster->dtype = value_dtype(picture);
    raster->colour = form->colour && !picture->has_channel;
    size_t size = dtypes[raster->dtype].size;
    raster->packed = form->bits == 1 && form->samples == 1 && size == 1 && !form->unpacked;
    for (unsigned bit = 0; raster->packed && bit < 2; bit++)
        raster->bit_values[bit] = level_of_bit(picture, bit);

    picture->stored_row_size = (width * form->bits * (form->planar ? 1 : form->samples) + 7) / 8;
    picture->row_size = raster->packed ? picture->stored_row_size : width * size;
    picture->in_place = raster->packed || (form->samples == 1 && form->bits == 8 * size);
    picture->pixels = arena_alloc_staged(decoding->arena, picture->row_count * picture->row_size);
    raster->pixels = picture->pixels;
    return picture->pixels != NULL;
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

static bool uses_alpha(const struct picture *picture)
{
    return picture->form.has_alpha && picture->sample != picture->form.alpha;
}

bool picture_needs_sample(const struct picture *picture, unsigned sample)
{
    return (picture->raster->colour ? sample < 3 : sample == picture->sample) ||
           (uses_alpha(picture) && sample == picture->form.alpha);
}

uint8_t *picture_band(struct picture *picture, size_t first, size_t count)
{
    if (picture->in_place)
        return picture->pixels + first * picture->row_size;
    size_t planes = picture->form.planar ? picture->form.samples : 1;
    size_t size = planes * count * picture->stored_row_size;
    if (!picture->band || size > picture->band_capacity) {
        arena_free(picture->decoding->arena, picture->band);
        picture->band = arena_alloc(picture->decoding->arena, size);
        picture->band_capacity = size;
    }
    return picture->band;
}

// Part of one stored row.
struct pixel_range {
    const uint8_t *stored; // the row's first byte
    size_t plane_size;     // the distance between planar samples
    size_t row, left, count;
};

// These two are inlined with a constant `size`, which turns each memcpy into one move.
static inline void gather(uint64_t *values, const uint8_t *from, size_t count, size_t step,
                          size_t size)
{
    for (size_t i = 0; i < count; i++) {
        uint64_t value = 0;
        memcpy(&value, from + i * step * size, size);
        values[i] = value;
    }
}

static inline void narrow(uint8_t *to, const uint64_t *values, size_t count, size_t size)
{
    for (size_t i = 0; i < count; i++)
        memcpy(to + i * size, &values[i], size);
}

static uint64_t load_bits(const uint8_t *row, size_t first_bit, unsigned bits)
{
    size_t last_bit = first_bit + bits - 1;
    uint64_t value = 0;
    for (size_t byte = first_bit / 8; byte <= last_bit / 8; byte++)
        value = value << 8 | row[byte];
    return value >> (7 - last_bit % 8) & ((1u << bits) - 1);
}

static void load_samples(const struct sample_form *form, struct pixel_range span, unsigned sample,
                         uint64_t *values)
{
    const uint8_t *row = span.stored + (form->planar ? sample * span.plane_size : 0);
    size_t step = form->planar ? 1 : form->samples;
    size_t first = span.left * step + (form->planar ? 0 : sample);
    if (form->bits == 8)
        gather(values, row + first, span.count, step, 1);
    else if (form->bits == 16)
        gather(values, row + first * 2, span.count, step, 2);
    else if (form->bits == 32)
        gather(values, row + first * 4, span.count, step, 4);
    else if (form->bits == 64)
        gather(values, row + first * 8, span.count, step, 8);
    else
        for (size_t i = 0; i < span.count; i++)
            values[i] = load_bits(row, (first + i * step) * form->bits, form->bits);
    if (form->big_endian && form->bits >= 16)
        for (size_t i = 0; i < span.count; i++)
            values[i] = __builtin_bswap64(values[i]) >> (64 - form->bits);
}

static void apply_levels(const struct picture *picture, uint64_t *values, size_t count)
{
    if (picture->levels)
        for (size_t i = 0; i < count; i++)
            values[i] = picture->levels[values[i]];
    else if (picture->form.white_is_zero)
        for (size_t i = 0; i < count; i++)
            values[i] ^= UINT64_MAX >> (64 - picture->form.bits);
}

static void load_colours(const struct picture *picture, struct pixel_range span, uint64_t *values)
{
    unsigned shift = 8 * dtypes[picture->form.dtype].size;
    uint64_t samples[CHUNK];
    memset(values, 0, span.count * sizeof *values);
    for (unsigned sample = 0; sample < 3; sample++) {
        load_samples(&picture->form, span, sample, samples);
        apply_levels(picture, samples, span.count);
        for (size_t i = 0; i < span.count; i++)
            values[i] = values[i] << shift | samples[i];
    }
}

// Interleaved 8-bit RGB is nearly every colour picture, so it skips the general steps.
static void convert_common_colours(const struct picture *picture, struct pixel_range span)
{
    size_t step = picture->form.samples;
    const uint8_t *from = span.stored + span.left * step;
    uint8_t *to = picture->pixels + span.row * picture->row_size + span.left * sizeof(uint32_t);
    for (size_t i = 0; i < span.count; i++, from += step) {
        uint32_t colour = (uint32_t)from[0] << 16 | (uint32_t)from[1] << 8 | from[2];
        memcpy(to + i * sizeof colour, &colour, sizeof colour);
    }
}

// And 16-bit grey from PNG and PGM, which is most label images, only has its bytes swapped.
static void swap_in_place(const struct picture *picture, struct pixel_range span)
{
    uint16_t *values = (uint16_t *)(picture->pixels + span.row * picture->row_size) + span.left;
    for (size_t i = 0; i < span.count; i++)
        values[i] = __builtin_bswap16(values[i]);
}

static void convert_span(const struct picture *picture, struct pixel_range span)
{
    const struct sample_form *form = &picture->form;
    if (picture->in_place && form->bits == 16 && form->big_endian && !form->white_is_zero &&
        !picture->levels) {
        swap_in_place(picture, span);
        return;
    }
    if (picture->raster->colour && form->bits == 8 && !form->planar && !picture->levels) {
        convert_common_colours(picture, span);
        return;
    }
    uint64_t values[CHUNK];
    if (picture->raster->colour) {
        load_colours(picture, span, values);
    } else {
        load_samples(form, span, picture->sample, values);
        apply_levels(picture, values, span.count);
    }
    size_t size = dtypes[picture->raster->dtype].size;
    uint8_t *to = picture->pixels + span.row * picture->row_size + span.left * size;
    if (size == 1)
        narrow(to, values, span.count, 1);
    else if (size == 2)
        narrow(to, values, span.count, 2);
    else if (size == 4)
        narrow(to, values, span.count, 4);
    else
        narrow(to, values, span.count, 8);
}

// Gives each pixel a value that is 0 if it is fully transparent.
static void load_opacity(const struct picture *picture, struct pixel_range span, uint64_t *values)
{
    const struct sample_form *form = &picture->form;
    if (form->has_key && form->colour)
        load_colours(picture, span, values);
    else
        load_samples(form, span, form->has_alpha ? form->alpha : 0, values);
    if (form->has_key)
        for (size_t i = 0; i < span.count; i++)
            values[i] ^= form->key;
    else if (!form->has_alpha)
        for (size_t i = 0; i < span.count; i++)
            values[i] = values[i] >= form->palette.alpha_count || form->palette.alphas[values[i]];
}

// Sets `opacity` to 0 for each pixel that has no data.
static void clear_no_data(const struct picture *picture, struct pixel_range span, uint64_t *opacity)
{
    const struct sample_form *form = &picture->form;
    uint64_t samples[CHUNK], differences[CHUNK] = {0};
    // The float -0 equals 0.
    bool either_sign = dtypes[form->dtype].kind == 'f' && form->no_data == 0;
    unsigned first = picture->sample, end = picture->raster->colour ? 3 : first + 1;
    for (unsigned sample = first; sample < end; sample++) {
        load_samples(form, span, sample, samples);
        for (size_t i = 0; i < span.count; i++)
            differences[i] |= (samples[i] ^ form->no_data) << (either_sign ? 65 - form->bits : 0);
    }
    for (size_t i = 0; i < span.count; i++)
        opacity[i] = opacity[i] && differences[i];
}

static bool has_transparency(const struct picture *picture)
{
    return uses_alpha(picture) || picture->form.has_key || picture->form.palette.alpha_count;
}

// The mask is made at the first transparent pixel, since most pictures with alpha have none.
static bool mark_transparent(struct picture *picture, struct pixel_range span)
{
    uint64_t opacity[CHUNK];
    if (has_transparency(picture))
        load_opacity(picture, span, opacity);
    else
        memset(opacity, 1, sizeof opacity);
    if (picture->form.has_no_data)
        clear_no_data(picture, span, opacity);
    size_t row_size = (picture->width + 7) / 8, size = picture->row_count * row_size;
    for (size_t i = 0; i < span.count; i++) {
        if (opacity[i])
            continue;
        if (!picture->opaque) {
            picture->opaque = arena_alloc_staged(picture->decoding->arena, size);
            if (!picture->opaque)
                return false;
            picture->raster->opaque = memset(picture->opaque, 0xff, size);
        }
        size_t x = span.left + i;
        picture->opaque[span.row * row_size + x / 8] &= (uint8_t) ~(0x80u >> x % 8);
    }
    return true;
}

static bool count_work(struct picture *picture, size_t pixels)
{
    picture->unchecked += pixels;
    if (picture->unchecked < PIXELS_PER_CHECK)
        return true;
    picture->unchecked = 0;
    return arena_check_wanted(picture->decoding->arena);
}

bool picture_take_band(struct picture *picture, size_t first, size_t count)
{
    const struct sample_form *form = &picture->form;
    uint8_t *band = picture->in_place ? picture->pixels + first * picture->row_size : picture->band;
    bool masks = has_transparency(picture) || form->has_no_data;
    bool as_stored =
        !picture->levels && !form->white_is_zero && !(form->big_endian && form->bits > 8);
    bool converts = !picture->raster->packed && !(picture->in_place && as_stored);
    for (size_t y = 0; y < count && (masks || converts); y++)
        for (size_t left = 0; left < picture->width; left += CHUNK) {
            struct pixel_range span = {
                band + y * picture->stored_row_size, count * picture->stored_row_size, first + y,
                left, picture->width - left < CHUNK ? picture->width - left : CHUNK};
            if (!count_work(picture, span.count) || (masks && !mark_transparent(picture, span)))
                return false;
            if (converts)
                convert_span(picture, span);
        }
    if (picture->raster->packed && !has_bit_values(picture, false))
        for (size_t i = 0; i < count * picture->row_size; i++)
            band[i] = (uint8_t)~band[i];
    return count_work(picture, count * picture->width);
}
