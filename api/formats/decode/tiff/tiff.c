// TIFF: lists the pages, lets their description choose among them, and has those chosen decoded.
#include <inttypes.h>
#include <string.h>

#include "api/formats/decode/readers.h"
#include "api/formats/decode/stored_array.h"
#include "api/formats/decode/tiff/geotiff.h"
#include "api/formats/decode/tiff/tiff_blocks.h"
#include "api/formats/decode/tiff/tiff_reading.h"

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

static bool list_pages(struct tiff_reading *reading, struct tiff_file *file)
{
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
        uint32_t type = 0;
        TIFFGetField(file->tiff, TIFFTAG_SUBFILETYPE, &type);
        bool wanted = !(type & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK));
        struct page_place place = {TIFFCurrentDirOffset(file->tiff), file->page};
        // With nothing but thumbnails, the first stands for the picture.
        if (wanted || file->page == 0)
            reading->pages[count] = (struct listed_page){.place = place};
        else if (count > 0 && !(type & FILETYPE_REDUCEDIMAGE))
            reading->pages[count - 1].mask = place;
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

static void find_room_for_pages(struct tiff_reading *reading, struct tiff_file *file,
                                const struct tiff_page *page)
{
    if (reading->contents.page_count > 1 || page->compression != COMPRESSION_NONE || page->tiled ||
        page->form.planar || page->needs_rendering || page->form.bits % 8)
        return;
    uint64_t offset = TIFFGetStrileOffset(file->tiff, 0);
    uint64_t factors[] = {page->width, page->height, page->form.samples, page->form.bits / 8};
    reading->only_page_offset = offset;
    if (offset > reading->pages[0].place.offset && offset < file->body.size)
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

static bool plan_layout(struct tiff_reading *reading, struct tiff_file *file)
{
    struct tiff_contents *contents = &reading->contents;
    struct tiff_page first = {0};
    if (!list_pages(reading, file) || !tiff_go_to_page(file, reading->pages[0].place, &first))
        return false;
    const struct sample_form *form = &first.form;
    contents->width = first.width;
    contents->height = first.height;
    contents->samples = first.needs_rendering ? 1 : form->samples;
    contents->planar = form->planar;
    contents->displayable = form->colour ? form->dtype == DTYPE_UINT8 || form->dtype == DTYPE_UINT16
                                         : form->samples == 2 && form->has_alpha;
    contents->resolution = read_resolution(file->tiff);
    find_room_for_pages(reading, file, &first);
    if (!TIFFGetField(file->tiff, TIFFTAG_IMAGEDESCRIPTION, &contents->description) ||
        !contents->description || (first.needs_rendering && contents->description[0] == '{'))
        contents->description = "";
    return plan_tiff_layout(file->decoding, contents, &reading->layout);
}

static bool set_shape(struct tiff_reading *reading, struct tiff_file *file, struct raster *raster)
{
    struct tiff_layout *layout = &reading->layout;
    if (!layout->shape_is_whole) {
        layout->shape[layout->rank++] = reading->first.height;
        layout->shape[layout->rank++] = reading->first.width;
    }
    return set_raster_shape(file->decoding, layout->rank, layout->shape, raster);
}

// Checks a page's transparency mask, and counts its cost.
static bool survey_mask(struct tiff_reading *reading, struct tiff_file *file,
                        struct page_place place, struct tiff_effort *effort)
{
    struct tiff_page mask = {0};
    if (!tiff_go_to_page(file, place, &mask))
        return false;
    if (mask.width != tiff_row_width(reading) || mask.height != reading->first.height ||
        mask.form.samples != 1 || (mask.form.bits != 1 && mask.form.bits != 8) ||
        (reading->mask_bits && reading->mask_bits != mask.form.bits))
        return failure_set(file->decoding->arena->failure, FAILURE_UNKNOWN_FORMAT,
                           "Page %" PRIu64 " of the TIFF file is a transparency mask of another "
                           "size than its picture, or an odd depth, which is not supported. Mark "
                           "such pixels with a no-data value, or with alpha.",
                           file->page);
    reading->mask_bits = mask.form.bits;
    uint64_t memory = tiff_codec_memory(file->tiff, &mask);
    reading->pixel_memory = memory > reading->pixel_memory ? memory : reading->pixel_memory;
    return tiff_spend_on_plane(file, &mask, 1, effort);
}

static uint64_t plane_size(const struct tiff_page *page)
{
    return page->height * (((uint64_t)page->width * page->form.samples * page->form.bits + 7) / 8);
}

static bool is_shown_alike(const struct tiff_page *a, const struct tiff_page *b)
{
    return !a->has_palette && !b->has_palette && a->form.white_is_zero == b->form.white_is_zero &&
           a->form.has_no_data == b->form.has_no_data && a->form.no_data == b->form.no_data &&
           a->form.has_alpha == b->form.has_alpha && a->form.alpha == b->form.alpha;
}

static bool survey_plane(struct tiff_reading *reading, struct tiff_file *file, size_t index,
                         struct tiff_effort *effort)
{
    const struct tiff_layout *layout = &reading->layout;
    const struct listed_page *listed = tiff_page_of_plane(reading, index);
    struct tiff_page page = {0};
    if (!tiff_go_to_page(file, listed->place, &page))
        return false;
    if (!same_layout(&page, &reading->first) ||
        (layout->samples_are_pixels && page.needs_rendering))
        return failure_set(file->decoding->arena->failure, FAILURE_IMPOSSIBLE,
                           "Page %" PRIu64
                           " of the TIFF file differs from the first in size or type, "
                           "so they make no volume. Pick one with frame=.",
                           file->page);
    if (!tiff_spend_on_plane(file, &page, layout->planes_per_page, effort))
        return false;
    uint64_t memory = tiff_codec_memory(file->tiff, &page);
    reading->pixel_memory = memory > reading->pixel_memory ? memory : reading->pixel_memory;
    reading->has_alpha |= page.form.has_alpha;
    reading->has_no_data |= page.form.has_no_data;
    reading->is_lossy |=
        page.compression == COMPRESSION_JPEG || page.compression == COMPRESSION_OJPEG;
    uint64_t *offsets = reading->plain_offsets, size = plane_size(&page);
    offsets[index] = layout->past_only_page
                         ? reading->only_page_offset + layout->planes[index] * size
                         : tiff_find_plain_pixels(file, &page);
    reading->in_one_piece &= offsets[index] > 0 && offsets[index] == offsets[0] + index * size &&
                             (index == 0 || is_shown_alike(&page, &reading->first));
    return !listed->mask.offset || survey_mask(reading, file, listed->mask, effort);
}

// Checks the chosen pages against each other and the limits, before any is decoded.
static bool survey_pages(struct tiff_reading *reading, struct tiff_file *file,
                         struct raster *raster)
{
    size_t count = reading->layout.plane_count;
    if (!tiff_go_to_page(file, tiff_page_of_plane(reading, 0)->place, &reading->first) ||
        !set_shape(reading, file, raster) ||
        !(reading->plain_offsets =
              arena_alloc(file->decoding->arena, count * sizeof *reading->plain_offsets)))
        return false;
    reading->in_one_piece = !reading->layout.within.length;
    struct tiff_effort effort = {0};
    for (size_t i = 0; i < count; i++)
        if (!survey_plane(reading, file, i, &effort))
            return false;
    reading->tag_bytes = file->bytes_read < file->body.size ? file->bytes_read : file->body.size;
    return true;
}

static bool has_axes_of_page(const struct tiff_reading *reading, const struct raster *raster)
{
    return raster->shape[raster->rank - 1] == reading->first.width &&
           raster->shape[raster->rank - 2] == reading->first.height;
}

// From the first chosen page, which libtiff is left at. A map's tags may be on the file's first
// alone.
static bool describe_raster(struct tiff_reading *reading, struct tiff_file *file,
                            struct raster *raster)
{
    struct tiff_page page;
    bool as_pages = has_axes_of_page(reading, raster);
    if (as_pages)
        place_tiff_geometry(reading->layout.geometry, reading->layout.first_is_time, raster);
    if (!tiff_go_to_page(file, reading->pages[0].place, &page))
        return false;
    bool shares_grid = page.width == reading->first.width && page.height == reading->first.height;
    if ((as_pages && shares_grid && !take_geotiff(file, raster)) ||
        !tiff_go_to_page(file, tiff_page_of_plane(reading, 0)->place, &page) ||
        (as_pages && tiff_page_of_plane(reading, 0) != reading->pages &&
         !take_geotiff(file, raster)))
        return false;
    reading->is_map = raster->geometry.placement.world == WORLD_MAP;
    TIFFGetField(file->tiff, TIFFTAG_ORIENTATION, &reading->orientation);
    if (!as_pages || reading->orientation > LAST_ORIENTATION)
        reading->orientation = 0;
    return true;
}

static bool start_picture(struct tiff_reading *reading, struct tiff_file *file,
                          struct picture *picture, struct raster *raster)
{
    struct sample_form form = reading->first.form;
    const uint8_t *whole = reading->body.data + reading->plain_offsets[0];
    if (!tiff_choose_form(reading, file, reading->plain_offsets[0] > 0, &form) ||
        !picture_start(picture, file->decoding, &form, tiff_row_width(reading),
                       reading->in_one_piece ? whole : NULL, raster))
        return false;
    raster->geometry.orientation = (uint8_t)reading->orientation;
    picture->lacks_data = reading->has_no_data || reading->mask_bits;
    return !(picture->lacks_data || reading->has_alpha) || picture_expect_gaps(picture);
}

// A mask's 0 means no data. So it is read as a picture whose no-data value is 0, and whose gaps are
// those of the main one.
static bool read_masks(const struct tiff_reading *reading, const struct picture *picture)
{
    struct sample_form form = {
        .bits = reading->mask_bits, .dtype = DTYPE_UINT8, .samples = 1, .has_no_data = true};
    struct raster raster = {.rank = 2,
                            .shape = {(uint32_t)picture->row_count, (uint32_t)picture->width}};
    struct picture masks;
    if (!picture_start(&masks, picture->decoding, &form, picture->width, NULL, &raster))
        return false;
    arena_free(picture->decoding->arena, masks.opaque);
    masks.opaque = picture->opaque;
    bool read = tiff_read_planes(reading, &masks, true);
    arena_free(picture->decoding->arena, masks.pixels);
    return read;
}

// Where pixel `index` of the raster lies among those of the whole planes.
static size_t index_in_planes(struct axis_pick within, size_t index)
{
    if (!within.length)
        return index;
    return (index / within.stride * within.length + within.index) * within.stride +
           index % within.stride;
}

// For an array whose rows are not those of the pages.
static bool rearrange_gaps(const struct picture *picture, struct axis_pick within,
                           struct raster *raster)
{
    size_t width = raster->shape[raster->rank - 1], row_size = (width + 7) / 8;
    size_t rows = raster_size(raster) / width;
    uint8_t *opaque = arena_alloc_staged(picture->decoding->arena, rows * row_size);
    if (!opaque)
        return false;
    raster->opaque = memset(opaque, 0xff, rows * row_size);
    for (size_t i = 0; i < rows * width; i++) {
        size_t at = index_in_planes(within, i);
        if (!row_bit(picture->opaque + at / picture->width * ((picture->width + 7) / 8),
                     at % picture->width))
            clear_row_bit(opaque + i / width * row_size, i % width);
    }
    return true;
}

static bool read_pixels(const struct tiff_reading *reading, struct picture *picture)
{
    struct stored_rows whole = {reading->body.data + reading->plain_offsets[0],
                                picture->stored_row_size, 0, picture->row_count};
    if (!(reading->in_one_piece ? picture_convert_all(picture, whole)
                                : tiff_read_planes(reading, picture, false)) ||
        (reading->mask_bits && !read_masks(reading, picture)))
        return false;
    picture_finish(picture);
    return true;
}

// Reads the planes whole, and then closes up the one channel or time that lies within them.
static bool read_raster(struct tiff_reading *reading, struct tiff_file *file, struct raster *raster)
{
    struct axis_pick within = reading->layout.within;
    struct raster wanted = *raster;
    uint64_t count = raster_size(raster);
    if (within.length) {
        raster->rank = 2;
        raster->shape[0] = (uint32_t)count;
        raster->shape[1] = (uint32_t)within.length;
    }
    struct picture picture;
    if (!start_picture(reading, file, &picture, raster))
        return false;
    tiff_close(file);
    if (!read_pixels(reading, &picture))
        return false;
    size_t size = dtypes[raster->dtype].size;
    for (size_t i = 0; within.length && i < count; i += within.stride)
        memmove(picture.pixels + i * size, picture.pixels + index_in_planes(within, i) * size,
                within.stride * size);
    raster->rank = wanted.rank;
    memcpy(raster->shape, wanted.shape, sizeof wanted.shape);
    return !raster->opaque ||
           (!within.length && picture.width == raster->shape[raster->rank - 1]) ||
           rearrange_gaps(&picture, within, raster);
}

// ImageJ calibrates grey of 8 and 16 bits alone.
static bool apply_calibration(const struct tiff_reading *reading, struct arena *arena,
                              struct raster *raster)
{
    return raster->packed || reading->first.form.samples > 1 ||
           (raster->dtype != DTYPE_UINT8 && raster->dtype != DTYPE_UINT16) ||
           calibrate(arena, &reading->layout.calibration, raster);
}

bool read_tiff(struct decoding *decoding, struct bytes body, struct input *input)
{
    struct tiff_file file = {.decoding = decoding, .body = body};
    struct tiff_reading reading = {.body = body, .orientation = ORIENTATION_AS_STORED};
    struct raster *raster = &input->raster;
    input->kind = INPUT_IMAGE;
    bool read = tiff_open(&file, body.size, 0) && plan_layout(&reading, &file) &&
                survey_pages(&reading, &file, raster) && describe_raster(&reading, &file, raster) &&
                read_raster(&reading, &file, raster) &&
                apply_calibration(&reading, decoding->arena, raster);
    tiff_close(&file);
    if (reading.is_lossy)
        default_to_otsu(decoding);
    return read;
}
