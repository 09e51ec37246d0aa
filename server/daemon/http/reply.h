// A reply as HTTP has it: a status, headers and a body.
#pragma once

#include "api/exchange/exchange.h"

struct header {
    const char *name, *value; // printable ASCII
};

enum { MAX_OWN_HEADERS = 8 };

// The body is its parts, in order. They lie in the request's arena.
struct reply {
    unsigned status;
    struct header headers[MAX_OWN_HEADERS]; // Content-Type among them
    size_t header_count;
    const struct body_part *parts;
    size_t part_count;
    char tag[sizeof(struct graph_version) + 2]; // the value of ETag
};

// Starts `reply` afresh.
void reply_start(struct reply *reply, unsigned status, const char *media_type,
                 const struct reply_body *body);
// `name` and `value` must last as long as the reply.
void reply_add_header(struct reply *reply, const char *name, const char *value);
void reply_add_version(struct reply *reply, const struct graph_version *version);

// Writes the answer of an exchange that has run. `accept_encoding` may be NULL.
bool reply_with_answer(struct reply *reply, struct exchange *exchange, const char *accept_encoding);
