// What OME-XML says of its images, and of the pages that hold their planes.
#pragma once

#include "pipelines/values/arena.h"
#include "pipelines/values/raster.h"

enum { OME_AXES = 3 }; // Z, C and T, which count planes

// A TiffData element: `count` planes from `first` on lie on as many pages from `page` on.
struct ome_placement {
    uint64_t first[OME_AXES], page, count;
    uint64_t file; // a hash of the UUID of the file that has those pages, or 0 for this one
};

// A Pixels element.
struct ome_entry {
    char letters[OME_AXES]; // slowest first, as are `lengths` and `first`
    uint64_t lengths[OME_AXES];
    uint64_t samples;         // for each pixel of a page; 0 if it is not stated
    struct geometry geometry; // of z, y and x
    size_t first_placement, placement_count;
};

struct ome_document {
    uint64_t file; // a hash of this file's UUID, or 0
    struct ome_entry *entries;
    struct ome_placement *placements;
    size_t entry_count, placement_count;
    bool damaged;
};

// On false, arena->failure says why.
bool parse_ome(struct arena *arena, const char *text, struct ome_document *document);
