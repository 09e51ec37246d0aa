// Reads the rows of an edge table in text, once its header and columns are known.
#pragma once

#include "api/formats/decode/table/table_columns.h"

// Warns of the oddities that it meets. On false, arena->failure says why.
bool add_edge_rows(struct graph_builder *builder, const struct table_sample *sample,
                   const struct table_header *header, const struct edge_columns *columns);
