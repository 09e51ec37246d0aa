// Splits a text table into rows and fields, with quotes as in RFC 4180. Blank lines and comments
// are stepped over. It reports no failure itself, so that a delimiter can be tried and dropped.
#pragma once

#include "api/formats/decode/text/text.h"

enum { MAX_COLUMNS = 256 }; // later ones are counted, but cannot be picked

struct table {
    const char *at, *end;
    const char *limit; // no row starts here or later
    char delimiter;    // ' ' stands for any run of spaces and tabs
    uint64_t line;     // of `at`, from 1
    size_t column;     // of the next field
    bool in_row;       // there is a next field
    uint64_t unended;  // the line of a quote that is never closed, where reading stopped; or 0

    // A line such as "#python,#java" could be a comment or a row.
    bool doubtful_is_row;
    bool is_list;      // so that "#python" alone is doubtful too
    bool is_grid;      // so that a row may start with a cell such as "#N/A"
    uint64_t doubtful; // the first such line, or 0
    struct span last_comment;
    const struct arena *arena; // for gives_up_at
};

static inline struct table table_of(struct span text)
{
    const char *end = text.text + text.size;
    return (struct table){text.text, end, end, .line = 1, .last_comment = {"", 0}};
}

struct table_field {
    struct span text; // without its quotes, or the blanks around it
    bool has_doubled_quotes;
};

struct table_row {
    uint64_t line;
    const char *start;
    size_t count; // of fields
    size_t used;  // up to the last that is not empty
    struct table_field fields[MAX_COLUMNS];
};

// Moves to the next row, whose fields table_next_field then gives while `in_row`.
bool table_start_row(struct table *table);
struct table_field table_next_field(struct table *table);

// Reads the next row that has anything in it.
bool table_read_row(struct table *table, struct table_row *row);

// Empty for a column that the row does not reach.
static inline struct span row_text(const struct table_row *row, size_t column)
{
    return column < row->count && column < MAX_COLUMNS ? row->fields[column].text
                                                       : (struct span){"", 0};
}

// The same with doubled quotes made single, in `scratch`. On false, arena->failure says why.
bool row_id(const struct table_row *row, size_t column, struct arena *arena,
            struct scratch *scratch, struct span *id);

// Reports `unended`, if it is set.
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
