#include "api/formats/encode/encode.h"

#include <string.h>

bool body_add(struct reply_body *body, const void *data, size_t size)
{
    if (size == 0)
        return true;
    if (body->count == body->capacity) {
        size_t capacity = body->capacity ? 2 * body->capacity : 16;
        struct body_part *parts = arena_resize(body->arena, body->parts, capacity * sizeof *parts);
        if (!parts)
            return false;
        body->parts = parts;
        body->capacity = capacity;
    }
    body->parts[body->count++] = (struct body_part){data, size};
    body->size += size;
    return true;
}

const char *flat_name(const struct encoding *encoding, const struct array *array)
{
    if (array->role != ARRAY_COLUMN)
        return array->name;
    char *name = arena_alloc(encoding->arena, strlen(array->table) + strlen(array->name) + 2);
    if (name)
        stpcpy(stpcpy(stpcpy(name, array->table), "_"), array->name);
    return name;
}

bool lists_vertices(const struct encoding *encoding)
{
    const struct vertex_ids *ids = encoding->ids;
    if (!ids || (ids->kind == IDS_RANGE && (ids->first == 0 || ids->count == 0)))
        return false;
    for (size_t i = 0; i < encoding->result->array_count; i++)
        if (encoding->result->arrays[i].role == ARRAY_PER_ELEMENT)
            return true;
    return false;
}

static bool select_strings(struct arena *arena, const struct vertex_ids *ids,
                           const uint32_t *positions, struct vertex_ids *selected)
{
    uint64_t *offsets = arena_alloc(arena, ((size_t)selected->count + 1) * sizeof *offsets);
    if (!offsets)
        return false;
    offsets[0] = 0;
    for (uint32_t i = 0; i < selected->count; i++)
        offsets[i + 1] = offsets[i] + ids->offsets[positions[i] + 1] - ids->offsets[positions[i]];
    char *text = arena_alloc(arena, offsets[selected->count]);
    if (!text)
        return false;
    for (uint32_t i = 0; i < selected->count; i++)
        memcpy(text + offsets[i], ids->text + ids->offsets[positions[i]],
               offsets[i + 1] - offsets[i]);
    selected->kind = IDS_STRING;
    selected->text = text;
    selected->offsets = offsets;
    return true;
}

bool select_ids(const struct encoding *encoding, const struct array *vertices,
                struct vertex_ids *selected)
{
    const struct vertex_ids *ids = encoding->ids;
    const uint32_t *positions = vertices->data;
    *selected = (struct vertex_ids){.kind = IDS_INTEGER,
                                    .count = (uint32_t)array_size(vertices),
                                    .is_unsigned = ids->is_unsigned};
    if (ids->kind == IDS_STRING)
        return select_strings(encoding->arena, ids, positions, selected);
    int64_t *integers = arena_alloc(encoding->arena, selected->count * sizeof *integers);
    if (!integers)
        return false;
    for (uint32_t i = 0; i < selected->count; i++)
        integers[i] = integer_id(ids, positions[i]);
    selected->integers = integers;
    return true;
}
