// TIFF replies: an uncompressed page for each slice. ImageJ's description gives the shape if there
// is a spacing to state, and tifffile's if not.
// tifffile and ImageJ expect the first page's tags, all the pixels in one piece, and then the other
// pages' tags. libtiff cannot write that order, which also lets the array be sent where it lies.
#include <assert.h>
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <tiff.h>

#include "api/formats/common/tiff_tags.h"
#include "api/formats/encode/geometry.h"
#include "api/formats/encode/record.h"

enum {
    TAG_COUNT = 10, // besides the first page's description, and the resolution
    RESOLUTION_TAG_COUNT = 3,
    // The head has the header, the first page's tags, the resolution, the description, and the
    // values of the tags that are kept from the input. Each of those tags adds to the first two
    // sizes.
    MAX_PAGE_TAGS_SIZE = 320,
    RESOLUTION_OFFSET = 368,
    RESOLUTION_SIZE = 16,
    DESCRIPTION_SIZE = 256,
    MAX_TAG_SIZE = 20,
    PIXELS_ALIGNMENT = 64,
};

struct stack {
    const struct dtype_traits *type;
    uint64_t width, height, pages, page_size;
    size_t word; // the size of an offset: 4, or 8 in BigTIFF
    struct geometry geometry;
    bool calibrated;
    uint64_t resolution[2]; // x and y, as the bytes of two fractions; 0 for none
    unsigned resolution_unit;
    struct kept_tag kept[MAX_KEPT_TAGS + 2]; // in order, with the orientation and the palette
    uint64_t kept_offsets[MAX_KEPT_TAGS + 2];
    size_t kept_count;
    uint16_t orientation;
    bool has_palette;
    size_t resolution_offset, head_size, page_tags_size;
};

// The last convergent of its continued fraction that fits, with the numerator in the low word.
static uint64_t to_fraction(double value)
{
    double numerators[2] = {0, 1}, denominators[2] = {1, 0};
    value = fmin(fmax(value, 0x1p-31), 0x1p31);
    for (double rest = value; rest < 0x1p32;) {
        double whole = floor(rest);
        double numerator = whole * numerators[1] + numerators[0];
        double denominator = whole * denominators[1] + denominators[0];
        if (numerator > UINT32_MAX || denominator > UINT32_MAX)
            break;
        numerators[0] = numerators[1], numerators[1] = numerator;
        denominators[0] = denominators[1], denominators[1] = denominator;
        rest = 1 / fmax(rest - whole, 0x1p-32);
    }
    return (uint64_t)denominators[1] << 32 | (uint64_t)numerators[1];
}

static void plan_resolution(struct stack *stack, unsigned rank)
{
    const struct geometry *geometry = &stack->geometry;
    stack->calibrated = rank > 1 && geometry->spacing[rank - 1] > 0;
    if (!stack->calibrated && geometry->print_resolution[0] == 0)
        return;
    for (unsigned i = 0; i < 2; i++)
        stack->resolution[i] = to_fraction(stack->calibrated ? 1 / geometry->spacing[rank - 1 - i]
                                                             : geometry->print_resolution[1 - i]);
    stack->resolution_unit = !stack->calibrated                    ? geometry->print_unit
                             : strcmp(geometry->unit, "inch") == 0 ? RESUNIT_INCH
                             : strcmp(geometry->unit, "cm") == 0   ? RESUNIT_CENTIMETER
                                                                   : RESUNIT_NONE;
}

// Any array lies where the input did. Only `cleaned` has its values, and so its palette and
// no-data.
static void choose_kept_tags(struct stack *stack, const struct encoding *encoding)
{
    const struct geometry *geometry = &stack->geometry;
    const struct array *array = encoding->main;
    bool same_values =
        strcmp(array->name, "cleaned") == 0 && array->dtype == encoding->raster->dtype;
    stack->orientation = geometry->orientation;
    stack->has_palette = same_values && geometry->palette;
    if (stack->orientation > ORIENTATION_AS_STORED)
        stack->kept[stack->kept_count++] =
            (struct kept_tag){TIFFTAG_ORIENTATION, TIFF_SHORT, 1, &stack->orientation};
    if (stack->has_palette)
        stack->kept[stack->kept_count++] = (struct kept_tag){
            TIFFTAG_COLORMAP, TIFF_SHORT, 3u << 8 * stack->type->size, geometry->palette};
    for (size_t i = 0; geometry->tiff_tags && i < geometry->tiff_tags->count; i++) {
        struct kept_tag tag = geometry->tiff_tags->tags[i];
        if (tag.number != TIFFTAG_GDAL_NODATA || (same_values && geometry->has_no_data))
            stack->kept[stack->kept_count++] = tag;
    }
}

static size_t round_up(size_t size, size_t step)
{
    return (size + step - 1) / step * step;
}

