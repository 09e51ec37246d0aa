// Converts a picture's stored rows to its raster's pixels, and marks those that hold no data.
#include <string.h>

#include "api/formats/decode/picture/picture.h"
#include "pipelines/values/parallel.h"

enum {
    CHUNK = 512, // pixels converted at a time; a multiple of 8
    PIXELS_PER_CHECK = 1 << 16,
    PIXELS_PER_PIECE = 1 << 19, // of the work that the cores share
};

bool picture_uses_alpha(const struct picture *picture)
{
    return picture->form.has_alpha && picture->sample != picture->form.alpha;
}

static bool has_transparency(const struct picture *picture)
{
    return picture_uses_alpha(picture) || picture->form.has_key ||
           picture->form.palette.alpha_count;
}

bool picture_has_gaps(const struct picture *picture)
{
    return has_transparency(picture) || picture->form.has_no_data;
}

// Whether a pixel's value is made of three samples.
static bool joins_samples(const struct picture *picture)
{
    return picture->raster->colour && !picture->palette_use;
}

bool picture_needs_sample(const struct picture *picture, unsigned sample)
{
    return (joins_samples(picture) ? sample < 3 : sample == picture->sample) ||
           (picture_uses_alpha(picture) && sample == picture->form.alpha);
}

bool picture_is_as_stored(const struct picture *picture)
{
    const struct sample_form *form = &picture->form;
    const struct raster *raster = picture->raster;
    if (raster->packed) // a later page may show its bits the other way round
        return (picture->levels ? picture->levels[0] : 0) == raster->bit_values[0];
    return picture->same_size && !picture->levels && !form->white_is_zero &&
           !(form->big_endian && form->bits > 8);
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
static void swap_pairs(uint8_t *to, const uint8_t *from, size_t count)
{
    uint16_t values[CHUNK]; // `to` may be `from`, and neither need be aligned
    memcpy(values, from, count * sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i] = __builtin_bswap16(values[i]);
    memcpy(to, values, count * sizeof *values);
}

static void convert_span(const struct picture *picture, struct pixel_range span)
{
    const struct sample_form *form = &picture->form;
    size_t size = dtypes[picture->raster->dtype].size;
    uint8_t *to = picture->pixels + span.row * picture->row_size + span.left * size;
    if (picture->same_size && form->bits == 16 && !form->white_is_zero && !picture->levels) {
        swap_pairs(to, span.stored + span.left * size, span.count);
        return;
    }
    if (joins_samples(picture) && form->bits == 8 && !form->planar && !picture->levels) {
        convert_common_colours(picture, span);
        return;
    }
    uint64_t values[CHUNK];
    if (joins_samples(picture)) {
        load_colours(picture, span, values);
    } else {
        load_samples(form, span, picture->sample, values);
        apply_levels(picture, values, span.count);
    }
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

// Gives 0 for each sample that is the no-data value. -0 is 0, and one NaN is as good as another.
static void compare_with_no_data(const struct sample_form *form, uint64_t *samples, size_t count)
{
    uint64_t magnitude = UINT64_MAX >> (65 - (form->bits > 1 ? form->bits : 2));
    uint64_t infinity = form->bits == 32 ? 0x7f800000 : UINT64_C(0x7ff) << 52;
    bool is_float = dtypes[form->dtype].kind == 'f';
    if (is_float && (form->no_data & magnitude) > infinity)
        for (size_t i = 0; i < count; i++)
            samples[i] = (samples[i] & magnitude) <= infinity;
    else
        for (size_t i = 0; i < count; i++)
            samples[i] = (samples[i] ^ form->no_data) &
                         (is_float && !form->no_data ? magnitude : UINT64_MAX);
}

// Sets `opacity` to 0 for each pixel that has no data.
static void clear_no_data(const struct picture *picture, struct pixel_range span, uint64_t *opacity)
{
    uint64_t samples[CHUNK], differences[CHUNK] = {0};
    unsigned first = picture->sample, end = joins_samples(picture) ? 3 : first + 1;
    for (unsigned sample = first; sample < end; sample++) {
        load_samples(&picture->form, span, sample, samples);
        compare_with_no_data(&picture->form, samples, span.count);
        for (size_t i = 0; i < span.count; i++)
            differences[i] |= samples[i];
    }
    for (size_t i = 0; i < span.count; i++)
        opacity[i] = opacity[i] && differences[i];
}

static void mark_gaps(const struct picture *picture, struct pixel_range span)
{
    uint64_t opacity[CHUNK];
    memset(opacity, 1, sizeof opacity);
    if (has_transparency(picture))
        load_opacity(picture, span, opacity);
    if (picture->form.has_no_data)
        clear_no_data(picture, span, opacity);
    uint8_t *bits = picture->opaque + span.row * ((picture->width + 7) / 8) + span.left / 8;
    for (size_t byte = 0; 8 * byte < span.count; byte++) {
        unsigned eight = 0;
        for (size_t i = 0; i < 8; i++)
            eight = eight << 1 | (opacity[8 * byte + i] != 0);
        bits[byte] &= (uint8_t)eight;
    }
}

static bool count_work(const struct picture *picture, size_t *unchecked, size_t pixels)
{
    *unchecked += pixels;
    if (*unchecked < PIXELS_PER_CHECK)
        return true;
    *unchecked = 0;
    return arena_is_wanted(picture->decoding->arena);
}

static void copy_row(const struct picture *picture, const uint8_t *stored, size_t row, bool invert)
{
    uint8_t *to = picture->pixels + row * picture->row_size;
    if (to != stored)
        memcpy(to, stored, picture->row_size);
    for (size_t i = 0; invert && i < picture->row_size; i++)
        to[i] = (uint8_t)~to[i];
}

bool picture_convert(const struct picture *picture, struct stored_rows rows)
{
    bool marks = picture_has_gaps(picture), as_stored = picture_is_as_stored(picture);
    bool converts = !as_stored && !picture->raster->packed;
    size_t unchecked = 0;
    for (size_t y = 0; y < rows.count; y++) {
        const uint8_t *stored = rows.data + y * rows.stride;
        for (size_t left = 0; left < picture->width && (marks || converts); left += CHUNK) {
            size_t count = picture->width - left < CHUNK ? picture->width - left : CHUNK;
            struct pixel_range span = {stored, rows.count * rows.stride, rows.first + y, left,
                                       count};
            if (!count_work(picture, &unchecked, count))
                return false;
            if (marks)
                mark_gaps(picture, span);
            if (converts)
                convert_span(picture, span);
        }
        if (!converts && picture->pixels)
            copy_row(picture, stored, rows.first + y, !as_stored);
    }
    return true;
}

struct shared_rows {
    const struct picture *picture;
    struct stored_rows all;
    size_t per_piece;
};

static void convert_piece(void *context, size_t index)
{
    const struct shared_rows *shared = context;
    struct stored_rows rows = shared->all;
    size_t skipped = index * shared->per_piece, left = rows.count - skipped;
    rows.data += skipped * rows.stride;
    rows.first += skipped;
    rows.count = left < shared->per_piece ? left : shared->per_piece;
    if (arena_is_wanted(shared->picture->decoding->arena))
        picture_convert(shared->picture, rows);
}

bool picture_convert_all(const struct picture *picture, struct stored_rows rows)
{
    if (rows.count == 0 || (!picture->pixels && !picture_has_gaps(picture)))
        return true;
    struct shared_rows shared = {picture, rows, PIXELS_PER_PIECE / picture->width + 1};
    parallel_for((rows.count - 1) / shared.per_piece + 1, convert_piece, &shared);
    return arena_check_wanted(picture->decoding->arena);
}

uint8_t *picture_band(struct picture *picture, size_t first, size_t count)
{
    if (picture->same_size)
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

bool picture_take_band(struct picture *picture, size_t first, size_t count)
{
    uint8_t *band =
        picture->same_size ? picture->pixels + first * picture->row_size : picture->band;
    if (picture_convert(picture,
                        (struct stored_rows){band, picture->stored_row_size, first, count}) &&
        count_work(picture, &picture->unchecked, count * picture->width))
        return true;
    arena_check_wanted(picture->decoding->arena); // says why not
    return false;
}
