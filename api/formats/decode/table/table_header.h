// Finds where a table's rows start: after any title, and after a header if it has one.
// On false, arena->failure says why.
#pragma once

#include "api/formats/decode/table/asked_columns.h"

enum { MOST_TITLE_ROWS = 12 };

struct table_header {
    size_t first_row; // of data, in the sample
    bool named;       // `names` holds the columns' names
    bool is_row;      // they come from a row, rather than from a comment above the table
    struct table_row names;
};

// For edges or records. It obeys the options, and refuses what has two readings. It also settles
// which lines that start like comments are rows, and so may change the sample.
bool find_header(struct decoding *decoding, struct table_sample *sample,
                 struct table_header *header);

// For a list of ids. `edges` are those that the list adds vertices to, or NULL.
bool find_list_header(struct decoding *decoding, const struct table_sample *sample,
                      const struct graph_columns *edges, struct table_header *header);

// The sample and the header of JSON Lines, or of a JSON list of objects. The sample refers to
// `header`.
struct table_sample *sample_json_rows(struct decoding *decoding, struct span text,
                                      struct table_header *header);
