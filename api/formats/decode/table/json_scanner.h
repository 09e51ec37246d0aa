// A strict JSON scanner that builds no tree, for arrays of millions of numbers. Beyond RFC 8259
// it takes only NaN and Infinity, which Python writes. An error sticks: it is reported to the
// arena, the scanner moves to the end, and every loop over it stops.
#pragma once

#include "api/formats/decode/graph/cells.h"

struct json {
    const char *start; // of the whole text, which errors count bytes from
    const char *at, *end;
    struct arena *arena;
};

enum json_kind { JSON_NUMBER, JSON_STRING, JSON_BOOLEAN, JSON_NULL };

struct json_scalar {
    enum json_kind kind;
    struct span text; // a string's is between its quotes, still escaped
    bool escaped;
};

// Its text is still escaped, and is empty for null.
static inline struct cell json_cell(const struct json_scalar *scalar)
{
    return (struct cell){scalar->kind == JSON_NULL ? (struct span){"", 0} : scalar->text,
                         scalar->kind == JSON_NUMBER ? CELL_NUMBER : CELL_TEXT};
}

static inline bool json_ok(const struct json *json)
{
    return json->arena->failure->kind == FAILURE_NONE;
}

static inline size_t json_offset(const struct json *json)
{
    return (size_t)(json->at - json->start);
}

// The next character that is not white space, or 0 at the end.
static inline char json_peek(struct json *json)
{
    for (; json->at < json->end; json->at++)
        if (*json->at > ' ' || !(is_blank(*json->at) || is_line_end(*json->at)))
            return *json->at;
    return 0;
}

// Reports that `what` should come next. Returns false.
bool json_expected(struct json *json, const char *what);

// Loop over an array or object as:
//     for (bool more = json_open(json, '[', "a list"); more; more = json_next(json, ']'))
// and ask json_ok afterwards.
static inline bool json_open(struct json *json, char bracket, const char *what)
{
    if (json_peek(json) != bracket)
        return json_expected(json, what);
    json->at++;
    if (json_peek(json) != (bracket == '[' ? ']' : '}'))
        return true;
    json->at++;
    return false;
}

static inline bool json_next(struct json *json, char closing)
{
    char found = json_peek(json);
    if (found != ',' && found != closing)
        return json_expected(json, closing == ']' ? "',' or ']'" : "',' or '}'");
    json->at++;
    return found == ',';
}

// Where the number at `at`, which is before `end`, stops; or NULL if there is none.
const char *json_number_end(const char *at, const char *end);

bool json_read_scalar(struct json *json, const char *what, struct json_scalar *scalar);
// Gives a scalar's text without escapes, in `scratch` if it had any.
bool json_unescape(struct json *json, const struct json_scalar *scalar, struct scratch *scratch,
                   struct span *text);
// Reads a number or a string as the text of an id, which is empty for null.
bool json_read_id(struct json *json, struct scratch *scratch, struct cell *id);
// Likewise, or a list, as NetworkX writes a node that is a tuple: its compact text is the id.
bool json_read_node_id(struct json *json, struct scratch *scratch, struct cell *id);
// Reads a key and its colon.
bool json_read_key(struct json *json, struct scratch *scratch, struct span *key);
bool json_read_escaped_key(struct json *json, struct json_scalar *key);

// Checks one value and steps over it.
bool json_skip(struct json *json);
// Steps over one value by its brackets alone, many times faster, for a caller that will read it
// later. `containers` is how many arrays and objects it has, its own included.
bool json_skip_unchecked(struct json *json, size_t *containers);
