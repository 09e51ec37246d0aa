// How a TIFF's pages make an image or a volume. ImageJ, OME and tifffile each say so in the first
// page's description; without one, the pages are slices. Needs no libtiff.
#pragma once

#include "api/formats/decode/decode.h"
#include "api/formats/decode/tiff/tiff_geometry.h"

struct tiff_contents {
    const char *description; // never NULL
    uint64_t page_count;     // thumbnails left out
    bool pages_alike;
    // How many pages' pixels could follow the only page's own, as in a very large ImageJ stack.
    uint64_t room_for_pages;
    // Of the first page.
    uint64_t width, height, samples;
    bool planar;
    bool displayable; // its samples make a colour, or a grey and its alpha
    struct tiff_resolution resolution;
};

// One index along an axis, whose items are `stride` apart.
struct axis_pick {
    uint64_t stride, length, index;
};

struct tiff_layout {
    // The planes to read, in order. A plane is a page, or one planar sample of it.
    uint32_t *planes;
    size_t plane_count;
    unsigned planes_per_page;
    bool past_only_page; // they lie after the only page's pixels

    unsigned rank;
    uint64_t shape[MAX_RANK];
    bool shape_is_whole;     // otherwise the pages' height and width come after it
    struct axis_pick within; // to be applied to the planes' pixels, if its length is not 0

    bool stored_values;      // rather than those displayed
    bool samples_are_pixels; // rather than channels
    bool channel_taken;
    bool alpha_is_plane; // its writer only guessed that a sample is alpha
    bool by_imagej;
    bool first_is_time;
    struct geometry geometry; // of z, y and x
    struct calibration calibration;
};

// Applies `channel`, `frame` and `batch`. On false, arena->failure says why.
bool plan_tiff_layout(struct decoding *decoding, const struct tiff_contents *contents,
                      struct tiff_layout *layout);
