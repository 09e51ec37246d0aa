// TIFF: lists the pages, lets their description choose among them, and decodes those chosen.
#include <inttypes.h>
#include <string.h>

#include "api/formats/decode/array/array.h"
#include "api/formats/decode/readers.h"
#include "api/formats/decode/tiff/tiff_blocks.h"
#include "api/formats/decode/tiff/tiff_layout.h"

struct page_place {
    uint64_t offset, number;
};

struct tiff_reading {
    struct tiff_file file;
    struct tiff_contents contents;
    struct tiff_layout layout;
    struct page_place *pages;
    uint64_t only_page_offset; // of its pixels
    uint64_t pixel_memory;     // the most that libtiff needs for any chosen page
    struct tiff_page first;    // of those chosen
    struct picture picture;
    uint8_t *tile;
};

static bool is_thumbnail_or_mask(struct tiff_file *file)
{
    uint32_t type = 0;
    TIFFGetField(file->tiff, TIFFTAG_SUBFILETYPE, &type);
    if (type & FILETYPE_MASK)
        warnings_add(file->decoding->warnings,
                     "The TIFF has a transparency mask, which was not "
                     "applied. Mark such pixels with a no-data value, or with alpha.");
    return type & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK);
}

// Enough to tell whether one array could span two pages, even pages that cannot be decoded.
struct page_size {
    uint32_t width, height;
    uint16_t samples, planar;
};

static struct page_size measure_page(TIFF *tiff)
{
    struct page_size size = {0};
    TIFFGetField(tiff, TIFFTAG_IMAGEWIDTH, &size.width);
    TIFFGetField(tiff, TIFFTAG_IMAGELENGTH, &size.height);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_SAMPLESPERPIXEL, &size.samples);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_PLANARCONFIG, &size.planar);
    return size;
}

static bool same_layout(const struct tiff_page *a, const struct tiff_page *b)
{
    return a->width == b->width && a->height == b->height && a->form.bits == b->form.bits &&
           a->form.dtype == b->form.dtype && a->form.samples == b->form.samples &&
           a->form.planar == b->form.planar && a->form.colour == b->form.colour;
}

static bool go_to_page(struct tiff_reading *reading, uint64_t index, struct tiff_page *page)
{
    struct tiff_file *file = &reading->file;
    struct page_place place = reading->pages[index];
    if (!arena_check_wanted(file->decoding->arena))
        return false;
    file->page = place.number;
    file->complaint[0] = '\0';
    bool there = TIFFCurrentDirOffset(file->tiff) == place.offset ||
                 TIFFSetSubDirectory(file->tiff, place.offset);
    return (there || tiff_refuse(file, "its tags are damaged")) && tiff_describe_page(file, page);
}

static bool list_pages(struct tiff_reading *reading)
{
    struct tiff_file *file = &reading->file;
    uint64_t count = 0, capacity = 0;
    struct page_size first = {0};
    reading->contents.pages_alike = true;
    for (;; file->page++) {
        if (count == capacity) {
            capacity = 2 * capacity + 16;
            reading->pages = arena_resize(file->decoding->arena, reading->pages,
                                          capacity * sizeof *reading->pages);
            if (!reading->pages)
                return false;
        }
        if (!arena_check_wanted(file->decoding->arena))
            return false;
        if (file->tag_fault)
            return tiff_refuse(file, file->tag_fault);
        // With nothing but thumbnails, the first stands for the picture.
        bool wanted = !is_thumbnail_or_mask(file);
        if (wanted || file->page == 0)
            reading->pages[count] =
                (struct page_place){TIFFCurrentDirOffset(file->tiff), file->page};
        struct page_size size = measure_page(file->tiff);
        if (count == 0)
            first = size;
        else if (wanted && memcmp(&size, &first, sizeof size) != 0)
            reading->contents.pages_alike = false;
        count += wanted;
        if (TIFFLastDirectory(file->tiff))
            break;
        file->complaint[0] = '\0';
        if (!TIFFReadDirectory(file->tiff)) {
            file->page++;
            return tiff_refuse(file, "its tags are missing or damaged");
        }
    }
    reading->contents.page_count = count ? count : 1;
    return true;
}