static void plan_head(struct stack *stack)
{
    size_t more = round_up(stack->kept_count * MAX_TAG_SIZE, sizeof(double));
    stack->page_tags_size = MAX_PAGE_TAGS_SIZE + more;
    stack->resolution_offset = RESOLUTION_OFFSET + more;
    size_t at = stack->resolution_offset + RESOLUTION_SIZE + DESCRIPTION_SIZE;
    for (size_t i = 0; i < stack->kept_count; i++) {
        stack->kept_offsets[i] = at;
        at += round_up(kept_tag_size(&stack->kept[i]), sizeof(double));
    }
    stack->head_size = round_up(at, PIXELS_ALIGNMENT);
    uint64_t size = stack->head_size + stack->pages * (stack->page_size + stack->page_tags_size);
    stack->word = size > UINT32_MAX ? 8 : 4;
}

static void put_tag(uint8_t **at, const struct stack *stack, unsigned tag, TIFFDataType type,
                    uint64_t count, uint64_t value)
{
    put(at, tag, 2);
    put(at, type, 2);
    put(at, count, stack->word);
    put(at, value, stack->word);
}

// Writes the kept tags whose numbers lie between these two.
static void put_kept_tags(uint8_t **at, const struct stack *stack, unsigned after, unsigned before)
{
    for (size_t i = 0; i < stack->kept_count; i++) {
        const struct kept_tag *tag = &stack->kept[i];
        uint64_t value = kept_tag_size(tag) > stack->word ? stack->kept_offsets[i] : 0;
        if (!value)
            memcpy(&value, tag->values, kept_tag_size(tag));
        if (tag->number > after && tag->number < before)
            put_tag(at, stack, tag->number, tag->type, tag->count, value);
    }
}

// Writes all of a page's directory but the offset of the next.
static void put_page(uint8_t **at, const struct stack *stack, uint64_t page,
                     size_t description_size)
{
    TIFFDataType offset_type = stack->word == 8 ? TIFF_LONG8 : TIFF_LONG;
    put(at,
        TAG_COUNT + stack->kept_count + (description_size > 0) +
            (stack->resolution_unit ? RESOLUTION_TAG_COUNT : 0),
        stack->word == 8 ? 8 : 2);
    put_tag(at, stack, TIFFTAG_IMAGEWIDTH, TIFF_LONG, 1, stack->width);
    put_tag(at, stack, TIFFTAG_IMAGELENGTH, TIFF_LONG, 1, stack->height);
    put_tag(at, stack, TIFFTAG_BITSPERSAMPLE, TIFF_SHORT, 1, 8 * stack->type->size);
    put_tag(at, stack, TIFFTAG_COMPRESSION, TIFF_SHORT, 1, COMPRESSION_NONE);
    put_tag(at, stack, TIFFTAG_PHOTOMETRIC, TIFF_SHORT, 1,
            stack->has_palette ? PHOTOMETRIC_PALETTE : PHOTOMETRIC_MINISBLACK);
    if (description_size > 0)
        put_tag(at, stack, TIFFTAG_IMAGEDESCRIPTION, TIFF_ASCII, description_size,
                stack->resolution_offset + RESOLUTION_SIZE);
    put_tag(at, stack, TIFFTAG_STRIPOFFSETS, offset_type, 1,
            stack->head_size + page * stack->page_size);
    put_kept_tags(at, stack, 0, TIFFTAG_SAMPLESPERPIXEL);
    put_tag(at, stack, TIFFTAG_SAMPLESPERPIXEL, TIFF_SHORT, 1, 1);
    put_tag(at, stack, TIFFTAG_ROWSPERSTRIP, TIFF_LONG, 1, stack->height);
    put_tag(at, stack, TIFFTAG_STRIPBYTECOUNTS, offset_type, 1, stack->page_size);
    if (stack->resolution_unit) {
        for (unsigned i = 0; i < 2; i++)
            put_tag(at, stack, TIFFTAG_XRESOLUTION + i, TIFF_RATIONAL, 1,
                    stack->word == 8 ? stack->resolution[i]
                                     : stack->resolution_offset + 8 * (size_t)i);
        put_tag(at, stack, TIFFTAG_RESOLUTIONUNIT, TIFF_SHORT, 1, stack->resolution_unit);
    }
    put_kept_tags(at, stack, TIFFTAG_RESOLUTIONUNIT, TIFFTAG_SAMPLEFORMAT);
    char kind = stack->type->kind;
    put_tag(at, stack, TIFFTAG_SAMPLEFORMAT, TIFF_SHORT, 1,
            kind == 'f'   ? SAMPLEFORMAT_IEEEFP
            : kind == 'i' ? SAMPLEFORMAT_INT
                          : SAMPLEFORMAT_UINT);
    put_kept_tags(at, stack, TIFFTAG_SAMPLEFORMAT, UINT16_MAX);
}

// Text that is known to fit in the head.
struct description {
    char text[DESCRIPTION_SIZE];
    size_t size;
};

__attribute__((format(printf, 2, 3))) static void append(struct description *description,
                                                         const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    description->size +=
        (size_t)vsnprintf(description->text + description->size,
                          sizeof description->text - description->size, format, arguments);
    va_end(arguments);
    assert(description->size < sizeof description->text);
}

