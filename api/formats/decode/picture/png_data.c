#include "api/formats/decode/picture/png_data.h"

#include <isa-l/crc.h>
#include <png.h>
#include <string.h>

#include "api/formats/decode/container/inflate.h"
#include "api/formats/decode/picture/png_filters.h"

enum {
    CHUNK_HEAD = 8, // its length and name. A checksum follows its data
    CHUNK_FRAME = 12,
    CHUNKS_PER_CHECK = 256,
    LARGEST_SLAB = 32 << 20, // of rows that are inflated before they are restored
    ROOM_PER_BYTE = 8,       // so that no request is short of memory for the sake of speed
    MAX_SURPLUS = 64 << 10,  // some programs write data past the last row
};

struct png_data {
    struct bytes body;
    struct picture *picture;
    struct arena *arena;
    size_t next, end;   // of the IDAT chunks that are still to be inflated
    size_t packed_size; // of all their data
    struct inflater inflater;
    uint8_t *slab; // the row above, and then rows with their filters
    size_t slab_rows;
    bool all_in_slab; // the rows were inflated at once
    uint8_t *woven;   // the stored rows of an interlaced picture
};

bool refuse_png(struct arena *arena, size_t at, const char *cause)
{
    return failure_caused(arena->failure, FAILURE_MALFORMED, CAUSE_DAMAGED_BYTES,
                          "The PNG file is damaged near byte %zu: %s.", at, cause);
}

static bool check_chunks(struct png_data *data)
{
    struct bytes body = data->body;
    for (size_t at = data->next, count = 1; body.size - at >= CHUNK_FRAME; count++) {
        size_t length = png_get_uint_32(body.data + at);
        const uint8_t *name = body.data + at + 4;
        if (count % CHUNKS_PER_CHECK == 0 && !arena_check_wanted(data->arena))
            return false;
        if (length > body.size - at - CHUNK_FRAME)
            break;
        bool optional = name[0] >= 'a', is_data = memcmp(name, "IDAT", 4) == 0;
        if (!optional && crc32_gzip_refl(0, name, 4 + length) != png_get_uint_32(name + 4 + length))
            return refuse_png(data->arena, at, "a chunk's checksum is wrong");
        if (memcmp(name, "IEND", 4) == 0)
            return true;
        if (!optional && !is_data)
            return refuse_png(data->arena, at, "a chunk is unknown or out of place");
        if (is_data && at == data->end) {
            data->packed_size += length;
            data->end += CHUNK_FRAME + length;
        }
        at += CHUNK_FRAME + length;
    }
    return refuse_png(data->arena, body.size, "it ends early");
}

static struct bytes chunk_data(const struct png_data *data, size_t *at)
{
    const uint8_t *chunk = data->body.data + *at;
    size_t length = png_get_uint_32(chunk);
    *at += CHUNK_FRAME + length;
    return (struct bytes){chunk + CHUNK_HEAD, length};
}

static enum inflated inflate_chunks(struct png_data *data, uint8_t *to, size_t size, size_t *filled)
{
    enum inflated status = inflater_run(&data->inflater, to, size, filled);
    while (status == INFLATED_STARVED && data->next < data->end) {
        data->inflater.packed = chunk_data(data, &data->next);
        status = inflater_run(&data->inflater, to, size, filled);
    }
    return status;
}

static bool refuse_stream(struct png_data *data, const char *otherwise)
{
    return refuse_png(data->arena, (size_t)(data->inflater.packed.data - data->body.data),
                      data->inflater.fault ? data->inflater.fault : otherwise);
}

static bool inflate_rows(struct png_data *data, uint8_t *to, size_t size)
{
    size_t filled = 0;
    inflate_chunks(data, to, size, &filled);
    return filled == size || refuse_stream(data, "its pixels end early");
}

// The checksum comes last.
static bool inflate_rest(struct png_data *data)
{
    uint8_t surplus[4096];
    enum inflated status = INFLATED_FULL;
    for (size_t seen = 0; status == INFLATED_FULL && seen < MAX_SURPLUS; seen += sizeof surplus)
        status = inflate_chunks(data, surplus, sizeof surplus, &(size_t){0});
    return status == INFLATED_END ||
           refuse_stream(data, status == INFLATED_FULL
                                   ? "it has far more pixels than its header gives"
                                   : "its pixels end early");
}

