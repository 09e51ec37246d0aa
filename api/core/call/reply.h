// The pieces that replies are made of.
#pragma once

#include <cJSON.h>

#include "api/core/call/call.h"
#include "api/formats/encode/printer.h"

// `name` and `value` must last as long as the reply.
void reply_add_header(struct api_reply *reply, const char *name, const char *value);

// Starts `reply` afresh, with the body's parts.
void reply_start(struct api_reply *reply, unsigned status, const char *media_type,
                 const struct reply_body *body);

static inline void append_string(cJSON *list, const char *text)
{
    cJSON_AddItemToArray(list, cJSON_CreateString(text));
}

// A 200 with the document, which it deletes. NULL stands for one that could not be built.
bool reply_with_document(struct arena *arena, cJSON *document, struct api_reply *reply);

static inline void print_json_count(struct printer *printer, const char *name, int64_t value)
{
    print_json_key(printer, name);
    print_integer(printer, value);
}

// Closes the object that the route's `summarise` opened. A JSON reply has its arrays between.
void print_summary_end(struct printer *printer, const struct api_call *call,
                       const struct api_timing *timing);

// Header values, in the arena. NULL if it has no room.
const char *summary_header(const struct api_call *call, const struct array *main,
                           const struct api_timing *timing);
const char *server_timing_header(struct arena *arena, const struct api_timing *timing);