static void find_room_for_pages(struct tiff_reading *reading, const struct tiff_page *page)
{
    struct tiff_file *file = &reading->file;
    if (reading->contents.page_count > 1 || page->compression != COMPRESSION_NONE || page->tiled ||
        page->form.planar || page->needs_rendering || page->form.bits % 8)
        return;
    uint64_t offset = TIFFGetStrileOffset(file->tiff, 0);
    uint64_t factors[] = {page->width, page->height, page->form.samples, page->form.bits / 8};
    reading->only_page_offset = offset;
    if (offset > reading->pages[0].offset && offset < file->body.size)
        reading->contents.room_for_pages = (file->body.size - offset) / shape_size(4, factors);
}

static struct tiff_resolution read_resolution(TIFF *tiff)
{
    struct tiff_resolution resolution = {0};
    uint16_t unit = RESUNIT_INCH;
    TIFFGetField(tiff, TIFFTAG_YRESOLUTION, &resolution.pixels_per_unit[0]);
    TIFFGetField(tiff, TIFFTAG_XRESOLUTION, &resolution.pixels_per_unit[1]);
    TIFFGetField(tiff, TIFFTAG_RESOLUTIONUNIT, &unit);
    resolution.unit = unit;
    return resolution;
}

static bool plan_layout(struct tiff_reading *reading)
{
    struct tiff_contents *contents = &reading->contents;
    struct tiff_page first = {0};
    if (!list_pages(reading) || !go_to_page(reading, 0, &first))
        return false;
    const struct sample_form *form = &first.form;
    contents->width = first.width;
    contents->height = first.height;
    contents->samples = first.needs_rendering ? 1 : form->samples;
    contents->planar = form->planar;
    contents->displayable = form->colour ? form->dtype == DTYPE_UINT8 || form->dtype == DTYPE_UINT16
                                         : form->samples == 2 && form->has_alpha;
    contents->resolution = read_resolution(reading->file.tiff);
    find_room_for_pages(reading, &first);
    if (!TIFFGetField(reading->file.tiff, TIFFTAG_IMAGEDESCRIPTION, &contents->description) ||
        !contents->description || (first.needs_rendering && contents->description[0] == '{'))
        contents->description = "";
    return plan_tiff_layout(reading->file.decoding, contents, &reading->layout);
}

static uint64_t page_of_plane(const struct tiff_layout *layout, size_t index)
{
    return layout->past_only_page ? 0 : layout->planes[index] / layout->planes_per_page;
}

static bool set_shape(struct tiff_reading *reading, struct raster *raster)
{
    struct tiff_layout *layout = &reading->layout;
    if (!layout->shape_is_whole) {
        layout->shape[layout->rank++] = reading->first.height;
        layout->shape[layout->rank++] = reading->first.width;
    }
    return set_raster_shape(reading->file.decoding, layout->rank, layout->shape, raster);
}

// Checks the chosen pages against each other and the limits, before any is decoded.
static bool survey_pages(struct tiff_reading *reading, struct raster *raster)
{
    struct decoding *decoding = reading->file.decoding;
    const struct tiff_layout *layout = &reading->layout;
    if (!go_to_page(reading, page_of_plane(layout, 0), &reading->first) ||
        !set_shape(reading, raster))
        return false;
    struct tiff_effort effort = {0};
    for (size_t i = 0; i < layout->plane_count; i++) {
        struct tiff_page page = {0};
        if (!go_to_page(reading, page_of_plane(layout, i), &page))
            return false;
        if (!same_layout(&page, &reading->first) ||
            (layout->samples_are_pixels && page.needs_rendering))
            return failure_set(decoding->arena->failure, FAILURE_IMPOSSIBLE,
                               "Page %" PRIu64
                               " of the TIFF file differs from the first in size or type, "
                               "so they make no volume. Pick one with frame=.",
                               reading->file.page);
        if (!tiff_spend_on_plane(&reading->file, &page, layout->planes_per_page, &effort))
            return false;
        uint64_t memory = tiff_codec_memory(reading->file.tiff, &page);
        if (memory > reading->pixel_memory)
            reading->pixel_memory = memory;
    }
    return true;
}

static bool read_tiles(struct tiff_reading *reading, const struct tiff_page *page, uint32_t top,
                       uint16_t sample, uint8_t *band, size_t rows)
{
    struct tiff_file *file = &reading->file;
    size_t row_size = reading->picture.stored_row_size;
    size_t bits =
        (size_t)page->block_width * page->form.bits * (page->form.planar ? 1 : page->form.samples);
    size_t tile_row_size = bits / 8;
    if (bits % 8)
        return tiff_refuse(file, "its tiles' width is no multiple of 8");
    if (!reading->tile)
        reading->tile = arena_alloc(file->decoding->arena, tile_row_size * page->block_height);
    if (!reading->tile)
        return false;
    for (size_t left = 0, at = 0; at < row_size; left += page->block_width, at += tile_row_size) {
        uint32_t block = TIFFComputeTile(file->tiff, (uint32_t)left, top, 0, sample);
        if (!tiff_read_block(file, page, block, reading->tile, tile_row_size * page->block_height))
            return false;
        size_t size = row_size - at < tile_row_size ? row_size - at : tile_row_size;
        for (size_t y = 0; y < rows; y++)
            memcpy(band + y * row_size + at, reading->tile + y * tile_row_size, size);
    }
    return true;
}