// Staging memory is pooled. Faulting in fresh pages would take longer than all the rest.
static bool prepare_slab(struct png_data *data, bool interlaced)
{
    size_t stride = data->picture->stored_row_size + 1, rows = data->picture->row_count;
    size_t size = rows * stride;
    if (!interlaced && inflates_briefly(data->arena, data->packed_size, size) &&
        arena_can_charge(data->arena, (size + data->packed_size) * ROOM_PER_BYTE)) {
        if (!(data->slab = arena_alloc_staged(data->arena, stride + size + data->packed_size)))
            return false;
        uint8_t *joined = data->slab + stride + size, *end = joined;
        for (size_t at = data->next; at < data->end;) {
            struct bytes chunk = chunk_data(data, &at);
            end = mempcpy(end, chunk.data, chunk.size);
        }
        data->slab_rows = rows;
        data->all_in_slab = inflate_at_once(DEFLATE_ZLIB, (struct bytes){joined, data->packed_size},
                                            data->slab + stride, size);
        return true;
    }
    data->slab_rows = size < LARGEST_SLAB ? rows : LARGEST_SLAB / stride + 1;
    while (data->slab_rows > 1 &&
           !arena_can_charge(data->arena, data->slab_rows * stride * ROOM_PER_BYTE))
        data->slab_rows /= 2;
    data->slab = arena_alloc_staged(data->arena, (data->slab_rows + 1) * stride);
    return data->slab != NULL;
}

// Puts the pixels of some rows of one of Adam7's passes in their places.
static void weave(const struct png_data *data, int pass, const struct filtered_rows *rows,
                  size_t first)
{
    const struct picture *picture = data->picture;
    size_t bits = (size_t)picture->form.bits * picture->form.samples;
    size_t width = PNG_PASS_COLS(picture->width, pass);
    for (size_t y = 0; y < rows->count; y++) {
        const uint8_t *from = rows->data + y * (rows->size + 1) + 1;
        uint8_t *to =
            data->woven + PNG_ROW_FROM_PASS_ROW(first + y, pass) * picture->stored_row_size;
        for (size_t x = 0; x < width; x++) {
            size_t column = PNG_COL_FROM_PASS_COL(x, pass);
            if (bits >= 8)
                memcpy(to + column * rows->pixel_size, from + x * rows->pixel_size,
                       rows->pixel_size);
            else
                for (size_t bit = 0; bit < bits; bit++)
                    if (!row_bit(from, x * bits + bit))
                        clear_row_bit(to, column * bits + bit);
        }
    }
}

// A picture that is not interlaced is one pass.
static bool read_pass(struct png_data *data, int pass, size_t width, size_t height)
{
    size_t bits = (size_t)data->picture->form.bits * data->picture->form.samples;
    size_t stride = (width * bits + 7) / 8 + 1;
    struct filtered_rows rows = {data->slab + stride, 0, stride - 1, (bits + 7) / 8};
    memset(data->slab, 0, stride);
    for (size_t top = 0; width > 0 && top < height; top += rows.count) {
        rows.count = height - top < data->slab_rows ? height - top : data->slab_rows;
        if (!data->all_in_slab && !inflate_rows(data, rows.data, rows.count * stride))
            return false;
        if (!png_filters_are_known(&rows))
            return refuse_png(data->arena, data->next, "a row has an unknown filter");
        if (!png_undo_filters(data->arena, &rows))
            return false;
        if (data->woven)
            weave(data, pass, &rows, top);
        else if (!picture_convert_all(data->picture,
                                      (struct stored_rows){rows.data + 1, stride, top, rows.count}))
            return false;
        memcpy(data->slab, data->slab + rows.count * stride, stride);
    }
    return true;
}

static bool read_interlaced(struct png_data *data)
{
    struct picture *picture = data->picture;
    size_t height = picture->row_count;
    if (!(data->woven = picture_band(picture, 0, height)))
        return false;
    memset(data->woven, 0xff, height * picture->stored_row_size);
    for (int pass = 0; pass < PNG_INTERLACE_ADAM7_PASSES; pass++)
        if (!read_pass(data, pass, PNG_PASS_COLS(picture->width, pass),
                       PNG_PASS_ROWS(height, pass)))
            return false;
    return picture_convert_all(
        picture, (struct stored_rows){data->woven, picture->stored_row_size, 0, height});
}

bool read_png_data(struct bytes body, size_t first, bool interlaced, struct picture *picture)
{
    struct arena *arena = picture->decoding->arena;
    struct png_data data = {body, picture, arena, .next = first, .end = first};
    bool read = check_chunks(&data) && prepare_slab(&data, interlaced) &&
                (data.all_in_slab || inflater_start(&data.inflater, arena, DEFLATE_ZLIB,
                                                    chunk_data(&data, &data.next))) &&
                (interlaced ? read_interlaced(&data)
                            : read_pass(&data, 0, picture->width, picture->row_count)) &&
                (data.all_in_slab || inflate_rest(&data));
    inflater_end(&data.inflater);
    arena_free(arena, data.slab);
    return read;
}
