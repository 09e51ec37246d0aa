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

#include "api/formats/encode/geometry.h"
#include "api/formats/encode/record.h"

enum {
    TAG_COUNT = 10, // besides the first page's description, and the resolution
    RESOLUTION_TAG_COUNT = 3,
    MAX_PAGE_TAGS_SIZE = 320,
    // The head has the header, the first page's tags, and then these.
    RESOLUTION_OFFSET = 368,
    DESCRIPTION_OFFSET = 384,
    HEAD_SIZE = 640,
};

struct stack {
    const struct dtype_traits *type;
    uint64_t width, height, pages, page_size;
    size_t word; // the size of an offset: 4, or 8 in BigTIFF
    struct geometry geometry;
    bool calibrated;
    uint64_t resolution[2]; // x and y, as the bytes of two fractions; 0 for none
    unsigned resolution_unit;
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
    bool per_inch = stack->calibrated ? strcmp(geometry->unit, "inch") == 0
                                      : geometry->print_unit == RESUNIT_INCH;
    stack->resolution_unit = per_inch                            ? RESUNIT_INCH
                             : strcmp(geometry->unit, "cm") == 0 ? RESUNIT_CENTIMETER
                                                                 : RESUNIT_NONE;
}

static void put_tag(uint8_t **at, const struct stack *stack, unsigned tag, TIFFDataType type,
                    uint64_t count, uint64_t value)
{
    put(at, tag, 2);
    put(at, type, 2);
    put(at, count, stack->word);
    put(at, value, stack->word);
}

// Writes all of a page's directory but the offset of the next.
static void put_page(uint8_t **at, const struct stack *stack, uint64_t page,
                     size_t description_size)
{
    TIFFDataType offset_type = stack->word == 8 ? TIFF_LONG8 : TIFF_LONG;
    put(at,
        TAG_COUNT + (description_size > 0) + (stack->resolution_unit ? RESOLUTION_TAG_COUNT : 0),
        stack->word == 8 ? 8 : 2);
    put_tag(at, stack, TIFFTAG_IMAGEWIDTH, TIFF_LONG, 1, stack->width);
    put_tag(at, stack, TIFFTAG_IMAGELENGTH, TIFF_LONG, 1, stack->height);
    put_tag(at, stack, TIFFTAG_BITSPERSAMPLE, TIFF_SHORT, 1, 8 * stack->type->size);
    put_tag(at, stack, TIFFTAG_COMPRESSION, TIFF_SHORT, 1, COMPRESSION_NONE);
    put_tag(at, stack, TIFFTAG_PHOTOMETRIC, TIFF_SHORT, 1, PHOTOMETRIC_MINISBLACK);
    if (description_size > 0)
        put_tag(at, stack, TIFFTAG_IMAGEDESCRIPTION, TIFF_ASCII, description_size,
                DESCRIPTION_OFFSET);
    put_tag(at, stack, TIFFTAG_STRIPOFFSETS, offset_type, 1, HEAD_SIZE + page * stack->page_size);
    put_tag(at, stack, TIFFTAG_SAMPLESPERPIXEL, TIFF_SHORT, 1, 1);
    put_tag(at, stack, TIFFTAG_ROWSPERSTRIP, TIFF_LONG, 1, stack->height);
    put_tag(at, stack, TIFFTAG_STRIPBYTECOUNTS, offset_type, 1, stack->page_size);
    if (stack->resolution_unit) {
        for (unsigned i = 0; i < 2; i++)
            put_tag(at, stack, TIFFTAG_XRESOLUTION + i, TIFF_RATIONAL, 1,
                    stack->word == 8 ? stack->resolution[i] : RESOLUTION_OFFSET + 8 * i);
        put_tag(at, stack, TIFFTAG_RESOLUTIONUNIT, TIFF_SHORT, 1, stack->resolution_unit);
    }
    char kind = stack->type->kind;
    put_tag(at, stack, TIFFTAG_SAMPLEFORMAT, TIFF_SHORT, 1,
            kind == 'f'   ? SAMPLEFORMAT_IEEEFP
            : kind == 'i' ? SAMPLEFORMAT_INT
                          : SAMPLEFORMAT_UINT);
}

// Text that is known to fit in the head.
struct description {
    char text[HEAD_SIZE - DESCRIPTION_OFFSET];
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
    bool for_imagej = stack->calibrated;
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
    uint8_t *head = arena_zeroed(body->arena, HEAD_SIZE, 1), *at = head;
    if (!head)
        return false;
    put(&at, TIFF_LITTLEENDIAN, 2);
    put(&at, stack->word == 8 ? TIFF_VERSION_BIG : TIFF_VERSION_CLASSIC, 2);
    if (stack->word == 8)
        put(&at, stack->word, 4);
    put(&at, 2 * stack->word, stack->word);
    put_page(&at, stack, 0, description->size + 1);
    memcpy(head + RESOLUTION_OFFSET, stack->resolution, sizeof stack->resolution);
    memcpy(head + DESCRIPTION_OFFSET, description->text, description->size);
    uint64_t end = HEAD_SIZE + stack->pages * stack->page_size;
    put(&at, stack->pages > 1 ? end + end % 2 : 0, stack->word);
    return body_add(body, head, HEAD_SIZE);
}

static bool add_other_pages(struct reply_body *body, const struct stack *stack)
{
    uint8_t *tail = arena_alloc(body->arena, stack->pages * MAX_PAGE_TAGS_SIZE), *at = tail;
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
    stack.word =
        HEAD_SIZE + stack.pages * (stack.page_size + MAX_PAGE_TAGS_SIZE) > UINT32_MAX ? 8 : 4;
    plan_resolution(&stack, array->rank);
    struct description description = describe(&stack, array, encoding->options->batch);
    return add_head(body, &stack, &description) &&
           body_add(body, array->data, stack.pages * stack.page_size) &&
           add_other_pages(body, &stack);
}
