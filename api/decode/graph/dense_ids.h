// Positions for 32-bit ids that lie close together, from a bitmap and its ranks: no sort, no hash.
#pragma once

#include "api/decode/graph/id_set.h"

// Replaces the ids in `ends` by positions among those of both lists, and fills in `ids`.
// It does nothing, and leaves `done` false, if the bitmap would outweigh the lists.
// On false, arena->failure says why.
bool rank_dense_ids(struct decoding *decoding, struct id_list *ends, const struct id_list *loners,
                    struct vertex_ids *ids, bool *done);
