#include "api/formats/decode/array/sparse.h"

#include <inttypes.h>
#include <string.h>

#include "api/formats/decode/graph/repeats.h"

struct matrix {
    struct decoding *decoding;
    const struct sparse_source *source;
    struct graph_builder builder;
    int64_t rows, columns;
    struct stored_array weights;
};

static bool malformed(const struct matrix *matrix, const char *name, const char *fault)
{
    return failure_set(matrix->decoding->arena->failure, FAILURE_MALFORMED,
                       "The sparse matrix's %s %s. Save it with scipy.sparse.save_npz.", name,
                       fault);
}

static uint64_t length_of(const struct stored_array *array)
{
    return shape_size(array->rank, array->shape);
}

static int64_t index_at(const struct stored_array *array, size_t position)
{
    if (array->dtype == DTYPE_INT32) {
        int32_t index = 0;
        memcpy(&index, array->data + position * sizeof index, sizeof index);
        return index;
    }
    // Rounding changes only indices far beyond any limit.
    double index = dtype_load(array->dtype, array->data, position);
    return index > 0x1p62 ? INT64_MAX / 2 : index < -0x1p62 ? INT64_MIN / 2 : (int64_t)index;
}

static bool refuse_entries(const struct matrix *matrix, uint64_t count)
{
    return failure_caused(matrix->decoding->arena->failure, FAILURE_TOO_LARGE, CAUSE_EDGE_LIMIT,
                          "The sparse matrix has %" PRIu64 " entries, and the limit is %" PRIu64
                          ".",
                          count, matrix->decoding->limits->max_edges);
}

static bool load_indices(struct matrix *matrix, const char *name, uint64_t most,
                         struct stored_array *array)
{
    if (!matrix->source->load(matrix->source->context, name, most, array))
        return false;
    char kind = dtypes[array->dtype].kind;
    return kind == 'i' || kind == 'u' || malformed(matrix, name, "should hold integers");
}

// For arrays with `per_entry` indices for each entry.
static bool load_entries(struct matrix *matrix, const char *name, unsigned per_entry,
                         struct stored_array *array)
{
    return load_indices(matrix, name, per_entry * matrix->decoding->limits->max_edges, array) &&
           (array->data || refuse_entries(matrix, length_of(array) / per_entry));
}

static bool load_exactly(struct matrix *matrix, const char *name, uint64_t length,
                         struct stored_array *array)
{
    return load_indices(matrix, name, length, array) &&
           (length_of(array) == length || malformed(matrix, name, "has the wrong length"));
}

// Gives the shape of `data`, and its values if `needed`.
static bool load_data(struct matrix *matrix, unsigned rank, bool needed)
{
    struct stored_array *data = &matrix->weights;
    uint64_t limit = matrix->decoding->limits->max_edges;
    if (!matrix->source->load(matrix->source->context, "data", needed ? limit : 0, data))
        return false;
    if (data->rank != rank)
        return malformed(matrix, "data", "has the wrong number of axes");
    return length_of(data) <= limit || refuse_entries(matrix, length_of(data));
}

static bool load_weights(struct matrix *matrix, uint64_t count)
{
    struct failure *failure = matrix->decoding->arena->failure;
    graph_builder_expect(&matrix->builder, count);
    if (!matrix->builder.rules.weighs ||
        (load_data(matrix, 1, true) && (length_of(&matrix->weights) == count ||
                                        malformed(matrix, "data", "has the wrong length"))))
        return true;
    // Complex values, for one, are no weights, but their places are edges all the same.
    if (failure->cause != CAUSE_NONE || !graph_builder_forgoes_weights(&matrix->builder))
        return false;
    *failure = (struct failure){0};
    return true;
}

static double weight_at(const struct matrix *matrix, size_t i, size_t j, size_t k)
{
    const struct stored_array *data = &matrix->weights;
    size_t seconds = data->rank > 1 ? data->shape[1] : 1,
           thirds = data->rank > 2 ? data->shape[2] : 1;
    size_t position =
        data->fortran ? (k * seconds + j) * data->shape[0] + i : (i * seconds + j) * thirds + k;
    return dtype_load(data->dtype, data->data, position);
}

static bool add_entry(struct matrix *matrix, int64_t row, int64_t column, size_t i, size_t j,
                      size_t k)
{
    matrix->builder.place = i;
    return graph_builder_add(&matrix->builder, row, column,
                             matrix->builder.rules.weighs ? weight_at(matrix, i, j, k) : 0);
}

static bool read_coo(struct matrix *matrix)
{
    struct stored_array rows, columns;
    size_t count = 0, step = 1, first_column = 0;
    if (matrix->source->has(matrix->source->context, "coords")) {
        if (!load_entries(matrix, "coords", 2, &rows))
            return false;
        if (rows.rank != 2 || rows.shape[0] != 2)
            return malformed(matrix, "coords", "should have two rows");
        columns = rows;
        count = rows.shape[1];
        step = rows.fortran ? 2 : 1;
        first_column = rows.fortran ? 1 : count;
    } else {
        if (!load_entries(matrix, "row", 1, &rows) ||
            !load_exactly(matrix, "col", length_of(&rows), &columns))
            return false;
        count = length_of(&rows);
    }
    if (!load_weights(matrix, count))
        return false;
    for (size_t i = 0; i < count; i++)
        if (!add_entry(matrix, index_at(&rows, i * step),
                       index_at(&columns, first_column + i * step), i, 0, 0))
            return false;
    return true;
}

// CSR and CSC are BSR with blocks of one entry.
struct blocks {
    int64_t height, width;
    bool by_column;
};

