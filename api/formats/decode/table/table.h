// Splits a text table into rows and fields, with quotes as in RFC 4180. Blank lines and comments
// are stepped over. It reports no failure itself, so that a delimiter can be tried and dropped.
#pragma once

#include "api/formats/decode/graph/cells.h"

enum { MAX_COLUMNS = 256 }; // later ones are counted, but cannot be picked

struct table_field {
    struct cell cell; // without its quotes, or the blanks around it
    bool is_escaped;  // it has doubled quotes, or JSON's escapes
    bool is_no_id;    // it is JSON's true or false, a list or an object
};

struct table_row {
    uint64_t line;
    const char *start;
    size_t count; // of fields
    size_t used;  // up to the last that is not empty
    struct table_field fields[MAX_COLUMNS];
};

// When a line such as "#python,#java", which starts like a comment, is a row.
struct marked_rows {
    const char *from;         // none before here is; or NULL, for none at all
    size_t width;             // of a row; or 0 for any
    uint64_t numeric_columns; // a bit for each of the first 64 in which a row has no word
    bool under_header;        // so that a space may follow the mark
};

struct table {
    const char *at, *end;
    const char *limit; // no row starts here or later
    char delimiter;    // ' ' stands for any run of spaces and tabs
    uint64_t line;     // of `at`, from 1
    size_t column;     // of the next field
    bool in_row;       // there is a next field
    uint64_t unended;  // the line of a quote that is never closed, where reading stopped; or 0

    struct marked_rows marked;
    bool is_list; // of ids, so that "#python" alone is a row
    struct span last_comment;
    bool keeps_empty_rows; // such as ",,"

    // For row_cell.
    bool keeps_blanks;                  // around a field
    bool quotes_text, quotes_only_text; // see enum cell_kind

    // If set, the rows are JSON objects with these keys, and `line` counts them: see json_rows.h.
    const struct table_row *json_keys;
    const char *json_start;
    bool in_json_list;

    struct arena *arena; // or NULL, if the text is short and no JSON
};

static inline struct table table_of(struct span text)
{
    const char *end = text.text + text.size;
    return (struct table){text.text, end, end, .line = 1, .last_comment = {"", 0}};
}

// Moves to the next row, whose fields table_next_field then gives while `in_row`.
bool table_start_row(struct table *table);
struct table_field table_next_field(struct table *table);

// Reads the next row that has anything in it.
bool table_read_row(struct table *table, struct table_row *row);

// Empty for a column that the row does not reach.
static inline struct table_field row_field(const struct table_row *row, size_t column)
{
    return column < row->count && column < MAX_COLUMNS ? row->fields[column]
                                                       : (struct table_field){.cell.text = {"", 0}};
}

static inline struct span row_text(const struct table_row *row, size_t column)
{
    return row_field(row, column).cell.text;
}

// What row_cell does for a field that is not simply its text.
bool rewrite_cell(const struct table *table, const struct table_row *row, size_t column,
                  struct scratch *scratch, struct cell *cell);

// A field as an id, with its escapes undone in `scratch`. On false, arena->failure says why.
static inline bool row_cell(const struct table *table, const struct table_row *row, size_t column,
                            struct scratch *scratch, struct cell *cell)
{
    struct table_field field = row_field(row, column);
    *cell = field.cell;
    if ((cell->kind == CELL_BARE && !table->quotes_text) ||
        (cell->kind == CELL_QUOTED && !table->quotes_only_text))
        cell->kind = CELL_UNTYPED;
    return !(field.is_escaped || field.is_no_id || table->keeps_blanks) ||
           rewrite_cell(table, row, column, scratch, cell);
}

// Takes off a leading '#', '%' or "//".
struct span without_comment_mark(struct span text);

// Reports `unended`, if it is set. Also false if a row of JSON has failed.
bool table_check_end(const struct table *table, struct failure *failure);

enum { SAMPLE_ROWS = 40 };

// The first rows of a table, split by the delimiter that suits them best.
struct table_sample {
    struct table table; // at the start
    size_t width;       // the commonest number of fields
    size_t count;
    struct table_row rows[SAMPLE_ROWS];
    struct table from_row[SAMPLE_ROWS + 1]; // readers that start at each, and after them all
};

// `list_parts` is 0, or for a list of ids the number of parts in each.
// On NULL, arena->failure says why.
struct table_sample *sample_table(struct decoding *decoding, struct span text, unsigned list_parts);
// Reads the rows anew, after a change to its `table`.
void sample_again(struct table_sample *sample);

// Whether the rows from `first` up to `stop` have a number in this column, and no word.
bool rows_are_numeric(const struct table_sample *sample, size_t first, size_t stop, size_t column);

static inline bool column_is_numeric(const struct table_sample *sample, size_t first_row,
                                     size_t column)
{
    return rows_are_numeric(sample, first_row, sample->count, column);
}

// Whether it runs 0, 1, 2, ... from column `first`, as pandas names the columns of an array.
bool row_counts_columns(const struct table_row *row, size_t first);
// Whether the sample has two rows or more that count up by one, from 0 or 1.
bool column_counts_rows(const struct table_sample *sample, size_t first_row, size_t column);
