// TIFF replies: an uncompressed page for each slice, with the shape as tifffile describes it.
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <tiffio.h>

#include "api/encode/encode.h"

enum { HEADER_ROOM = 256, ROOM_PER_PAGE = 320 }; // more than the tags below take, in BigTIFF too

struct memory_file {
    struct failure *failure;
    uint8_t *data;
    uint64_t at, size, capacity;
};

static tmsize_t read_back(thandle_t handle, void *to, tmsize_t size)
{
    struct memory_file *file = handle;
    if (file->at + (uint64_t)size > file->size)
        return 0;
    memcpy(to, file->data + file->at, (size_t)size);
    file->at += (uint64_t)size;
    return size;
}

static tmsize_t write_bytes(thandle_t handle, void *from, tmsize_t size)
{
    struct memory_file *file = handle;
    if (file->at + (uint64_t)size > file->capacity)
        return 0;
    if (file->at > file->size) // libtiff seeks over its padding
        memset(file->data + file->size, 0, file->at - file->size);
    memcpy(file->data + file->at, from, (size_t)size);
    file->at += (uint64_t)size;
    file->size = file->at > file->size ? file->at : file->size;
    return size;
}

static toff_t move_to(thandle_t handle, toff_t offset, int whence)
{
    struct memory_file *file = handle;
    if (whence != SEEK_SET)
        offset += whence == SEEK_END ? file->size : file->at;
    return file->at = offset;
}

static int keep_open(thandle_t handle)
{
    return handle == NULL;
}

static toff_t written_size(thandle_t handle)
{
    return ((struct memory_file *)handle)->size;
}

static int on_error(TIFF *tiff, void *context, const char *module, const char *format,
                    va_list arguments)
{
    (void)tiff, (void)arguments;
    fail(context, FAILURE_INTERNAL, "libtiff could not write the reply: %s: %s.",
         module ? module : "", format);
    return 1;
}

static TIFF *open_for_writing(struct memory_file *file)
{
    TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
    if (!options)
        return NULL;
    TIFFOpenOptionsSetErrorHandlerExtR(options, on_error, file->failure);
    TIFF *tiff =
        TIFFClientOpenExt("reply", file->capacity > UINT32_MAX ? "w8" : "w", file, read_back,
                          write_bytes, move_to, keep_open, written_size, NULL, NULL, options);
    TIFFOpenOptionsFree(options);
    return tiff;
}

static void describe_array(TIFF *tiff, const struct array *array)
{
    char text[32 + 24 * MAX_RANK] = "{\"shape\": [";
    size_t at = strlen(text);
    for (unsigned axis = 0; axis < array->rank; axis++)
        at += (size_t)snprintf(text + at, sizeof text - at, "%" PRIu64 "%s", array->shape[axis],
                               axis + 1 < array->rank ? ", " : "]}");
    TIFFSetField(tiff, TIFFTAG_IMAGEDESCRIPTION, text);
}

static bool write_page(TIFF *tiff, const struct dtype_traits *type, uint32_t width, uint32_t height,
                       const void *pixels)
{
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, width);
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, height);
    TIFFSetField(tiff, TIFFTAG_ROWSPERSTRIP, height);
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, 8 * type->size);
    TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, 1);
    TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT,
                 type->kind == 'i' ? SAMPLEFORMAT_INT : SAMPLEFORMAT_UINT);
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
    TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    tmsize_t size = (tmsize_t)width * height * type->size;
    return TIFFWriteRawStrip(tiff, 0, (void *)pixels, size) == size && TIFFWriteDirectory(tiff);
}

bool encode_tiff(const struct encoding *encoding, struct body *body)
{
    const struct array *array = encoding->main;
    const struct dtype_traits *type = &dtypes[array->dtype];
    struct memory_file file = {.failure = encoding->arena->failure};
    if (array_size(array) == 0)
        return fail(file.failure, FAILURE_INAPPLICABLE,
                    "output=tiff cannot hold an empty array. Use output=npy or json.");
    uint64_t width = array->shape[array->rank - 1];
    uint64_t height = array->rank > 1 ? array->shape[array->rank - 2] : 1;
    uint64_t pages = array_size(array) / (width * height), page_size = width * height * type->size;
    file.capacity = HEADER_ROOM + pages * (page_size + ROOM_PER_PAGE);
    file.data = arena_alloc(encoding->arena, file.capacity);
    if (!file.data)
        return false;
    TIFF *tiff = open_for_writing(&file);
    bool written = tiff != NULL;
    if (tiff) {
        describe_array(tiff, array);
        for (uint64_t page = 0; written && page < pages; page++)
            written = write_page(tiff, type, (uint32_t)width, (uint32_t)height,
                                 (const uint8_t *)array->data + page * page_size);
        TIFFClose(tiff);
    }
    return written ? body_add(body, file.data, file.size)
                   : fail(file.failure, FAILURE_INTERNAL, "libtiff could not write the reply.");
}
