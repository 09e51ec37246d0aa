// Turns the caller's ids into positions, for every reader of graphs. It applies the options
// num_vertices, ids, directed and min_weight, marks them used, and keeps to the limits.
// On false, arena->failure says why. Its memory is the arena's, so there is nothing to destroy.
#pragma once

#include <math.h>

#include "api/decode/graph/id_set.h"

// Edges as a binary array of any integer type: little-endian, at any alignment.
struct id_array {
    const void *data;
    enum dtype dtype;
    bool planar; // all sources and then all targets, rather than pairs
    uint64_t edge_count;
};

// Fills in all of `input` but its `format`. With num_vertices and a 32- or 64-bit type, `input`
// points at the array itself and the device checks its range.
bool graph_from_id_array(struct decoding *decoding, struct id_array array, struct input *input);

// Refuses a graph of more edges than the operator allows.
bool check_edge_count(struct decoding *decoding, uint64_t count);

// How the builder holds an id until the end.
enum id_storage {
    STORE_POSITION, // the count is declared, so its position is known at once
    STORE_SMALL,    // as itself: all so far fit 32 bits, unsigned
    STORE_INTEGER,  // as its handle in `set`
    STORE_STRING,   // likewise
};

struct graph_builder {
    // Where the reader is, for errors: "line" and 7 give "line 7". The reader keeps it current.
    const char *place_unit;
    uint64_t place;

    // The rest is the builder's own.
    struct decoding *decoding;
    enum id_storage storage;
    uint64_t first, vertex_count; // of STORE_POSITION
    struct id_list ends;          // two for each edge
    struct id_list loners;        // vertices that may have no edge
    struct id_set *set;
    bool has_negative, has_huge; // an id below 0; an id of 2^63 or more
    bool needs_strings;
    uint64_t unweighted; // edges left out because their weight is missing or NaN
};

bool graph_builder_start(struct graph_builder *builder, struct decoding *decoding,
                         const char *place_unit);
// For formats that give a count: the vertices are `count` ids from `first`. Call it before any add.
bool graph_builder_declare(struct graph_builder *builder, uint64_t first, uint64_t count);
// Saves copies when about this many edges will come. Bound a header's claim by the body's size.
bool graph_builder_reserve(struct graph_builder *builder, uint64_t edge_count);

// Whether min_weight was given. A reader that has weights calls this, which marks the option used,
// and then leaves out the edges for which graph_builder_keeps is false.
bool graph_builder_wants_weights(struct graph_builder *builder);

static inline bool graph_builder_keeps(struct graph_builder *builder, double weight)
{
    builder->unweighted += isnan(weight) != 0;
    const struct reals *least = &builder->decoding->options->min_weight;
    return weight >= (least->count ? least->values[0] : 0);
}

// Whether ids are still read as integers, so that graph_builder_add may be called.
static inline bool graph_builder_takes_integers(const struct graph_builder *builder)
{
    return builder->storage != STORE_STRING;
}

// Adds an edge between two integer ids.
bool graph_builder_add(struct graph_builder *builder, int64_t source, int64_t target);

// For ids as text, which are integers only if all are. It calls `add_all`, and again from the start
// if an id turns out to be a string. `add_all` must return false as soon as an add does.
bool graph_builder_read(struct graph_builder *builder,
                        bool (*add_all)(struct graph_builder *, void *context), void *context);
// Only within graph_builder_read. An empty id is no vertex. Unless both ends are vertices and
// `keep` is set, it adds just the vertices.
bool graph_builder_add_text(struct graph_builder *builder, struct span source, struct span target,
                            bool keep);

// Fills in all of `input` but its `format`. `directed` is the format's default.
bool graph_builder_finish(struct graph_builder *builder, bool directed, struct input *input);
