#include "api/formats/decode/container/inflate.h"

#include <isa-l/igzip_lib.h>
#include <libdeflate.h>

// The most bytes between two checks that the answer is still wanted.
enum { PACKED_STEP = 128 << 10, STEP = 4 << 20 };

bool inflate_at_once(enum deflate_wrapper wrapper, struct bytes packed, uint8_t *to, size_t size)
{
    struct libdeflate_decompressor *decompressor = libdeflate_alloc_decompressor();
    size_t used = 0;
    bool inflated = decompressor && (wrapper == DEFLATE_GZIP   ? libdeflate_gzip_decompress_ex
                                     : wrapper == DEFLATE_ZLIB ? libdeflate_zlib_decompress_ex
                                                               : libdeflate_deflate_decompress_ex)(
                                        decompressor, packed.data, packed.size, to, size, &used,
                                        NULL) == LIBDEFLATE_SUCCESS;
    libdeflate_free_decompressor(decompressor);
    return inflated && used == packed.size;
}

bool inflater_start(struct inflater *inflater, struct arena *arena, enum deflate_wrapper wrapper,
                    struct bytes packed)
{
    *inflater = (struct inflater){.packed = packed,
                                  .arena = arena,
                                  .state = arena_zeroed(arena, 1, sizeof *inflater->state),
                                  .wrapper = wrapper};
    if (inflater->state)
        inflater_restart(inflater);
    return inflater->state != NULL;
}

void inflater_restart(struct inflater *inflater)
{
    static const uint32_t flags[] = {
        [DEFLATE_BARE] = ISAL_DEFLATE, [DEFLATE_ZLIB] = ISAL_ZLIB, [DEFLATE_GZIP] = ISAL_GZIP};
    isal_inflate_init(inflater->state);
    inflater->state->crc_flag = flags[inflater->wrapper];
}

static const char *name_fault(int status)
{
    switch (status) {
    case ISAL_INCORRECT_CHECKSUM:
        return "its checksum is wrong";
    case ISAL_INVALID_WRAPPER:
    case ISAL_UNSUPPORTED_METHOD:
    case ISAL_NEED_DICT:
        return "its header is wrong";
    default:
        return "it is no valid Deflate stream";
    }
}

enum inflated inflater_run(struct inflater *inflater, uint8_t *to, size_t size, size_t *filled)
{
    struct inflate_state *state = inflater->state;
    struct bytes *packed = &inflater->packed;
    while (*filled < size) {
        if (!arena_check_wanted(inflater->arena))
            return INFLATED_UNWANTED;
        state->next_in = (uint8_t *)packed->data; // it only reads them
        state->avail_in = (uint32_t)(packed->size < PACKED_STEP ? packed->size : PACKED_STEP);
        state->next_out = to + *filled;
        state->avail_out = (uint32_t)(size - *filled < STEP ? size - *filled : STEP);
        int status = isal_inflate(state);
        packed->size -= (size_t)(state->next_in - packed->data);
        packed->data = state->next_in;
        if (status != ISAL_DECOMP_OK) {
            inflater->fault = name_fault(status);
            return INFLATED_DAMAGED;
        }
        *filled = (size_t)(state->next_out - to);
        if (state->block_state == ISAL_BLOCK_FINISH)
            return INFLATED_END;
        if (packed->size == 0 && state->avail_out > 0)
            return INFLATED_STARVED;
    }
    return INFLATED_FULL;
}

void inflater_end(struct inflater *inflater)
{
    if (inflater->state)
        arena_free(inflater->arena, inflater->state);
    inflater->state = NULL;
}
