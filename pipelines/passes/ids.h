// Turns the caller's ids into positions: the place of each among the distinct ones, ascending.
#pragma once

#include "pipelines/passes/id_slots.h"

struct numbered_ids {
    gpu_address positions; // two for each edge, and then one for each listed vertex
    gpu_address count;     // of distinct ids: one word
    uint32_t most;         // at least that count: it, where it was worth a round trip

    bool is_text;
    gpu_address summary;  // of integers
    gpu_address integers; // 64 bits each; may be 0 if they fit a word and have no gap
    gpu_address offsets;  // 64 bits each, into `text`
    gpu_address text;
    uint32_t most_bytes;
};

// The columns are all of integers or all of text. `positions` is allocated in `persistent`, which
// may be NULL. If there are negative integers and ones of 2^63 or more, the result is of no use.
struct numbered_ids number_ids(struct gpu_run *run, const struct graph_columns *columns,
                               struct gpu_persistent *persistent);

// A number for each of the columns' ids, below their count, which is the same just for equal ids.
gpu_address group_ids(struct gpu_run *run, const struct graph_columns *columns);
// Renumbers `groups`, so that two stay together only if they are together in `others` too.
// Both hold `count` numbers below `count`.
void split_groups(struct gpu_run *run, gpu_address groups, gpu_address others, uint32_t count);

// 0, 1, 2 and so on.
gpu_address count_up_to(struct gpu_run *run, uint32_t count);
