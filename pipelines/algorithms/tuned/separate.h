// Separate searches of one graph or image, run together in batches.
#pragma once

#include "pipelines/passes/passes.h"

enum { MAX_BATCH_SIZE = 1024 };

struct separate_searches {
    // Given. An image has a grid, and a graph has rows: `in` only for paths.
    struct grid grid;
    struct csr out, in;
    uint32_t vertex_count, max_depth;
    struct place_list sources, targets; // no target, one for all, or one for each source
    bool with_visits, with_paths;

    // Set by separate_prepare. The columns have a word for each search.
    uint32_t batch_size;
    gpu_address reached, depths, distances;
    struct separate_memory {
        uint32_t words, team, visit_capacity;
        gpu_address state, seen, settled, fresh, touched_bits, touched, chunks;
        gpu_address visits, vertex_distances, path_starts;
    } memory;

    uint64_t iterations;
    uint32_t bad_source; // one more than a source that is background, and 0 if none is
};

// The searches from `first`. Each call below serves the batch that was run last.
struct batch {
    uint32_t first, count;
};

void separate_prepare(struct gpu_run *run, struct separate_searches *searches);
// Fills the batch's rows of the columns.
void separate_run(struct gpu_run *run, struct separate_searches *searches, struct batch batch);
// `count` is the sum of the batch's `reached`. The caller takes over the list's memory.
struct visits separate_visits(struct gpu_run *run, struct separate_searches *searches,
                              struct batch batch, uint32_t count);
// The paths one after another, with this many steps in all.
gpu_address separate_paths(struct gpu_run *run, const struct separate_searches *searches,
                           struct batch batch, uint32_t steps);
