// Brings columns of ids to the device, in one form whatever their types.
#pragma once

#include "pipelines/passes/graph.h"
#include "shaders/ids/args.h"

struct gathered_ids {
    struct slot_ids slots;
    uint32_t count;
    bool is_text;
    gpu_address summary; // of integers
    uint64_t text_bytes;
    bool has_long_text; // beyond FEW_IDS_LONGEST. Only looked for among FEW_IDS
};

// The columns are all of integers or all of text. `slots.low` is allocated in `persistent`, which
// may be NULL, and is all there is for columns that hold positions.
struct gathered_ids gather_ids(struct gpu_run *run, const struct graph_columns *columns,
                               struct gpu_persistent *persistent);
