// An option's value on its way from a query string or a JSON body into struct options.
#pragma once

#include "api/core/options/option_table.h"

// A value as it was written. JSON's `null` has no items and is not a list.
struct written_value {
    char **items; // writable, in the arena. An inner JSON list is one item, joined by commas
    size_t count;
    bool list, nested, all_numbers; // what JSON shows of it
};

// Each reports to arena->failure.
bool written_from_text(struct arena *arena, const char *text, size_t size,
                       struct written_value *value);
// Makes room for `items` pointers, and returns that for `bytes` of their text.
char *written_allocate(struct arena *arena, size_t items, size_t bytes,
                       struct written_value *value);

// Finds an option by its name, or says which was perhaps meant.
bool option_find(struct failure *failure, const char *name, bool in_body, enum option *option);
// Sets an option from a body, after any from the query.
bool options_set_written(struct options *options, struct arena *arena, enum option option,
                         struct written_value written);

// Sets the option's members of `options` from the value, by the option's type.
bool option_value_read(struct arena *arena, enum option option, struct written_value value,
                       struct options *options);

// Reads all of `text` as a decimal or hexadecimal number, or infinity.
bool option_number_read(const char *text, struct number *number);
