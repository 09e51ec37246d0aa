// The pieces that replies are made of.
#pragma once

#include <cJSON.h>

#include "api/call.h"
#include "api/encode/printer.h"

static inline double milliseconds_since(double start)
{
    return 1e3 * (clock_seconds() - start);
}

// `name` and `value` must last as long as the reply.
void reply_add_header(struct api_reply *reply, const char *name, const char *value);

// Starts `reply` afresh, with the body's parts.
void reply_start(struct api_reply *reply, unsigned status, const char *media_type,
                 const struct body *body);

static inline void append_string(cJSON *list, const char *text)
{
    cJSON_AddItemToArray(list, cJSON_CreateString(text));
}

// A 200 with the document, which it deletes. NULL stands for one that could not be built.
bool reply_with_document(struct arena *arena, cJSON *document, struct api_reply *reply);

// A call's scalars, as the start and the end of a JSON object; a JSON reply has its arrays between.
void print_summary_start(struct printer *printer, const struct api_call *call);
void print_summary_end(struct printer *printer, const struct api_call *call,
                       const struct api_timing *timing);

// Header values, in the arena. NULL if it has no room.
const char *summary_header(const struct api_call *call, const struct array *main,
                           const struct api_timing *timing);
const char *server_timing_header(struct arena *arena, const struct api_timing *timing);

// The start of the JSON object that describes a resident graph.
void print_graph_start(struct printer *printer, const struct named_graph *graph);
