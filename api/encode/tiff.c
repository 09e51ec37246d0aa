// TIFF replies: an uncompressed page for each slice, with the shape as tifffile describes it.
// tifffile and ImageJ expect the first page's tags, all the pixels in one piece, and then the other
// pages' tags. libtiff cannot write that order, which also lets the array be sent where it lies.
#include <inttypes.h>
#include <stdio.h>
#include <tiff.h>

#include "api/encode/encode.h"
#include "api/encode/record.h"

enum {
    TAG_COUNT = 10,           // and the first page has the description too
    HEAD_SIZE = 512,          // the header and the first page's tags, padded
    DESCRIPTION_OFFSET = 256, // within the head
    MAX_PAGE_TAGS_SIZE = 256,
};

struct stack {
    const struct dtype_traits *type;
    uint64_t width, height, pages, page_size;
    size_t word; // the size of an offset: 4, or 8 in BigTIFF
};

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
    put(at, TAG_COUNT + (description_size > 0), stack->word == 8 ? 8 : 2);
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
    put_tag(at, stack, TIFFTAG_SAMPLEFORMAT, TIFF_SHORT, 1,
            stack->type->kind == 'i' ? SAMPLEFORMAT_INT : SAMPLEFORMAT_UINT);
}

// Returns its size with the NUL.
static size_t describe_array(const struct array *array, char *text, size_t capacity)
{
    size_t at = (size_t)snprintf(text, capacity, "{\"shape\": [");
    for (unsigned axis = 0; axis < array->rank; axis++)
        at += (size_t)snprintf(text + at, capacity - at, "%" PRIu64 "%s", array->shape[axis],
                               axis + 1 < array->rank ? ", " : "]}");
    return at + 1;
}

static bool add_head(struct reply_body *body, const struct stack *stack, const struct array *array)
{
    uint8_t *head = arena_zeroed(body->arena, HEAD_SIZE, 1), *at = head;
    if (!head)
        return false;
    put(&at, TIFF_LITTLEENDIAN, 2);
    put(&at, stack->word == 8 ? TIFF_VERSION_BIG : TIFF_VERSION_CLASSIC, 2);
    if (stack->word == 8)
        put(&at, stack->word, 4);
    put(&at, 2 * stack->word, stack->word);
    put_page(
        &at, stack, 0,
        describe_array(array, (char *)head + DESCRIPTION_OFFSET, HEAD_SIZE - DESCRIPTION_OFFSET));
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
                          .height = array->rank > 1 ? array->shape[array->rank - 2] : 1};
    stack.pages = array_size(array) / (stack.width * stack.height);
    stack.page_size = stack.width * stack.height * stack.type->size;
    stack.word =
        HEAD_SIZE + stack.pages * (stack.page_size + MAX_PAGE_TAGS_SIZE) > UINT32_MAX ? 8 : 4;
    return add_head(body, &stack, array) &&
           body_add(body, array->data, stack.pages * stack.page_size) &&
           add_other_pages(body, &stack);
}
