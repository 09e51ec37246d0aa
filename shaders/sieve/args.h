#ifndef SHADERS_SIEVE_ARGS_H
#define SHADERS_SIEVE_ARGS_H
#include "shaders/components/args.h"
#include "shaders/measure/args.h"

#define WAS_KEPT 0x80000000U // is added to a component's size to give its rank as a neighbour

// Components are those from before the filters. A link is the component that one follows, from 0,
// and the heir that is known so far: a label of those that were kept, 0 for the background, or
// KEEPS_ITS_VALUE.
struct sieve_args {
    Words found, kept; // a label for each pixel, from before the filters and after
    Words records;     // short ones
    Words ranks, best; // each component's own rank, and its neighbours' highest
    Words meetings;    // the first pixel at which it meets a neighbour of that rank
    Words links, next_links;
    Words allowed; // a flat plane of the pixels that hold data, or 0 for all
    STRUCT(pixel_grid) grid;
    uint32_t periodic, has_background;
};

#endif
