// Options as a JSON body gives them. Numbers keep their digits.
#include "api/core/options/option_value.h"
#include "api/formats/decode/table/json_scanner.h"

// No item is longer than its JSON, so `out` cannot outrun the scanner.
struct copier {
    struct json json;
    struct scratch unescaped;
    char *out;
    bool saw_text;
};

// Copies the scalar and then `mark`.
static bool copy_scalar(struct copier *copier, char mark)
{
    struct json_scalar scalar;
    struct span text;
    if (!json_read_scalar(&copier->json, "a value", &scalar) || scalar.kind == JSON_NULL ||
        !json_unescape(&copier->json, &scalar, &copier->unescaped, &text))
        return false;
    copier->saw_text |= scalar.kind == JSON_STRING;
    copier->out = mempcpy(copier->out, text.text, text.size);
    *copier->out++ = mark;
    return true;
}

static bool copy_item(struct copier *copier, struct written_value *value)
{
    struct json *json = &copier->json;
    value->items[value->count++] = copier->out;
    if (json_peek(json) != '[')
        return copy_scalar(copier, '\0');
    value->nested = true;
    bool copied = json_open(json, '[', "a list");
    for (bool more = copied; more; more = copied && json_next(json, ']'))
        copied = copy_scalar(copier, ',');
    if (copied)
        copier->out[-1] = '\0';
    return copied;
}

static bool copy_items(struct copier *copier, struct written_value *value)
{
    struct json *json = &copier->json;
    value->list = json_peek(json) == '[';
    if (!value->list)
        return json_peek(json) == 'n' ? json_skip(json) : copy_item(copier, value);
    for (bool more = json_open(json, '[', "a list"); more; more = json_next(json, ']'))
        if (!copy_item(copier, value))
            return false;
    return json_ok(json);
}

static bool written_from_json(struct arena *arena, const char *name, const char *json, size_t size,
                              struct written_value *value)
{
    size_t most_items = 1;
    for (size_t i = 0; i < size; i++)
        most_items += json[i] == ',';
    struct copier copier = {{json, json, json + size, arena},
                            .out = written_allocate(arena, most_items, size + 1, value)};
    bool copied = copier.out && copy_items(&copier, value);
    arena_free(arena, copier.unescaped.data);
    value->all_numbers = !copier.saw_text;
    if (copied)
        return true;
    if (arena->failure->kind == FAILURE_MALFORMED) // the scanner's, which does not name the option
        *arena->failure = (struct failure){0};
    return failure_set(arena->failure, FAILURE_BAD_OPTION,
                       "The body's `%s` must be a number, a string, true or false, or a list of "
                       "those, not %.*s",
                       name, size < 60 ? (int)size : 60, json);
}

bool options_set_json(struct options *options, struct arena *arena, const char *name,
                      const char *json, size_t json_size)
{
    enum option option = 0;
    struct written_value written;
    return option_find(arena->failure, name, true, &option) &&
           written_from_json(arena, name, json, json_size, &written) &&
           options_set_written(options, arena, option, written);
}
