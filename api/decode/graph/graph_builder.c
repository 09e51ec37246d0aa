#include "api/decode/graph/graph_builder.h"

#include <inttypes.h>
#include <stdio.h>

#include "api/decode/graph/dense_ids.h"
#include "api/decode/graph/review_ids.h"

static struct failure *failure_of(const struct graph_builder *builder)
{
    return builder->decoding->arena->failure;
}

bool check_edge_count(struct decoding *decoding, uint64_t count)
{
    if (count <= decoding->limits->max_edges)
        return true;
    return failure_caused(decoding->arena->failure, FAILURE_TOO_LARGE, CAUSE_EDGE_LIMIT,
                          "The graph has at least %" PRIu64 " edges, and the limit is %" PRIu64 ".",
                          count, decoding->limits->max_edges);
}

bool graph_builder_start(struct graph_builder *builder, struct decoding *decoding,
                         const char *place_unit)
{
    *builder = (struct graph_builder){
        .place_unit = place_unit, .decoding = decoding, .storage = STORE_SMALL};
    const struct options *options = decoding->options;
    return !option_given(options, OPTION_NUM_VERTICES) ||
           graph_builder_declare(builder, 0, options->num_vertices);
}

bool graph_builder_declare(struct graph_builder *builder, uint64_t first, uint64_t count)
{
    const struct options *options = builder->decoding->options;
    if (option_given(options, OPTION_NUM_VERTICES) && options->num_vertices != count)
        return failure_set(failure_of(builder), FAILURE_IMPOSSIBLE,
                           "num_vertices is %" PRIu64 ", but the body itself declares %" PRIu64
                           " vertices. Leave num_vertices out.",
                           options->num_vertices, count);
    builder->storage = STORE_POSITION;
    builder->first = first;
    builder->vertex_count = count;
    return check_vertex_count(builder->decoding, count);
}

bool graph_builder_reserve(struct graph_builder *builder, uint64_t edge_count)
{
    struct id_list *ends = &builder->ends;
    uint64_t most = builder->decoding->limits->max_edges;
    if (ends->items)
        return true;
    ends->capacity = 2 * (edge_count < most ? edge_count : most);
    ends->items = arena_alloc_staged(builder->decoding->arena, ends->capacity * sizeof(uint32_t));
    return ends->items != NULL;
}

bool graph_builder_wants_weights(struct graph_builder *builder)
{
    builder->decoding->options_used |= OPTION_BIT(OPTION_MIN_WEIGHT);
    return option_given(builder->decoding->options, OPTION_MIN_WEIGHT);
}

static bool grow(struct graph_builder *builder, struct id_list *list)
{
    size_t capacity = list->capacity + list->capacity / 2 + 64;
    if (list == &builder->ends) {
        if (!check_edge_count(builder->decoding, list->count / 2 + 1))
            return false;
        uint64_t most = 2 * builder->decoding->limits->max_edges;
        capacity = capacity < most ? capacity : most;
    }
    uint32_t *items = arena_resize(builder->decoding->arena, list->items, capacity * sizeof *items);
    if (!items)
        return false;
    list->items = items;
    list->capacity = capacity;
    return true;
}

static bool refuse_undeclared(struct graph_builder *builder, struct span id)
{
    char range[80] = "there are none";
    if (builder->vertex_count > 0)
        snprintf(range, sizeof range, "they run from %" PRIu64 " to %" PRIu64, builder->first,
                 builder->first + builder->vertex_count - 1);
    bool by_option = option_given(builder->decoding->options, OPTION_NUM_VERTICES);
    return failure_set(failure_of(builder), FAILURE_IMPOSSIBLE,
                       "The id %.*s at %s %" PRIu64
                       " is not among the vertices that %s declares: %s. %s",
                       SPAN_QUOTE(id), builder->place_unit, builder->place,
                       by_option ? "num_vertices" : "the body", range,
                       by_option ? "Raise num_vertices, or leave it out to take the ids that occur."
                                 : "Correct the id or the count.");
}

static bool hash_small_ids(struct graph_builder *builder)
{
    struct id_list *lists[] = {&builder->ends, &builder->loners};
    builder->storage = STORE_INTEGER;
    builder->set = id_set_create(builder->decoding, false);
    for (size_t k = 0; builder->set && k < 2; k++)
        for (size_t i = 0; i < lists[k]->count; i++)
            if (!id_set_add_integer(builder->set, lists[k]->items[i], lists[k], i))
                return false;
    return builder->set != NULL;
}

