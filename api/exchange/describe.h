// The JSON documents that need no device. On false, body->arena->failure says why.
#pragma once

#include <cJSON.h>

#include "api/core/engine/engine.h"
#include "api/formats/encode/encode.h"

// `name` is that of a resident graph, for those that take one.
typedef bool describer(struct engine *engine, const char *name, struct reply_body *body);

describer describe_engine, describe_algorithms, describe_graphs, describe_graph;

// Prints the document and deletes it. NULL stands for one that could not be built.
bool print_document(cJSON *document, struct reply_body *body);

static inline void append_string(cJSON *list, const char *text)
{
    cJSON_AddItemToArray(list, cJSON_CreateString(text));
}
