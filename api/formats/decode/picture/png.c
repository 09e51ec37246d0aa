// PNG through libpng, which is asked for the stored samples and transforms none of them.
// png_rows.c is a quicker way to the rows of most files.
#include <png.h>
#include <string.h>

#include "api/formats/common/deflate.h"
#include "api/formats/common/png_hooks.h"
#include "api/formats/decode/array/array.h"
#include "api/formats/decode/picture/picture.h"
#include "api/formats/decode/picture/png_rows.h"
#include "api/formats/decode/readers.h"

enum {
    CHUNK_HEADER_SIZE = 8,
    // libpng unpacks whatever data follows the last row. This much is let pass.
    MAX_SURPLUS = 16 << 10,
};

struct png_reading {
    struct decoding *decoding;
    struct bytes body;
    size_t at;
    size_t end;         // of what libpng may read
    uint64_t rows_left; // in all the passes
    uint16_t colours[3][PNG_MAX_PALETTE_LENGTH];
};

static void on_error(png_structp png, png_const_charp message)
{
    struct png_reading *reading = png_get_error_ptr(png);
    failure_caused(reading->decoding->arena->failure, FAILURE_MALFORMED, CAUSE_DAMAGED_BYTES,
                   "The PNG file is damaged near byte %zu: %s.", reading->at, message);
    png_longjmp(png, 1);
}

static void read_bytes(png_structp png, png_bytep to, size_t size)
{
    struct png_reading *reading = png_get_io_ptr(png);
    if (size > reading->body.size - reading->at) {
        reading->at = reading->body.size;
        png_error(png, "it ends early");
    }
    if (reading->at + size > reading->end)
        png_error(png, "it has far more pixels than its header gives");
    if (!arena_check_wanted(reading->decoding->arena))
        png_longjmp(png, 1);
    memcpy(to, reading->body.data + reading->at, size);
    reading->at += size;
}

static void count_row(png_structp png, png_row_infop info, png_bytep row)
{
    (void)info, (void)row;
    struct png_reading *reading = png_get_io_ptr(png);
    if (--reading->rows_left == 0)
        reading->end = reading->at + MAX_SURPLUS;
}

static int skip_chunk(png_structp png, png_unknown_chunkp chunk)
{
    struct png_reading *reading = png_get_error_ptr(png);
    if (memcmp(chunk->name, "acTL", 4) == 0)
        warnings_add(reading->decoding->warnings,
                     "The PNG file is animated, and only its first picture was read. "
                     "Send a volume as TIFF or npy.");
    return chunk->name[0] >= 'a'; // libpng refuses an unknown chunk that is not optional
}

static struct sample_form describe_samples(struct png_reading *reading, png_structp png,
                                           png_infop info)
{
    unsigned type = png_get_color_type(png, info), bits = png_get_bit_depth(png, info);
    unsigned samples = png_get_channels(png, info);
    struct sample_form form = {.bits = bits,
                               .dtype = bits == 16 ? DTYPE_UINT16 : DTYPE_UINT8,
                               .samples = samples,
                               .big_endian = true,
                               .colour = samples >= 3,
                               .has_alpha = type & PNG_COLOR_MASK_ALPHA,
                               .alpha = samples - 1};
    png_bytep alphas = NULL;
    png_color_16p key = NULL;
    png_colorp colours = NULL;
    int alpha_count = 0, colour_count = 0;
    bool transparent = png_get_tRNS(png, info, &alphas, &alpha_count, &key);
    if (type == PNG_COLOR_TYPE_PALETTE) {
        png_get_PLTE(png, info, &colours, &colour_count);
        for (int i = 0; i < colour_count; i++) {
            reading->colours[0][i] = colours[i].red;
            reading->colours[1][i] = colours[i].green;
            reading->colours[2][i] = colours[i].blue;
        }
        form.palette = (struct palette){
            .count = (size_t)colour_count,
            .colours = {reading->colours[0], reading->colours[1], reading->colours[2]},
            .alphas = alphas,
            .alpha_count = transparent ? (size_t)alpha_count : 0};
        return form;
    }
    unsigned top = (1u << bits) - 1;
    form.white = bits < 8 ? top : 0;
    form.has_key = transparent && !form.has_alpha;
    if (form.has_key && form.colour)
        form.key =
            ((uint64_t)(key->red & top) << bits | (key->green & top)) << bits | (key->blue & top);
    else if (form.has_key)
        form.key = key->gray & top;
    return form;
}