static double slice_spacing(const struct stack *stack, const struct array *array)
{
    return array->rank > 2 ? stack->geometry.spacing[array->rank - 3] : 0;
}

static void describe_for_imagej(const struct stack *stack, const struct array *array, bool batch,
                                struct description *out)
{
    double spacing = slice_spacing(stack, array);
    uint64_t frames = array->rank == 4 || (batch && spacing == 0) ? array->shape[0] : 1;
    append(out, "ImageJ=1.11a\nimages=%" PRIu64 "\n", stack->pages);
    if (stack->pages > frames)
        append(out, "slices=%" PRIu64 "\n", stack->pages / frames);
    if (frames > 1)
        append(out, "frames=%" PRIu64 "\nhyperstack=true\n", frames);
    if (stack->geometry.unit[0])
        append(out, "unit=%s\n", stack->geometry.unit);
    if (spacing > 0)
        append(out, "spacing=%.15g\n", spacing);
}

static void describe_for_tifffile(const struct stack *stack, const struct array *array,
                                  struct description *out)
{
    for (unsigned axis = 0; axis < array->rank; axis++)
        append(out, "%s%" PRIu64, axis ? ", " : "{\"shape\": [", array->shape[axis]);
    append(out, "]");
    if (stack->calibrated)
        append(out, ", \"unit\": \"%s\"", stack->geometry.unit);
    if (slice_spacing(stack, array) > 0)
        append(out, ", \"spacing\": %.15g", slice_spacing(stack, array));
    append(out, "}");
}

static struct description describe(const struct stack *stack, const struct array *array, bool batch)
{
    struct description description = {0};
    bool for_imagej = stack->calibrated && stack->geometry.placement.world != WORLD_MAP;
    for (unsigned axis = 0; axis + 2 < array->rank; axis++)
        for_imagej &= array->shape[axis] > 1; // its readers would drop this axis
    if (for_imagej)
        describe_for_imagej(stack, array, batch, &description);
    else
        describe_for_tifffile(stack, array, &description);
    return description;
}

static bool add_head(struct reply_body *body, const struct stack *stack,
                     const struct description *description)
{
    uint8_t *head = arena_zeroed(body->arena, stack->head_size, 1), *at = head;
    if (!head)
        return false;
    put(&at, TIFF_LITTLEENDIAN, 2);
    put(&at, stack->word == 8 ? TIFF_VERSION_BIG : TIFF_VERSION_CLASSIC, 2);
    if (stack->word == 8)
        put(&at, stack->word, 4);
    put(&at, 2 * stack->word, stack->word);
    put_page(&at, stack, 0, description->size + 1);
    memcpy(head + stack->resolution_offset, stack->resolution, sizeof stack->resolution);
    memcpy(head + stack->resolution_offset + RESOLUTION_SIZE, description->text, description->size);
    for (size_t i = 0; i < stack->kept_count; i++)
        memcpy(head + stack->kept_offsets[i], stack->kept[i].values,
               kept_tag_size(&stack->kept[i]));
    uint64_t end = stack->head_size + stack->pages * stack->page_size;
    put(&at, stack->pages > 1 ? end + end % 2 : 0, stack->word);
    return body_add(body, head, stack->head_size);
}

static bool add_other_pages(struct reply_body *body, const struct stack *stack)
{
    uint8_t *tail = arena_alloc(body->arena, stack->pages * stack->page_tags_size), *at = tail;
    if (!tail)
        return false;
    put(&at, 0, body->size % 2); // a directory starts at an even offset
    for (uint64_t page = 1; page < stack->pages; page++) {
        put_page(&at, stack, page, 0);
        uint64_t next = body->size + (uint64_t)(at - tail) + stack->word;
        put(&at, page + 1 < stack->pages ? next : 0, stack->word);
    }
    return body_add(body, tail, (size_t)(at - tail));
}

bool encode_tiff(const struct encoding *encoding, struct reply_body *body)
{
    const struct array *array = encoding->main;
    if (array_size(array) == 0)
        return failure_set(encoding->arena->failure, FAILURE_INAPPLICABLE,
                           "output=tiff cannot hold an empty array. Use output=npy or json.");
    struct stack stack = {.type = &dtypes[array->dtype],
                          .width = array->shape[array->rank - 1],
                          .height = array->rank > 1 ? array->shape[array->rank - 2] : 1,
                          .geometry = reply_geometry(encoding)};
    stack.pages = array_size(array) / (stack.width * stack.height);
    stack.page_size = stack.width * stack.height * stack.type->size;
    choose_kept_tags(&stack, encoding);
    plan_head(&stack);
    plan_resolution(&stack, array->rank);
    struct description description = describe(&stack, array, encoding->options->batch);
    return add_head(body, &stack, &description) &&
           body_add(body, array->data, stack.pages * stack.page_size) &&
           add_other_pages(body, &stack);
}
