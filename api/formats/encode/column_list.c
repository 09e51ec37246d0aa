#include "api/formats/encode/column_list.h"

#include <stdio.h>

#include "api/core/common/keys.h"
#include "api/formats/encode/npy.h"

struct lister {
    const struct encoding *encoding;
    column_visitor *visit;
    void *context;
    bool has_text_ids;
};

// `array` gives the name and the shape.
static bool list_ids(const struct lister *lister, struct array array, const struct vertex_ids *ids)
{
    if (ids->kind == IDS_STRING)
        return lister->visit(lister->context, &array, ids, false);
    return integer_ids_as_array(lister->encoding->arena, ids, &array) &&
           lister->visit(lister->context, &array, NULL, false);
}

// A column of the table `key`, shaped like `array`.
static struct array key_column(struct array array, const char *name)
{
    array.name = name;
    array.role = ARRAY_COLUMN;
    array.table = "key";
    return array;
}

static bool list_key_part(const struct lister *lister, struct array array, const char *list,
                          const struct vertex_ids *keys, unsigned part)
{
    char name[96];
    struct vertex_ids values;
    const bool *is_integer = NULL;
    snprintf(name, sizeof name, "%s.%u", list, part);
    if (!keys_select_part(lister->encoding->arena, keys, part, &values, &is_integer) ||
        !list_ids(lister, key_column(array, name), &values))
        return false;
    snprintf(name, sizeof name, "%s.%u.integer", list, part);
    array = key_column(array, name);
    array.dtype = DTYPE_BOOL;
    array.data = is_integer;
    return !is_integer || lister->visit(lister->context, &array, NULL, false);
}

// What a client needs to give each id back in its caller's own form.
static bool list_traits(const struct lister *lister, const struct id_traits *traits)
{
    struct id_traits *kept = arena_alloc(lister->encoding->arena, sizeof *kept);
    if (!kept)
        return false;
    *kept = *traits;
    struct array one = {.dtype = DTYPE_BOOL, .rank = 1, .shape = {1}, .data = &kept->sided};
    struct array sided = key_column(one, "sided"), column = key_column(one, "id_columns");
    column.dtype = DTYPE_INT64;
    column.shape[0] = 2;
    column.data = kept->id_columns;
    return (!traits->sided || lister->visit(lister->context, &sided, NULL, false)) &&
           (!traits->has_id_columns || lister->visit(lister->context, &column, NULL, false));
}

static bool list_ids_and_parts(struct lister *lister, struct array array,
                               const struct vertex_ids *ids)
{
    const char *list = flat_name(lister->encoding, &array);
    if (!list || !list_ids(lister, array, ids))
        return false;
    lister->has_text_ids = ids->kind == IDS_STRING;
    unsigned parts = ids->kind == IDS_STRING ? lister->encoding->ids->key_parts : 0;
    for (unsigned part = 0; part < parts; part++)
        if (!list_key_part(lister, array, list, ids, part))
            return false;
    return true;
}

static bool list_array(struct lister *lister, const struct array *array)
{
    struct vertex_ids ids;
    bool holds_vertices = lister->encoding->ids && array->holds_vertices;
    if (!holds_vertices || array->role == ARRAY_PER_ELEMENT)
        return lister->visit(lister->context, array, NULL, holds_vertices);
    return select_ids(lister->encoding, array, &ids) && list_ids_and_parts(lister, *array, &ids);
}

bool list_columns(const struct encoding *encoding, column_visitor *visit, void *context)
{
    struct lister lister = {encoding, visit, .context = context};
    if (lists_vertices(encoding)) {
        struct array vertices = {.name = "vertices", .rank = 1, .shape = {encoding->ids->count}};
        if (!list_ids_and_parts(&lister, vertices, encoding->ids))
            return false;
    }
    for (size_t i = 0; i < encoding->result->array_count; i++)
        if (!list_array(&lister, &encoding->result->arrays[i]))
            return false;
    return !lister.has_text_ids || list_traits(&lister, &encoding->ids->traits);
}
