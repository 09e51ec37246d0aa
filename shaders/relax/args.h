#ifndef SHADERS_RELAX_ARGS_H
#define SHADERS_RELAX_ARGS_H
#include "shaders/search/args.h"

// A link is a pair: where it leads, and in how many steps. It leads to another link, or with this
// bit set to the junction at the corridor's end.
#define LINK_ENDS 0x80000000U
#define TILE_SIDE 64U

struct relax_state {
    uint32_t dispatch[3];
    uint32_t count, next_count;   // in the two queues
    uint32_t side;                // which queue is read
    uint32_t share, rounds;       // a workgroup's first items, and how often it may go on
    uint32_t limit;               // no greater distance is wanted
    uint32_t may_leap, leapt_far; // in this step
    uint32_t steps;
    uint32_t unreached; // foreground pixels
    uint32_t last_jump; // the last that left a link short of its corridor's end
};

#ifdef VULKAN
// clang-format off
layout(buffer_reference, std430, buffer_reference_align = 4) buffer RelaxState { relax_state of; };
// clang-format on
#else
typedef gpu_address RelaxState;
#endif

struct relax_args {
    STRUCT(grid) lattice;
    RelaxState state;
    Words distances;
    Words corridors, ranks; // a bit for each pixel, and how many are set before each word
    Pairs links;            // two for each corridor pixel, one each way
    Words even_queue, odd_queue;
    Words queued; // a bit for each pixel, for each of the queues
    uint32_t pixel_count, level, target, max_depth;
    uint32_t by_tiles; // rather than by junctions
};

struct jump_args {
    Pairs links, jumped;
    RelaxState state;
    uint32_t number;
};

#endif
