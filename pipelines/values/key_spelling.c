#include "pipelines/values/key_spelling.h"

#include <string.h>

static bool is_integer(const char *at, const char *end)
{
    bool negative = at < end && *at == '-';
    at += negative;
    if (at == end || end - at > 20 || (*at == '0' && (negative || end - at > 1)))
        return false;
    while (at < end && *at >= '0' && *at <= '9')
        at++;
    return at == end;
}

static char *respell_part(char *out, const char *at, const char *end, bool is_text)
{
    while (at < end && *at == ' ')
        at++;
    while (end > at && end[-1] == ' ')
        end--;
    bool quoted = end - at > 1 && *at == '"' && end[-1] == '"';
    if (!is_integer(at + quoted, end - quoted))
        return mempcpy(out, at, (size_t)(end - at));
    out = mempcpy(out, "\"", is_text);
    out = mempcpy(out, at + quoted, (size_t)(end - quoted - (at + quoted)));
    return mempcpy(out, "\"", is_text);
}

char *key_respell(char *out, const char *text, size_t size, const struct vertex_ids *like)
{
    if (size < 2 || text[0] != '[' || text[size - 1] != ']')
        return mempcpy(out, text, size);
    const char *at = text, *end = text + size - 1;
    char *to = out;
    unsigned part = 0, side = 0;
    for (; part < like->key_parts && at < end; part++) {
        const char *stop = key_part_end(at + 1, end);
        *to++ = *at;
        to = respell_part(to, at + 1, stop, like->traits.text_parts[side] >> part & 1);
        if (part == 0 && like->traits.sided)
            side = to[-1] == '1';
        at = stop;
    }
    if (part < like->key_parts || at < end)
        return mempcpy(out, text, size);
    *to = ']';
    return to + 1;
}

bool keys_respell(struct arena *arena, struct id_column *column, uint64_t count,
                  const struct vertex_ids *like)
{
    if (like->key_parts == 0 || !column->text || count == 0)
        return true;
    uint64_t size = id_column_value(column, count) - id_column_value(column, 0);
    uint64_t *offsets = arena_alloc(arena, (count + 1) * sizeof *offsets);
    char *text = offsets ? arena_alloc(arena, size + count * 2 * like->key_parts) : NULL;
    if (!text)
        return false;
    offsets[0] = 0;
    for (uint64_t i = 0; i < count; i++) {
        uint64_t start = id_column_value(column, i), stop = id_column_value(column, i + 1);
        char *end = key_respell(text + offsets[i], column->text + start, stop - start, like);
        offsets[i + 1] = (uint64_t)(end - text);
    }
    *column = (struct id_column){DTYPE_UINT64, offsets, text};
    return true;
}