static bool push_unusual(struct graph_builder *builder, struct id_list *list, struct integer_id id)
{
    if (builder->storage == STORE_POSITION) {
        char text[24];
        snprintf(text, sizeof text, "%s%" PRIu64, id.negative ? "-" : "",
                 id.negative ? 0 - id.bits : id.bits);
        return refuse_undeclared(builder, (struct span){text, strlen(text)});
    }
    builder->has_negative |= id.negative;
    builder->has_huge |= !id.negative && id.bits > INT64_MAX;
    builder->needs_strings = builder->has_negative && builder->has_huge; // no one type holds both
    if (builder->needs_strings || (builder->storage == STORE_SMALL && !hash_small_ids(builder)))
        return false;
    return id_set_add_integer(builder->set, id.bits, list, list->count++);
}

static inline bool push_integer(struct graph_builder *builder, struct id_list *list,
                                struct integer_id id)
{
    if (list->count == list->capacity && !grow(builder, list))
        return false;
    uint64_t offset = id.bits - builder->first;
    if (builder->storage == STORE_POSITION ? offset < builder->vertex_count
                                           : builder->storage == STORE_SMALL && offset >> 32 == 0) {
        list->items[list->count++] = (uint32_t)offset;
        return true;
    }
    return push_unusual(builder, list, id);
}

bool graph_builder_add(struct graph_builder *builder, int64_t source, int64_t target)
{
    struct id_list *ends = &builder->ends;
    return push_integer(builder, ends, (struct integer_id){(uint64_t)source, source < 0}) &&
           push_integer(builder, ends, (struct integer_id){(uint64_t)target, target < 0});
}

static inline bool push_text(struct graph_builder *builder, struct id_list *list, struct span id)
{
    struct integer_id integer;
    if (id.size == 0)
        return true;
    if (builder->storage == STORE_STRING)
        return (list->count < list->capacity || grow(builder, list)) &&
               id_set_add_string(builder->set, id, list, list->count++);
    if (ids_parse_integer(id.text, id.size, &integer))
        return push_integer(builder, list, integer);
    if (builder->storage == STORE_POSITION)
        return refuse_undeclared(builder, id);
    builder->needs_strings = true;
    return false;
}

bool graph_builder_add_text(struct graph_builder *builder, struct span source, struct span target,
                            bool keep)
{
    struct id_list *list =
        keep && source.size > 0 && target.size > 0 ? &builder->ends : &builder->loners;
    return push_text(builder, list, source) && push_text(builder, list, target);
}

bool graph_builder_read(struct graph_builder *builder,
                        bool (*add_all)(struct graph_builder *, void *context), void *context)
{
    if (builder->storage == STORE_POSITION)
        return add_all(builder, context);
    builder->decoding->options_used |= OPTION_BIT(OPTION_IDS);
    if (!builder->decoding->options->string_ids) {
        if (add_all(builder, context))
            return true;
        if (!builder->needs_strings)
            return false;
    }
    id_set_destroy(builder->set);
    builder->ends.count = builder->loners.count = builder->unweighted = 0;
    builder->storage = STORE_STRING;
    builder->set = id_set_create(builder->decoding, true);
    return builder->set && add_all(builder, context);
}

static bool find_positions(struct graph_builder *builder, struct vertex_ids *ids)
{
    struct id_list *ends = &builder->ends;
    if (builder->storage == STORE_POSITION) {
        *ids = (struct vertex_ids){.kind = IDS_RANGE,
                                   .count = (uint32_t)builder->vertex_count,
                                   .first = (int64_t)builder->first};
        return true;
    }
    if (builder->storage == STORE_SMALL) {
        bool done = false;
        if (!rank_dense_ids(builder->decoding, ends, &builder->loners, ids, &done))
            return false;
        if (done)
            return true;
        if (!hash_small_ids(builder))
            return false;
    }
    uint32_t *positions =
        id_set_flush(builder->set) ? id_set_sort(builder->set, builder->has_huge, ids) : NULL;
    if (!positions)
        return false;
    for (size_t i = 0; i < ends->count; i++)
        ends->items[i] = positions[ends->items[i]];
    arena_free(builder->decoding->arena, positions);
    id_set_destroy(builder->set);
    return true;
}