static bool add_block(struct matrix *matrix, struct blocks blocks, int64_t major, int64_t minor,
                      size_t index)
{
    int64_t minors = blocks.by_column ? matrix->rows : matrix->columns / blocks.width;
    if (minor < 0 || minor >= minors)
        return failure_set(matrix->decoding->arena->failure, FAILURE_IMPOSSIBLE,
                           "Entry %zu of the sparse matrix has the index %" PRId64
                           ", outside its %" PRId64 " rows and %" PRId64 " columns.",
                           index, minor, matrix->rows, matrix->columns);
    if (blocks.by_column)
        return add_entry(matrix, minor, major, index, 0, 0);
    bool padded = blocks.height * blocks.width > 1; // with zeros, which are no entries
    for (int64_t y = 0; y < blocks.height; y++)
        for (int64_t x = 0; x < blocks.width; x++)
            if ((!padded || weight_at(matrix, index, (size_t)y, (size_t)x) != 0) &&
                !add_entry(matrix, major * blocks.height + y, minor * blocks.width + x, index,
                           (size_t)y, (size_t)x))
                return false;
    return true;
}

static bool add_compressed(struct matrix *matrix, struct blocks blocks,
                           const struct stored_array *indices)
{
    struct stored_array starts;
    int64_t majors = blocks.by_column ? matrix->columns : matrix->rows / blocks.height, at = 0;
    if (!load_exactly(matrix, "indptr", (uint64_t)majors + 1, &starts))
        return false;
    if (index_at(&starts, 0) != 0)
        return malformed(matrix, "indptr", "should start at 0");
    for (int64_t major = 0; major < majors; major++) {
        int64_t stop = index_at(&starts, (size_t)major + 1);
        if (stop < at || (uint64_t)stop > length_of(indices))
            return malformed(matrix, "indptr", "falls, or runs past its indices");
        if (major % 4096 == 0 && !arena_check_wanted(matrix->decoding->arena))
            return false;
        for (; at < stop; at++)
            if (!add_block(matrix, blocks, major, index_at(indices, (size_t)at), (size_t)at))
                return false;
    }
    return true;
}

static bool read_compressed(struct matrix *matrix)
{
    struct stored_array indices;
    struct blocks blocks = {1, 1, strcmp(matrix->source->layout, "csc") == 0};
    return load_entries(matrix, "indices", 1, &indices) &&
           load_weights(matrix, length_of(&indices)) && add_compressed(matrix, blocks, &indices);
}

static bool read_bsr(struct matrix *matrix)
{
    struct stored_array indices;
    if (!load_data(matrix, 3, true) ||
        !load_exactly(matrix, "indices", matrix->weights.shape[0], &indices))
        return false;
    uint64_t height = matrix->weights.shape[1], width = matrix->weights.shape[2];
    if (!height || !width || height > INT32_MAX || width > INT32_MAX ||
        (uint64_t)matrix->rows % height || (uint64_t)matrix->columns % width)
        return malformed(matrix, "blocks", "do not divide its shape");
    return add_compressed(matrix, (struct blocks){(int64_t)height, (int64_t)width, false},
                          &indices);
}

// A diagonal stores its gaps as zeros, which scipy does not take for entries either.
static bool read_dia(struct matrix *matrix)
{
    struct stored_array offsets;
    if (!load_data(matrix, 2, true) ||
        !load_exactly(matrix, "offsets", matrix->weights.shape[0], &offsets))
        return false;
    for (size_t i = 0; i < length_of(&offsets); i++)
        for (size_t j = 0; j < matrix->weights.shape[1] && (int64_t)j < matrix->columns; j++) {
            int64_t row = (int64_t)j - index_at(&offsets, i);
            if (j % 65536 == 0 && !arena_check_wanted(matrix->decoding->arena))
                return false;
            if (row >= 0 && row < matrix->rows && weight_at(matrix, i, j, 0) != 0 &&
                !add_entry(matrix, row, (int64_t)j, i, j, 0))
                return false;
        }
    return true;
}

static const struct {
    const char *name;
    bool (*read)(struct matrix *matrix);
} layouts[] = {
    {"csr", read_compressed}, {"csc", read_compressed}, {"coo", read_coo},
    {"bsr", read_bsr},        {"dia", read_dia},
};

static bool read_shape(struct matrix *matrix)
{
    struct stored_array shape;
    if (!load_exactly(matrix, "shape", 2, &shape))
        return false;
    matrix->rows = index_at(&shape, 0);
    matrix->columns = index_at(&shape, 1);
    if (matrix->rows < 0 || matrix->columns < 0)
        return malformed(matrix, "shape", "is negative");
    return graph_builder_declare_matrix(&matrix->builder, 0, (uint64_t)matrix->rows,
                                        (uint64_t)matrix->columns);
}

static bool finish(struct matrix *matrix, struct input *input)
{
    struct graph_builder *builder = &matrix->builder;
    enum dtype dtype = matrix->weights.dtype;
    if (dtypes[dtype].kind == 'f')
        builder->rules.weight_dtype = dtype;
    return (dtype == DTYPE_BOOL || sum_repeated_entries(builder, MATRIX_GENERAL)) &&
           graph_builder_finish(builder, !builder->rules.bipartite, input);
}

bool read_sparse_matrix(struct decoding *decoding, const struct sparse_source *source,
                        struct input *input)
{
    struct matrix matrix = {.decoding = decoding, .source = source};
    if (!graph_builder_start(&matrix.builder, decoding, "entry") || !read_shape(&matrix))
        return false;
    matrix.builder.rules.is_matrix = true;
    graph_builder_wants_weights(&matrix.builder);
    for (size_t i = 0; i < sizeof layouts / sizeof *layouts; i++)
        if (strcmp(source->layout, layouts[i].name) == 0)
            return layouts[i].read(&matrix) && finish(&matrix, input);
    return malformed(&matrix, "format", "is none of csr, csc, coo, bsr and dia");
}
