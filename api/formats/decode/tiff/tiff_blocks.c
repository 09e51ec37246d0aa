#include "api/formats/decode/tiff/tiff_blocks.h"

#include <inttypes.h>
#include <string.h>

#include "api/formats/decode/stored_array.h"

enum {
    // Tiles that overhang, and samples that are dropped, cost time though they give no pixels.
    MAX_SAMPLES_PER_ALLOWED_PIXEL = 8,
    ALWAYS_ALLOWED_SAMPLES = 1 << 22,
    FAX_BYTES_PER_COLUMN = 32,
    LARGEST_STRIP_AT_ONCE = 256 << 20,
};

static uint64_t block_size(TIFF *tiff)
{
    return TIFFIsTiled(tiff) ? TIFFTileSize64(tiff) : TIFFStripSize64(tiff);
}

// Whether its codec holds only a few rows at a time.
static bool streams(const struct tiff_page *page)
{
    return page->compression <= COMPRESSION_LZW || page->compression == COMPRESSION_ADOBE_DEFLATE ||
           page->compression == COMPRESSION_DEFLATE || page->compression == COMPRESSION_PACKBITS;
}

uint64_t tiff_codec_memory(TIFF *tiff, const struct tiff_page *page)
{
    return (uint64_t)page->block_width * FAX_BYTES_PER_COLUMN +
           (streams(page) && !page->needs_rendering ? 0 : 4 * block_size(tiff));
}

static uint64_t round_up(uint64_t length, uint64_t step)
{
    return (length + step - 1) / step * step;
}

// Blocks may share their data, as equal tiles do. Shared padding would make the work quadratic.
static bool spend_on_data(struct tiff_file *file, struct tiff_effort *effort)
{
    TIFF *tiff = file->tiff;
    uint32_t count = TIFFIsTiled(tiff) ? TIFFNumberOfTiles(tiff) : TIFFNumberOfStrips(tiff);
    uint64_t needed = 2 * block_size(tiff) + 64;
    for (uint32_t block = 0; block < count; block++) {
        uint64_t size = TIFFGetStrileByteCount(tiff, block);
        if (size > needed && size <= file->body.size) // libtiff refuses or trims a larger one
            effort->surplus_bytes += size - needed;
        if (effort->surplus_bytes / 2 > file->body.size)
            return tiff_refuse(file, "its strips or tiles share far more data than they need");
    }
    return true;
}

// JBIG data states a size of its own, and its library decodes all that before libtiff looks.
static bool check_jbig_size(struct tiff_file *file, const struct tiff_page *page)
{
    uint64_t offset = TIFFGetStrileOffset(file->tiff, 0);
    struct {
        uint8_t first_layer, last_layer, planes, unused;
        uint32_t width, height;
    } header = {0};
    if (offset < file->body.size && file->body.size - offset >= sizeof header)
        memcpy(&header, file->body.data + offset, sizeof header);
    uint16_t order = FILLORDER_MSB2LSB;
    TIFFGetField(file->tiff, TIFFTAG_FILLORDER, &order);
    if (order == FILLORDER_MSB2LSB)
        TIFFReverseBits((uint8_t *)&header, sizeof header);
    return (!page->tiled && page->block_height == page->height && page->stored_samples == 1 &&
            header.planes == 1 && __builtin_bswap32(header.width) == page->width &&
            __builtin_bswap32(header.height) == page->height) ||
           tiff_refuse(file, "its JBIG data is of another size than the page");
}

bool tiff_spend_on_plane(struct tiff_file *file, const struct tiff_page *page,
                         unsigned planes_per_page, struct tiff_effort *effort)
{
    uint64_t max_pixels = file->decoding->limits->max_pixels;
    uint64_t factors[] = {round_up(page->width, page->block_width),
                          page->tiled ? round_up(page->height, page->block_height) : page->height,
                          page->stored_samples / planes_per_page};
    uint64_t samples = shape_size(3, factors);
    if (samples >
        max_pixels * MAX_SAMPLES_PER_ALLOWED_PIXEL + ALWAYS_ALLOWED_SAMPLES - effort->samples)
        return failure_caused(file->decoding->arena->failure, FAILURE_TOO_LARGE, CAUSE_PIXEL_LIMIT,
                              "The TIFF's tiles and channels hold over %d times the %" PRIu64
                              " pixels that are allowed.",
                              MAX_SAMPLES_PER_ALLOWED_PIXEL, max_pixels);
    effort->samples += samples;
    bool counted = planes_per_page > 1 && effort->last_page == TIFFCurrentDirOffset(file->tiff);
    effort->last_page = TIFFCurrentDirOffset(file->tiff);
    if (counted || page->compression == COMPRESSION_NONE)
        return true;
    return spend_on_data(file, effort) &&
           (page->compression != COMPRESSION_JBIG || check_jbig_size(file, page));
}

