// The columns of a result, as docs/columns-format.md names them, for any writer of typed columns.
#pragma once

#include "api/formats/encode/encode.h"

// `array` gives the column's table, name and shape, and its values unless they are `text`. It lasts
// only for the call; the values last as long as the arena.
typedef bool column_visitor(void *context, const struct array *array, const struct vertex_ids *text,
                            bool holds_positions);

// Visits each column in order, until one returns false. It never reads the data of an array with an
// entry for each pixel or vertex.
bool list_columns(const struct encoding *encoding, column_visitor *visit, void *context);