// Decodes a row of strips or tiles at a time, from `first_sample` on.
static bool read_blocks(struct tiff_reading *reading, const struct tiff_page *page,
                        size_t first_row, unsigned first_sample)
{
    struct picture *picture = &reading->picture;
    unsigned planes = picture->form.planar ? picture->form.samples : 1;
    for (uint32_t top = 0, rows = 0; top < page->height; top += rows) {
        rows = page->height - top < page->block_height ? page->height - top : page->block_height;
        size_t size = rows * picture->stored_row_size;
        uint8_t *band = picture_band(picture, first_row + top, rows);
        if (!band)
            return false;
        for (unsigned plane = 0; plane < planes; plane++, band += size) {
            uint16_t sample = (uint16_t)(first_sample + plane);
            if (planes > 1 && !picture_needs_sample(picture, plane))
                continue;
            if (page->tiled ? !read_tiles(reading, page, top, sample, band, rows)
                            : !tiff_read_block(&reading->file, page,
                                               TIFFComputeStrip(reading->file.tiff, top, sample),
                                               band, size))
                return false;
        }
        if (!picture_take_band(picture, first_row + top, rows))
            return false;
    }
    return true;
}

static bool render_page(struct tiff_reading *reading, const struct tiff_page *page, uint8_t *band)
{
    struct tiff_file *file = &reading->file;
    uint16_t orientation = ORIENTATION_TOPLEFT; // asking for its own leaves the rows as stored
    TIFFGetField(file->tiff, TIFFTAG_ORIENTATION, &orientation);
    memset(band, 0, page->height * reading->picture.stored_row_size);
    return (TIFFReadRGBAImageOriented(file->tiff, page->width, page->height, (void *)band,
                                      orientation, 1) &&
            !file->complaint[0]) ||
           tiff_refuse(file, "its pixels are damaged");
}

static bool read_pixels(struct tiff_reading *reading, const struct tiff_page *page, size_t index)
{
    const struct tiff_layout *layout = &reading->layout;
    struct picture *picture = &reading->picture;
    size_t first_row = index * page->height, size = page->height * picture->stored_row_size;
    if (!page->needs_rendering && !layout->past_only_page)
        return read_blocks(reading, page, first_row,
                           layout->planes[index] % layout->planes_per_page);
    uint8_t *band = picture_band(picture, first_row, page->height);
    if (!band || (page->needs_rendering && !render_page(reading, page, band)))
        return false;
    if (layout->past_only_page)
        memcpy(band,
               reading->file.body.data + reading->only_page_offset + layout->planes[index] * size,
               size);
    return picture_take_band(picture, first_row, page->height);
}

static size_t row_width(const struct tiff_reading *reading)
{
    const struct tiff_page *page = &reading->first;
    bool interleaved = reading->layout.samples_are_pixels && !page->form.planar;
    return (size_t)page->width * (interleaved ? page->form.samples : 1);
}

// The page's form, as the description would have it read.
static bool choose_form(struct tiff_reading *reading, struct sample_form *form)
{
    const struct tiff_layout *layout = &reading->layout;
    struct decoding *decoding = reading->file.decoding;
    if (layout->samples_are_pixels)
        *form = (struct sample_form){.bits = form->bits,
                                     .dtype = form->dtype,
                                     .samples = 1,
                                     .has_no_data = form->has_no_data,
                                     .no_data = form->no_data};
    form->has_alpha &= !layout->alpha_is_plane;
    form->channel_taken = layout->channel_taken;
    form->big_endian = layout->past_only_page && TIFFIsBigEndian(reading->file.tiff);
    form->unpacked = layout->within.length || layout->shape[layout->rank - 1] != row_width(reading);
    if (layout->stored_values) {
        form->white = 0;
        form->white_is_zero = false;
        if (form->bits == 1 && form->samples == 1)
            form->dtype = DTYPE_BOOL;
        return true;
    }
    // ImageJ measures what is stored, whatever the lookup table. It writes no fewer than 8 bits.
    form->palette.only_shows = layout->by_imagej && form->bits >= 8;
    if (form->white_is_zero && form->palette.only_shows) {
        form->white_is_zero = false;
        warn_of_inverting_table(decoding);
    } else if (form->white_is_zero && dtypes[form->dtype].kind == 'f') {
        form->white_is_zero = false;
        warnings_add(decoding->warnings, "This TIFF shows low floats as white. They were read as "
                                         "stored; add invert=true to swap the foreground.");
    } else if (form->white_is_zero) {
        warn_of_white_zeros(decoding, "This TIFF");
    }
    return tiff_read_palette(&reading->file, form);
}

