// JPEG through libjpeg-turbo.
#include <setjmp.h>
#include <stdio.h>
#include <string.h>

#include <jerror.h>
#include <jpeglib.h>

#include "api/formats/decode/picture/exif.h"
#include "api/formats/decode/picture/picture.h"
#include "api/formats/decode/readers.h"
#include "api/formats/decode/stored_array.h"

// Each scan of a progressive file is a pass over the picture, for as little as ten bytes.
enum { MAX_SCANS = 100 };

struct jpeg_reading {
    struct jpeg_decompress_struct jpeg;
    struct jpeg_error_mgr errors;
    struct jpeg_progress_mgr progress;
    jmp_buf escape;
    struct decoding *decoding;
    struct bytes body, exif;
    uint64_t charged;
};

static _Noreturn void give_up(struct jpeg_reading *reading, const char *cause)
{
    size_t at = reading->body.size;
    if (reading->jpeg.src && reading->errors.msg_code != JWRN_JPEG_EOF)
        at -= reading->jpeg.src->bytes_in_buffer;
    failure_caused(reading->decoding->arena->failure, FAILURE_MALFORMED, CAUSE_DAMAGED_BYTES,
                   "The JPEG file cannot be read near byte %zu: %s.", at, cause);
    longjmp(reading->escape, 1);
}

static void on_error(j_common_ptr jpeg)
{
    char message[JMSG_LENGTH_MAX];
    struct jpeg_reading *reading = jpeg->client_data;
    int code = jpeg->err->msg_code;
    jpeg->err->format_message(jpeg, message);
    if (code == JERR_BAD_PRECISION || code == JERR_SOF_UNSUPPORTED)
        failure_set(reading->decoding->arena->failure, FAILURE_UNKNOWN_FORMAT,
                    "The JPEG file is lossless or has more than 8 bits, which is not supported "
                    "(%s). Save it as PNG or TIFF.",
                    message);
    give_up(reading, message);
}

// After most warnings libjpeg makes up the pixels that it could not read.
static void on_message(j_common_ptr jpeg, int level)
{
    int code = jpeg->err->msg_code;
    if (level < 0 && code != JWRN_EXTRANEOUS_DATA && code != JWRN_JFIF_MAJOR &&
        code != JWRN_ADOBE_XFORM && code != JWRN_NOT_SEQUENTIAL)
        on_error(jpeg);
}

static void on_progress(j_common_ptr jpeg)
{
    struct jpeg_reading *reading = jpeg->client_data;
    if (reading->jpeg.input_scan_number > MAX_SCANS)
        give_up(reading, "it has more than 100 scans");
    if (!arena_check_wanted(reading->decoding->arena))
        longjmp(reading->escape, 1);
}

// Notes where the Exif segment lies, and skips it. libjpeg would copy every one that there is.
static boolean on_app1(j_decompress_ptr jpeg)
{
    static const char signature[] = "Exif\0";
    struct jpeg_reading *reading = jpeg->client_data;
    const uint8_t *at = jpeg->src->next_input_byte;
    size_t left = jpeg->src->bytes_in_buffer, head = 2 + sizeof signature;
    size_t size = left < 2 ? SIZE_MAX : (size_t)at[0] << 8 | at[1];
    if (size > left)
        give_up(reading, "it ends early");
    if (!reading->exif.data && size > head && memcmp(at + 2, signature, sizeof signature) == 0)
        reading->exif = (struct bytes){at + head, size - head};
    jpeg->src->skip_input_data(jpeg, size < 2 ? 2 : (long)size);
    return TRUE;
}

// libjpeg keeps a few rows of blocks; or, for several scans, every block's coefficients.
static uint64_t library_memory(struct jpeg_decompress_struct *jpeg)
{
    const uint64_t padding = (uint64_t)MAX_SAMP_FACTOR * DCTSIZE;
    uint64_t rows = 2 * padding + (jpeg_has_multiple_scans(jpeg) ? jpeg->image_height : 0);
    return rows * (jpeg->image_width + padding) * (uint64_t)jpeg->num_components * sizeof(JCOEF);
}

// Adobe's programs store CMYK with 255 for no ink, and others follow them.
static void inks_to_colours(uint8_t *colours, const uint8_t *inks, size_t width)
{
    for (size_t x = 0; x < width; x++)
        for (size_t sample = 0; sample < 3; sample++)
            colours[3 * x + sample] =
                (uint8_t)((inks[4 * x + sample] * inks[4 * x + 3] + 127) / 255);
}

static bool read_rows(struct jpeg_reading *reading, struct picture *picture)
{
    struct jpeg_decompress_struct *jpeg = &reading->jpeg;
    uint8_t *inks = NULL;
    if (jpeg->out_color_space == JCS_CMYK &&
        !(inks = arena_alloc(reading->decoding->arena, (size_t)4 * jpeg->output_width)))
        return false;
    for (size_t y = 0; y < jpeg->output_height; y++) {
        uint8_t *row = picture_band(picture, y, 1);
        if (!row)
            return false;
        if (jpeg_read_scanlines(jpeg, inks ? &inks : &row, 1) != 1)
            give_up(reading, "it ends early");
        if (inks)
            inks_to_colours(row, inks, jpeg->output_width);
        if (!picture_take_band(picture, y, 1))
            return false;
    }
    return true;
}

static bool read_picture(struct jpeg_reading *reading, struct raster *raster)
{
    struct jpeg_decompress_struct *jpeg = &reading->jpeg;
    jpeg_create_decompress(jpeg);
    jpeg->progress = &reading->progress;
    jpeg_mem_src(jpeg, reading->body.data, reading->body.size);
    jpeg_set_marker_processor(jpeg, JPEG_APP0 + 1, on_app1);
    jpeg_read_header(jpeg, TRUE);
    uint64_t shape[] = {jpeg->image_height, jpeg->image_width}, memory = library_memory(jpeg);
    if (!set_raster_shape(reading->decoding, 2, shape, raster) ||
        !arena_charge(reading->decoding->arena, memory))
        return false;
    reading->charged = memory;

    bool colour = jpeg->out_color_space == JCS_RGB || jpeg->out_color_space == JCS_CMYK;
    struct sample_form form = {.bits = 8,
                               .dtype = DTYPE_UINT8,
                               .samples = colour ? 3 : (unsigned)jpeg->num_components,
                               .colour = colour};
    struct picture picture;
    if (!picture_start(&picture, reading->decoding, &form, shape[1], NULL, raster))
        return false;
    take_exif_orientation(reading->exif, raster);
    jpeg_start_decompress(jpeg);
    return read_rows(reading, &picture);
}

static bool read_or_return(struct jpeg_reading *reading, struct raster *raster)
{
    if (setjmp(reading->escape))
        return false;
    return read_picture(reading, raster);
}

bool read_jpeg(struct decoding *decoding, struct bytes body, struct input *input)
{
    struct jpeg_reading reading = {
        .decoding = decoding, .body = body, .progress = {.progress_monitor = on_progress}};
    reading.jpeg.err = jpeg_std_error(&reading.errors);
    reading.jpeg.client_data = &reading;
    reading.errors.error_exit = on_error;
    reading.errors.emit_message = on_message;
    input->kind = INPUT_IMAGE;
    bool read = read_or_return(&reading, &input->raster);
    jpeg_destroy_decompress(&reading.jpeg);
    arena_refund(decoding->arena, reading.charged);
    default_to_otsu(decoding);
    return read;
}
