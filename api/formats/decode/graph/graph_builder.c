#include "api/formats/decode/graph/graph_builder.h"

#include <inttypes.h>
#include <stdio.h>

#include "api/formats/decode/graph/review_ids.h"
#include "pipelines/jobs/edge_fields.h"

enum { SOURCE, TARGET };
enum { ADDITIONS_BETWEEN_CHECKS = 1 << 15 };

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

bool graph_builder_start(struct graph_builder *builder, struct decoding *decoding,
                         const char *place_unit)
{
    const struct options *options = decoding->options;
    *builder = (struct graph_builder){
        .decoding = decoding,
        .rules = {place_unit, .parts = 1, .text_parts = options->string_ids ? UINT32_MAX : 0,
                  .bipartite = options->bipartite, .weight_dtype = DTYPE_FLOAT64},
        .progress = {decoding->arena}};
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

static bool refuse_undeclared(struct graph_builder *builder, struct span id, int side)
{
    const struct graph_rules *rules = &builder->rules;
    char range[80] = "there are none";
    if (rules->counts[side] > 0)
        snprintf(range, sizeof range, "they run from %" PRIu64 " to %" PRIu64, rules->first,
                 rules->first + rules->counts[side] - 1);
    bool by_option = option_given(builder->decoding->options, OPTION_NUM_VERTICES);
    return failure_set(failure_of(builder), FAILURE_IMPOSSIBLE,
                       "The id %.*s at %s %" PRIu64
                       " is not among the vertices that %s declares: %s. %s",
                       SPAN_QUOTE(id), rules->place_unit, builder->place,
                       by_option ? "num_vertices" : "the body", range,
                       by_option ? "Raise num_vertices, or leave it out to take the ids that occur."
                                 : "Correct the id or the count.");
}

// Loners are too irregular for their number to be foretold.
static struct progress progress_of(const struct graph_builder *builder, const struct id_list *list)
{
    return list == &builder->ends ? builder->progress
                                  : (struct progress){.arena = builder->progress.arena};
}

static inline bool push_integer(struct graph_builder *builder, struct id_list *list,
                                struct integer_id id, int side)
{
    const struct graph_rules *rules = &builder->rules;
    struct progress progress = progress_of(builder, list);
    if (!rules->declared) {
        builder->has_negative |= id.negative;
        builder->has_huge |= !id.negative && id.bits > INT64_MAX;
        return id_list_add_integer(&progress, list, id.bits);
    }
    uint64_t position = id.bits - rules->first;
    if (position >= rules->counts[side]) {
        char digits[INTEGER_DIGITS];
        size_t size = (size_t)(write_integer(digits, id) - digits);
        return refuse_undeclared(builder, (struct span){digits, size}, side);
    }
    position += rules->bipartite && side == TARGET ? rules->counts[SOURCE] : 0;
    return list == &builder->loners || id_list_add_integer(&progress, list, position);
}

static bool push_key(struct graph_builder *builder, struct id_list *list, const struct span *parts,
                     int side)
{
    const struct graph_rules *rules = &builder->rules;
    struct progress progress = progress_of(builder, list);
    size_t room = sizeof "[0,";
    for (unsigned k = 0; k < rules->parts; k++)
        room += keys_string_room(parts[k].size) + 1;
    if (!growing_reserve(&progress, &list->text, room))
        return false;
    char *out = list->text.data + list->text.size;
    out = stpcpy(out, !rules->bipartite ? "[" : side == SOURCE ? "[0," : "[1,");
    for (unsigned k = 0; k < rules->parts; k++) {
        struct integer_id id;
        bool is_integer = parse_id(parts[k], &id), is_text = rules->text_parts >> k & 1;
        if (!is_integer && !is_text) {
            builder->found_text |= 1U << k;
            return false;
        }
        struct part_tally *tally = &builder->tallies[k];
        tally->integers += is_integer;
        builder->null_word = builder->null_word ? builder->null_word : as_null_word(parts[k]);
        if (!is_integer && tally->others++ == 0)
            snprintf(tally->first_other, sizeof tally->first_other, "%.*s", SPAN_QUOTE(parts[k]));
        char *end = is_integer ? write_integer(out, id) : out;
        if (is_text && !span_equals(parts[k], (struct span){out, (size_t)(end - out)}))
            end = keys_write_string(out, parts[k].text, parts[k].size);
        *end = k + 1 < rules->parts ? ',' : ']';
        out = end + 1;
    }
    return id_list_end_text(&progress, list, out);
}

static inline bool push_text(struct graph_builder *builder, struct id_list *list,
                             const struct span *id, int side)
{
    struct integer_id integer;
    if (graph_builder_takes_integers(builder)) {
        if (parse_id(*id, &integer))
            return push_integer(builder, list, integer, side);
        builder->found_text = !builder->rules.declared;
        return builder->rules.declared && refuse_undeclared(builder, *id, side);
    }
    if (builder->rules.parts > 1 || builder->rules.bipartite)
        return push_key(builder, list, id, side);
    struct progress progress = progress_of(builder, list);
    return growing_reserve(&progress, &list->text, id->size) &&
           id_list_end_text(&progress, list,
                            mempcpy(list->text.data + list->text.size, id->text, id->size));
}

static bool check_progress(struct graph_builder *builder)
{
    return check_edge_count(builder->decoding, builder->edge_count + builder->progress.rows) &&
           check_count(builder->decoding, builder->loners.count, INT32_MAX, CAUSE_VERTEX_LIMIT) &&
           arena_check_wanted(builder->decoding->arena);
}

static inline bool count_addition(struct graph_builder *builder)
{
    return ++builder->additions % ADDITIONS_BETWEEN_CHECKS != 0 || check_progress(builder);
}

static inline bool append(const struct progress *progress, struct growing *buffer, const void *item,
                          size_t size)
{
    if (!growing_reserve(progress, buffer, size))
        return false;
    memcpy(buffer->data + buffer->size, item, size);
    buffer->size += size;
    return true;
}

static inline bool end_edge(struct graph_builder *builder, double weight)
{
    if (builder->rules.weighs &&
        !append(&builder->progress, &builder->weights, &weight, sizeof weight))
        return false;
    builder->progress.rows++;
    return count_addition(builder);
}

bool graph_builder_add(struct graph_builder *builder, int64_t source, int64_t target, double weight)
{
    struct id_list *ends = &builder->ends;
    return push_integer(builder, ends, (struct integer_id){(uint64_t)source, source < 0}, SOURCE) &&
           push_integer(builder, ends, (struct integer_id){(uint64_t)target, target < 0}, TARGET) &&
           end_edge(builder, weight);
}

static inline bool is_vertex(struct graph_builder *builder, const struct span *id)
{
    unsigned empty = 0;
    for (unsigned k = 0; k < builder->rules.parts; k++)
        empty += id[k].size == 0;
    builder->missing_ids += empty > 0;
    builder->partial_keys += empty > 0 && empty < builder->rules.parts;
    return empty == 0;
}

bool graph_builder_add_text(struct graph_builder *builder, const struct span *source,
                            const struct span *target, double weight)
{
    bool has_source = is_vertex(builder, source), has_target = is_vertex(builder, target);
    struct id_list *list = has_source && has_target ? &builder->ends : &builder->loners;
    builder->implies_vertices |= has_source != has_target;
    return (!has_source || push_text(builder, list, source, SOURCE)) &&
           (!has_target || push_text(builder, list, target, TARGET)) &&
           (has_source && has_target ? end_edge(builder, weight) : count_addition(builder));
}

bool graph_builder_add_vertex(struct graph_builder *builder, const struct span *id)
{
    return (!is_vertex(builder, id) || push_text(builder, &builder->loners, id, SOURCE)) &&
           count_addition(builder);
}

static bool append_chunk(struct graph_builder *builder, struct edge_chunk chunk)
{
    struct progress unknown = {.arena = builder->decoding->arena};
    builder->edge_count += chunk.layout == CHUNK_VERTICES ? 0 : chunk.row_count;
    return chunk.row_count == 0 || append(&unknown, &builder->chunks, &chunk, sizeof chunk);
}

// Closes the chunks that are being filled.
static bool close_chunks(struct graph_builder *builder)
{
    struct edge_chunk edges = {CHUNK_PAIRS,
                               (uint32_t)builder->progress.rows,
                               {id_list_column(&builder->ends, builder->has_huge)},
                               DTYPE_FLOAT64,
                               builder->weights.data};
    struct edge_chunk loners = {CHUNK_VERTICES, (uint32_t)builder->loners.count,
                                .ids = {id_list_column(&builder->loners, builder->has_huge)}};
    if (!check_progress(builder))
        return false;
    builder->ends = builder->loners = (struct id_list){0};
    builder->weights = (struct growing){0};
    builder->progress.rows = builder->progress.expected_rows = 0;
    return append_chunk(builder, edges) && append_chunk(builder, loners);
}

bool graph_builder_add_chunk(struct graph_builder *builder, struct edge_chunk chunk)
{
    return close_chunks(builder) && append_chunk(builder, chunk);
}

bool graph_builder_columns(struct graph_builder *builder, struct graph_columns *columns)
{
    const struct graph_rules *rules = &builder->rules;
    if (!close_chunks(builder))
        return false;
    *columns = (struct graph_columns){(const void *)builder->chunks.data,
                                      builder->chunks.size / sizeof *columns->chunks,
                                      rules->declared,
                                      rules->weighs,
                                      rules->weight_dtype,
                                      builder->implies_vertices};
    return true;
}

bool graph_builder_absorb(struct graph_builder *builder, struct graph_builder *other)
{
    struct graph_columns columns;
    if (!graph_builder_columns(other, &columns))
        return false;
    for (size_t i = 0; i < columns.chunk_count; i++)
        if (!graph_builder_add_chunk(builder, columns.chunks[i]))
            return false;
    other->chunks.size = 0;
    builder->rules.weighs &= other->rules.weighs;
    builder->has_negative |= other->has_negative;
    builder->has_huge |= other->has_huge;
    builder->implies_vertices |= other->implies_vertices;
    builder->missing_ids += other->missing_ids;
    builder->partial_keys += other->partial_keys;
    builder->null_word = builder->null_word ? builder->null_word : other->null_word;
    for (unsigned k = 0; k < builder->rules.parts; k++) {
        struct part_tally *tally = &builder->tallies[k], *more = &other->tallies[k];
        if (tally->others == 0)
            memcpy(tally->first_other, more->first_other, sizeof tally->first_other);
        tally->integers += more->integers;
        tally->others += more->others;
    }
    return true;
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
    }
    struct growing *open[] = {&builder->ends.values, &builder->ends.text, &builder->loners.values,
                              &builder->loners.text, &builder->weights,   &builder->chunks};
    for (size_t i = 0; i < sizeof open / sizeof open[0]; i++)
        arena_free(arena, open[i]->data);
    *builder = (struct graph_builder){builder->decoding, builder->rules, .progress = {arena}};
}

