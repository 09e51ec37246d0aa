// What is declared about each option. Parsing, the checks, /algorithms and OpenAPI all read it.
#pragma once

#include "api/core/options/options.h"

enum value_type {
    VALUE_FLAG,
    VALUE_WHOLE,         // from `least` up
    VALUE_FLAG_OR_WHOLE, // `true` is the greatest, and `false` 0
    VALUE_FLAG_OR_REAL,  // `true` is 1, and `false` -1
    VALUE_REALS,
    VALUE_NUMBERS,
    VALUE_NUMBER, // struct number
    VALUE_TEXT,
    VALUE_CHOICE,
    VALUE_DTYPE,
    VALUE_SHAPE,
    VALUE_COLUMNS,
    VALUE_NAMES,
    VALUE_AXES,
    VALUE_PLACES,
    VALUE_SET, // several of `choices`, whose values are bits
};

// An option applies where both its route and its input are among these.
enum option_scope {
    ON_LABEL = 1 << 0,
    ON_BFS = 1 << 1,
    ON_PUT = 1 << 2, // and on an append
    ON_REMOVE = 1 << 6,
    ON_EXPORT = 1 << 7,
    FOR_IMAGES = 1 << 3,
    FOR_GRAPHS = 1 << 4,
    FOR_READERS = 1 << 5, // it says how a body is read, so the body's reader must have used it
};

struct choice {
    const char *word;
    unsigned value;
    unsigned scope; // of a member of a set
};

struct option_row {
    const char *name;
    enum value_type type;
    unsigned scope;               // enum option_scope
    size_t offset, size;          // of its member of struct options
    const struct choice *choices; // ending in one with no word
    uint64_t least;
    bool not_negative;   // of a number option
    const char *keyword; // that a number option takes as well, stored as NaN
    const char *unset;   // a word that spells out the default, and counts as leaving the option out
    unsigned ability;    // what an algorithm needs for it, if not every one can
    const char *help;
};

extern const struct option_row option_table[OPTION_COUNT];

// The words that a choice, a dtype or a set takes, one by one; past the last, the word is NULL.
struct choice option_choice(enum option option, size_t index);
// The word that stands for a value, or NULL.
const char *option_word(enum option option, unsigned value);
// Whether its name alone means `true`.
bool option_may_stand_alone(enum option option);
