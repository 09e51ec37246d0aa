// Many files' tables as one. It has every column that any of them has, so a file that states no
// pixel size, say, leaves some cells empty. On false, the failure says why.
#pragma once

#include "server/command/files.h"

struct joined_table {
    struct csv_table *first, **last;
};

// Takes over `text`, which is CSV from malloc with a line of headings.
bool joined_table_add(struct joined_table *joined, char *text, size_t size,
                      struct failure *failure);
bool joined_table_write(const struct joined_table *joined, struct output_file *output,
                        struct arena *arena);
void joined_table_free(struct joined_table *joined);
