// What table_columns.c and guess_ends.c share: the columns that are still free, by their roles.
#pragma once

#include "api/formats/decode/table/column_names.h"
#include "api/formats/decode/table/table_header.h"

struct picker {
    struct decoding *decoding;
    const struct table_sample *sample;
    const struct table_header *header;
    size_t width;
    uint16_t roles[MAX_COLUMNS]; // 0 once picked, or with no name and no value
};

struct choice {
    size_t count, columns[MAX_COLUMNS];
};

static inline struct choice columns_with(const struct picker *picker, unsigned roles)
{
    struct choice choice = {0};
    for (size_t column = 0; column < picker->width; column++)
        if (picker->roles[column] & roles)
            choice.columns[choice.count++] = column;
    return choice;
}

static inline struct span column_name(const struct picker *picker, size_t column)
{
    return picker->header->named ? row_text(&picker->header->names, column) : (struct span){"", 0};
}

// As an option's value: its name, or its position if the name would not do there.
struct column_word {
    char text[49];
};
struct column_word column_word(const struct picker *picker, size_t column);

// Finds the source and the target where no option names them. On false, arena->failure says why.
bool guess_ends(const struct picker *picker, size_t ends[2]);
