// What is declared about each option. Parsing, the checks, /algorithms and OpenAPI all read it.
#pragma once

#include "api/options.h"

enum value_type {
    VALUE_FLAG,
    VALUE_WHOLE, // from `least` up
    VALUE_REAL,
    VALUE_NUMBER, // struct number
    VALUE_TEXT,
    VALUE_CHOICE, // stored as its index in `choices`
    VALUE_DTYPE,
    VALUE_SHAPE,
    VALUE_COLUMNS,
    VALUE_AXES,
    VALUE_PLACES,
    VALUE_FIELDS, // stored as a bit for each of `choices`
};

// An option applies where both its route and its input are among these.
enum option_scope {
    ON_LABEL = 1 << 0,
    ON_BFS = 1 << 1,
    ON_PUT = 1 << 2,
    FOR_IMAGES = 1 << 3,
    FOR_GRAPHS = 1 << 4,
};

struct option_row {
    const char *name;
    enum value_type type;
    unsigned scope;             // enum option_scope
    size_t offset, size;        // of its member of struct options
    const char *const *choices; // ending in NULL
    uint64_t least;
    const char *unset; // a word that spells out the default, and counts as leaving the option out
    unsigned ability;  // what an algorithm needs for it, if not every one can
    const char *help;
};

extern const struct option_row option_table[OPTION_COUNT];

// The words that a choice, a dtype or `fields` takes, in turn; NULL past the last.
const char *option_choice(enum option option, size_t index);

// The fields that a route can give: enum field.
unsigned route_fields(enum route route);
