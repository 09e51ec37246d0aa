// JSON Lines, or a JSON list of objects, as the rows of a table whose columns are the keys.
// Unlike other rows, these report their faults, to the table's arena.
#pragma once

#include "api/formats/decode/table/table.h"

// For table_read_row. A key that a record lacks gives an empty field.
bool read_json_row(struct table *table, struct table_row *row);

// Where a record is likely to start, at or after `at`.
size_t find_json_row(struct span text, size_t at);

// Gives a field's text without its escapes.
bool unescape_json_field(const struct table *table, struct scratch *scratch, struct span *text);

// Adds the keys of the first records to `keys`, and points the table at them and at its first row.
bool start_json_rows(struct table *table, struct table_row *keys);
// Adds a key that only later records have, if any does.
void add_later_key(const struct table *table, struct table_row *keys, struct span key);

// Tells a key that the record lacks from one whose value is null.
bool json_row_has_key(const struct table_row *row, size_t column);
