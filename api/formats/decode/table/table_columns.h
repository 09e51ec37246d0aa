// Picks the columns that hold the ids and the weight, by one set of rules for text and for the
// columns format. Both obey the options, and warn of whatever they have to assume.
// On false, arena->failure says why.
#pragma once

#include "api/formats/decode/graph/graph_builder.h"
#include "api/formats/decode/table/table_header.h"

// Of each end, as many as the builder's `rules.parts`.
struct edge_columns {
    size_t sources[MAX_KEY_PARTS], targets[MAX_KEY_PARTS];
    size_t weight; // if `rules.weighs`
};

// Sets those two rules.
bool pick_columns(struct graph_builder *builder, const struct table_sample *sample,
                  const struct table_header *header, struct edge_columns *columns);
// For a list of vertices. Sets `sources` alone.
bool pick_list_columns(const struct graph_builder *builder, const struct table_sample *sample,
                       const struct table_header *header, struct edge_columns *columns);

// A column's name in quotes, or else its position.
struct column_label {
    char text[64];
};
struct column_label column_label(const struct table_header *header, size_t column);
