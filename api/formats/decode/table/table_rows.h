// Reads the rows of a table in text, once its header and columns are known.
#pragma once

#include "api/formats/decode/table/table_columns.h"

// Its warnings say which rows it skipped. On false, arena->failure says why.
bool add_table_rows(struct graph_builder *builder, const struct table_sample *sample,
                    const struct table_header *header, const struct picked_columns *columns);

// The whole of JSON Lines, or of a JSON list of objects. It is in edges.c.
bool add_json_records(struct graph_builder *builder, struct span text);
