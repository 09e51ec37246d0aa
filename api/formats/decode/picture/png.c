// PNG. libpng reads the chunks that describe the picture, and png_data.c reads its pixels.
#include <png.h>
#include <string.h>

#include "api/formats/common/png_hooks.h"
#include "api/formats/decode/container/inflate.h"
#include "api/formats/decode/picture/exif.h"
#include "api/formats/decode/picture/png_data.h"
#include "api/formats/decode/readers.h"
#include "api/formats/decode/stored_array.h"

enum { CHUNK_HEADER_SIZE = 8, CHECKSUM_SIZE = 4 };

struct png_reading {
    struct decoding *decoding;
    struct bytes body, exif;
    size_t at;
    uint32_t frames; // of an animation
    uint16_t colours[3][PNG_MAX_PALETTE_LENGTH];
};

static void on_error(png_structp png, png_const_charp message)
{
    struct png_reading *reading = png_get_error_ptr(png);
    refuse_png(reading->decoding->arena, reading->at, message);
    png_longjmp(png, 1);
}

static void read_bytes(png_structp png, png_bytep to, size_t size)
{
    struct png_reading *reading = png_get_io_ptr(png);
    if (size > reading->body.size - reading->at) {
        reading->at = reading->body.size;
        png_error(png, "it ends early");
    }
    if (!arena_check_wanted(reading->decoding->arena))
        png_longjmp(png, 1);
    memcpy(to, reading->body.data + reading->at, size);
    reading->at += size;
}

static int skip_chunk(png_structp png, png_unknown_chunkp chunk)
{
    struct png_reading *reading = png_get_error_ptr(png);
    if (memcmp(chunk->name, "acTL", 4) == 0 && chunk->size >= sizeof reading->frames)
        reading->frames = png_get_uint_32(chunk->data);
    if (memcmp(chunk->name, "eXIf", 4) == 0) // libpng has just read past it
        reading->exif = (struct bytes){
            reading->body.data + reading->at - CHECKSUM_SIZE - chunk->size, chunk->size};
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

static bool check_animation(struct decoding *decoding, uint32_t frames)
{
    if (frames < 2)
        return true;
    bool picked = option_given(decoding->options, OPTION_FRAME);
    decoding->options_used |= OPTION_BIT(OPTION_FRAME);
    return (picked && decoding->options->frame == 0) ||
           failure_set(decoding->arena->failure, picked ? FAILURE_IMPOSSIBLE : FAILURE_AMBIGUOUS,
                       "The PNG file is animated, and only its first picture can be read. Give "
                       "frame=0 for that, or send all %u as TIFF or npy.",
                       frames);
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
    if (!set_raster_shape(reading->decoding, 2, shape, raster) ||
        !check_animation(reading->decoding, reading->frames))
        return false;
    if (shape[0] * png_get_rowbytes(png, info) / DEFLATE_BEST_RATIO > reading->body.size)
        png_error(png, "it is too short for the size that its header gives");

    struct sample_form form = describe_samples(reading, png, info);
    struct picture picture;
    size_t first_data = reading->at - CHUNK_HEADER_SIZE; // libpng stops inside the first IDAT
    if (!picture_start(&picture, reading->decoding, &form, shape[1], NULL, raster) ||
        !read_png_data(reading->body, first_data,
                       png_get_interlace_type(png, info) != PNG_INTERLACE_NONE, &picture))
        return false;
    take_exif_orientation(reading->exif, raster);
    picture_finish(&picture);
    return true;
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
    struct png_reading reading = {.decoding = decoding, .body = body};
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
