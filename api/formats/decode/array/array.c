#include "api/formats/decode/array/array.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "api/formats/decode/array/colour_axis.h"
#include "api/formats/decode/graph/graph_builder.h"

enum { TILE = 64 }; // the side of the squares that are transposed

uint64_t shape_size(unsigned rank, const uint64_t *shape)
{
    uint64_t size = 1;
    for (unsigned axis = 0; axis < rank; axis++)
        if (__builtin_mul_overflow(size, shape[axis], &size))
            size = UINT64_MAX;
    return size;
}

struct shape_text describe_shape(unsigned rank, const uint64_t *shape)
{
    struct shape_text out = {"("};
    size_t at = 1;
    for (unsigned axis = 0; axis < rank; axis++)
        at += (size_t)snprintf(out.text + at, sizeof out.text - at, "%s%" PRIu64, axis ? ", " : "",
                               shape[axis]);
    out.text[at] = ')';
    return out;
}

struct choices_text list_choices(enum option option, uint64_t count)
{
    enum { MOST_LISTED = 8 };
    struct choices_text out = {""};
    bool lists_all = count <= MOST_LISTED;
    for (uint64_t i = 0; i < count; i = lists_all || i > 0 ? i + 1 : count - 1) {
        const char *joint = i == 0 ? "" : i + 1 < count ? ", " : lists_all ? " or " : " to ";
        size_t at = strlen(out.text);
        snprintf(out.text + at, sizeof out.text - at, "%s%s=%" PRIu64, joint, option_name(option),
                 i);
    }
    return out;
}

bool set_raster_shape(struct decoding *decoding, unsigned rank, const uint64_t *shape,
                      struct raster *raster)
{
    struct failure *failure = decoding->arena->failure;
    if (rank < 2)
        return failure_set(failure, FAILURE_IMPOSSIBLE,
                           "An image needs two or more axes, but the shape is %s. "
                           "Send a single row with the shape (1, n).",
                           describe_shape(rank, shape).text);
    // An empty axis must not excuse huge ones beside it.
    uint64_t at_least_one[MAX_RANK];
    for (unsigned axis = 0; axis < rank; axis++)
        at_least_one[axis] = shape[axis] ? shape[axis] : 1;
    if (shape_size(rank, at_least_one) > decoding->limits->max_pixels)
        return failure_caused(failure, FAILURE_TOO_LARGE, CAUSE_PIXEL_LIMIT,
                              "An image of shape %s has more than the %" PRIu64
                              " pixels that are allowed.",
                              describe_shape(rank, shape).text, decoding->limits->max_pixels);
    raster->rank = rank;
    for (unsigned axis = 0; axis < rank; axis++)
        raster->shape[axis] = (uint32_t)shape[axis];
    return true;
}

static bool has_edge_shape(const struct stored_array *array)
{
    return array->rank == 2 && (array->shape[0] == 2 || array->shape[1] == 2);
}

static bool check_edges(struct decoding *decoding, const struct stored_array *array)
{
    struct failure *failure = decoding->arena->failure;
    uint64_t size = shape_size(array->rank, array->shape);
    bool empty_list = array->rank == 1 && size == 0;
    if (!has_edge_shape(array) && !empty_list)
        return failure_set(failure, FAILURE_IMPOSSIBLE,
                           "Edges need the shape (m, 2) or (2, m), not %s. "
                           "Send an adjacency matrix as scipy.sparse.save_npz writes it.",
                           describe_shape(array->rank, array->shape).text);
    if (array->dtype == DTYPE_BOOL)
        return failure_set(failure, FAILURE_IMPOSSIBLE, "Vertex ids must be integers, not bool.");
    if (size / 2 > decoding->limits->max_edges)
        return failure_caused(failure, FAILURE_TOO_LARGE, CAUSE_EDGE_LIMIT,
                              "The array has %" PRIu64 " edges, and the limit is %" PRIu64 ".",
                              size / 2, decoding->limits->max_edges);
    return true;
}

