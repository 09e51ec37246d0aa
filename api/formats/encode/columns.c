// Each column is one chunk, whose values are sent from where they lie.
#include "api/formats/encode/columns.h"

#include <string.h>

#include "api/formats/common/columns_format.h"
#include "api/formats/encode/column_list.h"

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

static bool add_column(void *context, const struct array *array, const struct vertex_ids *text,
                       bool holds_positions)
{
    struct writer *writer = context;
    if (text) {
        struct columns_description description = {'t', .width = sizeof *text->offsets};
        return start_column(writer, array, description) &&
               body_add(&writer->chunks, text->offsets,
                        (text->count + 1UL) * sizeof *text->offsets) &&
               add_padded(&writer->chunks, text->text, text->offsets[text->count]);
    }
    const struct dtype_traits *type = &dtypes[array->dtype];
    struct columns_description description = {
        type->kind, (uint8_t)type->size, .flags = holds_positions ? COLUMNS_HOLD_POSITIONS : 0};
    return start_column(writer, array, description) &&
           add_padded(&writer->chunks, array->data, array_size(array) * type->size);
}

bool encode_columns(const struct encoding *encoding, struct reply_body *body)
{
    struct columns_header *header = arena_alloc(body->arena, sizeof *header);
    struct writer writer = {body, {.arena = body->arena}, header};
    if (!header || !body_add(body, header, sizeof *header))
        return false;
    *header = (struct columns_header){COLUMNS_MAGIC, COLUMNS_VERSION, 0};
    if (!list_columns(encoding, add_column, &writer))
        return false;
    for (size_t i = 0; i < writer.chunks.count; i++)
        if (!body_add(body, writer.chunks.parts[i].data, writer.chunks.parts[i].size))
            return false;
    return true;
}
