// Finds where an edge table's rows start: after any title, and after a header if it has one.
#pragma once

#include "api/decode/table/table.h"

struct table_header {
    size_t first_row; // of edges, in the sample
    bool named;       // `names` holds the columns' names
    bool is_row;      // they come from a row, rather than from a comment above the table
    struct table_row names;
};

// Obeys header= and columns=, and warns of whatever it has to assume.
void find_header(struct decoding *decoding, const struct table_sample *sample,
                 struct table_header *header);

// The column that one part of columns= means: a position, or else one of `names`, which may be
// NULL. MAX_COLUMNS if there is none.
size_t find_column(const struct table_row *names, const char *wanted);

// Whether the sample has a number in this column from `first_row` on, and otherwise only blanks.
bool column_is_numeric(const struct table_sample *sample, size_t first_row, size_t column);
// Whether it has two rows or more that count up by one, from 0 or 1.
bool column_counts_rows(const struct table_sample *sample, size_t first_row, size_t column);