static bool copy_rows(struct picture *picture, const struct png_rows *rows)
{
    for (size_t y = 0; y < rows->count; y++) {
        uint8_t *band = picture_band(picture, y, 1);
        if (!band)
            return false;
        memcpy(band, png_rows_restore(rows, y), rows->size);
        if (!picture_take_band(picture, y, 1))
            return false;
    }
    arena_free(picture->decoding->arena, rows->memory);
    return true;
}

static bool stream_rows(struct png_reading *reading, png_structp png, png_infop info,
                        struct picture *picture)
{
    size_t height = picture->row_count;
    int passes = png_set_interlace_handling(png);
    reading->rows_left = passes > 1 ? 0 : height;
    for (int pass = 0; passes > 1 && pass < passes; pass++)
        if (PNG_PASS_COLS(picture->width, pass) > 0)
            reading->rows_left += PNG_PASS_ROWS(height, pass);
    png_set_read_user_transform_fn(png, count_row);
    png_read_update_info(png, info);
    size_t rows = passes > 1 ? height : 1; // every pass of an interlaced picture has all rows
    for (size_t top = 0; top < height; top += rows) {
        uint8_t *band = picture_band(picture, top, rows);
        if (!band)
            return false;
        for (int pass = 0; pass < passes; pass++)
            for (size_t y = 0; y < rows; y++)
                png_read_row(png, band + y * picture->stored_row_size, NULL);
        if (!picture_take_band(picture, top, rows))
            return false;
    }
    reading->end = SIZE_MAX;
    png_read_end(png, NULL);
    return true;
}

static bool read_picture(struct png_reading *reading, png_structp png, png_infop info,
                         struct raster *raster)
{
    png_set_read_fn(png, reading, read_bytes);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1); // text may be a bomb
    png_set_read_user_chunk_fn(png, NULL, skip_chunk);
    png_read_info(png, info);
    uint64_t shape[] = {png_get_image_height(png, info), png_get_image_width(png, info)};
    if (!set_raster_shape(reading->decoding, 2, shape, raster))
        return false;
    if (shape[0] * png_get_rowbytes(png, info) / DEFLATE_BEST_RATIO > reading->body.size)
        png_error(png, "it is too short for the size that its header gives");

    struct sample_form form = describe_samples(reading, png, info);
    struct picture picture;
    if (!picture_start(&picture, reading->decoding, &form, shape[1], raster))
        return false;
    size_t first_data = reading->at - CHUNK_HEADER_SIZE; // libpng stops inside the first IDAT
    struct bytes chunks = {reading->body.data + first_data, reading->body.size - first_data};
    struct png_rows rows = {shape[0], picture.stored_row_size,
                            .pixel_size = (form.bits * form.samples + 7) / 8};
    struct arena *arena = reading->decoding->arena;
    if (png_get_interlace_type(png, info) == PNG_INTERLACE_NONE &&
        png_rows_inflate(arena, chunks, &rows))
        return copy_rows(&picture, &rows);
    return arena->failure->kind == FAILURE_NONE && stream_rows(reading, png, info, &picture);
}

static bool read_or_return(struct png_reading *reading, png_structp png, png_infop info,
                           struct raster *raster)
{
    if (setjmp(png_jmpbuf(png)))
        return false;
    return read_picture(reading, png, info, raster);
}

bool read_png(struct decoding *decoding, struct bytes body, struct input *input)
{
    struct png_reading reading = {.decoding = decoding, .body = body, .end = SIZE_MAX};
    png_structp png =
        png_create_read_struct_2(PNG_LIBPNG_VER_STRING, &reading, on_error, ignore_png_warning,
                                 decoding->arena, allocate_for_png, free_for_png);
    png_infop info = png_create_info_struct(png);
    input->kind = INPUT_IMAGE;
    bool read =
        info ? read_or_return(&reading, png, info, &input->raster)
             : failure_set(decoding->arena->failure, FAILURE_INTERNAL, "libpng did not start.");
    png_destroy_read_struct(&png, &info, NULL);
    // libpng carries on when it has no memory for an optional chunk.
    return read && decoding->arena->failure->kind == FAILURE_NONE;
}
