// A sparse matrix may store an entry more than once, and its value is then their sum.
#pragma once

#include "api/formats/decode/graph/graph_builder.h"

enum symmetry {
    MATRIX_GENERAL,
    MATRIX_SYMMETRIC, // an entry also stands for the one across the diagonal
    MATRIX_SKEW,      // and there for its negative, so it weighs its absolute value
};

// Gives every stored entry the value of the matrix at its place, as scipy sums it. For a builder of
// declared vertices, once all is added. On false, arena->failure says why.
bool sum_repeated_entries(struct graph_builder *builder, enum symmetry symmetry);
