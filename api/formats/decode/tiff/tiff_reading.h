// What tiff.c finds out about a file, for tiff_pixels.c to decode it by.
// On false, arena->failure says why.
#pragma once

#include "api/formats/decode/tiff/tiff_file.h"
#include "api/formats/decode/tiff/tiff_layout.h"

struct listed_page {
    struct page_place place;
    struct page_place mask; // its transparency mask; at offset 0 if it has none
};

struct tiff_reading {
    struct bytes body;
    struct tiff_contents contents;
    struct tiff_layout layout;
    struct listed_page *pages;
    uint64_t only_page_offset; // of its pixels

    // Of the chosen planes.
    struct tiff_page first;
    uint64_t *plain_offsets; // of each one's pixels, or 0 if they have to be decoded
    bool in_one_piece;       // those follow one another, and are shown alike
    bool has_alpha, has_no_data, is_lossy, is_map;
    unsigned mask_bits; // 0 if none has a mask
    uint16_t orientation;
    uint64_t tag_bytes, pixel_memory; // what libtiff needs, for tiff_open
};

static inline const struct listed_page *tiff_page_of_plane(const struct tiff_reading *reading,
                                                           size_t index)
{
    const struct tiff_layout *layout = &reading->layout;
    return &reading
                ->pages[layout->past_only_page ? 0
                                               : layout->planes[index] / layout->planes_per_page];
}

// How many of the raster's pixels a page's row holds.
size_t tiff_row_width(const struct tiff_reading *reading);

// Changes the current page's form to how the description would have it read. `in_file_order` is for
// samples that have not been through libtiff.
bool tiff_choose_form(const struct tiff_reading *reading, struct tiff_file *file,
                      bool in_file_order, struct sample_form *form);

// Fills a picture that has been started, from the chosen planes or from their masks.
bool tiff_read_planes(const struct tiff_reading *reading, const struct picture *picture,
                      bool of_masks);
