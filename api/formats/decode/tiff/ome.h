// What OME-XML says of the first image in a TIFF file.
#pragma once

#include "api/formats/decode/decode.h"

enum { OME_AXES = 3 }; // Z, C and T, which count planes

// A TiffData element: `count` planes from `first` on lie on as many pages from `page` on.
struct ome_placement {
    uint64_t first[OME_AXES], page, count;
};

struct ome_image {
    bool found;
    char letters[OME_AXES]; // slowest first, as are `lengths` and `first`
    uint64_t lengths[OME_AXES];
    struct geometry geometry; // of z, y and x
    struct ome_placement *placements;
    size_t placement_count;
};

// Any other description leaves `found` false. On false, arena->failure says why.
bool parse_ome(struct decoding *decoding, const char *description, struct ome_image *image);
