// Reads the columns format. On false, arena->failure says why.
#pragma once

#include "api/formats/decode/columns/columns_file.h"
#include "api/formats/decode/graph/graph_builder.h"

// A table of edges. Fills in all of `input` but its `format`.
bool read_columns(struct decoding *decoding, struct bytes body, struct input *input);
bool read_typed_table(struct decoding *decoding, const struct columns_file *file,
                      struct input *input);

// A list of vertices.
bool add_listed_columns(struct graph_builder *builder, struct bytes body);
bool add_listed_table(struct graph_builder *builder, const struct columns_file *file);
