// Netpbm's PBM, PGM and PPM, as text (P1 to P3) or binary (P4 to P6).
// Several pictures in one file are the slices of a volume.
#include <ctype.h>
#include <string.h>

#include "api/formats/decode/picture/picture.h"
#include "api/formats/decode/readers.h"
#include "api/formats/decode/stored_array.h"

struct pnm_header {
    unsigned kind; // the digit after the P
    uint64_t width, height, maximum;
};

struct cursor {
    struct bytes body;
    size_t at;
    struct failure *failure;
    struct arena *arena; // NULL while only a header is looked at
    size_t checked;      // where the arena was last asked whether the answer is wanted
};

enum { BYTES_PER_CHECK = 1 << 16 };

static bool is_wanted(struct cursor *cursor)
{
    if (cursor->at - cursor->checked < BYTES_PER_CHECK)
        return true;
    cursor->checked = cursor->at;
    return arena_check_wanted(cursor->arena);
}

static int peek(const struct cursor *cursor)
{
    return cursor->at < cursor->body.size ? cursor->body.data[cursor->at] : -1;
}

static void skip_comment(struct cursor *cursor)
{
    if (peek(cursor) == '#')
        while (peek(cursor) >= 0 && peek(cursor) != '\n' && peek(cursor) != '\r')
            cursor->at++;
}

static void skip_blanks(struct cursor *cursor)
{
    for (skip_comment(cursor); isspace(peek(cursor)); skip_comment(cursor))
        cursor->at++;
}

static bool expected(const struct cursor *cursor, const char *what)
{
    if (peek(cursor) < 0)
        return failure_caused(cursor->failure, FAILURE_MALFORMED, CAUSE_DAMAGED_BYTES,
                              "The PNM file ends at byte %zu, where %s should be.", cursor->at,
                              what);
    return failure_caused(cursor->failure, FAILURE_MALFORMED, CAUSE_DAMAGED_BYTES,
                          "The PNM file should have %s at byte %zu.", what, cursor->at);
}

// A number too large for 32 bits comes back as one that is still too large.
static bool take_number(struct cursor *cursor, const char *what, uint64_t *number)
{
    skip_blanks(cursor);
    if (!isdigit(peek(cursor)))
        return expected(cursor, what);
    for (*number = 0; isdigit(peek(cursor)); cursor->at++)
        if (*number <= UINT32_MAX)
            *number = *number * 10 + (unsigned)(peek(cursor) - '0');
    return true;
}

static bool is_bitmap(const struct pnm_header *header)
{
    return header->kind % 3 == 1;
}

static bool is_text(const struct pnm_header *header)
{
    return header->kind <= 3;
}

static bool take_header(struct cursor *cursor, struct pnm_header *header)
{
    const uint8_t *magic = cursor->body.data + cursor->at;
    if (cursor->body.size - cursor->at < 2 || magic[0] != 'P' || magic[1] < '1' || magic[1] > '6')
        return expected(cursor, cursor->at ? "its end or another picture" : "one of P1 to P6");
    cursor->at += 2;
    *header = (struct pnm_header){.kind = magic[1] - '0', .maximum = 1};
    if (!take_number(cursor, "the width", &header->width) ||
        !take_number(cursor, "the height", &header->height) ||
        (!is_bitmap(header) && !take_number(cursor, "the greatest value", &header->maximum)))
        return false;
    if (header->maximum < 1 || header->maximum > UINT16_MAX)
        return expected(cursor, "a greatest value from 1 to 65535");
    skip_comment(cursor);
    if (!isspace(peek(cursor)))
        return expected(cursor, "a line break after the header");
    cursor->at++;
    return true;
}

bool looks_like_pnm(const struct options *options, struct bytes body)
{
    struct failure ignored = {0};
    struct cursor cursor = {body, .failure = &ignored};
    struct pnm_header header = {0};
    if (body.size < 3 || (!isspace(body.data[2]) && body.data[2] != '#'))
        return false;
    if (take_header(&cursor, &header))
        return true;
    // A damaged header is still a picture's, unless what follows it could be an id.
    return header.kind && options->input != INPUT_GRAPH && !isalpha(peek(&cursor));
}

static struct sample_form describe_samples(const struct pnm_header *header)
{
    bool wide = header->maximum > UINT8_MAX, colour = header->kind % 3 == 0;
    return (struct sample_form){.bits = is_bitmap(header) ? 1 : 8u << wide,
                                .dtype = wide ? DTYPE_UINT16 : DTYPE_UINT8,
                                .samples = colour ? 3 : 1,
                                .big_endian = true,
                                .colour = colour,
                                .white =
                                    header->maximum < UINT8_MAX ? (unsigned)header->maximum : 0,
                                .white_is_zero = is_bitmap(header)};
}

static size_t binary_row_size(const struct pnm_header *header)
{
    struct sample_form form = describe_samples(header);
    return (header->width * form.samples * form.bits + 7) / 8;
}

