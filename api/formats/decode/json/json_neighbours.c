// Graphs in JSON that list each vertex's neighbours: by id, by position, or as CSR.
#include <inttypes.h>

#include "api/formats/decode/graph/repeats.h"
#include "api/formats/decode/json/json_body.h"

// A key is copied again for each neighbour, so an unbounded one would make the cost quadratic.
enum { LONGEST_ADJACENCY_KEY = 1024 };

enum { SOURCE, TARGET };

struct reader {
    const struct json_body *body;
    struct graph_builder builder;
    struct scratch texts[2];
};

bool read_json_weight(struct graph_builder *builder, struct json *json, double *weight)
{
    struct json_scalar scalar;
    struct number number = {.real = NAN};
    char first = json_peek(json);
    if (!builder->rules.weighs ||
        ((first == '[' || first == '{') && graph_builder_forgoes_weights(builder)))
        return json_skip(json);
    if (!json_read_scalar(json, "a weight", &scalar))
        return false;
    if (scalar.kind != JSON_NULL && !parse_decimal(scalar.text, &number) &&
        !graph_builder_forgoes_weights(builder)) {
        json->at = scalar.text.text;
        return json_expected(json, "a number for the weight");
    }
    *weight = number.real;
    return true;
}

// {"a": ["b", "c"], ...}, as networkx.to_dict_of_lists gives it.
static bool add_named_neighbours(struct graph_builder *builder, void *context)
{
    struct reader *reader = context;
    struct json json = reader->body->values[KEY_ADJACENCY];
    builder->implies_vertices = true;
    for (bool more = json_open(&json, '{', "an object"); more; more = json_next(&json, '}')) {
        // A key must be a string, so that says nothing of its type.
        struct cell ends[2] = {{.kind = CELL_QUOTED}};
        builder->place = json_offset(&json);
        if (!json_read_key(&json, &reader->texts[SOURCE], &ends[SOURCE].text) ||
            !graph_builder_add_vertex(builder, ends))
            return false;
        if (ends[SOURCE].text.size > LONGEST_ADJACENCY_KEY)
            return failure_set(json.arena->failure, FAILURE_IMPOSSIBLE,
                               "The key at byte %" PRIu64
                               " is longer than %d bytes. Send such ids as \"edges\".",
                               builder->place, LONGEST_ADJACENCY_KEY);
        for (bool next = json_open(&json, '[', "a list of neighbours"); next;
             next = json_next(&json, ']')) {
            builder->place = json_offset(&json);
            if (!json_read_id(&json, &reader->texts[TARGET], &ends[TARGET]) ||
                !graph_builder_add_row(builder, ends, 0))
                return false;
        }
    }
    return json_ok(&json);
}

static bool read_integer(struct json *json, const char *what, int64_t *value)
{
    struct json_scalar scalar;
    struct integer_id id;
    if (!json_read_scalar(json, what, &scalar))
        return false;
    if (!ids_parse_integer(scalar.text.text, scalar.text.size, &id) ||
        (!id.negative && id.bits > INT64_MAX)) {
        json->at = scalar.text.text;
        return json_expected(json, what);
    }
    *value = (int64_t)id.bits;
    return true;
}

// Lists of neighbours are square only if each has every vertex once.
static bool looks_like_matrix(struct json json, size_t count)
{
    bool lists_all = true;
    for (bool more = json_open(&json, '[', "a list of neighbour lists"); more;
         more = json_next(&json, ']')) {
        size_t degree = 0;
        for (bool next = json_open(&json, '[', "a list of neighbours"); next;
             next = json_next(&json, ']'), degree++) {
            struct json_scalar scalar;
            uint64_t value = 0;
            if (!json_read_scalar(&json, "a neighbour's position, counted from 0,", &scalar))
                return false;
            lists_all &= parse_count(scalar.text, &value) && value == degree;
        }
        if (degree != count)
            return false;
    }
    return count > 1 && !lists_all;
}

static bool add_neighbours(struct reader *reader, struct input *input)
{
    struct graph_builder *builder = &reader->builder;
    struct json json = reader->body->values[KEY_ADJACENCY];
    size_t containers = reader->body->containers[KEY_ADJACENCY];
    size_t count = containers > 0 ? containers - 1 : 0; // anything nested deeper is refused below
    int64_t source = 0, target = 0;
    if (looks_like_matrix(json, count))
        return failure_set(
            json.arena->failure, FAILURE_MALFORMED,
            "\"adjacency\" is %zu by %zu, so it looks like a matrix. It "
            "takes a list of neighbours for each vertex. Send \"edges\" instead, such as "
            "numpy.argwhere(matrix), with num_vertices.",
            count, count);
    if (!json_ok(&json) || !graph_builder_declare(builder, 0, count))
        return false;
    for (bool more = json_open(&json, '[', "a list of neighbour lists"); more;
         more = json_next(&json, ']'), source++) {
        for (bool next = json_open(&json, '[', "a list of neighbours"); next;
             next = json_next(&json, ']')) {
            builder->place = json_offset(&json);
            if (!read_integer(&json, "a neighbour's position, counted from 0,", &target) ||
                !graph_builder_add(builder, source, target, 0))
                return false;
        }
    }
    return json_ok(&json) && graph_builder_finish(builder, true, input);
}

