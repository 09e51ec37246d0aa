// What the name of a column in an edge table says about it. Case and punctuation do not count.
#pragma once

#include "api/formats/decode/text/text.h"

// Bits, so that they make sets.
enum column_role {
    COLUMN_OTHER = 1,
    COLUMN_SOURCE = 2,
    COLUMN_TARGET = 4,
    COLUMN_ID = 8,       // some end of an edge: "id1", "u", "node_b"
    COLUMN_INDEX = 16,   // the row numbers that pandas and R write
    COLUMN_MEASURE = 32, // may serve as the weight: "score", "edge_weight"
    COLUMN_WEIGHT = 64,
    COLUMN_THING = 128,  // a usual kind of vertex: "email", "gene"
    COLUMN_DETAIL = 256, // tells about an edge: "timestamp", "label"
    ANY_END = COLUMN_SOURCE | COLUMN_TARGET | COLUMN_ID,
    ANY_VERTEX = ANY_END | COLUMN_THING,
};

enum column_role column_role(struct span name);

// Whether they differ only by their sides, as "gene1" and "gene2" or "left_id" and "right_id" do.
bool names_are_a_pair(struct span first, struct span second);

// Whether they are usual names for the two ends of one relation, as "sender" and "recipient" are.
bool names_go_together(struct span first, struct span second);

// Whether the name has this word in it, in either case.
bool name_mentions(struct span name, const char *word);
