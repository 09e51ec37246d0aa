// Finds an image among those that an OME-TIFF describes. In a set of files, each describes them
// all.
#pragma once

#include "api/formats/decode/decode.h"
#include "api/formats/decode/tiff/ome_xml.h"

// The part of an image that lies in this file.
struct ome_image {
    char letters[OME_AXES]; // slowest first, as are `lengths`
    uint64_t lengths[OME_AXES];
    uint64_t samples;
    struct geometry geometry; // of z, y and x
    uint32_t *pages;   // of each plane; NULL if the description is not OME's, or is of no use
    const char *fault; // in that last case, what it does
    bool only_slices;  // and whether it lists neither channels nor times
};

// Among several images, `frame` counts through the time points of each in turn. `samples` is that
// of the first page. On false, arena->failure says why.
bool choose_ome_image(struct decoding *decoding, const char *description, uint64_t page_count,
                      uint64_t samples, struct ome_image *image);
