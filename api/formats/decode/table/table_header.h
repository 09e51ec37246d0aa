// Finds where an edge table's rows start: after any title, and after a header if it has one.
#pragma once

#include "api/formats/decode/table/table.h"

enum { MOST_TITLE_ROWS = 12 };

struct table_header {
    size_t first_row; // of edges, in the sample
    bool named;       // `names` holds the columns' names
    bool is_row;      // they come from a row, rather than from a comment above the table
    struct table_row names;
};

#define COLUMN_OPTIONS                                                                             \
    (OPTION_BIT(OPTION_COLUMNS) | OPTION_BIT(OPTION_SOURCE_COLUMNS) |                              \
     OPTION_BIT(OPTION_TARGET_COLUMNS) | OPTION_BIT(OPTION_WEIGHT_COLUMN))

// What those options ask for, whichever of them was used.
struct asked_columns {
    struct names sources, targets; // empty if they are left open
    const char *weight;            // or NULL
};
struct asked_columns asked_columns(const struct options *options);

// Obeys the options, and warns of whatever it has to assume.
void find_header(struct decoding *decoding, const struct table_sample *sample,
                 struct table_header *header);

// By position, or else among `names`, which may be NULL. MAX_COLUMNS if there is none.
size_t find_column(const struct table_row *names, const char *wanted);

// Whether the sample has a number in this column from `first_row` on, and otherwise only blanks.
bool column_is_numeric(const struct table_sample *sample, size_t first_row, size_t column);
// Whether it runs 0, 1, 2, ... from column `first`, as pandas names the columns of an array.
bool row_counts_columns(const struct table_row *row, size_t first);
// Whether the sample has two rows or more that count up by one, from 0 or 1.
bool column_counts_rows(const struct table_sample *sample, size_t first_row, size_t column);
