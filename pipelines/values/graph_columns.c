#include "pipelines/values/graph_columns.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

uint64_t id_column_value(const struct id_column *column, uint64_t index)
{
    struct dtype_traits type = dtypes[column->dtype];
    uint64_t bits = 0, sign = (uint64_t)(type.kind == 'i') << (8 * type.size - 1);
    memcpy(&bits, (const char *)column->values + index * type.size, type.size);
    return (bits ^ sign) - sign;
}

static bool any_column(const struct graph_columns *columns, bool is_text)
{
    for (size_t i = 0; i < columns->chunk_count; i++)
        for (unsigned end = 0; end < chunk_column_count(&columns->chunks[i]); end++)
            if (columns->chunks[i].layout != CHUNK_VALUES &&
                (columns->chunks[i].ids[end].text != NULL) == is_text)
                return true;
    return false;
}

bool columns_hold_text(const struct graph_columns *columns)
{
    return any_column(columns, true);
}

static bool print_column(struct arena *arena, struct id_column *column, uint64_t count)
{
    enum { LONGEST = sizeof "-9223372036854775808" };
    uint64_t *offsets = arena_alloc(arena, (count + 1) * sizeof *offsets);
    char *text = offsets ? arena_alloc(arena, count * LONGEST) : NULL;
    if (!text)
        return false;
    offsets[0] = 0;
    for (uint64_t i = 0; i < count; i++) {
        uint64_t bits = id_column_value(column, i);
        bool negative = dtypes[column->dtype].kind == 'i' && bits >> 63;
        int size = snprintf(text + offsets[i], LONGEST, "%s%" PRIu64, negative ? "-" : "",
                            negative ? 0 - bits : bits);
        offsets[i + 1] = offsets[i] + (uint64_t)size;
    }
    *column = (struct id_column){DTYPE_UINT64, offsets, text};
    return true;
}

const struct graph_columns *columns_of_one_kind(struct arena *arena,
                                                const struct graph_columns *columns)
{
    if (!any_column(columns, true) || !any_column(columns, false))
        return columns;
    struct graph_columns *copy = arena_alloc(arena, sizeof *copy);
    struct edge_chunk *chunks = arena_zeroed(arena, columns->chunk_count, sizeof *chunks);
    if (!copy || !chunks)
        return NULL;
    *copy = *columns;
    copy->chunks = chunks;
    for (size_t i = 0; i < columns->chunk_count; i++) {
        chunks[i] = columns->chunks[i];
        for (unsigned end = 0; end < chunk_column_count(&chunks[i]); end++)
            if (!chunks[i].ids[end].text &&
                !print_column(arena, &chunks[i].ids[end], chunk_column_length(&chunks[i])))
                return NULL;
    }
    return copy;
}
