// Sorts texts by their bytes, exactly.
#pragma once

#include "pipelines/passes/id_slots.h"

// `order` comes with each slot in its own place, and leaves with them by ascending text. `firsts`
// gets 1 for the first place of each distinct text, and 0 for the others.
void order_texts(struct gpu_run *run, const struct gathered_ids *ids, gpu_address order,
                 gpu_address firsts);
