// Reads the columns format. On false, arena->failure says why.
#pragma once

#include "api/formats/decode/graph/graph_builder.h"

// A table of edges. Fills in all of `input` but its `format`.
bool read_columns(struct decoding *decoding, struct bytes body, struct input *input);

// A list of vertices.
bool add_listed_columns(struct graph_builder *builder, struct bytes body);
