#include "api/formats/decode/graph/graph_builder.h"

#include <inttypes.h>

#include "pipelines/jobs/edge_fields.h"

enum { SOURCE, TARGET };

static struct failure *failure_of(const struct graph_builder *builder)
{
    return builder->decoding->arena->failure;
}

static bool check_count(struct decoding *decoding, uint64_t count, uint64_t limit, enum cause cause)
{
    return count <= limit ||
           failure_caused(decoding->arena->failure, FAILURE_TOO_LARGE, cause,
                          "The graph has at least %" PRIu64 " %s, and the limit is %" PRIu64 ".",
                          count, cause == CAUSE_EDGE_LIMIT ? "edges" : "vertices", limit);
}

bool check_edge_count(struct decoding *decoding, uint64_t count)
{
    return check_count(decoding, count, decoding->limits->max_edges, CAUSE_EDGE_LIMIT);
}

void graph_builder_start_list(struct graph_builder *builder, struct decoding *decoding,
                              unsigned parts)
{
    const struct options *options = decoding->options;
    bool lists_none = options->missing.count == 1 && strcmp(options->missing.texts[0], "none") == 0;
    struct cell_rules cells = {.text_columns = options->string_ids ? UINT64_MAX : 0,
                               .text_ids = options->string_ids ? UINT64_MAX : 0,
                               .exact = options->string_ids,
                               .knows_missing = option_given(options, OPTION_MISSING),
                               .missing = lists_none ? (struct names){0} : options->missing,
                               .decimal_mark = (char)options->decimal};
    *builder =
        (struct graph_builder){decoding,
                               {"row", ROW_VERTEX, parts, cells, .weight_dtype = DTYPE_FLOAT64},
                               .progress = {decoding->arena}};
}

bool graph_builder_start(struct graph_builder *builder, struct decoding *decoding,
                         const char *place_unit)
{
    const struct options *options = decoding->options;
    graph_builder_start_list(builder, decoding, 1);
    builder->rules.place_unit = place_unit;
    builder->rules.rows = ROW_EDGE;
    builder->rules.bipartite = options->bipartite;
    return !option_given(options, OPTION_NUM_VERTICES) ||
           graph_builder_declare(builder, 0, options->num_vertices);
}

bool graph_builder_declare(struct graph_builder *builder, uint64_t first, uint64_t count)
{
    if (builder->rules.bipartite)
        return failure_set(failure_of(builder), FAILURE_INAPPLICABLE,
                           "bipartite=true needs a matrix, or edges with no count of vertices.");
    return graph_builder_declare_matrix(builder, first, count, count);
}

bool graph_builder_declare_matrix(struct graph_builder *builder, uint64_t first, uint64_t rows,
                                  uint64_t columns)
{
    const struct decoding *decoding = builder->decoding;
    struct graph_rules *rules = &builder->rules;
    if (rows != columns && !rules->bipartite)
        return failure_set(failure_of(builder), FAILURE_IMPOSSIBLE,
                           "The matrix is %" PRIu64 " by %" PRIu64 ", and so not square. Give "
                           "bipartite=true to make each row and each column a vertex.",
                           rows, columns);
    if (rules->declared && rules->counts[SOURCE] != rows)
        return failure_set(failure_of(builder), FAILURE_IMPOSSIBLE,
                           "num_vertices is %" PRIu64 ", but the body itself declares %" PRIu64
                           " vertices. Leave num_vertices out.",
                           rules->counts[SOURCE], rows);
    rules->declared = true;
    rules->first = first;
    rules->counts[SOURCE] = rows;
    rules->counts[TARGET] = columns;
    return check_count(builder->decoding, rows + (rules->bipartite ? columns : 0),
                       decoding->limits->max_vertices, CAUSE_VERTEX_LIMIT);
}

void graph_builder_expect(struct graph_builder *builder, uint64_t edge_count)
{
    uint64_t most = builder->decoding->limits->max_edges;
    builder->progress.expected_rows =
        builder->progress.rows + (edge_count < most ? edge_count : most);
}

bool graph_builder_wants_weights(struct graph_builder *builder)
{
    struct decoding *decoding = builder->decoding;
    decoding->options_used |= OPTION_BIT(OPTION_MIN_WEIGHT);
    const struct options *options = decoding->options;
    builder->rules.weighs = decoding->keeps_weights || option_given(options, OPTION_MIN_WEIGHT) ||
                            asks_about_weights(options->fields, options->measure);
    return builder->rules.weighs;
}

bool graph_builder_forgoes_weights(struct graph_builder *builder)
{
    const struct options *options = builder->decoding->options;
    builder->rules.weighs =
        option_given(options, OPTION_MIN_WEIGHT) || option_given(options, OPTION_WEIGHT_COLUMN);
    return !builder->rules.weighs;
}

static uint64_t rows_of(const struct graph_builder *builder, enum row_kind kind)
{
    return builder->rules.rows == kind ? builder->progress.rows : 0;
}

