// A graph as its reader hands it over: columns of the caller's own ids, in host memory. The device
// turns them into positions. These are views: the request's arena owns the bytes, which are
// little-endian and may lie at any alignment. Staged memory reaches the device without a copy.
#pragma once

#include "pipelines/values/arena.h"
#include "pipelines/values/dtype.h"
#include "pipelines/values/vertex_ids.h"

// Ids, laid out as Arrow does. None is missing.
struct id_column {
    enum dtype dtype;   // of `values`: an integer type, which for offsets has 32 or 64 bits
    const void *values; // integers; or with `text`, one offset more than there are ids
    // Not NULL for text. Id i runs from text[values[i]] up to text[values[i + 1]]. The reader has
    // checked that the offsets ascend, and stay within the text.
    const char *text;
};

enum chunk_layout {
    CHUNK_COLUMNS,  // ids[0] has the sources, and ids[1] the targets
    CHUNK_PAIRS,    // ids[0] has two ids for each row: its source, and then its target
    CHUNK_VERTICES, // ids[0] has vertices, which need no edge
    CHUNK_VALUES,   // ids[0] has a value for each record
};

struct edge_chunk {
    enum chunk_layout layout;
    uint32_t row_count;
    struct id_column ids[2];
    enum dtype weight_dtype; // float32 or float64
    const void *weights;     // for each edge, if there are weights. NaN is a missing one
    uint32_t value_column;   // of CHUNK_VALUES
    const uint8_t *absent;   // for each of its values, whether it is only a placeholder; or NULL
};

// A table in which each row is a vertex, and rows that share a value are joined. Its chunks are
// those of each column of values, and of the rows' ids as CHUNK_VERTICES, in the order of the rows.
struct record_links {
    uint32_t row_count;
    bool has_ids;          // or else rows are numbered from 0
    const uint64_t *links; // each has a bit for every `value_column` that must match
    size_t link_count;
    uint64_t max_shared; // a value that more records hold joins none
};

// Chunks may differ in layout and in types. If any id is text, integers stand for their digits.
struct graph_columns {
    const struct edge_chunk *chunks;
    size_t chunk_count;
    bool holds_positions; // the ids are integers, from 0 to below the graph's `vertex_count`
    bool has_weights;
    enum dtype weight_dtype; // in which the caller had them, and so in which they are compared
    // Some vertices were not listed as such, but come from rows that lack an end, or the like.
    bool implies_vertices;
    unsigned key_parts; // these two are handed on to the graph's vertex_ids
    struct id_traits traits;
    const struct record_links *records; // or NULL for edges
};

static inline uint64_t columns_count_edges(const struct graph_columns *columns)
{
    uint64_t count = 0;
    for (size_t i = 0; i < columns->chunk_count; i++)
        count += columns->chunks[i].layout < CHUNK_VERTICES ? columns->chunks[i].row_count : 0;
    return count;
}

static inline unsigned chunk_column_count(const struct edge_chunk *chunk)
{
    return chunk->layout == CHUNK_COLUMNS ? 2 : 1;
}

// How many ids each of its columns has.
static inline uint64_t chunk_column_length(const struct edge_chunk *chunk)
{
    return (uint64_t)chunk->row_count * (chunk->layout == CHUNK_PAIRS ? 2 : 1);
}

// Returns the columns themselves unless they mix integers and text; otherwise a copy in which
// integers are printed. On NULL, arena->failure says why.
const struct graph_columns *columns_of_one_kind(struct arena *arena,
                                                const struct graph_columns *columns);
bool columns_hold_text(const struct graph_columns *columns);

// One of its `values`, which is sign-extended if its type is signed.
uint64_t id_column_value(const struct id_column *column, uint64_t index);
