// Decodes a TIFF's chosen planes on all cores. The work is cut into pieces of some rows of one
// plane. libtiff's handle has one current page and one codec, so each worker opens the file for
// itself.
#include <string.h>

#include "api/formats/decode/tiff/tiff_blocks.h"
#include "api/formats/decode/tiff/tiff_reading.h"
#include "pipelines/values/parallel.h"

enum {
    PIXELS_PER_PIECE = 1 << 17,
    PIXELS_PER_WORKER = 1 << 18, // less is not worth waking a thread and opening the file for
    ROOM_PER_BYTE = 4,           // so that no request is short of memory for the sake of speed
};

struct worker {
    struct failure failure;
    struct warnings warnings;
    struct arena arena;
    struct decoding decoding;
    struct tiff_file file;
    struct tiff_page page;
    struct picture picture;
    size_t plane; // that `page` and `picture` are set for
    size_t piece;
    uint8_t *tile;
};

struct crew {
    const struct tiff_reading *reading;
    const struct picture *picture;
    bool of_masks; // it reads the pages' transparency masks
    uint32_t rows_per_piece;
    size_t pieces_per_plane;
    atomic_size_t next_piece;
    atomic_bool failed;
    struct worker *workers;
};

size_t tiff_row_width(const struct tiff_reading *reading)
{
    const struct tiff_page *page = &reading->first;
    bool interleaved = reading->layout.samples_are_pixels && !page->form.planar;
    return (size_t)page->width * (interleaved ? page->form.samples : 1);
}

bool tiff_choose_form(const struct tiff_reading *reading, struct tiff_file *file,
                      bool in_file_order, struct sample_form *form)
{
    const struct tiff_layout *layout = &reading->layout;
    if (layout->samples_are_pixels)
        *form = (struct sample_form){.bits = form->bits,
                                     .dtype = form->dtype,
                                     .samples = 1,
                                     .has_no_data = form->has_no_data,
                                     .no_data = form->no_data};
    form->has_alpha &= !layout->alpha_is_plane;
    form->channel_taken = layout->channel_taken;
    form->big_endian = in_file_order && TIFFIsBigEndian(file->tiff);
    form->unpacked =
        layout->within.length || layout->shape[layout->rank - 1] != tiff_row_width(reading);
    // ImageJ measures what is stored, whatever the lookup table. It writes no fewer than 8 bits.
    bool by_imagej = layout->by_imagej && form->bits >= 8;
    form->palette.only_shows = by_imagej || layout->stored_values || reading->is_map;
    if (layout->stored_values) {
        form->white = 0;
        form->white_is_zero = false;
        if (form->bits == 1 && form->samples == 1)
            form->dtype = DTYPE_BOOL;
    } else if (form->white_is_zero && (by_imagej || dtypes[form->dtype].kind == 'f')) {
        form->white_is_zero = false;
        hint_at_inverting_table(file->decoding);
    } else if (form->white_is_zero) {
        hint_at_white_zeros(file->decoding, "This TIFF");
    }
    return tiff_read_palette(file, form);
}

static bool read_tiles(struct worker *worker, const struct tiff_page *page, uint32_t top,
                       uint16_t sample, uint8_t *band, size_t rows)
{
    struct tiff_file *file = &worker->file;
    size_t row_size = worker->picture.stored_row_size;
    size_t bits =
        (size_t)page->block_width * page->form.bits * (page->form.planar ? 1 : page->form.samples);
    size_t tile_row_size = bits / 8;
    if (bits % 8)
        return tiff_refuse(file, "its tiles' width is no multiple of 8");
    if (!worker->tile)
        worker->tile = arena_alloc(file->decoding->arena, tile_row_size * page->block_height);
    if (!worker->tile)
        return false;
    for (size_t left = 0, at = 0; at < row_size; left += page->block_width, at += tile_row_size) {
        uint32_t block = TIFFComputeTile(file->tiff, (uint32_t)left, top, 0, sample);
        if (!tiff_read_block(file, page, block, worker->tile, tile_row_size * page->block_height))
            return false;
        size_t size = row_size - at < tile_row_size ? row_size - at : tile_row_size;
        for (size_t y = 0; y < rows; y++)
            memcpy(band + y * row_size + at, worker->tile + y * tile_row_size, size);
    }
    return true;
}

