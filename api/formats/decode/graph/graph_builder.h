// Gathers ids and weights as columns, for every reader of graphs; the device then numbers them.
// It applies num_vertices, ids, bipartite and directed, marks them used, and keeps to the limits.
// On false, arena->failure says why. Its memory is the arena's, so there is nothing to destroy.
#pragma once

#include <math.h>

#include "api/core/common/keys.h"
#include "api/formats/decode/graph/id_list.h"

// Refuses a graph of more edges than the operator allows.
bool check_edge_count(struct decoding *decoding, uint64_t count);

// How ids and weights are read. A reader may change these before it adds anything.
struct graph_rules {
    const char *place_unit;  // for errors: "line" and a `place` of 7 give "line 7"
    unsigned parts;          // of each id: more than 1 makes it a key
    uint32_t text_parts;     // a bit for each part that is not read as an integer
    bool bipartite;          // ids are keys that start with their side, unless `declared`
    bool is_matrix;          // as in struct graph
    bool weighs;             // weights are kept
    enum dtype weight_dtype; // in which the caller has them

    bool declared;             // ids run from `first`, and are kept as positions
    uint64_t first, counts[2]; // of sources and of targets: the same vertices, unless `bipartite`
};

// What a part of the keys has held, once it is read as text.
struct part_tally {
    uint64_t integers, others;
    char first_other[24];
};

struct graph_builder {
    struct decoding *decoding;
    struct graph_rules rules;
    bool implies_vertices; // as in struct graph_columns
    uint64_t place;        // where the reader is. It keeps this current

    // The rest is the builder's own.
    struct progress progress;
    struct id_list ends, loners; // of the open chunks. A loner is a vertex that may have no edge
    struct growing weights, chunks;
    uint64_t edge_count;         // in `chunks`
    uint32_t found_text;         // a bit for each part that turned out to be no integer
    bool has_negative, has_huge; // an id below 0; an id of 2^63 or more
    uint64_t missing_ids, partial_keys;
    const char *null_word; // the first among the keys' parts
    struct part_tally tallies[MAX_KEY_PARTS];
    uint32_t additions;
};

bool graph_builder_start(struct graph_builder *builder, struct decoding *decoding,
                         const char *place_unit);
// For formats that give a count: the vertices are `count` ids from `first`.
bool graph_builder_declare(struct graph_builder *builder, uint64_t first, uint64_t count);
// Likewise. With bipartite=true, the columns' vertices come after the rows'.
bool graph_builder_declare_matrix(struct graph_builder *builder, uint64_t first, uint64_t rows,
                                  uint64_t columns);
// Saves copies when about this many more edges will come. A wrong guess costs little.
void graph_builder_expect(struct graph_builder *builder, uint64_t edge_count);

// A reader that has weights calls this, which marks min_weight used and sets `rules.weighs`.
bool graph_builder_wants_weights(struct graph_builder *builder);
// For a weight that is absent or unreadable. True if no option needs them, so that all are dropped.
bool graph_builder_forgoes_weights(struct graph_builder *builder);

// Whether each id is one integer, so that graph_builder_add may be called.
static inline bool graph_builder_takes_integers(const struct graph_builder *builder)
{
    const struct graph_rules *rules = &builder->rules;
    return rules->declared || (rules->parts == 1 && !rules->bipartite && !rules->text_parts);
}

bool graph_builder_add(struct graph_builder *builder, int64_t source, int64_t target,
                       double weight);

// For ids as text, which are integers only if all are. It calls `add_all`, and again from the start
// if an id turns out to be a string. `add_all` must return false as soon as an add does.
bool graph_builder_read(struct graph_builder *builder,
                        bool (*add_all)(struct graph_builder *, void *context), void *context);
// These are for use within graph_builder_read. Each id is `rules.parts` spans, and is no vertex if
// one of them is empty. An edge with such an end adds just its other end.
bool graph_builder_add_text(struct graph_builder *builder, const struct span *source,
                            const struct span *target, double weight);
bool graph_builder_add_vertex(struct graph_builder *builder, const struct span *id);

// Adds ids that stay where they lie. Not for keys or declared vertices.
bool graph_builder_add_chunk(struct graph_builder *builder, struct edge_chunk chunk);
// Moves what `other` holds to the end of `builder`, whose arena must own it by now.
bool graph_builder_absorb(struct graph_builder *builder, struct graph_builder *other);
// Frees what it holds, and keeps its rules.
void graph_builder_clear(struct graph_builder *builder);
// Gives all that has been added, in order.
bool graph_builder_columns(struct graph_builder *builder, struct graph_columns *columns);

// Fills in all of `input` but its `format`. `directed` is the format's default.
bool graph_builder_finish(struct graph_builder *builder, bool directed, struct input *input);
