// Each column is one chunk, whose values are sent from where they lie.
#include "api/formats/encode/columns.h"

#include <stdio.h>
#include <string.h>

#include "api/core/common/keys.h"
#include "api/formats/common/columns_format.h"
#include "api/formats/encode/npy.h"

// All descriptions come before all chunks, so the two are gathered apart.
struct writer {
    struct reply_body *descriptions, chunks;
    struct columns_header *header;
};

static bool add_padded(struct reply_body *body, const void *data, size_t size)
{
    static const char zeros[8];
    return body_add(body, data, size) && body_add(body, zeros, columns_padding(size));
}

// Describes a column that is named and shaped like `array`, and opens its chunk.
static bool start_column(struct writer *writer, const struct array *array,
                         struct columns_description description)
{
    const char *table = array_table(array) ? array_table(array) : "";
    description.rank = (uint8_t)array->rank;
    description.table_size = (uint16_t)strlen(table);
    description.name_size = (uint16_t)strlen(array->name);
    size_t shape_size = array->rank * sizeof *array->shape;
    size_t size = sizeof description + shape_size + description.table_size + description.name_size;
    struct columns_chunk *chunk = arena_alloc(writer->chunks.arena, sizeof *chunk + size + 1);
    if (!chunk)
        return false;
    *chunk = (struct columns_chunk){writer->header->column_count++, .count = array_size(array)};
    char *at = mempcpy(chunk + 1, &description, sizeof description);
    stpcpy(stpcpy(mempcpy(at, array->shape, shape_size), table), array->name);
    return add_padded(writer->descriptions, chunk + 1, size) &&
           body_add(&writer->chunks, chunk, sizeof *chunk);
}

static bool add_numbers(struct writer *writer, const struct array *array, uint8_t flags)
{
    const struct dtype_traits *type = &dtypes[array->dtype];
    struct columns_description description = {type->kind, (uint8_t)type->size, .flags = flags};
    return start_column(writer, array, description) &&
           add_padded(&writer->chunks, array->data, array_size(array) * type->size);
}

// `array` gives the name and the shape.
static bool add_ids(struct writer *writer, struct array array, const struct vertex_ids *ids)
{
    if (ids->kind != IDS_STRING)
        return integer_ids_as_array(writer->chunks.arena, ids, &array) &&
               add_numbers(writer, &array, 0);
    struct columns_description description = {'t', .width = sizeof *ids->offsets};
    return start_column(writer, &array, description) &&
           body_add(&writer->chunks, ids->offsets, (ids->count + 1UL) * sizeof *ids->offsets) &&
           add_padded(&writer->chunks, ids->text, ids->offsets[ids->count]);
}

static bool add_ids_and_parts(const struct encoding *encoding, struct writer *writer,
                              struct array array, const struct vertex_ids *ids)
{
    const char *list = flat_name(encoding, &array);
    if (!list || !add_ids(writer, array, ids))
        return false;
    for (unsigned part = 0; ids->kind == IDS_STRING && part < encoding->ids->key_parts; part++) {
        char name[80];
        struct vertex_ids values;
        snprintf(name, sizeof name, "%s.%u", list, part);
        struct array column = array;
        column.name = name;
        column.role = ARRAY_COLUMN;
        column.table = "key";
        if (!keys_select_part(encoding->arena, ids, part, &values) ||
            !add_ids(writer, column, &values))
            return false;
    }
    return true;
}

static bool add_array(const struct encoding *encoding, struct writer *writer,
                      const struct array *array)
{
    struct vertex_ids ids;
    if (!encoding->ids || !array->holds_vertices)
        return add_numbers(writer, array, 0);
    if (array->role == ARRAY_PER_ELEMENT)
        return add_numbers(writer, array, COLUMNS_HOLD_POSITIONS);
    return select_ids(encoding, array, &ids) && add_ids_and_parts(encoding, writer, *array, &ids);
}

bool encode_columns(const struct encoding *encoding, struct reply_body *body)
{
    struct columns_header *header = arena_alloc(body->arena, sizeof *header);
    struct writer writer = {body, {.arena = body->arena}, header};
    if (!header || !body_add(body, header, sizeof *header))
        return false;
    *header = (struct columns_header){COLUMNS_MAGIC, COLUMNS_VERSION, 0};
    if (lists_vertices(encoding)) {
        struct array vertices = {.name = "vertices", .rank = 1, .shape = {encoding->ids->count}};
        if (!add_ids_and_parts(encoding, &writer, vertices, encoding->ids))
            return false;
    }
    for (size_t i = 0; i < encoding->result->array_count; i++)
        if (!add_array(encoding, &writer, &encoding->result->arrays[i]))
            return false;
    for (size_t i = 0; i < writer.chunks.count; i++)
        if (!body_add(body, writer.chunks.parts[i].data, writer.chunks.parts[i].size))
            return false;
    return true;
}