bool graph_builder_check(struct graph_builder *builder)
{
    struct decoding *decoding = builder->decoding;
    uint64_t records = builder->record_count + rows_of(builder, ROW_RECORD);
    // Each value of a record may become an edge.
    return check_edge_count(decoding, builder->edge_count + rows_of(builder, ROW_EDGE)) &&
           check_edge_count(decoding, records * builder->rules.link_count) &&
           check_count(decoding, builder->loners.count, INT32_MAX, CAUSE_VERTEX_LIMIT) &&
           arena_check_wanted(decoding->arena);
}

static bool append_chunk(struct graph_builder *builder, struct edge_chunk chunk)
{
    struct progress unknown = {.arena = builder->decoding->arena};
    if (chunk.layout == CHUNK_COLUMNS || chunk.layout == CHUNK_PAIRS)
        builder->edge_count += chunk.row_count;
    if (chunk.layout == CHUNK_VALUES && chunk.value_column == 0)
        builder->record_count += chunk.row_count;
    return chunk.row_count == 0 || growing_append(&unknown, &builder->chunks, &chunk, sizeof chunk);
}

static bool close_values(struct graph_builder *builder, unsigned column)
{
    struct value_list list = builder->values[column];
    builder->values[column] = (struct value_list){0};
    return append_chunk(builder, (struct edge_chunk){CHUNK_VALUES, (uint32_t)list.values.count,
                                                     .ids = {id_list_column(&list.values, true)},
                                                     .value_column = column,
                                                     .absent = (const uint8_t *)list.absent.data});
}

// Closes the chunks that are being filled.
static bool close_chunks(struct graph_builder *builder)
{
    bool is_unsigned = builder->tally.huge & ~builder->rules.cells.link_columns;
    struct edge_chunk edges = {CHUNK_PAIRS,
                               (uint32_t)rows_of(builder, ROW_EDGE),
                               {id_list_column(&builder->ends, is_unsigned)},
                               DTYPE_FLOAT64,
                               .weights = builder->weights.data};
    struct edge_chunk loners = {CHUNK_VERTICES, (uint32_t)builder->loners.count,
                                .ids = {id_list_column(&builder->loners, is_unsigned)}};
    if (!graph_builder_check(builder))
        return false;
    builder->ends = builder->loners = (struct id_list){0};
    builder->weights = (struct growing){0};
    builder->progress.rows = builder->progress.expected_rows = 0;
    for (unsigned column = 0; column < builder->rules.value_count; column++)
        if (!close_values(builder, column))
            return false;
    return append_chunk(builder, edges) && append_chunk(builder, loners);
}

bool graph_builder_add_chunk(struct graph_builder *builder, struct edge_chunk chunk)
{
    return close_chunks(builder) && append_chunk(builder, chunk);
}

static void describe_keys(const struct graph_rules *rules, struct graph_columns *columns)
{
    unsigned parts = rules->parts + rules->bipartite, all = (1U << rules->parts) - 1;
    if (parts < 2 || rules->declared)
        return;
    columns->key_parts = parts;
    columns->traits.sided = rules->bipartite;
    for (unsigned side = SOURCE; side <= TARGET; side++)
        columns->traits.text_parts[side] =
            (uint16_t)((rules->cells.text_ids >> side * rules->parts & all) << rules->bipartite);
}

bool graph_builder_columns(struct graph_builder *builder, struct graph_columns *columns)
{
    const struct graph_rules *rules = &builder->rules;
    if (!close_chunks(builder))
        return false;
    *columns = (struct graph_columns){.chunks = (const void *)builder->chunks.data,
                                      .chunk_count = builder->chunks.size / sizeof *columns->chunks,
                                      .holds_positions = rules->declared,
                                      .has_weights = rules->weighs,
                                      .weight_dtype = rules->weight_dtype,
                                      .implies_vertices = builder->implies_vertices,
                                      .traits = builder->traits};
    describe_keys(rules, columns);
    return true;
}

bool graph_builder_absorb(struct graph_builder *builder, struct graph_builder *other)
{
    struct graph_columns columns;
    if (!graph_builder_columns(other, &columns) || !close_chunks(builder))
        return false;
    for (size_t i = 0; i < columns.chunk_count; i++)
        if (!append_chunk(builder, columns.chunks[i]))
            return false;
    other->chunks.size = 0;
    builder->rules.weighs &= other->rules.weighs;
    builder->implies_vertices |= other->implies_vertices;
    builder->missing_ids += other->missing_ids;
    builder->partial_keys += other->partial_keys;
    cell_tally_add(&builder->tally, &other->tally);
    return true;
}

static void free_list(struct arena *arena, struct id_list *list)
{
    arena_free(arena, list->values.data);
    arena_free(arena, list->text.data);
}