// One of the arrays of a CSR, which are read side by side.
struct column {
    struct json json;
    bool more;
};

static struct column open_column(const struct json_body *body, enum json_key key)
{
    struct column column = {.json = body->values[key]};
    column.more = json_has(body, key) && json_open(&column.json, '[', "a list of numbers");
    return column;
}

// Adds the entries from `*entry` up to `stop`.
static bool add_csr_row(struct reader *reader, struct column *indices, struct column *data,
                        int64_t row, int64_t *entry, int64_t stop)
{
    struct graph_builder *builder = &reader->builder;
    bool has_data = json_has(reader->body, KEY_DATA);
    for (; *entry < stop; ++*entry) {
        int64_t target = 0;
        double weight = 0;
        if (!indices->more || (has_data && !data->more))
            return failure_set(indices->json.arena->failure, FAILURE_MALFORMED,
                               "\"indptr\" reaches %" PRId64 ", but \"%s\" has only %" PRId64
                               " items.",
                               stop, indices->more ? "data" : "indices", *entry);
        builder->place = json_offset(&indices->json);
        if (!read_integer(&indices->json, "an integer", &target))
            return false;
        indices->more = json_next(&indices->json, ']');
        if (has_data) {
            if (!read_json_weight(builder, &data->json, &weight))
                return false;
            data->more = json_next(&data->json, ']');
        }
        if (!graph_builder_add(builder, row, target, weight))
            return false;
    }
    return true;
}

static bool add_csr(struct reader *reader, struct input *input)
{
    const struct json_body *body = reader->body;
    struct failure *failure = body->decoding->arena->failure;
    struct column offsets = open_column(body, KEY_INDPTR);
    uint64_t length = 0;
    int64_t entry = 0, stop = 0;
    for (; offsets.more; offsets.more = json_next(&offsets.json, ']'), length++) {
        int64_t previous = stop;
        if (!read_integer(&offsets.json, "an integer", &stop))
            return false;
        if (length == 0 ? stop != 0 : stop < previous)
            return failure_set(failure, FAILURE_MALFORMED,
                               "\"indptr\" must start at 0 and never fall, but item %" PRIu64
                               " is %" PRId64 ".",
                               length, stop);
    }
    if (length == 0 || !json_ok(&offsets.json))
        return failure_set(failure, FAILURE_MALFORMED,
                           "\"indptr\" is empty. It has one item more than there are vertices.");

    offsets = open_column(body, KEY_INDPTR);
    struct column indices = open_column(body, KEY_INDICES), data = open_column(body, KEY_DATA);
    if (json_has(body, KEY_DATA))
        graph_builder_wants_weights(&reader->builder);
    graph_builder_expect(&reader->builder, (uint64_t)stop);
    if (!graph_builder_declare(&reader->builder, 0, length - 1))
        return false;
    for (int64_t row = -1; offsets.more; offsets.more = json_next(&offsets.json, ']'), row++)
        if (!read_integer(&offsets.json, "an integer", &stop) ||
            !add_csr_row(reader, &indices, &data, row, &entry, stop))
            return false;
    if (indices.more || data.more)
        return failure_set(failure, FAILURE_MALFORMED,
                           "\"indptr\" ends at %" PRId64 ", but \"%s\" has more items than that.",
                           stop, indices.more ? "indices" : "data");
    return json_ok(&offsets.json) && sum_repeated_entries(&reader->builder, MATRIX_GENERAL) &&
           graph_builder_finish(&reader->builder, true, input);
}

bool read_json_neighbours(const struct json_body *body, struct input *input)
{
    struct reader reader = {.body = body};
    struct graph_builder *builder = &reader.builder;
    if (!graph_builder_start(builder, body->decoding, "byte"))
        return false;
    builder->rules.is_matrix = true;
    if (json_has(body, KEY_INDPTR))
        return add_csr(&reader, input);
    if (*body->values[KEY_ADJACENCY].at != '{')
        return add_neighbours(&reader, input);
    return graph_builder_read(builder, add_named_neighbours, &reader) &&
           graph_builder_finish(builder, !builder->rules.bipartite, input);
}
