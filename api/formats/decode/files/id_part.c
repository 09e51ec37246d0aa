#include "api/formats/decode/files/id_part.h"

#include <inttypes.h>
#include <unistr.h>

#include "api/formats/common/columns_format.h"
#include "api/formats/decode/array/npy.h"
#include "api/formats/decode/columns/columns.h"
#include "api/formats/decode/table/json_scanner.h"
#include "api/formats/decode/table/table_rows.h"
#include "pipelines/values/key_spelling.h"

struct list {
    struct span text;
    struct stored_array array;
    size_t characters;                 // in each of the array's strings
    const struct graph_columns *edges; // to which it adds vertices, or NULL
    struct scratch scratches[MAX_KEY_PARTS + 1];
};

static bool refuse_width(const struct graph_builder *builder, uint64_t width)
{
    return failure_set(builder->decoding->arena->failure, FAILURE_MALFORMED,
                       "The id at %s %" PRIu64 " has %" PRIu64 " parts, but this graph's have %u.",
                       builder->rules.place_unit, builder->place, width, builder->rules.parts);
}

static bool add_json_ids(struct graph_builder *builder, void *context)
{
    struct list *list = context;
    struct span text = list->text;
    struct cell id[MAX_KEY_PARTS + 1];
    struct json json = {text.text, text.text, text.text + text.size, builder->decoding->arena};
    unsigned parts = builder->rules.parts;
    for (bool more = json_open(&json, '[', "a list of ids"); more; more = json_next(&json, ']')) {
        unsigned k = parts == 1 && json_read_node_id(&json, list->scratches, id);
        builder->place = json_offset(&json);
        for (bool next = parts > 1 && json_open(&json, '[', "a key, as a list of its parts,");
             next && k <= parts; next = json_next(&json, ']'), k++)
            json_read_id(&json, &list->scratches[k], &id[k]);
        if (!json_ok(&json) || (k != parts && !refuse_width(builder, k)) ||
            !graph_builder_add_vertex(builder, id))
            return false;
    }
    return json_peek(&json) == 0 ? json_ok(&json) : json_expected(&json, "nothing more");
}

static bool add_text(struct graph_builder *builder, struct list *list)
{
    struct decoding *decoding = builder->decoding;
    struct json json = {.at = list->text.text, .end = list->text.text + list->text.size};
    bool is_json_list = json_peek(&json) == '[';
    json.at += is_json_list;
    if (json_peek(&json) == '{' && (json.at++, json_peek(&json) == '"'))
        return add_json_records(builder, list->text);
    if (is_json_list) {
        builder->rules.place_unit = "byte";
        return graph_builder_read(builder, add_json_ids, list);
    }
    if (span_starts_with(list->text, "```"))
        return failure_set(decoding->arena->failure, FAILURE_MALFORMED,
                           "Line 1 is a Markdown code fence. Remove it, and the one at the end.");
    struct table_sample *sample = sample_table(decoding, list->text, builder->rules.parts);
    struct table_header header;
    struct picked_columns columns;
    bool read = sample && find_list_header(decoding, sample, list->edges, &header) &&
                pick_columns(builder, sample, &header, &columns) &&
                add_table_rows(builder, sample, &header, &columns);
    arena_free(decoding->arena, sample);
    return read;
}

static bool array_text(struct graph_builder *builder, struct list *list, size_t index,
                       struct scratch *scratch, struct span *text)
{
    const struct stored_array *array = &list->array;
    if (!scratch_reserve(builder->decoding->arena, scratch, 4 * list->characters + INTEGER_DIGITS))
        return false;
    char *out = scratch->data;
    if (list->characters == 0)
        out = write_integer(out, load_integer(array->dtype, array->data, index));
    bool valid = true;
    for (size_t i = index * list->characters; valid && i < (index + 1) * list->characters; i++) {
        uint32_t code = (uint32_t)load_integer(array->dtype, array->data, i).bits;
        int size = 1;
        if (array->dtype == DTYPE_UINT8)
            *out = (char)code;
        else
            size = u8_uctomb((uint8_t *)out, array->big_endian ? __builtin_bswap32(code) : code, 4);
        valid = size > 0;
        out += valid ? size : 0;
    }
    while (out > scratch->data && !out[-1])
        out--;
    *text = (struct span){scratch->data, (size_t)(out - scratch->data)};
    return (valid && is_utf8(*text)) ||
           failure_set(builder->decoding->arena->failure, FAILURE_MALFORMED,
                       "Item %zu has a NUL, or is not Unicode.", index);
}

static bool add_array_rows(struct graph_builder *builder, void *context)
{
    struct list *list = context;
    const struct stored_array *array = &list->array;
    unsigned parts = builder->rules.parts;
    for (size_t row = 0; row < array->shape[0]; row++) {
        struct cell id[MAX_KEY_PARTS];
        for (unsigned k = 0; k < parts; k++) {
            id[k].kind = list->characters > 0 ? CELL_TEXT : CELL_NUMBER;
            if (!array_text(builder, list,
                            array->fortran ? k * array->shape[0] + row : row * parts + k,
                            &list->scratches[k], &id[k].text))
                return false;
        }
        if (!graph_builder_add_vertex(builder, id))
            return false;
    }
    return true;
}

