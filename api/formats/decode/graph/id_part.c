#include "api/formats/decode/graph/id_part.h"

#include <ctype.h>
#include <inttypes.h>
#include <unistr.h>

#include "api/formats/common/columns_format.h"
#include "api/formats/decode/array/npy.h"
#include "api/formats/decode/columns/columns.h"
#include "api/formats/decode/json/json_scanner.h"
#include "api/formats/decode/table/column_names.h"
#include "api/formats/decode/table/table_columns.h"

struct list {
    struct span text;
    struct stored_array array;
    size_t characters; // in each of the array's strings
    struct table table;
    size_t width; // of the table
    struct edge_columns columns;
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
    struct span text = list->text, id[MAX_KEY_PARTS + 1];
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

static bool add_table_rows(struct graph_builder *builder, void *context)
{
    struct list *list = context;
    struct arena *arena = builder->decoding->arena;
    struct table table = list->table;
    unsigned parts = builder->rules.parts;
    for (struct table_row row; table_read_row(&table, &row);) {
        struct span id[MAX_KEY_PARTS];
        builder->place = row.line;
        if (row.used > list->width)
            return refuse_width(builder, row.used);
        for (unsigned k = 0; k < parts; k++)
            if (!row_id(&row, list->columns.sources[k], arena, &list->scratches[k], &id[k]))
                return false;
        if (!graph_builder_add_vertex(builder, id))
            return false;
    }
    return table_check_end(&table, arena->failure);
}

// Such as "id", "unique_id" and "nodeId", but not "David" or "bid".
static bool says_id(struct span name)
{
    if (name.size < 2 || !span_is((struct span){name.text + name.size - 2, 2}, "id"))
        return false;
    const char *id = name.text + name.size - 2;
    return name.size == 2 ||
           ((*id == 'I' || !isalpha((uint8_t)id[-1])) && (column_role(name) & ANY_END));
}

// The header is an early row that says "id", under any titles. Or else it is the first row, if that
// has another usual name of ids, or a word above numbers.
static size_t count_header_rows(struct decoding *decoding, const struct table_sample *sample)
{
    size_t count = 0;
    for (size_t i = 0; count == 0 && i < sample->count && i < MOST_TITLE_ROWS; i++)
        for (size_t column = 0; column < sample->rows[i].used && column < MAX_COLUMNS; column++)
            count = says_id(row_text(&sample->rows[i], column)) ? i + 1 : count;
    if (count == 1 || sample->count == 0)
        return count;
    size_t last = sample->rows[0].used - 1;
    struct span name = row_text(&sample->rows[0], last);
    bool named = name.size > 1 && (column_role(name) & ANY_END) &&
                 (sample->count < 2 || !(column_role(row_text(&sample->rows[1], last)) & ANY_END));
    if (count == 0)
        count = named || (is_word(name) && column_is_numeric(sample, 1, last));
    if (count > 0)
        warnings_add(decoding->warnings,
                     "A list of ids was read from after line %" PRIu64 ", which was taken for its "
                     "header. A first line \"id\" settles it.",
                     sample->rows[count - 1].line);
    return count;
}

static bool add_text(struct graph_builder *builder, struct list *list)
{
    struct decoding *decoding = builder->decoding;
    struct json json = {.at = list->text.text, .end = list->text.text + list->text.size};
    builder->rules.place_unit = json_peek(&json) == '[' ? "byte" : "line";
    if (json_peek(&json) == '[')
        return graph_builder_read(builder, add_json_ids, list);
    if (span_starts_with(list->text, "```"))
        return failure_set(decoding->arena->failure, FAILURE_MALFORMED,
                           "Line 1 is a Markdown code fence. Remove it, and the one at the end.");
    struct table_sample *sample = sample_table(decoding, list->text, builder->rules.parts);
    struct table_header header = {0};
    if (!sample)
        return false;
    header.first_row = count_header_rows(decoding, sample);
    header.named = header.first_row > 0;
    if (header.named)
        header.names = sample->rows[header.first_row - 1];
    list->width = header.named ? header.names.count : builder->rules.parts;
    list->table = sample->from_row[header.first_row];
    return pick_list_columns(builder, sample, &header, &list->columns) &&
           graph_builder_read(builder, add_table_rows, list);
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
        struct span id[MAX_KEY_PARTS];
        for (unsigned k = 0; k < parts; k++)
            if (!array_text(builder, list,
                            array->fortran ? k * array->shape[0] + row : row * parts + k,
                            &list->scratches[k], &id[k]))
                return false;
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
        builder->rules.text_parts = UINT32_MAX;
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

// `as_text` keeps ids that are not keys as they are written.
static bool read_list(struct graph_builder *builder, struct decoding *decoding,
                      const struct source *source, unsigned key_parts, bool as_text)
{
    struct bytes file = source->file;
    struct list list = {0};
    struct text text;
    bool all_text = key_parts ? decoding->options->string_ids : as_text;
    *builder = (struct graph_builder){
        decoding,
        {"row", key_parts ? key_parts : 1, .text_parts = all_text ? UINT32_MAX : 0},
        .progress = {decoding->arena}};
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
    const struct graph_columns *edges = input->graph.columns;
    if (!edges || edges->holds_positions)
        return failure_set(decoding->arena->failure, FAILURE_INAPPLICABLE,
                           "The part `vertices` goes with a list of edges, but this graph's "
                           "vertices are given by their count. Leave out one of the two.");
    bool has_text = decoding->options->string_ids;
    for (size_t i = 0; i < edges->chunk_count; i++)
        has_text |= edges->chunks[i].ids[0].text != NULL;
    struct graph_builder builder;
    struct graph_columns *all = arena_alloc(decoding->arena, sizeof *all);
    if (!all || !read_list(&builder, decoding, &decoding->parts[PART_VERTICES],
                           input->ids.key_parts, has_text))
        return blame_part(decoding->arena->failure, PART_VERTICES);
    for (size_t i = 0; i < edges->chunk_count; i++)
        if (!graph_builder_add_chunk(&builder, edges->chunks[i]))
            return false;
    builder.rules.weighs = edges->has_weights;
    builder.rules.weight_dtype = edges->weight_dtype;
    input->graph.columns = all;
    return graph_builder_columns(&builder, all);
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
    if (!ids || !read_list(&builder, decoding, source, like->key_parts, true))
        return false;
    if (builder.missing_ids > 0)
        return failure_set(arena->failure, FAILURE_IMPOSSIBLE,
                           "Some ids are empty or null: %" PRIu64 " in all.", builder.missing_ids);
    listed->ids = ids;
    return graph_builder_columns(&builder, ids);
}
