// Picks the columns that hold the ids, the links and the weight, by one set of rules for text, JSON
// and typed columns. It obeys the options, and refuses what has two readings.
// On false, arena->failure says why.
#pragma once

#include "api/formats/decode/graph/graph_builder.h"
#include "api/formats/decode/table/table_header.h"

struct picked_columns {
    size_t cells[MAX_CELLS]; // in the order of the builder's rows
    size_t weight;           // if its rules weigh
    bool has_direction;
    size_t direction; // which says "Directed" or "Undirected", as Gephi's does
};

// For edges, or with link_by for records; or for a builder whose rows are vertices. It sets the
// builder's rules to suit.
bool pick_columns(struct graph_builder *builder, const struct table_sample *sample,
                  const struct table_header *header, struct picked_columns *columns);

// A column's name in quotes, or else its position.
struct column_label {
    char text[64];
};
struct column_label column_label(const struct table_header *header, size_t column);