static bool render_page(struct worker *worker, const struct tiff_page *page, uint8_t *band)
{
    struct tiff_file *file = &worker->file;
    uint16_t orientation = ORIENTATION_TOPLEFT; // asking for its own leaves the rows as stored
    TIFFGetField(file->tiff, TIFFTAG_ORIENTATION, &orientation);
    memset(band, 0, page->height * worker->picture.stored_row_size);
    return (TIFFReadRGBAImageOriented(file->tiff, page->width, page->height, (void *)band,
                                      orientation, 1) &&
            !file->complaint[0]) ||
           tiff_refuse(file, "its pixels are damaged");
}

// Decodes one row of strips or tiles, from `first_sample` on.
static bool read_band(struct worker *worker, uint32_t top, uint32_t rows, unsigned first_sample,
                      uint8_t *band)
{
    const struct tiff_page *page = &worker->page;
    struct picture *picture = &worker->picture;
    unsigned planes = picture->form.planar ? picture->form.samples : 1;
    size_t size = rows * picture->stored_row_size;
    if (page->needs_rendering)
        return render_page(worker, page, band);
    for (unsigned plane = 0; plane < planes; plane++, band += size) {
        uint16_t sample = (uint16_t)(first_sample + plane);
        if (planes > 1 && !picture_needs_sample(picture, plane))
            continue;
        if (page->tiled
                ? !read_tiles(worker, page, top, sample, band, rows)
                : !tiff_read_block(&worker->file, page,
                                   TIFFComputeStrip(worker->file.tiff, top, sample), band, size))
            return false;
    }
    return true;
}

// Decodes the bands that start within these rows of the plane.
static bool read_bands(const struct crew *crew, struct worker *worker, uint64_t start, uint64_t end)
{
    const struct tiff_page *page = &worker->page;
    const struct tiff_layout *layout = &crew->reading->layout;
    unsigned sample = crew->of_masks ? 0 : layout->planes[worker->plane] % layout->planes_per_page;
    uint64_t height = page->needs_rendering ? page->height : page->block_height;
    for (uint64_t top = (start + height - 1) / height * height; top < end; top += height) {
        size_t first = worker->plane * page->height + top;
        uint32_t rows = (uint32_t)(page->height - top < height ? page->height - top : height);
        uint8_t *band = picture_band(&worker->picture, first, rows);
        if (!band || !read_band(worker, (uint32_t)top, rows, sample, band) ||
            !picture_take_band(&worker->picture, first, rows))
            return false;
    }
    return true;
}

static uint64_t plain_offset(const struct crew *crew, size_t plane)
{
    return crew->of_masks ? 0 : crew->reading->plain_offsets[plane];
}

static bool turn_to_plane(const struct crew *crew, struct worker *worker, size_t plane)
{
    const struct tiff_reading *reading = crew->reading;
    const struct listed_page *listed = tiff_page_of_plane(reading, plane);
    struct tiff_file *file = &worker->file;
    arena_free(&worker->arena, (void *)worker->page.form.palette.colours[0]);
    arena_free(&worker->arena, worker->tile);
    worker->tile = NULL;
    worker->plane = plane;
    file->reading_pixels = false;
    if ((!file->tiff && !tiff_open(file, reading->tag_bytes, reading->pixel_memory)) ||
        !tiff_go_to_page(file, crew->of_masks ? listed->mask : listed->place, &worker->page))
        return false;
    file->complaint[0] = '\0';
    file->reading_pixels = true;
    if (crew->of_masks)
        return true;
    struct sample_form form = worker->page.form;
    bool chosen = tiff_choose_form(reading, file, plain_offset(crew, plane) > 0, &form);
    worker->page.form.palette = form.palette;
    return chosen && picture_turn_page(&worker->picture, &form);
}

