// Splits an option's value into items. Numbers keep their digits, which cJSON would round.
#include "api/options/option_value.h"

#include <cJSON.h>
#include <string.h>

// Room for `items` pointers, followed by `bytes` of text.
static char *allocate_items(struct arena *arena, size_t items, size_t bytes,
                            struct written_value *value)
{
    *value = (struct written_value){.items = arena_alloc(arena, items * sizeof(char *) + bytes)};
    return value->items ? (char *)(value->items + items) : NULL;
}

bool written_from_text(struct arena *arena, const char *text, size_t size,
                       struct written_value *value)
{
    char *copy = allocate_items(arena, 1, size + 1, value);
    if (!copy)
        return false;
    memcpy(copy, text, size);
    copy[size] = '\0';
    value->items[value->count++] = copy;
    return true;
}

// No item is longer than its JSON, so `out` cannot outrun `at`.
struct json_cursor {
    const char *at, *end;
    char *out;
    bool saw_text;
};

// The next character that is not white space, or NUL at the end.
static char peek(struct json_cursor *json)
{
    while (json->at < json->end && *json->at && strchr(" \t\r\n", *json->at))
        json->at++;
    if (json->at == json->end)
        return '\0';
    return *json->at;
}

static bool take(struct json_cursor *json, char wanted)
{
    bool found = peek(json) == wanted;
    json->at += found;
    return found;
}

static bool copy_string(struct json_cursor *json)
{
    const char *start = json->at++;
    for (; json->at < json->end && *json->at != '"'; json->at++) {
        size_t left = (size_t)(json->end - json->at);
        if (!*json->at || (left >= 6 && memcmp(json->at, "\\u0000", 6) == 0))
            return false;
        json->at += *json->at == '\\' && left > 1;
    }
    if (json->at == json->end)
        return false;
    json->at++;
    cJSON *string = cJSON_ParseWithLength(start, (size_t)(json->at - start));
    if (!string)
        return false;
    json->out = stpcpy(json->out, string->valuestring);
    json->saw_text = true;
    cJSON_Delete(string);
    return true;
}

static bool copy_scalar(struct json_cursor *json)
{
    if (peek(json) == '"')
        return copy_string(json);
    const char *start = json->at;
    while (json->at < json->end && !strchr(" \t\r\n,[]{}\"", *json->at))
        *json->out++ = *json->at++;
    return json->at > start && *start != 'n';
}

static bool copy_item(struct json_cursor *json, struct written_value *value)
{
    value->items[value->count++] = json->out;
    if (value->list && take(json, '[')) {
        value->nested = true;
        do {
            if (!copy_scalar(json))
                return false;
            *json->out++ = ',';
        } while (take(json, ','));
        json->out[-1] = '\0';
        return take(json, ']');
    }
    bool copied = copy_scalar(json);
    *json->out++ = '\0';
    return copied;
}

static bool copy_items(struct json_cursor *json, struct written_value *value)
{
    if (peek(json) == 'n' && json->end - json->at >= 4 && memcmp(json->at, "null", 4) == 0) {
        json->at += 4;
        return true;
    }
    value->list = take(json, '[');
    if (!value->list)
        return copy_item(json, value);
    if (take(json, ']'))
        return true;
    do {
        if (!copy_item(json, value))
            return false;
    } while (take(json, ','));
    return take(json, ']');
}

bool written_from_json(struct arena *arena, const char *name, const char *json, size_t size,
                       struct written_value *value)
{
    size_t most_items = 1;
    for (size_t i = 0; i < size; i++)
        most_items += json[i] == ',';
    struct json_cursor cursor = {
        .at = json, .end = json + size, .out = allocate_items(arena, most_items, size + 1, value)};
    if (!cursor.out)
        return false;
    if (!copy_items(&cursor, value) || peek(&cursor))
        return failure_set(
            arena->failure, FAILURE_BAD_OPTION,
            "The body's `%s` must be a number, a string, true or false, or a list of "
            "those, not %.*s",
            name, size < 60 ? (int)size : 60, json);
    value->all_numbers = !cursor.saw_text;
    return true;
}
