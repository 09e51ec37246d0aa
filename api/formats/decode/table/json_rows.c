#include "api/formats/decode/table/json_rows.h"

#include "api/formats/decode/table/json_scanner.h"

enum { LONGEST_KEY = 256 }; // a longer one names no column

static struct json scanner_of(const struct table *table)
{
    return (struct json){table->json_start, table->at, table->end, table->arena};
}

// Records nearly always have their keys in one order, so the search starts at `likely`.
static size_t find_key(const struct table_row *keys, struct span key, size_t likely)
{
    for (size_t i = 0, at = likely; i < keys->count; i++, at++) {
        at = at < keys->count ? at : 0;
        if (span_equals(row_text(keys, at), key))
            return at;
    }
    return MAX_COLUMNS;
}

// `buffer` has LONGEST_KEY bytes.
static bool read_key(struct json *json, char *buffer, struct span *key)
{
    struct json_scalar scalar;
    struct scratch scratch = {buffer, LONGEST_KEY};
    if (!json_read_escaped_key(json, &scalar))
        return false;
    scalar.escaped &= scalar.text.size <= LONGEST_KEY;
    return json_unescape(json, &scalar, &scratch, key);
}

static bool read_field(struct json *json, struct table_field *field)
{
    struct json_scalar scalar;
    char first = json_peek(json);
    const char *start = json->at;
    if (first == '[' || first == '{') {
        bool skipped = json_skip(json);
        *field = (struct table_field){{{start, (size_t)(json->at - start)}, CELL_TEXT},
                                      .is_no_id = true};
        return skipped;
    }
    if (!json_read_scalar(json, "a value", &scalar))
        return false;
    *field = (struct table_field){json_cell(&scalar), scalar.escaped, scalar.kind == JSON_BOOLEAN};
    return true;
}

// Steps over what follows a record, up to the next one or the end.
static bool end_record(const struct table *table, struct json *json)
{
    if (table->in_json_list && !json_next(json, ']'))
        return json_peek(json) == 0 ? json_ok(json) : json_expected(json, "nothing more");
    return json_peek(json) != 0 || !table->in_json_list || json_expected(json, "a record");
}

bool read_json_row(struct table *table, struct table_row *row)
{
    const struct table_row *keys = table->json_keys;
    struct json json = scanner_of(table);
    if (table->at >= table->limit)
        return false;
    row->line = table->line;
    row->start = table->at;
    row->count = row->used = keys->count;
    for (size_t i = 0; i < keys->count; i++)
        row->fields[i] = (struct table_field){.cell.text = {row->start, 0}};
    size_t column = 0;
    for (bool more = json_open(&json, '{', "a record"); more;
         more = json_next(&json, '}'), column++) {
        char buffer[LONGEST_KEY];
        struct span key;
        if (!read_key(&json, buffer, &key))
            break;
        column = find_key(keys, key, column);
        if (!(column < MAX_COLUMNS ? read_field(&json, &row->fields[column]) : json_skip(&json)))
            break;
    }
    bool read = json_ok(&json) && end_record(table, &json);
    table->at = gives_up_at(table->arena, table->line++) ? table->end : json.at;
    return read;
}

bool json_row_has_key(const struct table_row *row, size_t column)
{
    return column < row->count && row_text(row, column).text != row->start;
}

size_t find_json_row(struct span text, size_t at)
{
    const char *end = text.text + text.size;
    for (const char *next = text.text + at; (next = memchr(next, '}', (size_t)(end - next)));) {
        for (next++; next < end && (*next == ',' || (uint8_t)*next <= ' ');)
            next++;
        if (next < end && *next == '{')
            return (size_t)(next - text.text);
    }
    return text.size;
}

bool unescape_json_field(const struct table *table, struct scratch *scratch, struct span *text)
{
    struct json json = scanner_of(table);
    return json_unescape(&json, &(struct json_scalar){JSON_STRING, *text, true}, scratch, text);
}

static bool is_new_key(const struct table_row *keys, struct span key)
{
    return keys->count < MAX_COLUMNS && key.size <= LONGEST_KEY &&
           find_key(keys, key, 0) == MAX_COLUMNS;
}

static bool add_keys(struct json *json, struct table_row *keys)
{
    for (bool more = json_open(json, '{', "a record"); more; more = json_next(json, '}')) {
        char buffer[LONGEST_KEY];
        struct span key;
        if (!read_key(json, buffer, &key) || !json_skip(json))
            return false;
        if (!is_new_key(keys, key))
            continue;
        char *copy = arena_alloc(json->arena, key.size);
        if (!copy)
            return false;
        key.text = memcpy(copy, key.text, key.size);
        keys->fields[keys->count++] = (struct table_field){.cell.text = key};
    }
    return json_ok(json);
}

bool start_json_rows(struct table *table, struct table_row *keys)
{
    table->json_start = table->at;
    table->json_keys = keys;
    table->delimiter = ',';
    struct json json = scanner_of(table);
    table->in_json_list = json_peek(&json) == '[';
    json.at += table->in_json_list;
    json_peek(&json);
    table->at = json.at;
    keys->count = 0;
    for (size_t i = 0; i < SAMPLE_ROWS && json.at < json.end; i++)
        if (!add_keys(&json, keys) || !end_record(table, &json))
            return false;
    return true;
}

void add_later_key(const struct table *table, struct table_row *keys, struct span key)
{
    char quoted[LONGEST_KEY + 2] = "\"";
    if (!is_new_key(keys, key))
        return;
    *(char *)mempcpy(quoted + 1, key.text, key.size) = '"';
    struct json json = scanner_of(table);
    while ((json.at = memmem(json.at, (size_t)(json.end - json.at), quoted, key.size + 2))) {
        json.at += key.size + 2;
        if (json_peek(&json) == ':') {
            keys->fields[keys->count++] = (struct table_field){.cell.text = key};
            return;
        }
    }
}
