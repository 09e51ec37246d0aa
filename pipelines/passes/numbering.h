// Prefix sums, and the consecutive labels that they give to a forest's roots.
#pragma once

#include "pipelines/passes/run_planes.h"

struct labelling {
    bool count_only;    // given: nobody will read `labels`, so they may be left out
    gpu_address labels; // int32 for each pixel or vertex, in the final numbering
    gpu_address count;  // one word
    // An image's algorithm may give `runs` in place of `labels`. It is told whether they are
    // wanted.
    bool runs_wanted;
    struct label_runs runs;
    uint64_t iterations;
};

enum forest_kind { FOREST_OF_GRAPH, FOREST_OF_IMAGE };

// Numbers a forest's trees in the order of their roots, a graph's from 0 and an image's from 1.
// That is scipy's numbering if each root is its tree's smallest element. Trees may be deep. An
// element whose parent is `count` or more is background, and gets 0.
void number_forest(struct gpu_run *run, gpu_address parents, uint32_t count, enum forest_kind kind,
                   struct labelling *out);

// For an algorithm that marks its own roots, a bit each: counts them into `total`, and returns
// what shaders/numbering/rank.glsl reads.
struct root_ranks rank_roots(struct gpu_run *run, gpu_address roots, uint32_t word_count,
                             gpu_address total);
// The same for words of only PACKED_ROOTS bits, into which it packs the sums.
struct root_ranks rank_packed_roots(struct gpu_run *run, gpu_address roots, uint32_t word_count,
                                    gpu_address total);

// Exclusive sums in place. There must be room for the total, which follows the last.
void prefix_sum_in_place(struct gpu_run *run, gpu_address values, uint32_t count);
