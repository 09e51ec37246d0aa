// PNG replies, in RGB. The slices of a volume or a batch are laid out in a grid.
#include <math.h>
#include <png.h>
#include <string.h>
#include <zlib.h>

#include "api/formats/common/png_hooks.h"
#include "api/formats/encode/paint.h"

enum { GAP = 2, GAP_GREY = 96 }; // between slices

struct grid {
    uint64_t slices, slice_width, slice_height;
    uint64_t columns, width, height;
};

struct png_writing {
    struct arena *arena;
    uint8_t *data;
    size_t size, capacity;
};

static struct grid plan_grid(const struct array *array)
{
    struct grid grid = {.slice_width = array->shape[array->rank - 1],
                        .slice_height = array->shape[array->rank - 2]};
    uint64_t across = grid.slice_width + GAP, down = grid.slice_height + GAP;
    grid.slices = array_size(array) / (grid.slice_width * grid.slice_height);
    uint64_t for_square = (uint64_t)ceil(sqrt((double)grid.slices * down / across));
    grid.columns = for_square < grid.slices ? for_square : grid.slices;
    grid.width = grid.columns * across - GAP;
    grid.height = (grid.slices + grid.columns - 1) / grid.columns * down - GAP;
    return grid;
}

static void paint_grid_row(const struct painter *painter, const struct grid *grid, uint64_t y,
                           uint8_t *colours)
{
    uint64_t down = grid->slice_height + GAP, slice = y / down * grid->columns;
    if (grid->slices > 1)
        memset(colours, GAP_GREY, 3 * grid->width);
    if (y % down >= grid->slice_height)
        return;
    for (uint64_t column = 0; column < grid->columns && slice < grid->slices; column++, slice++)
        paint_row(painter, slice * grid->slice_height + y % down,
                  colours + 3 * column * (grid->slice_width + GAP));
}

static void on_error(png_structp png, png_const_charp message)
{
    failure_set(png_get_error_ptr(png), FAILURE_INTERNAL, "libpng could not write the reply: %s.",
                message);
    png_longjmp(png, 1);
}

static void append(png_structp png, png_bytep bytes, size_t size)
{
    struct png_writing *writing = png_get_io_ptr(png);
    if (size > writing->capacity - writing->size) {
        writing->capacity = (writing->size + size) * 3 / 2;
        writing->data = arena_resize(writing->arena, writing->data, writing->capacity);
        if (!writing->data)
            png_error(png, "no memory");
    }
    memcpy(writing->data + writing->size, bytes, size);
    writing->size += size;
}

static void flush_nothing(png_structp png)
{
    (void)png;
}

static bool write_picture(png_structp png, png_infop info, const struct painter *painter,
                          struct png_writing *writing)
{
    struct grid grid = plan_grid(painter->array);
    uint8_t *colours = arena_alloc(writing->arena, 3 * grid.width);
    if (!colours)
        return false;
    png_set_write_fn(png, writing, append, flush_nothing);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_IHDR(png, info, (png_uint_32)grid.width, (png_uint_32)grid.height, 8,
                 PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT,
                 PNG_FILTER_TYPE_DEFAULT);
    // Flat regions differ from the row above by runs of zeros, which need no search.
    png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_UP);
    png_set_compression_strategy(png, Z_RLE);
    png_write_info(png, info);
    for (uint64_t y = 0; y < grid.height; y++) {
        paint_grid_row(painter, &grid, y, colours);
        png_write_row(png, colours);
    }
    png_write_end(png, NULL);
    return true;
}

static bool write_or_return(png_structp png, png_infop info, const struct painter *painter,
                            struct png_writing *writing)
{
    if (setjmp(png_jmpbuf(png)))
        return false;
    return write_picture(png, info, painter, writing);
}

bool encode_png(const struct encoding *encoding, struct reply_body *body)
{
    struct arena *arena = encoding->arena;
    struct painter painter;
    if (!painter_start(&painter, encoding))
        return false;
    if (array_size(painter.array) == 0)
        return failure_set(arena->failure, FAILURE_INAPPLICABLE,
                           "output=png cannot show an empty array. Use output=npy or json.");
    struct png_writing writing = {.arena = arena};
    png_structp png =
        png_create_write_struct_2(PNG_LIBPNG_VER_STRING, arena->failure, on_error,
                                  ignore_png_warning, arena, allocate_for_png, free_for_png);
    png_infop info = png_create_info_struct(png);
    bool written = info ? write_or_return(png, info, &painter, &writing)
                        : failure_set(arena->failure, FAILURE_INTERNAL, "libpng did not start.");
    png_destroy_write_struct(&png, &info);
    return written && body_add(body, writing.data, writing.size);
}
