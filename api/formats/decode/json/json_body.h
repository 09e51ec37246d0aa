// A JSON body whose options have been set, and whose data is found but not yet read.
#pragma once

#include "api/formats/decode/graph/graph_builder.h"
#include "api/formats/decode/table/json_scanner.h"

enum json_key {
    KEY_IMAGE,
    KEY_EDGES,
    KEY_LINKS,
    KEY_ADJACENCY,
    KEY_INDPTR,
    KEY_INDICES,
    KEY_DATA,
    KEY_VERTICES,
    KEY_NODES,
    KEY_COUNT,
};

struct json_body {
    struct decoding *decoding;
    struct json values[KEY_COUNT]; // a scanner at each key's value; `at` is NULL if it is absent
    size_t containers[KEY_COUNT];  // how many arrays and objects each value has
    bool has_no_repeats;           // "multigraph" is false, so an edge that is listed twice is one
};

static inline bool json_has(const struct json_body *body, enum json_key key)
{
    return body->values[key].at != NULL;
}

// For a body with `edges`, `links`, `adjacency` or `indptr`, and no key that conflicts with it.
bool read_json_graph(const struct json_body *body, struct input *input);
// For those with `adjacency` or `indptr`.
bool read_json_neighbours(const struct json_body *body, struct input *input);

// Steps over a weight, and reads it if the builder keeps weights.
bool read_json_weight(struct graph_builder *builder, struct json *json, double *weight);
