// What every reader is given. A reader turns bytes, or a caller's array or table, into an input.
// It needs no device, reports to arena->failure, and allocates only from the arena.
#pragma once

#include "api/core/common/limits.h"
#include "api/core/common/warnings.h"
#include "api/core/options/inputs.h"

struct columns_file;
struct stored_array;

struct bytes {
    const uint8_t *data;
    size_t size;
};

// An input as its caller gave it: a file, an array or a table. It is never written to.
struct source {
    struct bytes file;
    const struct stored_array *array;
    const struct stored_array *mask; // of the array's pixels that hold no data, or NULL
    const struct columns_file *table;
};

static inline bool source_is_given(const struct source *source)
{
    return source->file.data || source->array || source->table;
}

struct decoding {
    struct arena *arena;
    const struct limits *limits;
    struct options *options; // a JSON body adds to them
    struct warnings *warnings;
    const char *content_type, *content_encoding; // of the main file, as in MIME; or NULL
    bool keeps_weights; // the graph stays resident, so its weights are wanted without min_weight
    // Readers add the OPTION_BIT of each option FOR_READERS that applies to this input. One that
    // was given and is not here is refused.
    uint64_t options_used;

    struct source main, parts[PART_COUNT]; // decode_main unpacks their files
};

// Sets an option from a JSON body's top-level key and the unparsed text of its value.
bool options_set_json(struct options *options, struct arena *arena, const char *name,
                      const char *json, size_t json_size);