bool graph_builder_read(struct graph_builder *builder,
                        bool (*add_all)(struct graph_builder *, void *context), void *context)
{
    for (;;) {
        bool done = add_all(builder, context);
        if (done && builder->has_negative && builder->has_huge) // no one type holds both
            builder->found_text = 1;
        if (!builder->found_text)
            return done;
        builder->rules.text_parts |= builder->found_text;
        graph_builder_clear(builder);
    }
}

static void warn_of_keys(const struct graph_builder *builder)
{
    struct decoding *decoding = builder->decoding;
    if (builder->partial_keys > 0)
        warnings_add(decoding->warnings,
                     "Keys that lack one of their parts are no vertices: %" PRIu64 " in all.",
                     builder->partial_keys);
    if (builder->null_word)
        warn_of_null_word(decoding->warnings, builder->null_word);
    for (unsigned k = 0; k < builder->rules.parts && !decoding->options->string_ids; k++) {
        const struct part_tally *tally = &builder->tallies[k];
        // One side of a bipartite graph may well have integers, and the other text.
        if (tally->others > 0 && tally->integers > (1U + builder->rules.bipartite) * tally->others)
            warnings_add(decoding->warnings,
                         "A part of the keys is mostly integers, but has \"%s\", so it was read as "
                         "exact strings. Give ids=string if that is meant.",
                         tally->first_other);
    }
}

bool graph_builder_finish(struct graph_builder *builder, bool directed, struct input *input)
{
    struct decoding *decoding = builder->decoding;
    const struct options *options = decoding->options;
    const struct graph_rules *rules = &builder->rules;
    struct graph_columns *columns = arena_alloc(decoding->arena, sizeof *columns);
    if (!columns || !graph_builder_columns(builder, columns))
        return false;
    warn_of_keys(builder);
    decoding->options_used |= OPTION_BIT(OPTION_NUM_VERTICES) | OPTION_BIT(OPTION_DIRECTED) |
                              OPTION_BIT(OPTION_BIPARTITE);
    if (!options->string_ids || !rules->declared)
        decoding->options_used |= OPTION_BIT(OPTION_IDS);
    input->kind = INPUT_GRAPH;
    input->graph = (struct graph){
        .dtype = DTYPE_UINT32,
        .directed = option_given(options, OPTION_DIRECTED) ? options->directed : directed,
        .is_matrix = rules->is_matrix,
        .edge_count = (uint32_t)builder->edge_count,
        .columns = columns};
    if (!rules->declared) {
        unsigned parts = rules->parts + rules->bipartite;
        input->ids = (struct vertex_ids){.key_parts = parts > 1 ? parts : 0};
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
