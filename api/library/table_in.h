// A caller's Arrow table as columns for the readers. Numbers and plain text stay where they lie.
#pragma once

#include "api/formats/decode/decode.h"
#include "api/library/arrow.h"

struct table_batch {
    const struct ArrowSchema *schema;
    const struct ArrowArray *rows;
    struct table_batch *next;
};

// On NULL, arena->failure says why.
const struct columns_file *table_from_arrow(const struct table_batch *batches, struct arena *arena);
