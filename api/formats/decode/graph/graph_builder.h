// Gathers ids and weights as columns, for every reader of graphs; the device then numbers them.
// It applies num_vertices, ids, bipartite and directed, marks them used, and keeps to the limits.
// On false, arena->failure says why. Its memory is the arena's, so there is nothing to destroy.
#pragma once

#include <math.h>

#include "api/core/common/keys.h"
#include "api/formats/decode/graph/cells.h"

// Refuses a graph of more edges than the operator allows.
bool check_edge_count(struct decoding *decoding, uint64_t count);

// What a row of cells stands for.
enum row_kind {
    ROW_EDGE,   // the parts of its source, and then those of its target
    ROW_VERTEX, // the parts of one id
    ROW_RECORD, // its id, unless `parts` is 0, and then its values
};

// How ids and weights are read. A reader may change these before it adds anything.
struct graph_rules {
    const char *place_unit; // for errors: "line" and a `place` of 7 give "line 7"
    enum row_kind rows;
    unsigned parts; // of each id: more than 1 makes it a key
    struct cell_rules cells;
    bool bipartite;          // ids are keys that start with their side, unless `declared`
    bool is_matrix;          // as in struct graph
    bool weighs;             // weights are kept
    enum dtype weight_dtype; // in which the caller has them
    bool parses_weights;     // from the text of a table or of JSON

    bool declared;             // ids run from `first`, and are kept as positions
    uint64_t first, counts[2]; // of sources and of targets: the same vertices, unless `bipartite`

    unsigned value_count;  // of each record
    const uint64_t *links; // as in struct record_links
    size_t link_count;
};

// A column of the values that link records. A missing one has a placeholder.
struct value_list {
    struct id_list values;
    struct growing absent;
};

// A cell, once it is known what it means.
struct id_part {
    enum cell_verdict verdict;
    struct span text;
    struct integer_id integer;
};

struct graph_builder {
    struct decoding *decoding;
    struct graph_rules rules;
    bool implies_vertices; // as in struct graph_columns
    uint64_t place;        // where the reader is. It keeps this current
    struct cell_tally tally;
    struct id_traits traits; // any that the reader knows, once all is added
    uint64_t missing_ids, partial_keys;

    // The rest is the builder's own.
    struct progress progress;    // its rows are edges, or records
    struct id_list ends, loners; // of the open chunks. A loner is a vertex that may have no edge
    struct value_list values[MAX_CELLS];
    struct id_part row[MAX_CELLS]; // that is being added
    struct growing weights, chunks;
    uint64_t edge_count, record_count; // in `chunks`
    uint32_t additions;
};

// With the rules that the options give for cells, and no others.
void graph_builder_start_list(struct graph_builder *builder, struct decoding *decoding,
                              unsigned parts);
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

static inline unsigned cells_in_row(const struct graph_rules *rules)
{
    return rules->parts * (rules->rows == ROW_EDGE ? 2 : 1) + rules->value_count;
}

// Whether an edge between two integers may go to graph_builder_add, with no look at them.
static inline bool graph_builder_takes_integers(const struct graph_builder *builder)
{
    const struct graph_rules *rules = &builder->rules;
    return rules->rows == ROW_EDGE && rules->cells.missing.count == 0 &&
           (rules->declared || (rules->parts == 1 && !rules->bipartite && !rules->cells.text_ids));
}

// Adds ids that stay where they lie. Not for keys or declared vertices.
bool graph_builder_add_chunk(struct graph_builder *builder, struct edge_chunk chunk);
// Moves what `other` holds to the end of `builder`, whose arena must own it by now.
bool graph_builder_absorb(struct graph_builder *builder, struct graph_builder *other);
// Frees what it holds, and keeps its rules.
void graph_builder_clear(struct graph_builder *builder);
// Refuses what is past a limit, or no longer wanted.
bool graph_builder_check(struct graph_builder *builder);
// Gives all that has been added, in order.
bool graph_builder_columns(struct graph_builder *builder, struct graph_columns *columns);

// Fills in all of `input` but its `format`. `directed` is what the format or the file declares.
bool graph_builder_finish(struct graph_builder *builder, bool directed, struct input *input);

// These are in graph_rows.c.

bool graph_builder_add(struct graph_builder *builder, int64_t source, int64_t target,
                       double weight);

// For ids as cells. It calls `add_all`, and again from the start if a column proves to be text or
// to have another decimal mark. `add_all` must return false as soon as an add does.
bool graph_builder_read(struct graph_builder *builder,
                        bool (*add_all)(struct graph_builder *, void *context), void *context);
// These are for use within graph_builder_read. An id is no vertex if one of its parts is missing,
// and an edge with such an end adds just its other end.
bool graph_builder_add_row(struct graph_builder *builder, const struct cell *cells, double weight);
// An id beside the edges, whatever the rules' rows are.
bool graph_builder_add_vertex(struct graph_builder *builder, const struct cell *id);
// An edge between two integers that have been written out.
bool graph_builder_add_text(struct graph_builder *builder, const struct span *source,
                            const struct span *target, double weight);