bool graph_builder_finish(struct graph_builder *builder, bool directed, struct input *input)
{
    struct decoding *decoding = builder->decoding;
    const struct options *options = decoding->options;
    if (!graph_builder_reserve(builder, 0) || !find_positions(builder, &input->ids))
        return false;
    arena_free(decoding->arena, builder->loners.items);

    decode_review_ids(decoding, &input->ids);
    if (builder->unweighted > 0)
        warnings_add(decoding->warnings,
                     "min_weight left out the edges whose weight is missing or NaN: %" PRIu64
                     " in all.",
                     builder->unweighted);
    decoding->options_used |= OPTION_BIT(OPTION_NUM_VERTICES) | OPTION_BIT(OPTION_DIRECTED);
    if (!options->string_ids)
        decoding->options_used |= OPTION_BIT(OPTION_IDS);
    input->kind = INPUT_GRAPH;
    input->graph = (struct graph){
        .ends = builder->ends.items,
        .dtype = DTYPE_UINT32,
        .directed = option_given(options, OPTION_DIRECTED) ? options->directed : directed,
        .vertex_count = input->ids.count,
        .edge_count = (uint32_t)(builder->ends.count / 2),
    };
    return true;
}

static inline struct integer_id load_id(const uint8_t *data, size_t index, unsigned size,
                                        bool is_signed)
{
    uint64_t bits = 0;
    memcpy(&bits, data + index * size, size);
    uint64_t sign = (uint64_t)is_signed << (8 * size - 1);
    return (struct integer_id){(bits ^ sign) - sign, (bits & sign) != 0};
}

// Inlined for each `size`, which makes each load one instruction.
__attribute__((always_inline)) static inline bool add_array(struct graph_builder *builder,
                                                            struct id_array array, unsigned size)
{
    bool is_signed = dtypes[array.dtype].kind == 'i';
    size_t step = array.planar ? 1 : 2, to_target = array.planar ? array.edge_count : 1;
    uint64_t bound = builder->storage == STORE_POSITION ? builder->vertex_count : (uint64_t)1 << 32;
    uint32_t *items = builder->ends.items;
    size_t edge = 0;
    for (; edge < array.edge_count; edge++) { // for as long as ids can be kept as they are
        uint64_t source = load_id(array.data, edge * step, size, is_signed).bits;
        uint64_t target = load_id(array.data, edge * step + to_target, size, is_signed).bits;
        if (source >= bound || target >= bound)
            break;
        items[2 * edge] = (uint32_t)source;
        items[2 * edge + 1] = (uint32_t)target;
    }
    builder->ends.count = 2 * edge;
    for (; edge < array.edge_count; edge++) {
        builder->place = edge;
        for (size_t at = edge * step, end = 0; end < 2; at += to_target, end++)
            if (!push_integer(builder, &builder->ends, load_id(array.data, at, size, is_signed)))
                return false;
    }
    return true;
}

static bool add_array_of_any_size(struct graph_builder *builder, struct id_array array)
{
    switch (dtypes[array.dtype].size) {
    case 1:
        return add_array(builder, array, 1);
    case 2:
        return add_array(builder, array, 2);
    case 4:
        return add_array(builder, array, 4);
    default:
        return add_array(builder, array, 8);
    }
}

bool graph_from_id_array(struct decoding *decoding, struct id_array array, struct input *input)
{
    const struct dtype_traits *type = &dtypes[array.dtype];
    struct graph_builder builder;
    if (type->kind != 'i' && type->kind != 'u')
        return failure_set(
            decoding->arena->failure, FAILURE_IMPOSSIBLE,
            "Vertex ids must be integers, and this array holds %s. Convert it to int64.",
            type->name);
    if (!check_edge_count(decoding, array.edge_count) ||
        !graph_builder_start(&builder, decoding, "edge"))
        return false;
    if (builder.storage != STORE_POSITION || type->size < 4)
        return graph_builder_reserve(&builder, array.edge_count) &&
               add_array_of_any_size(&builder, array) &&
               graph_builder_finish(&builder, false, input);

    if (!graph_builder_finish(&builder, false, input))
        return false;
    input->graph.ends = array.data;
    input->graph.dtype = array.dtype;
    input->graph.planar = array.planar;
    input->graph.edge_count = (uint32_t)array.edge_count;
    return true;
}
