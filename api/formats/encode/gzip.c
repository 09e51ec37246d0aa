#include "api/formats/encode/gzip.h"

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <zlib.h>

#include "pipelines/values/parallel.h"

enum { PIECE_SIZE = 512 << 10, SLOTS_PER_CORE = 2 };

struct slot {
    const uint8_t *bytes;
    size_t size;
    uint32_t checksum;
    bool deflated;
    struct isal_zstream state;
    _Alignas(16) uint8_t tables[ISAL_DEF_LVL1_DEFAULT];
    uint8_t packed[PIECE_SIZE + PIECE_SIZE / 64]; // what does not shrink is stored
};

size_t gzip_slots(uint64_t size)
{
    uint64_t pieces = size / PIECE_SIZE + 1, most = (uint64_t)SLOTS_PER_CORE * parallel_cores();
    return pieces < most ? pieces : most;
}

size_t gzip_memory(size_t slots)
{
    return slots * sizeof(struct slot);
}

// A full flush ends on a byte, so that the next piece can follow.
static void deflate_piece(void *context, size_t index)
{
    struct slot *slot = (struct slot *)context + index;
    struct isal_zstream *state = &slot->state;
    isal_deflate_stateless_init(state);
    state->level = 1;
    state->level_buf = slot->tables;
    state->level_buf_size = sizeof slot->tables;
    state->flush = FULL_FLUSH;
    state->next_in = (uint8_t *)slot->bytes; // it only reads them
    state->avail_in = (uint32_t)slot->size;
    state->next_out = slot->packed;
    state->avail_out = sizeof slot->packed;
    slot->deflated = isal_deflate_stateless(state) == COMP_OK;
    slot->checksum = crc32_gzip_refl(0, slot->bytes, slot->size);
}

static bool put_header(struct gzip_stream *stream)
{
    static const uint8_t header[] = {0x1f, 0x8b, Z_DEFLATED, [9] = 0xff}; // no name, time or system
    bool had_header = stream->has_header;
    stream->has_header = true;
    return had_header || stream->put(stream->context, header, sizeof header);
}

bool gzip_write(struct gzip_stream *stream, const void *bytes, size_t size)
{
    struct slot *slots = stream->memory;
    bool written = put_header(stream);
    for (size_t at = 0; written && at < size;) {
        size_t count = 0;
        for (; count < stream->slots && at < size; at += slots[count++].size) {
            slots[count].bytes = (const uint8_t *)bytes + at;
            slots[count].size = size - at < PIECE_SIZE ? size - at : PIECE_SIZE;
        }
        parallel_for(count, deflate_piece, slots);
        for (struct slot *slot = slots; written && slot < slots + count; slot++) {
            written =
                slot->deflated && stream->put(stream->context, slot->packed, slot->state.total_out);
            stream->checksum =
                (uint32_t)crc32_combine(stream->checksum, slot->checksum, (z_off_t)slot->size);
        }
    }
    stream->size += (uint32_t)size;
    return written;
}

bool gzip_finish(struct gzip_stream *stream)
{
    static const uint8_t empty_last_block[] = {3, 0};
    uint32_t trailer[] = {stream->checksum, stream->size};
    return put_header(stream) &&
           stream->put(stream->context, empty_last_block, sizeof empty_last_block) &&
           stream->put(stream->context, trailer, sizeof trailer);
}
