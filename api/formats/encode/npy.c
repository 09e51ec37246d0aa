// npy and raw replies. The values are sent from where they lie.
#include "api/formats/encode/npy.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistr.h>

enum { PREFIX_SIZE = 10, HEADER_ALIGNMENT = 64, MAX_HEADER = 256 };

// `descr` is a type such as "<i4".
static bool add_header(struct reply_body *body, const char *descr, unsigned rank,
                       const uint64_t *shape)
{
    char *header = arena_alloc(body->arena, MAX_HEADER);
    if (!header)
        return false;
    size_t at = PREFIX_SIZE;
    at += (size_t)snprintf(header + at, MAX_HEADER - at,
                           "{'descr': '%s', 'fortran_order': False, 'shape': (", descr);
    for (unsigned axis = 0; axis < rank; axis++)
        at += (size_t)snprintf(header + at, MAX_HEADER - at, "%s%" PRIu64, axis ? ", " : "",
                               shape[axis]);
    at += (size_t)snprintf(header + at, MAX_HEADER - at, "%s), }", rank == 1 ? "," : "");
    size_t size = (at / HEADER_ALIGNMENT + 1) * HEADER_ALIGNMENT;
    memset(header + at, ' ', size - at);
    header[size - 1] = '\n';
    const uint8_t prefix[PREFIX_SIZE] = {0x93, 'N', 'U', 'M', 'P', 'Y', 1, 0, size - PREFIX_SIZE,
                                         0};
    memcpy(header, prefix, PREFIX_SIZE);
    return body_add(body, header, size);
}

static bool add_values(struct reply_body *body, const struct array *array)
{
    return body_add(body, array->data, array_size(array) * dtypes[array->dtype].size);
}

bool add_npy_array(struct reply_body *body, const struct array *array)
{
    const struct dtype_traits *type = &dtypes[array->dtype];
    const char descr[] = {type->size == 1 ? '|' : '<', type->kind, (char)('0' + type->size), '\0'};
    return add_header(body, descr, array->rank, array->shape) && add_values(body, array);
}

// Decodes the id from UTF-8, or only counts its characters if `characters` is NULL.
static size_t decode_id(const struct vertex_ids *ids, uint32_t position, uint32_t *characters)
{
    const uint8_t *at = (const uint8_t *)ids->text + ids->offsets[position];
    const uint8_t *end = (const uint8_t *)ids->text + ids->offsets[position + 1];
    size_t count = 0;
    for (; at < end; count++) {
        ucs4_t character = 0;
        at += u8_mbtouc(&character, at, (size_t)(end - at));
        if (characters)
            characters[count] = character;
    }
    return count;
}

static bool add_strings(struct reply_body *body, const struct vertex_ids *ids)
{
    size_t width = 1;
    for (uint32_t i = 0; i < ids->count; i++) {
        size_t length = decode_id(ids, i, NULL);
        width = length > width ? length : width;
    }
    uint32_t *characters = arena_zeroed(body->arena, ids->count, width * sizeof *characters);
    if (!characters)
        return false;
    for (uint32_t i = 0; i < ids->count; i++)
        decode_id(ids, i, characters + i * width);
    char descr[24];
    snprintf(descr, sizeof descr, "<U%zu", width);
    return add_header(body, descr, 1, &(uint64_t){ids->count}) &&
           body_add(body, characters, ids->count * width * sizeof *characters);
}

bool integer_ids_as_array(struct arena *arena, const struct vertex_ids *ids, struct array *array)
{
    array->dtype = ids->is_unsigned ? DTYPE_UINT64 : DTYPE_INT64;
    array->data = ids->integers;
    if (ids->kind != IDS_RANGE)
        return true;
    int64_t *integers = arena_alloc(arena, ids->count * sizeof *integers);
    for (uint32_t i = 0; integers && i < ids->count; i++)
        integers[i] = integer_id(ids, i);
    array->data = integers;
    return integers != NULL;
}

bool add_npy_ids(struct reply_body *body, const struct vertex_ids *ids)
{
    if (ids->kind == IDS_STRING)
        return add_strings(body, ids);
    struct array array = {.rank = 1, .shape = {ids->count}};
    return integer_ids_as_array(body->arena, ids, &array) && add_npy_array(body, &array);
}

bool encode_npy(const struct encoding *encoding, struct reply_body *body)
{
    return add_npy_array(body, encoding->main);
}

bool encode_raw(const struct encoding *encoding, struct reply_body *body)
{
    return add_values(body, encoding->main);
}
