#include "api/formats/decode/array/array.h"

#include <inttypes.h>
#include <math.h>

#include "api/formats/decode/array/colour_axis.h"
#include "api/formats/decode/graph/graph_builder.h"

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
