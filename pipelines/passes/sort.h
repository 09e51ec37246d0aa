// A stable radix sort, in which no workgroup waits for another.
#pragma once

#include "pipelines/gpu/run.h"

// Unsigned keys of one or two words, the lower first, and a word that travels with each.
struct sortable {
    gpu_address keys;
    gpu_address values; // 0 for none
    uint32_t key_words;
    uint32_t count;

    // Start as 0. The first sort allocates them, and later ones, of no more keys, use them again.
    gpu_address spare_keys, spare_values, counts;
};

// Sorts by bits `first_bit` up to `end_bit` of the keys, eight in a pass of three dispatches, and
// with no round trip. Each pass swaps `keys` and `values` with their spares.
void radix_sort(struct gpu_run *run, struct sortable *items, unsigned first_bit, unsigned end_bit);

// How many bits hold every number up to `most`.
static inline unsigned bit_length(uint32_t most)
{
    return most ? 32 - (unsigned)__builtin_clz(most) : 0;
}
