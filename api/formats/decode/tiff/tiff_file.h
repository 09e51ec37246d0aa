// A TIFF in memory, opened through libtiff with its messages caught and its memory accounted for.
// On false, arena->failure says why.
#pragma once

#include <tiffio.h>

#include "api/formats/common/tiff_tags.h"
#include "api/formats/decode/picture/picture.h"

// Start one as {.decoding = ..., .body = ...}.
struct tiff_file {
    struct decoding *decoding;
    struct bytes body;
    TIFF *tiff;
    uint64_t page;       // for errors; the reader keeps it current
    bool reading_pixels; // libtiff's complaints now mean wrong pixels, not odd tags
    char complaint[160]; // the first since it was last emptied
    // libtiff carries on without a tag that it cannot read, though that may be the palette.
    const char *tag_fault;
    uint64_t at, bytes_read, charged;
};

// What libtiff needs for tags that take this much of the file, and `pixel_memory` for a strip or
// tile.
uint64_t tiff_memory(uint64_t tag_bytes, uint64_t pixel_memory);
// Opens it at its first page, and charges that much. A `pixel_memory` of 0 is for reading tags
// alone.
bool tiff_open(struct tiff_file *file, uint64_t tag_bytes, uint64_t pixel_memory);
void tiff_close(struct tiff_file *file);
// Fails with libtiff's complaint, or with `otherwise` if it made none.
bool tiff_refuse(struct tiff_file *file, const char *otherwise);

struct tiff_page {
    uint32_t width, height;
    uint32_t block_width, block_height; // of a strip or a tile
    uint16_t compression;
    bool tiled, has_palette;
    bool needs_rendering;    // CMYK, YCbCr or Lab, which libtiff turns into RGB
    unsigned stored_samples; // for each pixel, before any rendering
    struct sample_form form;
};

struct page_place {
    uint64_t offset, number;
};

// Makes a page the current one, and describes it.
bool tiff_go_to_page(struct tiff_file *file, struct page_place place, struct tiff_page *page);
// Describes the current page, but for its palette.
bool tiff_describe_page(struct tiff_file *file, struct tiff_page *page);
// If the current page has a palette, gives it to `form`. Free palette.colours[0] from the arena.
bool tiff_read_palette(struct tiff_file *file, struct sample_form *form);
// A tag of the current page that is no part of TIFF itself. Its count is 0 if the page lacks it.
struct kept_tag tiff_foreign_tag(TIFF *tiff, uint16_t number, TIFFDataType type);