// These two store the row as the binary kinds would, or only check it if `row` is NULL.
static bool take_text_bits(struct cursor *cursor, const struct pnm_header *header, uint8_t *row)
{
    if (row)
        memset(row, 0, binary_row_size(header));
    for (size_t x = 0; x < header->width; x++, cursor->at++) {
        if (!is_wanted(cursor))
            return false;
        skip_blanks(cursor);
        if (peek(cursor) != '0' && peek(cursor) != '1')
            return expected(cursor, "a 0 or a 1");
        if (row && peek(cursor) == '1')
            row[x / 8] |= 0x80u >> x % 8;
    }
    return true;
}

static bool take_text_values(struct cursor *cursor, const struct pnm_header *header, uint8_t *row)
{
    for (size_t left = header->width * describe_samples(header).samples; left > 0; left--) {
        uint64_t value = 0;
        if (!is_wanted(cursor) || !take_number(cursor, "a pixel's value", &value))
            return false;
        if (value > header->maximum)
            return expected(cursor, "no value above the header's greatest");
        if (row && header->maximum > UINT8_MAX)
            *row++ = (uint8_t)(value >> 8);
        if (row)
            *row++ = (uint8_t)value;
    }
    return true;
}

static bool take_row(struct cursor *cursor, const struct pnm_header *header, uint8_t *row)
{
    if (is_text(header))
        return is_bitmap(header) ? take_text_bits(cursor, header, row)
                                 : take_text_values(cursor, header, row);
    size_t size = binary_row_size(header);
    if (size > cursor->body.size - cursor->at) {
        cursor->at = cursor->body.size;
        return expected(cursor, "more pixels");
    }
    // Scaling would wrap such a value round.
    if (!is_bitmap(header) && header->maximum < UINT8_MAX && !row)
        for (size_t i = 0; i < size; i++)
            if (cursor->body.data[cursor->at + i] > header->maximum) {
                cursor->at += i;
                return expected(cursor, "no value above the header's greatest");
            }
    if (row)
        memcpy(row, cursor->body.data + cursor->at, size);
    cursor->at += size;
    return is_wanted(cursor);
}

static bool same_layout(const struct pnm_header *a, const struct pnm_header *b)
{
    return a->kind == b->kind && a->width == b->width && a->height == b->height &&
           a->maximum == b->maximum;
}

// Checks the whole file before any memory is spent on it, and gives the raster its shape.
static bool survey(struct decoding *decoding, struct cursor cursor, const struct pnm_header *first,
                   struct raster *raster)
{
    uint64_t shape[] = {0, first->height, first->width};
    do {
        size_t start = cursor.at;
        struct pnm_header header = {0};
        if (!is_wanted(&cursor) || !take_header(&cursor, &header))
            return false;
        if (!same_layout(&header, first))
            return failure_set(
                cursor.failure, FAILURE_IMPOSSIBLE,
                "The PNM file's picture at byte %zu differs from the first in kind, size "
                "or depth, so they make no volume. Send them one at a time.",
                start);
        bool single = ++shape[0] == 1;
        if (!set_raster_shape(decoding, 3 - single, shape + single, raster))
            return false;
        for (size_t y = 0; header.width && y < header.height; y++)
            if (!take_row(&cursor, &header, NULL))
                return false;
        skip_blanks(&cursor);
    } while (peek(&cursor) >= 0);
    return true;
}

static bool copy_pixels(struct decoding *decoding, struct cursor cursor, struct pnm_header header,
                        const struct sample_form *form, struct raster *raster)
{
    struct picture picture;
    if (!picture_start(&picture, decoding, form, header.width, NULL, raster))
        return false;
    for (size_t y = 0, next_header = 0; y < picture.row_count; y++) {
        if (y == next_header) {
            next_header += header.height;
            skip_blanks(&cursor);
            if (!take_header(&cursor, &header))
                return false;
        }
        uint8_t *row = picture_band(&picture, y, 1);
        if (!row || !take_row(&cursor, &header, row) || !picture_take_band(&picture, y, 1))
            return false;
    }
    return true;
}

// Labels and measurements are the numbers in the file. A grey level is a share of the greatest.
static bool wants_stored_numbers(const struct options *options)
{
    return options->mode != MODE_BINARY ||
           (options->measure & MEASURE_INTENSITY && !option_given(options, OPTION_THRESHOLD) &&
            !option_given(options, OPTION_BACKGROUND));
}

bool read_pnm(struct decoding *decoding, struct bytes body, struct input *input)
{
    struct cursor start = {body, 0, decoding->arena->failure, .arena = decoding->arena},
                  pixels = start;
    struct pnm_header header = {0};
    struct raster *raster = &input->raster;
    input->kind = INPUT_IMAGE;
    if (!take_header(&pixels, &header) || !survey(decoding, start, &header, raster))
        return false;
    struct sample_form form = describe_samples(&header);
    if (is_bitmap(&header))
        hint_at_white_zeros(decoding, "A PBM file");
    else if (!form.colour && wants_stored_numbers(decoding->options))
        form.white = 0;
    if (is_text(&header) || raster->rank > 2)
        return copy_pixels(decoding, start, header, &form, raster);
    return picture_read(decoding, &form, body.data + pixels.at, raster);
}
