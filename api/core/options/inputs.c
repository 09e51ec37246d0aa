#include "api/core/options/inputs.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "api/core/options/option_table.h"

const struct part_row part_table[PART_COUNT] = {
    [PART_INTENSITY] = {"intensity", ON_LABEL | FOR_IMAGES, "intensity",
                        "A second image, whose intensities are measured."},
    [PART_REFERENCE] = {"reference", ON_LABEL | FOR_IMAGES, "reference",
                        "A label image to compare with, for the field `overlaps`."},
    [PART_VERTICES] = {"vertices", ON_LABEL | ON_BFS | ON_PUT | ON_REMOVE | FOR_GRAPHS, "vertices",
                       "A list of vertices, which need have no edge."},
    [PART_SOURCE] = {"source", ON_BFS | FOR_IMAGES | FOR_GRAPHS, "source-file",
                     "A list or a mask of sources."},
    [PART_TARGET] = {"target", ON_BFS | FOR_IMAGES | FOR_GRAPHS, "target-file",
                     "A list or a mask of targets."},
    [PART_AVOID] = {"avoid", ON_BFS | FOR_IMAGES | FOR_GRAPHS, "avoid-file",
                    "A list or a mask of places that the search may not enter."},
};

bool blame_part(struct failure *failure, enum part part)
{
    struct failure found = *failure;
    *failure = (struct failure){0};
    return failure_caused(failure, found.kind, found.cause, "In the part `%s`: %s", part_name(part),
                          found.detail);
}

struct raster_shape_text raster_shape_text(const struct raster *raster)
{
    struct raster_shape_text out = {"("};
    size_t used = 1;
    for (unsigned axis = 0; axis < raster->rank; axis++)
        used += (size_t)snprintf(out.text + used, sizeof out.text - used, "%s%" PRIu32,
                                 axis ? ", " : "", raster->shape[axis]);
    out.text[used] = ')';
    return out;
}

bool rasters_have_one_shape(const struct raster *a, const struct raster *b)
{
    return a->rank == b->rank && memcmp(a->shape, b->shape, a->rank * sizeof *a->shape) == 0;
}
