// Graphs in JSON whose edges are pairs, or objects as in NetworkX's node-link form.
#include <inttypes.h>

#include "api/formats/decode/json/json_body.h"

struct reader {
    const struct json_body *body;
    struct graph_builder builder;
    struct scratch texts[2 * MAX_KEY_PARTS], key_text;
    // Ids that are lists are read as keys for as long as they all have the first one's form.
    // Each side of a bipartite graph has a form of its own.
    uint32_t string_parts[2];
    bool has_form[2], has_other_id;
};

enum { SOURCE, TARGET };

static bool is_key(struct span key, const char *name)
{
    return span_equals(key, (struct span){name, strlen(name)});
}

// The number of parts in the list at `json`, if all are integers or strings; else 0.
static unsigned read_parts(struct json *json, struct scratch *texts, struct cell *cells,
                           unsigned most, uint32_t *string_parts)
{
    unsigned count = 0;
    *string_parts = 0;
    if (json_peek(json) != '[')
        return 0;
    for (bool more = json_open(json, '[', "a key"); more; more = json_next(json, ']'), count++) {
        char first = json_peek(json);
        if (count == most || (first != '"' && first != '-' && !is_digit(first)) ||
            !json_read_id(json, &texts[count], &cells[count]) || cells[count].text.size == 0 ||
            (first != '"' && !parse_id(cells[count].text, &(struct integer_id){0})))
            return 0;
        *string_parts |= (uint32_t)(first == '"') << count;
    }
    return json_ok(json) ? count : 0;
}

// Fills in one side of `cells`. Also false, with no failure, if the ids prove not to be keys.
static bool read_id(struct reader *reader, struct json *json, unsigned side, struct cell *cells)
{
    unsigned parts = reader->builder.rules.parts;
    uint32_t string_parts = 0;
    cells += (size_t)side * parts;
    if (parts == 1)
        return json_read_node_id(json, &reader->texts[side], cells);
    if (json_peek(json) == 'n') {
        for (unsigned k = 0; k < parts; k++)
            cells[k] = (struct cell){{"", 0}, CELL_TEXT};
        return json_skip(json);
    }
    unsigned count =
        read_parts(json, reader->texts + (size_t)side * parts, cells, parts, &string_parts);
    unsigned form = reader->builder.rules.bipartite ? side : SOURCE;
    if (!reader->has_form[form])
        reader->string_parts[form] = string_parts;
    reader->has_form[form] = true;
    reader->has_other_id = count != parts || string_parts != reader->string_parts[form];
    return !reader->has_other_id;
}

struct edge {
    struct cell *cells;
    bool has_source, has_target;
    bool has_weight;
    double weight;
};

// A whole edge, or the attributes that follow its ends in a list.
static bool read_edge_object(struct reader *reader, struct json *json, struct edge *edge)
{
    bool wants_ends = !edge->has_source;
    for (bool more = json_open(json, '{', "an object"); more; more = json_next(json, '}')) {
        struct span key;
        if (!json_read_key(json, &reader->key_text, &key))
            return false;
        if (wants_ends && is_key(key, "source")) {
            if (!(edge->has_source = read_id(reader, json, SOURCE, edge->cells)))
                return false;
        } else if (wants_ends && is_key(key, "target")) {
            if (!(edge->has_target = read_id(reader, json, TARGET, edge->cells)))
                return false;
        } else if (is_key(key, "weight")) {
            edge->has_weight = read_json_weight(&reader->builder, json, &edge->weight);
        } else {
            json_skip(json);
        }
    }
    return json_ok(json);
}

