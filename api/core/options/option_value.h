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
bool written_from_json(struct arena *arena, const char *name, const char *json, size_t size,
                       struct written_value *value);

// Sets the option's members of `options` from the value, by the option's type.
bool option_value_read(struct arena *arena, enum option option, struct written_value value,
                       struct options *options);

// Reads all of `text` as a decimal or hexadecimal number, or infinity.
bool option_number_read(const char *text, struct number *number);
