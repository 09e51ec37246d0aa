// Graphs in JSON: edges as pairs or objects (NetworkX's node-link form), adjacency lists and CSR.
#include <inttypes.h>

#include "api/formats/decode/graph/repeats.h"
#include "api/formats/decode/json/json_body.h"

// A key is copied again for each neighbour, so an unbounded one would make the cost quadratic.
enum { LONGEST_ADJACENCY_KEY = 1024 };

struct reader {
    const struct json_body *body;
    struct graph_builder builder;
    struct scratch source_text, target_text, key_text;
};

static const struct span NO_ID = {"", 0};

static bool is_key(struct span key, const char *name)
{
    return span_equals(key, (struct span){name, strlen(name)});
}

static bool read_weight(struct reader *reader, struct json *json, double *weight)
{
    struct graph_builder *builder = &reader->builder;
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

struct edge {
    struct span source, target; // with no `text` until they are read
    bool has_weight;
    double weight;
};

// A whole edge, or the attributes that follow its ends in a list.
static bool read_edge_object(struct reader *reader, struct json *json, struct edge *edge)
{
    bool wants_ends = !edge->source.text;
    for (bool more = json_open(json, '{', "an object"); more; more = json_next(json, '}')) {
        struct span key;
        if (!json_read_key(json, &reader->key_text, &key))
            return false;
        if (wants_ends && is_key(key, "source")) {
            json_read_node_id(json, &reader->source_text, &edge->source);
        } else if (wants_ends && is_key(key, "target")) {
            json_read_node_id(json, &reader->target_text, &edge->target);
        } else if (is_key(key, "weight")) {
            edge->has_weight = read_weight(reader, json, &edge->weight);
        } else {
            json_skip(json);
        }
    }
    return json_ok(json);
}

static bool read_edge_list(struct reader *reader, struct json *json, struct edge *edge)
{
    if (!json_open(json, '[', "an edge such as [0, 1]") ||
        !json_read_node_id(json, &reader->source_text, &edge->source) || !json_next(json, ']'))
        return json_ok(json);
    if (!json_read_node_id(json, &reader->target_text, &edge->target) || !json_next(json, ']'))
        return json_ok(json);
    struct json_scalar unused;
    if (json_peek(json) == '{')
        read_edge_object(reader, json, edge);
    else if (reader->builder.rules.weighs)
        edge->has_weight = read_weight(reader, json, &edge->weight);
    else
        json_read_scalar(json, "a weight", &unused);
    if (json_peek(json) != ']')
        return json_expected(json, "the ']' of an edge, which is [u, v] or [u, v, weight],");
    json->at++;
    return true;
}

// Takes "[1,2]" or "[1, 2, 0.5]", which is what nearly every edge of a large body looks like.
static inline bool take_plain_pair(struct json *json, int64_t ends[2])
{
    if (json->end - json->at < 2 * INTEGER_LOOKAHEAD || *json->at != '[')
        return false;
    const char *at = take_plain_integer(json->at + 1, &ends[0]);
    if (!at || *at != ',')
        return false;
    at = take_plain_integer(at + 1 + (at[1] == ' '), &ends[1]);
    if (at && *at == ',')
        at = json_number_end(at + 1 + (at[1] == ' '), json->end);
    if (!at || at == json->end || *at != ']')
        return false;
    json->at = at + 1;
    return true;
}

static bool add_edge(struct reader *reader, struct json *json)
{
    struct graph_builder *builder = &reader->builder;
    bool is_object = json_peek(json) == '{';
    int64_t ends[2];
    builder->place = json_offset(json);
    if (!builder->rules.weighs && graph_builder_takes_integers(builder) &&
        take_plain_pair(json, ends))
        return graph_builder_add(builder, ends[0], ends[1], 0);
    struct edge edge = {0};
    if (!(is_object ? read_edge_object(reader, json, &edge) : read_edge_list(reader, json, &edge)))
        return false;
    if (!edge.source.text || !edge.target.text)
        return failure_set(json->arena->failure, FAILURE_MALFORMED,
                           "The edge at byte %" PRIu64 " needs two ends, as in %s.", builder->place,
                           is_object ? "{\"source\": 0, \"target\": 1}" : "[0, 1]");
    if (builder->rules.weighs && !edge.has_weight && edge.source.size > 0 && edge.target.size > 0 &&
        !graph_builder_forgoes_weights(builder))
        return failure_set(json->arena->failure, FAILURE_INAPPLICABLE,
                           "min_weight needs a weight on every edge, and the one at byte %" PRIu64
                           " has none. Give it as %s.",
                           builder->place, is_object ? "\"weight\"" : "[u, v, weight]");
    return graph_builder_add_text(builder, &edge.source, &edge.target, edge.weight);
}

static bool read_vertex(struct reader *reader, struct json *json, struct span *id)
{
    if (json_peek(json) != '{')
        return json_read_node_id(json, &reader->source_text, id);
    size_t start = json_offset(json);
    for (bool more = json_open(json, '{', "a node"); more; more = json_next(json, '}')) {
        struct span key;
        if (!json_read_key(json, &reader->key_text, &key))
            return false;
        if (is_key(key, "id"))
            json_read_node_id(json, &reader->source_text, id);
        else
            json_skip(json);
    }
    if (!id->text)
        return failure_set(json->arena->failure, FAILURE_MALFORMED,
                           "The node at byte %zu has no \"id\". Give each node one.", start);
    return json_ok(json);
}

static bool add_vertices(struct reader *reader, enum json_key key)
{
    struct json json = reader->body->values[key];
    if (!json_has(reader->body, key))
        return true;
    if (reader->builder.rules.bipartite)
        return failure_set(json.arena->failure, FAILURE_INAPPLICABLE,
                           "With bipartite=true, a list of ids does not say on which side they "
                           "are. Give a vertex with no edge as [id, null] or [null, id].");
    for (bool more = json_open(&json, '[', "a list of ids"); more; more = json_next(&json, ']')) {
        struct span id = {0};
        reader->builder.place = json_offset(&json);
        if (!read_vertex(reader, &json, &id) || !graph_builder_add_vertex(&reader->builder, &id))
            return false;
    }
    return json_ok(&json);
}

static enum json_key edges_key(const struct json_body *body)
{
    return json_has(body, KEY_EDGES) ? KEY_EDGES : KEY_LINKS;
}

static bool add_edges(struct graph_builder *builder, void *context)
{
    struct reader *reader = context;
    enum json_key key = edges_key(reader->body);
    struct json json = reader->body->values[key];
    graph_builder_expect(builder, reader->body->containers[key]);
    if (!add_vertices(reader, KEY_VERTICES) || !add_vertices(reader, KEY_NODES))
        return false;
    if (!json_has(reader->body, key))
        return true;
    for (bool more = json_open(&json, '[', "a list of edges"); more; more = json_next(&json, ']'))
        if (!add_edge(reader, &json))
            return false;
    return json_ok(&json);
}

// {"a": ["b", "c"], ...}, as networkx.to_dict_of_lists gives it.
static bool add_named_neighbours(struct graph_builder *builder, void *context)
{
    struct reader *reader = context;
    struct json json = reader->body->values[KEY_ADJACENCY];
    builder->implies_vertices = true;
    for (bool more = json_open(&json, '{', "an object"); more; more = json_next(&json, '}')) {
        struct span source = NO_ID, target = NO_ID;
        builder->place = json_offset(&json);
        if (!json_read_key(&json, &reader->source_text, &source) ||
            !graph_builder_add_vertex(builder, &source))
            return false;
        if (source.size > LONGEST_ADJACENCY_KEY)
            return failure_set(json.arena->failure, FAILURE_IMPOSSIBLE,
                               "The key at byte %" PRIu64
                               " is longer than %d bytes. Send such ids as \"edges\".",
                               builder->place, LONGEST_ADJACENCY_KEY);
        for (bool next = json_open(&json, '[', "a list of neighbours"); next;
             next = json_next(&json, ']')) {
            builder->place = json_offset(&json);
            if (!json_read_id(&json, &reader->target_text, &target) ||
                !graph_builder_add_text(builder, &source, &target, 0))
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

static bool add_neighbours(struct reader *reader, struct input *input)
{
    struct graph_builder *builder = &reader->builder;
    struct json json = reader->body->values[KEY_ADJACENCY];
    size_t containers = reader->body->containers[KEY_ADJACENCY];
    size_t count = containers > 0 ? containers - 1 : 0; // anything nested deeper is refused below
    bool square = count > 2, binary = true;
    int64_t source = 0, target = 0;
    if (!graph_builder_declare(builder, 0, count))
        return false;
    for (bool more = json_open(&json, '[', "a list of neighbour lists"); more;
         more = json_next(&json, ']'), source++) {
        size_t degree = 0;
        for (bool next = json_open(&json, '[', "a list of neighbours"); next;
             next = json_next(&json, ']'), degree++) {
            builder->place = json_offset(&json);
            if (!read_integer(&json, "a neighbour's position, counted from 0,", &target) ||
                !graph_builder_add(builder, source, target, 0))
                return false;
            binary &= target <= 1;
        }
        square &= degree == count;
    }
    if (square && binary)
        return failure_set(
            json.arena->failure, FAILURE_AMBIGUOUS,
            "\"adjacency\" is %zu by %zu and all 0 or 1, so it looks like a matrix. It "
            "takes a list of neighbours for each vertex; or send \"edges\", such as "
            "numpy.argwhere(matrix), with num_vertices.",
            count, count);
    if (square)
        warnings_add(builder->decoding->warnings,
                     "\"adjacency\" is square, but was read as lists of neighbours, not as a "
                     "matrix of weights.");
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
            if (!read_weight(reader, &data->json, &weight))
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

bool read_json_graph(const struct json_body *body, struct input *input)
{
    struct reader reader = {.body = body};
    struct graph_builder *builder = &reader.builder;
    if (!graph_builder_start(builder, body->decoding, "byte"))
        return false;
    builder->rules.is_matrix = json_has(body, KEY_INDPTR) || json_has(body, KEY_ADJACENCY);
    if (json_has(body, KEY_INDPTR))
        return add_csr(&reader, input);
    if (json_has(body, KEY_ADJACENCY) && *body->values[KEY_ADJACENCY].at != '{')
        return add_neighbours(&reader, input);
    if (json_has(body, KEY_ADJACENCY))
        return graph_builder_read(builder, add_named_neighbours, &reader) &&
               graph_builder_finish(builder, !builder->rules.bipartite, input);
    graph_builder_wants_weights(builder);
    return graph_builder_read(builder, add_edges, &reader) &&
           graph_builder_finish(builder, false, input);
}