static bool read_piece(const struct crew *crew, struct worker *worker)
{
    size_t plane = worker->piece / crew->pieces_per_plane, height = crew->reading->first.height;
    uint64_t start = worker->piece % crew->pieces_per_plane * crew->rows_per_piece;
    uint64_t end = height - start < crew->rows_per_piece ? height : start + crew->rows_per_piece;
    if (crew->of_masks && !tiff_page_of_plane(crew->reading, plane)->mask.offset)
        return true;
    if (plane != worker->plane && !turn_to_plane(crew, worker, plane))
        return false;
    if (!plain_offset(crew, plane))
        return read_bands(crew, worker, start, end);
    size_t stride = worker->picture.stored_row_size;
    const uint8_t *stored = worker->file.body.data + plain_offset(crew, plane) + start * stride;
    picture_convert(&worker->picture,
                    (struct stored_rows){stored, stride, plane * height + start, end - start});
    return arena_check_wanted(&worker->arena);
}

// Pieces are taken in order, so all those before one that fails are read too.
static void work(void *context, size_t index)
{
    struct crew *crew = context;
    struct worker *worker = &crew->workers[index];
    size_t count = crew->reading->layout.plane_count * crew->pieces_per_plane;
    while (!crew->failed && (worker->piece = crew->next_piece++) < count)
        if (!read_piece(crew, worker))
            crew->failed = true;
    tiff_close(&worker->file);
    arena_release(&worker->arena);
}

static size_t count_workers(const struct tiff_reading *reading, const struct picture *picture)
{
    const struct tiff_page *page = &reading->first;
    uint64_t band = picture->stored_row_size * (page->form.planar ? page->form.samples : 1) *
                    (page->needs_rendering ? page->height : page->block_height);
    uint64_t each = tiff_memory(reading->tag_bytes, reading->pixel_memory) +
                    (picture->same_size || reading->plain_offsets[0] ? 0 : band) +
                    (page->tiled ? band : 0);
    size_t count = picture->row_count * picture->width / PIXELS_PER_WORKER;
    count = count < 1 ? 1 : count < parallel_cores() ? count : parallel_cores();
    while (count > 1 && !arena_can_charge(picture->decoding->arena, count * each * ROOM_PER_BYTE))
        count /= 2;
    return count;
}

static void start_worker(const struct crew *crew, struct worker *worker)
{
    struct decoding *decoding = crew->picture->decoding;
    worker->arena = arena_branch(decoding->arena, &worker->failure);
    worker->decoding = *decoding;
    worker->decoding.arena = &worker->arena;
    worker->decoding.warnings = &worker->warnings;
    worker->file = (struct tiff_file){.decoding = &worker->decoding, .body = crew->reading->body};
    worker->picture = *crew->picture;
    worker->picture.decoding = &worker->decoding;
    worker->picture.levels = NULL;
    worker->plane = SIZE_MAX;
}

bool tiff_read_planes(const struct tiff_reading *reading, const struct picture *picture,
                      bool of_masks)
{
    struct decoding *decoding = picture->decoding;
    size_t count = count_workers(reading, picture);
    struct crew crew = {reading, picture, of_masks,
                        .rows_per_piece = (uint32_t)(PIXELS_PER_PIECE / picture->width + 1),
                        .workers = arena_zeroed(decoding->arena, count, sizeof *crew.workers)};
    if (!crew.workers)
        return false;
    crew.pieces_per_plane = (reading->first.height - 1) / crew.rows_per_piece + 1;
    for (size_t i = 0; i < count; i++)
        start_worker(&crew, &crew.workers[i]);
    parallel_for(count, work, &crew);
    size_t first_failed = SIZE_MAX;
    for (const struct worker *worker = crew.workers; worker < crew.workers + count; worker++) {
        for (size_t i = 0; i < worker->warnings.count; i++)
            warnings_add(decoding->warnings, "%s", worker->warnings.texts[i]);
        if (worker->failure.kind != FAILURE_NONE && worker->piece < first_failed) {
            first_failed = worker->piece;
            *decoding->arena->failure = worker->failure;
        }
    }
    arena_free(decoding->arena, crew.workers);
    return !crew.failed;
}
