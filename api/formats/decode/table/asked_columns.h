// The columns that the options name.
#pragma once

#include "api/formats/decode/table/table.h"

#define COLUMN_OPTIONS                                                                             \
    (OPTION_BIT(OPTION_COLUMNS) | OPTION_BIT(OPTION_SOURCE_COLUMNS) |                              \
     OPTION_BIT(OPTION_TARGET_COLUMNS) | OPTION_BIT(OPTION_WEIGHT_COLUMN) |                        \
     OPTION_BIT(OPTION_LINK_BY))

// Whichever options were used.
struct asked_columns {
    struct names sources, targets; // empty if they are left open
    const char *weight;            // or NULL
};
struct asked_columns asked_columns(const struct options *options);

// Steps through every name in those options, and in a table of records its id's. NULL past the
// last.
const char *asked_name(const struct options *options, size_t index);

// By position, or else among `names`, which may be NULL. MAX_COLUMNS if there is none.
size_t find_column(const struct table_row *names, struct span wanted);

// Takes the name of one column off a link such as "band:hash". A colon may also be part of a name.
struct span take_link_name(const struct table_row *names, struct span *link);

// Whether every column that the options ask for is among `names`, or is asked for by its position.
bool has_asked(const struct options *options, const struct table_row *names);

static inline bool asks_by_name(const struct options *options)
{
    return !has_asked(options, NULL);
}