uint64_t tiff_find_plain_pixels(struct tiff_file *file, const struct tiff_page *page)
{
    TIFF *tiff = file->tiff;
    uint16_t order = FILLORDER_MSB2LSB;
    TIFFGetField(tiff, TIFFTAG_FILLORDER, &order);
    if (page->compression != COMPRESSION_NONE || page->tiled || page->form.planar ||
        page->needs_rendering || order != FILLORDER_MSB2LSB)
        return 0;
    uint64_t start = TIFFGetStrileOffset(tiff, 0), at = start, row_size = TIFFScanlineSize64(tiff);
    for (uint32_t strip = 0, left = page->height; left > 0; strip++) {
        uint32_t rows = left < page->block_height ? left : page->block_height;
        uint64_t size = shape_size(2, (uint64_t[]){rows, row_size});
        if (TIFFGetStrileOffset(tiff, strip) != at || TIFFGetStrileByteCount(tiff, strip) < size ||
            size == 0 || at > file->body.size || size > file->body.size - at)
            return 0;
        at += size;
        left -= rows;
    }
    return start;
}

// A sparse file leaves out the blocks that hold nothing but no-data, or without that 0.
static bool is_left_out(TIFF *tiff, const struct tiff_page *page, uint32_t block)
{
    int missing = 0;
    return (page->tiled || page->form.has_no_data) &&
           TIFFGetStrileOffsetWithErr(tiff, block, &missing) == 0 && !missing &&
           TIFFGetStrileByteCount(tiff, block) == 0;
}

static void fill_with_no_data(const struct sample_form *form, uint8_t *to, size_t size)
{
    size_t step = form->bits / 8;
    for (size_t at = 0; form->no_data && form->bits % 8 == 0 && at < size; at += step)
        memcpy(to + at, &form->no_data, step);
}

// Slower than a strip at once, but it can be given up.
static bool read_strip_by_rows(struct tiff_file *file, const struct tiff_page *page, uint32_t strip,
                               uint8_t *to, size_t size)
{
    uint32_t strips_per_plane = (page->height - 1) / page->block_height + 1;
    uint32_t row = strip % strips_per_plane * page->block_height;
    size_t row_size = (size_t)TIFFScanlineSize(file->tiff);
    for (size_t at = 0; at < size; at += row_size)
        if (!arena_check_wanted(file->decoding->arena) ||
            TIFFReadScanline(file->tiff, memset(to + at, 0, row_size), row++,
                             (uint16_t)(strip / strips_per_plane)) < 0)
            return false;
    return true;
}

// Some codecs stop short without a word, and this memory may hold another request's data. So it is
// zeroed first.
static bool decode_block(struct tiff_file *file, const struct tiff_page *page, uint32_t block,
                         uint8_t *to, size_t size)
{
    if (is_left_out(file->tiff, page, block)) {
        fill_with_no_data(&page->form, memset(to, 0, size), size);
        return true;
    }
    if (!page->tiled && size > LARGEST_STRIP_AT_ONCE && page->compression != COMPRESSION_NONE &&
        streams(page))
        return read_strip_by_rows(file, page, block, to, size);
    memset(to, 0, size);
    return (page->tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(
               file->tiff, block, to, (tmsize_t)size) == (tmsize_t)size;
}

bool tiff_read_block(struct tiff_file *file, const struct tiff_page *page, uint32_t block,
                     uint8_t *to, size_t size)
{
    return arena_check_wanted(file->decoding->arena) &&
           ((decode_block(file, page, block, to, size) && !file->complaint[0]) ||
            tiff_refuse(file, "its pixels end early"));
}
