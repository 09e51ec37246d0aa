// A JSON body: an object of options and one image or graph. Options may follow the data that they
// govern, so the data is stepped over at first and read once they are all known.
#include <inttypes.h>
#include <stdio.h>

#include "api/formats/decode/array/number_grid.h"
#include "api/formats/decode/json/json_body.h"
#include "api/formats/decode/table/table_rows.h"
#include "api/formats/decode/text/text_formats.h"

#define KEY_BIT(key) (1U << (key))

static const struct {
    const char *name;
    unsigned needs; // one of these keys must be there too
    bool is_main;   // a body has at most one such key
} keys[KEY_COUNT] = {
    [KEY_IMAGE] = {"image", 0, true},
    [KEY_EDGES] = {"edges", 0, true},
    [KEY_LINKS] = {"links", 0, true},
    [KEY_ADJACENCY] = {"adjacency", 0, true},
    [KEY_INDPTR] = {"indptr", KEY_BIT(KEY_INDICES), true},
    [KEY_INDICES] = {"indices", KEY_BIT(KEY_INDPTR), false},
    [KEY_DATA] = {"data", KEY_BIT(KEY_INDPTR), false},
    [KEY_VERTICES] = {"vertices", KEY_BIT(KEY_EDGES) | KEY_BIT(KEY_LINKS), false},
    [KEY_NODES] = {"nodes", KEY_BIT(KEY_EDGES) | KEY_BIT(KEY_LINKS), false},
};

static bool set_option(struct decoding *decoding, const char *name, struct span value)
{
    return options_set_json(decoding->options, decoding->arena, name, value.text, value.size);
}

// In NetworkX's node-link form these two describe the graph. Elsewhere they are read as options.
struct node_link_extras {
    struct span graph, multigraph;
};

static bool read_member(struct json *json, const char *name, struct json_body *body,
                        struct node_link_extras *extras)
{
    json_peek(json);
    for (size_t key = 0; key < KEY_COUNT; key++) {
        if (strcmp(name, keys[key].name) != 0)
            continue;
        if (json_has(body, key))
            return failure_set(json->arena->failure, FAILURE_MALFORMED,
                               "The JSON has a second \"%s\" at byte %zu. Give it once.", name,
                               json_offset(json));
        body->values[key] = *json;
        return json_skip_unchecked(json, &body->containers[key]);
    }
    struct span value = {json->at, 0};
    if (!json_skip(json))
        return false;
    value.size = (size_t)(json->at - value.text);
    if (strcmp(name, "graph") == 0 && !extras->graph.text)
        extras->graph = value;
    else if (strcmp(name, "multigraph") == 0 && !extras->multigraph.text)
        extras->multigraph = value;
    else
        return set_option(body->decoding, name, value);
    return true;
}

static bool find_members(struct json *json, struct json_body *body)
{
    struct node_link_extras extras = {0};
    struct scratch scratch = {0};
    for (bool more = json_open(json, '{', "an object such as {\"edges\": …} or {\"image\": …}");
         more; more = json_next(json, '}')) {
        struct span key;
        char name[64];
        if (!json_read_key(json, &scratch, &key))
            return false;
        snprintf(name, sizeof name, "%.*s", SPAN_QUOTE(key));
        if (!read_member(json, name, body, &extras))
            return false;
    }
    if (json_peek(json) != 0)
        return json_expected(json, "nothing more");
    bool has_edges = json_has(body, KEY_EDGES) || json_has(body, KEY_LINKS);
    body->has_no_repeats = span_is(extras.multigraph, "false");
    return json_ok(json) &&
           (!extras.graph.text || json_has(body, KEY_NODES) ||
            set_option(body->decoding, "graph", extras.graph)) &&
           (!extras.multigraph.text || has_edges ||
            set_option(body->decoding, "multigraph", extras.multigraph));
}

// Unbalanced brackets mislead the quick pass, which then fails somewhere later. A strict pass over
// the data finds the first fault, if there is one.
static void blame_earlier_fault(struct json_body *body)
{
    struct failure *failure = body->decoding->arena->failure, found = *failure;
    failure->kind = FAILURE_NONE;
    for (size_t key = 0; key < KEY_COUNT; key++)
        if (json_has(body, key) && !json_skip(&body->values[key]))
            return;
    *failure = found;
}

static bool check_keys(const struct json_body *body)
{
    struct failure *failure = body->decoding->arena->failure;
    const char *main_name = NULL;
    unsigned present = 0;
    for (size_t key = 0; key < KEY_COUNT; key++) {
        if (!json_has(body, key))
            continue;
        present |= KEY_BIT(key);
        if (keys[key].is_main && main_name)
            return failure_set(failure, FAILURE_MALFORMED,
                               "The JSON has both \"%s\" and \"%s\". Give one of them.", main_name,
                               keys[key].name);
        if (keys[key].is_main)
            main_name = keys[key].name;
    }
    if (present == KEY_BIT(KEY_VERTICES)) // a graph with no edge
        return true;
    for (size_t key = 0; key < KEY_COUNT; key++)
        if (json_has(body, key) && keys[key].needs && !(present & keys[key].needs))
            return failure_set(
                failure, FAILURE_MALFORMED,
                "The JSON has \"%s\", which goes with \"%s\". A body holds \"image\", "
                "\"edges\", \"adjacency\", or \"indptr\" with \"indices\".",
                keys[key].name, keys[__builtin_ctz(keys[key].needs)].name);
    return true;
}

