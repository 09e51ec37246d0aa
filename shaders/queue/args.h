#ifndef SHADERS_QUEUE_ARGS_H
#define SHADERS_QUEUE_ARGS_H
#include "shaders/common/types.h"

#define QUEUE_GROUP_SIZE 256U
#define HUB_DEGREE 128U // a vertex with more neighbours is a hub
#define HUB_PIECE 2048U // edges of a hub that go to one workgroup at a time

// The phases of a level. Specialisation constant 0 is one of them, or all.
#define PHASE_EXPAND 0U
#define PHASE_HUBS 1U
#define PHASE_ADVANCE 2U
#define PHASE_ALL 3U

// The words of `state`. The host clears the first two before each dispatch of many levels.
#define QUEUE_POLL 0
#define QUEUE_BARRIER 1
#define QUEUE_LEVEL 2
#define QUEUE_FRONTIER_SIZE 3
#define QUEUE_NEXT_SIZE 4
#define QUEUE_PIECE_COUNT 5
#define QUEUE_FOUND_TARGET 6
#define QUEUE_RESUME_PHASE 7 // after a wait ran out, the first phase not done
#define QUEUE_STATE_WORDS 8

// The barrier's word counts arrivals, and has this added when a wait runs out.
#define BARRIER_BROKEN 0x10000000U

struct queue_args {
    Words offsets, neighbours, distances;
    LiveWords visited;
    LiveWords queues; // the frontiers of even and odd levels, with room for every vertex in each
    LiveWords pieces; // the hub queue: pairs of a first edge and an end
    LiveWords state;
    uint32_t vertex_count, max_depth, target;
    // A dispatch of many levels goes on while the frontier's size is within these.
    uint32_t least_frontier, most_frontier;
};

#endif
