// Fills the columns of a table on all cores.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// Calls `fill` for stretches of rows that together are all of them. False if any call was.
bool fill_rows(size_t count, bool (*fill)(const void *context, size_t first, size_t end),
               const void *context);