struct image_reader {
    struct json json;
    struct number_grid grid;
    unsigned rank;
    uint32_t shape[MAX_RANK]; // 0 until the first list of that axis has ended
};

static bool read_pixel(struct image_reader *reader)
{
    struct json *json = &reader->json;
    struct json_scalar pixel;
    if (json_peek(json) == '"')
        return json_expected(json, "a number without quotes");
    reader->grid.place = json_offset(json);
    return json_read_scalar(json, "a pixel's number", &pixel) &&
           number_grid_add(&reader->grid, pixel.text);
}

// NOLINTNEXTLINE(misc-no-recursion): at most MAX_RANK deep
static bool read_axis(struct image_reader *reader, unsigned axis)
{
    struct json *json = &reader->json;
    bool innermost = axis + 1 == reader->rank || axis + 1 == MAX_RANK;
    uint32_t length = 0;
    json_peek(json);
    size_t start = json_offset(json);
    for (bool more = json_open(json, '[', "a list"); more; more = json_next(json, ']'), length++)
        if (!(innermost ? read_pixel(reader) : read_axis(reader, axis + 1)))
            return false;
    if (length == 0)
        return failure_set(
            json->arena->failure, FAILURE_MALFORMED,
            "The list at byte %zu is empty. An image has at least one pixel on each axis.", start);
    if (reader->shape[axis] != 0 && reader->shape[axis] != length)
        return failure_set(json->arena->failure, FAILURE_MALFORMED,
                           "The list at byte %zu has %" PRIu32
                           " items, but the first like it has %" PRIu32
                           ". All rows of an image must be the same length.",
                           start, length, reader->shape[axis]);
    reader->shape[axis] = length;
    return json_ok(json);
}

static bool read_image(const struct json_body *body, struct input *input)
{
    struct image_reader reader = {.json = body->values[KEY_IMAGE],
                                  .grid = {.decoding = body->decoding, .place_unit = "byte"}};
    for (struct json probe = reader.json; reader.rank <= MAX_RANK && json_peek(&probe) == '[';
         probe.at++)
        reader.rank++;
    if (reader.rank < 2 || reader.rank > MAX_RANK)
        return failure_set(
            body->decoding->arena->failure, FAILURE_MALFORMED,
            "The \"image\" at byte %zu must be lists nested 2 deep, such as [[1,0],[0,1]], "
            "or 3 deep for a volume, and one more for a batch.",
            json_offset(&reader.json));
    return read_axis(&reader, 0) &&
           number_grid_finish(&reader.grid, reader.rank, reader.shape, input);
}

// Whether the text is a table: a list of objects, objects one after another, or a single one that
// can be neither data nor options.
static bool holds_records(const struct options *options, struct span text)
{
    enum { LONGEST_RECORD = 64 << 10 }; // so that a large body is not read twice
    struct failure ignored = {0};
    struct arena arena = {.failure = &ignored}; // nothing is allocated
    struct json json = {text.text, text.text,
                        text.text + (text.size < LONGEST_RECORD ? text.size : LONGEST_RECORD),
                        &arena};
    if (json_peek(&json) == '[')
        return json_open(&json, '[', "") && json_peek(&json) == '{';
    unsigned ends = 0;
    bool names_graph = option_given(options, OPTION_GRAPH), has_data = false;
    for (bool more = json_open(&json, '{', ""); more; more = json_next(&json, '}')) {
        struct json_scalar key;
        size_t containers = 0;
        if (!json_read_escaped_key(&json, &key))
            return false;
        char first = json_peek(&json);
        for (size_t i = 0; i < KEY_COUNT; i++)
            has_data |= span_is(key.text, keys[i].name) && (first == '[' || first == '{');
        names_graph |= span_is(key.text, "graph");
        ends += span_is(key.text, "source") + span_is(key.text, "target");
        json_skip_unchecked(&json, &containers);
    }
    if (!json_ok(&json))
        return false;
    if (json_peek(&json) == '{')
        return !has_data || ends == 2 || (options->given & COLUMN_OPTIONS);
    return !has_data && !names_graph && (ends == 2 || (options->given & COLUMN_OPTIONS));
}

static bool read_body(struct decoding *decoding, struct span text, struct input *input)
{
    struct json json = {text.text, text.text, text.text + text.size, decoding->arena};
    struct json_body body = {.decoding = decoding};
    if (holds_records(decoding->options, text)) {
        struct graph_builder builder;
        return graph_builder_start(&builder, decoding, "record") &&
               add_json_records(&builder, text) && graph_builder_finish(&builder, false, input);
    }
    if (!find_members(&json, &body)) {
        blame_earlier_fault(&body);
        return false;
    }
    if (!check_keys(&body))
        return false;
    if (json_has(&body, KEY_IMAGE))
        return read_image(&body, input);
    for (size_t key = 0; key < KEY_COUNT; key++)
        if (json_has(&body, key))
            return read_json_graph(&body, input);
    input->kind = INPUT_ANY;
    return true;
}

bool read_json(struct decoding *decoding, struct bytes body, struct input *input)
{
    return read_text(decoding, body, input, read_body);
}