static bool read_edge_list(struct reader *reader, struct json *json, struct edge *edge)
{
    if (!json_open(json, '[', "an edge such as [0, 1]") ||
        !(edge->has_source = read_id(reader, json, SOURCE, edge->cells)) || !json_next(json, ']') ||
        !(edge->has_target = read_id(reader, json, TARGET, edge->cells)) || !json_next(json, ']'))
        return json_ok(json) && !reader->has_other_id;
    struct json_scalar unused;
    if (json_peek(json) == '{')
        read_edge_object(reader, json, edge);
    else if (reader->builder.rules.weighs)
        edge->has_weight = read_json_weight(&reader->builder, json, &edge->weight);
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
    struct cell cells[2 * MAX_KEY_PARTS];
    struct edge edge = {.cells = cells};
    if (!(is_object ? read_edge_object(reader, json, &edge) : read_edge_list(reader, json, &edge)))
        return false;
    if (!edge.has_source || !edge.has_target)
        return failure_set(json->arena->failure, FAILURE_MALFORMED,
                           "The edge at byte %" PRIu64 " needs two ends, as in %s.", builder->place,
                           is_object ? "{\"source\": 0, \"target\": 1}" : "[0, 1]");
    if (builder->rules.weighs && !edge.has_weight && cells[0].text.size > 0 &&
        cells[builder->rules.parts].text.size > 0 && !graph_builder_forgoes_weights(builder))
        return failure_set(json->arena->failure, FAILURE_INAPPLICABLE,
                           "min_weight needs a weight on every edge, and the one at byte %" PRIu64
                           " has none. Give it as %s.",
                           builder->place, is_object ? "\"weight\"" : "[u, v, weight]");
    return graph_builder_add_row(builder, cells, edge.weight);
}

static bool read_vertex(struct reader *reader, struct json *json, struct cell *id)
{
    if (json_peek(json) != '{')
        return read_id(reader, json, SOURCE, id);
    bool has_id = false;
    size_t start = json_offset(json);
    for (bool more = json_open(json, '{', "a node"); more; more = json_next(json, '}')) {
        struct span key;
        if (!json_read_key(json, &reader->key_text, &key))
            return false;
        has_id |= is_key(key, "id");
        if (!(is_key(key, "id") ? read_id(reader, json, SOURCE, id) : json_skip(json)))
            return false;
    }
    if (!has_id)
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
        struct cell id[MAX_KEY_PARTS];
        reader->builder.place = json_offset(&json);
        if (!read_vertex(reader, &json, id) || !graph_builder_add_vertex(&reader->builder, id))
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

// Moves to the first id in the body, if it is where a writer of tuples puts it.
static struct json find_first_id(struct reader *reader)
{
    const struct json_body *body = reader->body;
    const enum json_key keys[] = {KEY_VERTICES, KEY_NODES, edges_key(body)};
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++) {
        struct json json = body->values[keys[i]];
        if (!json_has(body, keys[i]) || json_peek(&json) != '[' || !json_open(&json, '[', "a list"))
            continue;
        if (json_peek(&json) == '[' && keys[i] == edges_key(body)) {
            json.at++;
            if (json_peek(&json) == 'n' && json_skip(&json)) // a target with no edge
                json_next(&json, ']');
        } else if (json_peek(&json) == '{') {
            struct span key;
            for (bool more = json_open(&json, '{', "an object");
                 more && json_read_key(&json, &reader->key_text, &key) && !is_key(key, "id") &&
                 !is_key(key, "source");
                 more = json_next(&json, '}'))
                json_skip(&json);
        }
        return json;
    }
    return (struct json){.arena = body->decoding->arena};
}

static bool read_edges_and_vertices(struct reader *reader)
{
    struct graph_builder *builder = &reader->builder;
    struct json first = find_first_id(reader);
    struct cell cells[MAX_KEY_PARTS];
    unsigned parts = read_parts(&first, reader->texts, cells, MAX_KEY_PARTS - 1, &(uint32_t){0});
    graph_builder_wants_weights(builder);
    builder->rules.parses_weights = true;
    struct graph_rules plain = builder->rules;
    if (parts > 1 && !plain.declared) {
        builder->rules.parts = parts;
        bool read = graph_builder_read(builder, add_edges, reader);
        if (!reader->has_other_id)
            return read;
        graph_builder_clear(builder);
        builder->rules = plain;
        reader->has_other_id = false;
    }
    return json_ok(&first) && graph_builder_read(builder, add_edges, reader);
}

bool read_json_graph(const struct json_body *body, struct input *input)
{
    struct reader reader = {.body = body};
    struct graph_builder *builder = &reader.builder;
    if (json_has(body, KEY_INDPTR) || json_has(body, KEY_ADJACENCY))
        return read_json_neighbours(body, input);
    if (!graph_builder_start(builder, body->decoding, "byte"))
        return false;
    builder->rules.is_matrix = body->has_no_repeats;
    return read_edges_and_vertices(&reader) && graph_builder_finish(builder, false, input);
}