static bool read_plane(struct tiff_reading *reading, size_t index, struct raster *raster)
{
    struct tiff_file *file = &reading->file;
    struct tiff_page page = {0};
    if (!go_to_page(reading, page_of_plane(&reading->layout, index), &page))
        return false;
    uint16_t orientation = ORIENTATION_TOPLEFT;
    if (TIFFGetField(file->tiff, TIFFTAG_ORIENTATION, &orientation) &&
        orientation != ORIENTATION_TOPLEFT)
        warnings_add(
            file->decoding->warnings,
            "The TIFF asks to be shown turned or mirrored. Its rows were taken as stored.");
    struct sample_form form = page.form;
    if (!choose_form(reading, &form) || !(index ? picture_turn_page(&reading->picture, &form)
                                                : picture_start(&reading->picture, file->decoding,
                                                                &form, row_width(reading), raster)))
        return false;
    file->complaint[0] = '\0';
    file->reading_pixels = true;
    bool read = read_pixels(reading, &page, index);
    file->reading_pixels = false;
    arena_free(file->decoding->arena, (void *)form.palette.colours[0]);
    arena_free(file->decoding->arena, reading->tile);
    reading->tile = NULL;
    return read;
}

// Reads the planes whole, and then closes up the one channel or time that lies within them.
static bool read_planes(struct tiff_reading *reading, struct raster *raster)
{
    struct axis_pick within = reading->layout.within;
    uint64_t count = raster_size(raster);
    unsigned rank = raster->rank;
    uint32_t shape[MAX_RANK];
    memcpy(shape, raster->shape, sizeof shape);
    if (within.length)
        *raster = (struct raster){.rank = 2, .shape = {(uint32_t)count, (uint32_t)within.length}};
    for (size_t i = 0; i < reading->layout.plane_count; i++)
        if (!read_plane(reading, i, raster))
            return false;
    if (within.length && raster->opaque)
        return failure_set(reading->file.decoding->arena->failure, FAILURE_IMPOSSIBLE,
                           "The TIFF has transparency or no-data pixels, and its channels or times "
                           "lie within its pages. "
                           "Save it with those axes first.");
    uint8_t *pixels = reading->picture.pixels;
    size_t run = within.stride * dtypes[raster->dtype].size;
    for (size_t i = 0; within.length && i < count / within.stride; i++)
        memmove(pixels + i * run, pixels + (i * within.length + within.index) * run, run);
    raster->rank = rank;
    memcpy(raster->shape, shape, sizeof shape);
    return true;
}

static void describe_raster(const struct tiff_reading *reading, struct raster *raster)
{
    const struct picture *picture = &reading->picture;
    if (raster->opaque && picture->has_channel && picture->form.has_alpha && picture->form.planar)
        warnings_add(reading->file.decoding->warnings,
                     "The TIFF marks its plane %u as alpha, so pixels where that is 0 are "
                     "background. If it is a channel, save the file as grey planes.",
                     picture->form.alpha);
    if (raster->shape[raster->rank - 1] == reading->first.width &&
        raster->shape[raster->rank - 2] == reading->first.height)
        place_tiff_geometry(reading->layout.geometry, reading->layout.first_is_time, raster);
}

bool read_tiff(struct decoding *decoding, struct bytes body, struct input *input)
{
    struct tiff_reading reading = {.file = {.decoding = decoding, .body = body}};
    input->kind = INPUT_IMAGE;
    bool read = tiff_open(&reading.file, 0) && plan_layout(&reading) &&
                survey_pages(&reading, &input->raster) &&
                tiff_open(&reading.file, reading.pixel_memory) &&
                read_planes(&reading, &input->raster);
    if (read)
        describe_raster(&reading, &input->raster);
    tiff_close(&reading.file);
    return read;
}
