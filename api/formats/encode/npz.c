// npz replies: an uncompressed zip of npy files. libzip would copy each array, so the few records
// that frame them are written here. They are always ZIP64, so that one path serves every size.
#include <libdeflate.h>
#include <stdio.h>
#include <string.h>

#include "api/formats/encode/npy.h"
#include "api/formats/encode/record.h"

enum {
    MAX_NAME = 64,
    MAX_RECORD = 160,
    LOCAL_HEADER_SIZE = 30, // without the name and the extra fields
    LOCAL_EXTRA_SIZE = 4 + 16 + 4 + 2,
    ALIGNMENT = 64, // of each array in the body, so that a client can use it in place
    ALIGNMENT_FIELD = 0xd935,
    ZIP64_VERSION = 45,
    ZIP64_FIELD = 1,
    FIRST_DATE = 1 << 5 | 1, // 1 January 1980, so that replies repeat exactly
};

struct entry {
    char name[MAX_NAME];
    uint64_t offset, size;
    uint32_t crc;
};

struct archive {
    struct reply_body *body;
    size_t count;
    struct entry entries[MAX_ARRAYS + 1];
};

// The fields that an entry's own header and its line in the directory share.
static void put_entry(uint8_t **at, const struct entry *entry, size_t extra_size)
{
    put(at, ZIP64_VERSION, 2);
    put(at, 0, 6); // no flags, no compression, midnight
    put(at, FIRST_DATE, 2);
    put(at, entry->crc, 4);
    put(at, UINT64_MAX, 8); // both sizes are in the ZIP64 field
    put(at, strlen(entry->name), 2);
    put(at, extra_size, 2);
}

static void put_name_and_sizes(uint8_t **at, const struct entry *entry, unsigned zip64_size)
{
    *at = mempcpy(*at, entry->name, strlen(entry->name));
    put(at, ZIP64_FIELD, 2);
    put(at, zip64_size, 2);
    put(at, entry->size, 8);
    put(at, entry->size, 8);
}

// Adds `ids` if there are any, and otherwise `array`.
static bool add_entry(struct archive *archive, const char *name, const struct array *array,
                      const struct vertex_ids *ids)
{
    struct reply_body *body = archive->body;
    struct entry *entry = &archive->entries[archive->count++];
    snprintf(entry->name, MAX_NAME, "%s.npy", name);
    entry->offset = body->size;
    size_t unpadded = LOCAL_HEADER_SIZE + strlen(entry->name) + LOCAL_EXTRA_SIZE;
    size_t padding = -(body->size + unpadded) % ALIGNMENT;
    size_t header_size = unpadded + padding, first_part = body->count + 1;
    uint8_t *header = arena_zeroed(body->arena, header_size, 1);
    if (!header || !body_add(body, header, header_size) ||
        !(ids ? add_npy_ids(body, ids) : add_npy_array(body, array)))
        return false;
    entry->size = body->size - entry->offset - header_size;
    for (size_t i = first_part; i < body->count; i++)
        entry->crc = libdeflate_crc32(entry->crc, body->parts[i].data, body->parts[i].size);
    put(&header, 0x04034b50, 4);
    put_entry(&header, entry, LOCAL_EXTRA_SIZE + padding);
    put_name_and_sizes(&header, entry, 16);
    put(&header, ALIGNMENT_FIELD, 2);
    put(&header, 2 + padding, 2);
    put(&header, ALIGNMENT, 2);
    return true;
}

static uint64_t at_most_32_bits(uint64_t value)
{
    return value < UINT32_MAX ? value : UINT32_MAX;
}

static void put_end(uint8_t **at, size_t count, uint64_t offset, uint64_t size)
{
    put(at, 0x06064b50, 4);
    put(at, 44, 8); // the size of the rest of this record
    put(at, ZIP64_VERSION, 2);
    put(at, ZIP64_VERSION, 2);
    put(at, 0, 8); // disk numbers
    put(at, count, 8);
    put(at, count, 8);
    put(at, size, 8);
    put(at, offset, 8);

    put(at, 0x07064b50, 4); // where to find the record above
    put(at, 0, 4);
    put(at, offset + size, 8);
    put(at, 1, 4);

    put(at, 0x06054b50, 4); // the same again, for readers that know no ZIP64
    put(at, 0, 4);
    put(at, count, 2);
    put(at, count, 2);
    put(at, size, 4);
    put(at, at_most_32_bits(offset), 4);
    put(at, 0, 2);
}

static bool add_directory(const struct archive *archive)
{
    uint8_t *start = arena_alloc(archive->body->arena, (archive->count + 1) * MAX_RECORD);
    if (!start)
        return false;
    uint8_t *at = start;
    for (size_t i = 0; i < archive->count; i++) {
        const struct entry *entry = &archive->entries[i];
        put(&at, 0x02014b50, 4);
        put(&at, ZIP64_VERSION, 2);
        put_entry(&at, entry, 4 + 24);
        put(&at, 0, 6); // no comment, the first disk, not text
        put(&at, 0, 4); // no attributes
        put(&at, UINT32_MAX, 4);
        put_name_and_sizes(&at, entry, 24);
        put(&at, entry->offset, 8);
    }
    put_end(&at, archive->count, archive->body->size, (uint64_t)(at - start));
    return body_add(archive->body, start, (size_t)(at - start));
}

bool encode_npz(const struct encoding *encoding, struct reply_body *body)
{
    struct archive archive = {.body = body};
    if (lists_vertices(encoding) && !add_entry(&archive, "vertices", NULL, encoding->ids))
        return false;
    for (size_t i = 0; i < encoding->result->array_count; i++) {
        const struct array *array = &encoding->result->arrays[i];
        bool as_ids = encoding->ids && array->holds_vertices && array->role != ARRAY_PER_ELEMENT;
        struct vertex_ids ids;
        const char *name = flat_name(encoding, array);
        if (!name || (as_ids && !select_ids(encoding, array, &ids)) ||
            !add_entry(&archive, name, array, as_ids ? &ids : NULL))
            return false;
    }
    // NumPy knows an archive of nothing only by the older end record, alone.
    static const char empty[22] = "PK\5\6";
    return archive.count ? add_directory(&archive) : body_add(body, empty, sizeof empty);
}