bool check_array(struct decoding *decoding, const struct stored_array *array)
{
    if (decoding->options->input == INPUT_GRAPH)
        return check_edges(decoding, array);
    const struct dtype_traits *type = &dtypes[array->dtype];
    if (decoding->options->input == INPUT_ANY && has_edge_shape(array) && type->kind != 'f' &&
        type->size >= 4)
        return failure_set(decoding->arena->failure, FAILURE_AMBIGUOUS,
                           "This %s array of shape %s could be edges or an image. "
                           "Add input=graph or input=image.",
                           type->name, describe_shape(array->rank, array->shape).text);
    struct raster unused;
    return set_raster_shape(decoding, array->rank, array->shape, &unused);
}

// These are inlined with a constant `size`, which turns each memcpy into one move.
static inline void swap_elements(uint8_t *to, const uint8_t *from, size_t count, size_t size)
{
    for (size_t i = 0; i < count; i++) {
        uint64_t value = 0;
        memcpy(&value, from + i * size, size);
        value = __builtin_bswap64(value) >> (64 - 8 * size);
        memcpy(to + i * size, &value, size);
    }
}

struct transposition {
    size_t rows, columns;
    size_t row_stride, column_stride; // in elements: of the output's rows, of the input's columns
};

// Going through `tile` reads and writes whole cache lines, whatever the strides.
static inline void transpose(uint8_t *to, const uint8_t *from, struct transposition plan,
                             size_t size)
{
    uint8_t tile[TILE * TILE * sizeof(uint64_t)];
    for (size_t top = 0; top < plan.rows; top += TILE)
        for (size_t left = 0; left < plan.columns; left += TILE) {
            size_t rows = plan.rows - top < TILE ? plan.rows - top : TILE;
            size_t columns = plan.columns - left < TILE ? plan.columns - left : TILE;
            for (size_t x = 0; x < columns; x++)
                memcpy(tile + x * TILE * size,
                       from + ((left + x) * plan.column_stride + top) * size, rows * size);
            for (size_t y = 0; y < rows; y++)
                for (size_t x = 0; x < columns; x++)
                    memcpy(to + ((top + y) * plan.row_stride + left + x) * size,
                           tile + (x * TILE + y) * size, size);
        }
}

bool make_little_endian(struct arena *arena, struct stored_array *array)
{
    size_t size = dtypes[array->dtype].size, count = shape_size(array->rank, array->shape);
    if (!array->big_endian || size == 1)
        return true;
    uint8_t *copy = arena_alloc_staged(arena, count * size);
    if (!copy)
        return false;
    if (size == 2)
        swap_elements(copy, array->data, count, 2);
    else if (size == 4)
        swap_elements(copy, array->data, count, 4);
    else
        swap_elements(copy, array->data, count, 8);
    array->data = copy;
    array->big_endian = false;
    return true;
}

// Transposes the first and last axes' plane at each place along the axes between them.
bool make_row_major(struct arena *arena, struct stored_array *array)
{
    size_t size = dtypes[array->dtype].size, count = shape_size(array->rank, array->shape);
    if (!array->fortran || count == 0)
        return true;
    uint8_t *copy = arena_alloc_staged(arena, count * size);
    if (!copy)
        return false;
    size_t rows = array->shape[0], columns = array->shape[array->rank - 1];
    size_t seconds = array->rank > 2 ? array->shape[1] : 1;
    size_t thirds = array->rank > 3 ? array->shape[2] : 1;
    struct transposition plan = {rows, columns, count / rows, count / columns};
    for (size_t second = 0; second < seconds; second++)
        for (size_t third = 0; third < thirds; third++) {
            uint8_t *to = copy + (second * thirds + third) * columns * size;
            const uint8_t *from = array->data + (third * seconds + second) * rows * size;
            if (size == 1)
                transpose(to, from, plan, 1);
            else if (size == 2)
                transpose(to, from, plan, 2);
            else if (size == 4)
                transpose(to, from, plan, 4);
            else
                transpose(to, from, plan, 8);
        }
    array->data = copy;
    array->fortran = false;
    return true;
}

bool float_as_id(enum dtype dtype, double value, struct integer_id *id)
{
    double exact = dtype == DTYPE_FLOAT16 ? 0x1p11 : dtype == DTYPE_FLOAT32 ? 0x1p24 : 0x1p53;
    if (!(fabs(value) < exact) || value != floor(value))
        return false;
    *id = (struct integer_id){(uint64_t)(int64_t)value, value < 0};
    return true;
}

