#ifndef SHADERS_ADAPTIVE_ARGS_H
#define SHADERS_ADAPTIVE_ARGS_H
#include "shaders/search/args.h"

// The kinds of step; pipelines/algorithms/tuned/adaptive.c says what each does.
#define STEP_NONE 0U
#define STEP_SEED 1U
#define STEP_PUSH 2U
#define STEP_ASYNC 3U
#define STEP_SNAPSHOT 4U
#define STEP_PULL 5U
#define STEP_GATHER 6U
#define STEP_DONE 7U

#define MAX_SMALL_DEGREE 32U // a vertex with more edges is queued as chunks of them
#define TEAM_SIZE 32U        // invocations that share a chunk
#define SWEEP_BLOCK 1024U    // vertices for a workgroup, in the steps that visit them all

struct frontier_size {
    uint32_t vertices, chunks; // in the two queues
    uint32_t found, edges;     // all its vertices, and their edges
};

// Starts as zeros. Only the planner writes it, but for `next` and the steps' three reports.
struct search_state {
    uint32_t dispatch[3];
    uint32_t step;
    uint32_t level; // the frontier's distance; every distance up to it is final
    uint32_t side;  // which queues and bitmap hold the frontier
    STRUCT(frontier_size) now;
    STRUCT(frontier_size) next;
    uint32_t async_end, async_share; // the level to reach, and a workgroup's first vertices
    uint32_t async_broke_at;         // the first level that a workgroup could not expand
    uint32_t async_reached;          // the last level that any expanded, plus one
    uint32_t pull_gave_up;
    uint32_t async_length, async_pause, async_resumes_at;
};

#ifdef VULKAN
// clang-format off
layout(buffer_reference, std430, buffer_reference_align = 4) buffer State { search_state of; };
// clang-format on
#else
typedef gpu_address State;
#endif

struct adaptive_args {
    STRUCT(grid) lattice;
    State state;
    Words distances;
    Words even_vertices, odd_vertices; // the first comes with the sources
    Pairs chunks;                      // both sides, of chunk_capacity each
    Words bitmaps;                     // a graph's two sides of visited vertices
    Words out_offsets, out_neighbours, in_offsets, in_neighbours;
    uint32_t vertex_count, chunk_capacity;
};

struct plan_args {
    State state;
    Words distances;
    uint32_t vertex_count, source_count, max_depth, target;
    uint32_t pull_above;                  // edges in the frontier
    uint32_t push_below;                  // vertices in the frontier
    uint32_t async_share;                 // vertices that each workgroup starts with
    uint32_t async_below;                 // vertices in the frontier
    uint32_t max_async, max_shared_async; // levels, for one workgroup and for several
};

#endif