static bool add_array(struct graph_builder *builder, struct list *list)
{
    struct arena *arena = builder->decoding->arena;
    struct stored_array *array = &list->array;
    uint64_t width = array->rank == 2 ? array->shape[1] : array->rank == 1;
    if (array->dtype == DTYPE_BOOL || width != builder->rules.parts)
        return failure_set(arena->failure, FAILURE_IMPOSSIBLE,
                           "An array of %s with the shape %s is no list of this graph's ids.",
                           list->characters ? "strings" : dtypes[array->dtype].name,
                           describe_shape(array->rank, array->shape).text);
    if (list->characters > 0)
        builder->rules.cells.text_columns = UINT64_MAX;
    return (list->characters > 0 ||
            (make_little_endian(arena, array) && floats_to_ids(arena, array))) &&
           graph_builder_read(builder, add_array_rows, list);
}

static bool has_magic(struct bytes file, const char *magic)
{
    return file.size >= strlen(magic) && memcmp(file.data, magic, strlen(magic)) == 0;
}

static bool is_npy(struct bytes file)
{
    return has_magic(file, "\x93NUMPY");
}

static bool read_list(struct graph_builder *builder, const struct source *source,
                      const struct graph_columns *edges)
{
    struct decoding *decoding = builder->decoding;
    struct bytes file = source->file;
    struct list list = {.edges = edges};
    struct text text;
    if (source->table)
        return add_listed_table(builder, source->table);
    if (source->array) {
        list.array = *source->array;
        return add_array(builder, &list);
    }
    if (has_magic(file, COLUMNS_MAGIC))
        return add_listed_columns(builder, file);
    if (is_npy(file))
        return parse_npy_ids(decoding->arena, "The npy file", file, &list.array,
                             &list.characters) &&
               add_array(builder, &list);
    if (!text_decode(decoding, file, FAILURE_UNKNOWN_FORMAT, &text))
        return false;
    list.text = text.span;
    return add_text(builder, &list);
}

bool decode_add_vertices(struct decoding *decoding, struct input *input)
{
    struct arena *arena = decoding->arena;
    const struct graph_columns *edges = input->graph.columns;
    if (!edges || edges->holds_positions || edges->records)
        return failure_set(arena->failure, FAILURE_INAPPLICABLE,
                           "The part `vertices` goes with a list of edges, but this graph's "
                           "vertices are %s. Leave out one of the two.",
                           edges && edges->records ? "its records" : "given by their count");
    struct graph_builder builder;
    struct graph_columns listed;
    graph_builder_start_list(&builder, decoding, edges->key_parts ? edges->key_parts : 1);
    if (!edges->key_parts && columns_hold_text(edges))
        builder.rules.cells.text_columns = UINT64_MAX;
    if (!read_list(&builder, &decoding->parts[PART_VERTICES], edges) ||
        !graph_builder_columns(&builder, &listed))
        return blame_part(arena->failure, PART_VERTICES);
    size_t count = listed.chunk_count + edges->chunk_count;
    struct graph_columns *all = arena_alloc(arena, sizeof *all);
    struct edge_chunk *chunks = all ? arena_zeroed(arena, count, sizeof *chunks) : NULL;
    if (!chunks)
        return false;
    for (size_t i = 0; i < count; i++) {
        bool is_listed = i < listed.chunk_count;
        chunks[i] = is_listed ? listed.chunks[i] : edges->chunks[i - listed.chunk_count];
        if (is_listed && !keys_respell(arena, chunks[i].ids, chunks[i].row_count, &input->ids))
            return false;
    }
    *all = *edges;
    all->chunks = chunks;
    all->chunk_count = count;
    input->graph.columns = all;
    input->options_used |= decoding->options_used;
    return true;
}

bool read_listed_ids(struct decoding *decoding, const struct source *source,
                     const struct vertex_ids *like, struct second_input *listed)
{
    struct arena *arena = decoding->arena;
    struct stored_array mask = source->array ? *source->array : (struct stored_array){0};
    size_t characters = 0;
    if (is_npy(source->file) &&
        !parse_npy_ids(arena, "The npy file", source->file, &mask, &characters))
        return false;
    if (mask.rank == 1 && mask.dtype == DTYPE_BOOL) {
        listed->vertex_mask = mask.data;
        listed->vertex_mask_size = mask.shape[0];
        return true;
    }
    struct graph_builder builder;
    struct graph_columns *ids = arena_alloc(arena, sizeof *ids);
    graph_builder_start_list(&builder, decoding, like->key_parts ? like->key_parts : 1);
    // Whether a word is an id is for the graph to say.
    struct cell_rules *cells = &builder.rules.cells;
    cells->knows_missing = true;
    cells->missing.count = 0;
    cells->exact |= !like->key_parts;
    cells->text_columns |= cells->exact ? UINT64_MAX : 0;
    if (!ids || !read_list(&builder, source, NULL))
        return false;
    if (builder.missing_ids > 0)
        return failure_set(arena->failure, FAILURE_IMPOSSIBLE,
                           "Some ids are empty or null: %" PRIu64 " in all.", builder.missing_ids);
    listed->ids = ids;
    return graph_builder_columns(&builder, ids);
}
