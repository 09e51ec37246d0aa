// A job's answer as named scalars and arrays.
// Names are string literals, and the request's arena owns the data.
#pragma once

#include "pipelines/values/raster.h"

enum array_role {
    ARRAY_PER_ELEMENT, // an entry for each pixel or vertex: labels, distances, predecessors
    ARRAY_STATS,       // a column of `stats`, with a row for each component
    ARRAY_COLUMN,      // a column of another table, which `table` names
    ARRAY_LIST,        // such as path or levels
    ARRAY_SUMMARY,     // an entry for each image or threshold; where it is short, summaries have it
                       // too.
    // With a rank of 0 it is one number
};

// Row-major and aligned.
struct array {
    const char *name;
    enum array_role role;
    enum dtype dtype;
    unsigned rank;
    uint64_t shape[MAX_RANK];
    const void *data;
    bool holds_vertices; // int32 positions in a graph, -1 for none, which stand for ids
    const char *table;

    // For CSV, which has a column for each entry along a second dimension.
    const char *heading;         // of one entry; by default `name`. "" leaves the suffix alone
    const char *const *suffixes; // by default the axes' letters. A graph's per-element array
    // has them along its first dimension
    const char *row_heading; // of a list's rows, if they are to be numbered
    bool not_in_csv;
};

struct scalar {
    const char *name; // count; or reached, depth and, with a target, distance
    int64_t value;
};

enum { MAX_SCALARS = 12, MAX_ARRAYS = 64 };

struct result {
    size_t scalar_count, array_count;
    struct scalar scalars[MAX_SCALARS];
    struct array arrays[MAX_ARRAYS];
    const struct raster
        *label_runs; // the labels, if they were wanted as runs and so are in no array
    uint64_t iterations;
    const char *unit; // of an image's `spacing` and physical sizes, or NULL
};

void result_add_scalar(struct result *result, const char *name, int64_t value);
// With `columns` of 0 the array has one dimension.
struct array *result_add_array(struct result *result, const char *name, enum array_role role,
                               enum dtype dtype, const void *data, uint64_t rows, uint64_t columns);

// NULL if the result has no array of that name.
const struct array *result_find_array(const struct result *result, const char *name);

// NULL for an array that is no column.
static inline const char *array_table(const struct array *array)
{
    return array->role == ARRAY_STATS ? "stats" : array->table;
}

static inline uint64_t array_size(const struct array *array)
{
    uint64_t size = 1;
    for (unsigned axis = 0; axis < array->rank; axis++)
        size *= array->shape[axis];
    return size;
}