void graph_builder_clear(struct graph_builder *builder)
{
    struct arena *arena = builder->decoding->arena;
    const struct edge_chunk *chunks = (const void *)builder->chunks.data;
    for (size_t i = 0; i < builder->chunks.size / sizeof *chunks; i++) {
        // For those that lie in the body, this does nothing.
        arena_free(arena, (void *)chunks[i].ids[0].values);
        arena_free(arena, (void *)chunks[i].ids[0].text);
        arena_free(arena, (void *)chunks[i].weights);
        arena_free(arena, (void *)chunks[i].absent);
    }
    for (unsigned column = 0; column < builder->rules.value_count; column++) {
        free_list(arena, &builder->values[column].values);
        arena_free(arena, builder->values[column].absent.data);
    }
    free_list(arena, &builder->ends);
    free_list(arena, &builder->loners);
    arena_free(arena, builder->weights.data);
    arena_free(arena, builder->chunks.data);
    *builder = (struct graph_builder){builder->decoding, builder->rules, .progress = {arena}};
}

static bool describe_records(const struct graph_builder *builder, struct graph_columns *columns)
{
    const struct options *options = builder->decoding->options;
    struct record_links *records = arena_alloc(builder->decoding->arena, sizeof *records);
    if (!records)
        return false;
    columns->records = records;
    columns->implies_vertices = true;
    columns->traits.limits_sharing = option_given(options, OPTION_MAX_SHARED);
    *records = (struct record_links){
        .row_count = (uint32_t)builder->record_count,
        .has_ids = builder->rules.parts > 0,
        .links = builder->rules.links,
        .link_count = builder->rules.link_count,
        .max_shared = columns->traits.limits_sharing ? options->max_shared : UINT64_MAX};
    return true;
}

// Text has no type of its own for weights, so `dtype` may give it one.
static void narrow_weights(struct decoding *decoding, struct graph_columns *columns)
{
    if (!option_given(decoding->options, OPTION_DTYPE) || decoding->options->dtype != DTYPE_FLOAT32)
        return;
    decoding->options_used |= OPTION_BIT(OPTION_DTYPE);
    columns->weight_dtype = DTYPE_FLOAT32;
    for (size_t i = 0; columns->has_weights && i < columns->chunk_count; i++) {
        double *weights = (double *)columns->chunks[i].weights;
        for (uint32_t row = 0; weights && row < columns->chunks[i].row_count; row++)
            weights[row] = (float)weights[row];
    }
}

static bool find_direction(const struct graph_builder *builder, bool *directed)
{
    const struct options *options = builder->decoding->options;
    unsigned said = builder->tally.directions;
    if (option_given(options, OPTION_DIRECTED))
        *directed = options->directed;
    else if (said == SAYS_DIRECTED || said == SAYS_UNDIRECTED)
        *directed = said == SAYS_DIRECTED;
    else if (said == (SAYS_DIRECTED | SAYS_UNDIRECTED))
        return failure_set(failure_of(builder), FAILURE_AMBIGUOUS,
                           "The table has both directed and undirected edges. Give directed=true "
                           "or directed=false.");
    return true;
}

bool graph_builder_finish(struct graph_builder *builder, bool directed, struct input *input)
{
    struct decoding *decoding = builder->decoding;
    const struct graph_rules *rules = &builder->rules;
    bool is_records = rules->rows == ROW_RECORD;
    struct graph_columns *columns = arena_alloc(decoding->arena, sizeof *columns);
    if (!columns || !graph_builder_columns(builder, columns) ||
        !find_direction(builder, &directed) || (is_records && !describe_records(builder, columns)))
        return false;
    if (rules->parses_weights)
        narrow_weights(decoding, columns);
    if (builder->partial_keys > 0)
        warnings_add(decoding->warnings,
                     "Keys that lack one of their parts are no vertices: %" PRIu64 " in all.",
                     builder->partial_keys);
    decoding->options_used |= OPTION_BIT(OPTION_NUM_VERTICES) | OPTION_BIT(OPTION_DIRECTED) |
                              OPTION_BIT(OPTION_BIPARTITE);
    if (!decoding->options->string_ids || !rules->declared)
        decoding->options_used |= OPTION_BIT(OPTION_IDS);
    if (!rules->declared)
        decoding->options_used |= OPTION_BIT(OPTION_MISSING);
    input->kind = INPUT_GRAPH;
    input->graph = (struct graph){.dtype = DTYPE_UINT32,
                                  .directed = directed,
                                  .is_matrix = rules->is_matrix,
                                  .is_records = is_records,
                                  .edge_count = (uint32_t)builder->edge_count,
                                  .columns = columns};
    if (!rules->declared) {
        input->ids =
            (struct vertex_ids){.key_parts = columns->key_parts, .traits = columns->traits};
        return true;
    }
    uint64_t count = rules->counts[SOURCE] + (rules->bipartite ? rules->counts[TARGET] : 0);
    input->graph.vertex_count = (uint32_t)count;
    input->ids = (struct vertex_ids){IDS_RANGE, (uint32_t)count, .first = (int64_t)rules->first};
    if (columns->chunk_count == 1 && !columns->has_weights) { // nothing is left to do to them
        input->graph.ends = columns->chunks[0].ids[0].values;
        input->graph.columns = NULL;
    }
    return true;
}