bool floats_to_ids(struct arena *arena, struct stored_array *array)
{
    size_t count = shape_size(array->rank, array->shape);
    if (dtypes[array->dtype].kind != 'f')
        return true;
    uint64_t *ids = arena_alloc_staged(arena, count * sizeof *ids);
    if (!ids)
        return false;
    for (size_t i = 0; i < count; i++) {
        double value = dtype_load(array->dtype, array->data, i);
        struct integer_id id;
        if (!float_as_id(array->dtype, value, &id))
            return failure_set(arena->failure, FAILURE_IMPOSSIBLE,
                               "Value %zu of the array is %g, which is no exact id in %s. "
                               "Send the ids as integers.",
                               i, value, dtypes[array->dtype].name);
        ids[i] = id.bits;
    }
    array->data = (const uint8_t *)ids;
    array->dtype = DTYPE_INT64;
    return true;
}

struct edge_array {
    const uint8_t *data;
    enum dtype dtype;
    bool planar; // all sources and then all targets, rather than pairs
    uint32_t count;
};

// For ids that the device cannot take as they lie.
static bool add_each_edge(struct graph_builder *builder, void *context)
{
    const struct edge_array *edges = context;
    graph_builder_expect(builder, edges->count);
    for (size_t edge = 0; edge < edges->count; edge++) {
        char digits[2][INTEGER_DIGITS];
        struct span ends[2];
        for (size_t side = 0; side < 2; side++) {
            size_t at = edges->planar ? side * edges->count + edge : 2 * edge + side;
            char *end = write_integer(digits[side], load_integer(edges->dtype, edges->data, at));
            ends[side] = (struct span){digits[side], (size_t)(end - digits[side])};
        }
        builder->place = edge;
        if (!graph_builder_add_text(builder, &ends[0], &ends[1], 0))
            return false;
    }
    return true;
}

static bool edges_to_input(struct decoding *decoding, struct stored_array array,
                           struct input *input)
{
    struct graph_builder builder;
    if (!floats_to_ids(decoding->arena, &array) || !graph_builder_start(&builder, decoding, "edge"))
        return false;
    bool edge_a_row = array.rank < 2 || array.shape[1] == 2;
    size_t size = dtypes[array.dtype].size;
    struct edge_array edges = {array.data, array.dtype, edge_a_row == array.fortran,
                               (uint32_t)(shape_size(array.rank, array.shape) / 2)};
    if (!graph_builder_takes_integers(&builder) || (builder.rules.declared && size < 4))
        return graph_builder_read(&builder, add_each_edge, &edges) &&
               graph_builder_finish(&builder, false, input);
    if (!builder.rules.declared) {
        struct edge_chunk chunk = {edges.planar ? CHUNK_COLUMNS : CHUNK_PAIRS, edges.count,
                                   .ids = {{array.dtype, array.data, NULL},
                                           {array.dtype, array.data + edges.count * size, NULL}}};
        return graph_builder_add_chunk(&builder, chunk) &&
               graph_builder_finish(&builder, false, input);
    }
    // They are positions already, and the device checks their range.
    if (!graph_builder_finish(&builder, false, input))
        return false;
    input->graph.columns = NULL;
    input->graph.ends = array.data;
    input->graph.dtype = array.dtype;
    input->graph.planar = edges.planar;
    input->graph.edge_count = edges.count;
    return true;
}

bool array_to_input(struct decoding *decoding, struct stored_array array, struct input *input)
{
    if (!make_little_endian(decoding->arena, &array))
        return false;
    if (decoding->options->input == INPUT_GRAPH)
        return edges_to_input(decoding, array, input);
    if (!make_row_major(decoding->arena, &array))
        return false;
    input->kind = INPUT_IMAGE;
    input->raster = (struct raster){.pixels = array.data, .dtype = array.dtype};
    return set_raster_shape(decoding, array.rank, array.shape, &input->raster) &&
           (array.last_is_width || settle_colour_axis(decoding, &input->raster));
}
