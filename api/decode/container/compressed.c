// gzip and zstd bodies, of one or several members.
#include <inttypes.h>
#include <limits.h>

#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include "api/decode/container/containers.h"
#include "api/decode/readers.h"

enum { FIRST_CAPACITY = 64 << 10, ZLIB_MEMORY = 48 << 10, GZIP_ONLY = 16 };

struct unpacked {
    struct decoding *decoding;
    uint8_t *data;
    size_t size, capacity;
};

static bool refuse_size(const struct decoding *decoding)
{
    return failure_caused(decoding->arena->failure, FAILURE_TOO_LARGE, CAUSE_BODY_LIMIT,
                          "The body unpacks to more than the %" PRIu64 " bytes that are allowed.",
                          decoding->limits->max_body);
}

// The buffer may reach one byte past the limit, which tells a body at the limit from one over it.
static bool make_room(struct unpacked *output)
{
    uint64_t limit = output->decoding->limits->max_body;
    if (output->size > limit)
        return refuse_size(output->decoding);
    if (output->size < output->capacity)
        return true;
    size_t capacity = output->capacity + output->capacity / 4 + FIRST_CAPACITY;
    if (capacity > limit)
        capacity = limit + 1;
    uint8_t *data = arena_resize(output->decoding->arena, output->data, capacity);
    if (!data)
        return false;
    output->data = data;
    output->capacity = capacity;
    return true;
}

static bool deliver(struct unpacked *output, bool complete, struct bytes *body)
{
    if (complete && output->size > output->decoding->limits->max_body)
        complete = refuse_size(output->decoding);
    if (complete)
        *body = (struct bytes){output->data, output->size};
    else
        arena_free(output->decoding->arena, output->data);
    return complete;
}

static bool refuse_truncated(const struct unpacked *output, const char *name, struct bytes body)
{
    return failure_caused(output->decoding->arena->failure, FAILURE_MALFORMED, CAUSE_DAMAGED_BYTES,
                          "The %s data ends early, at byte %zu.", name, body.size);
}

static bool refuse_damaged(const struct unpacked *output, const char *name, size_t at,
                           const char *cause)
{
    return failure_caused(output->decoding->arena->failure, FAILURE_MALFORMED, CAUSE_DAMAGED_BYTES,
                          "The %s data is damaged near byte %zu: %s.", name, at, cause);
}

static uInt zlib_size(size_t size)
{
    return size < UINT_MAX ? (uInt)size : UINT_MAX;
}

static bool inflate_members(z_stream *stream, struct bytes body, struct unpacked *output)
{
    size_t at = 0;
    while (make_room(output)) {
        stream->next_in = body.data + at;
        stream->avail_in = zlib_size(body.size - at);
        stream->next_out = output->data + output->size;
        stream->avail_out = zlib_size(output->capacity - output->size);
        int status = inflate(stream, Z_NO_FLUSH);
        at = (size_t)(stream->next_in - body.data);
        output->size = (size_t)(stream->next_out - output->data);
        if (status == Z_BUF_ERROR)
            return refuse_truncated(output, "gzip", body);
        if (status == Z_STREAM_END) {
            while (at < body.size && body.data[at] == 0) // padding, which gzip itself allows
                at++;
            if (at == body.size)
                return true;
            inflateReset(stream);
        } else if (status != Z_OK) {
            return refuse_damaged(output, "gzip", at, stream->msg ? stream->msg : zError(status));
        }
    }
    return false;
}

bool unpack_gzip(struct decoding *decoding, struct bytes *body)
{
    if (!arena_charge(decoding->arena, ZLIB_MEMORY))
        return false;
    struct unpacked output = {.decoding = decoding};
    z_stream stream = {0};
    bool complete = inflateInit2(&stream, GZIP_ONLY + MAX_WBITS) == Z_OK
                        ? inflate_members(&stream, *body, &output)
                        : failure_set(decoding->arena->failure, FAILURE_MEMORY_BUSY,
                                      "The host has no memory free for gzip. Try again.");
    inflateEnd(&stream);
    arena_refund(decoding->arena, ZLIB_MEMORY);
    return deliver(&output, complete, body);
}

// A whole frame that states its size goes to staging memory in one pass, with no window.
static bool reserve_stated_size(struct bytes body, struct unpacked *output)
{
    unsigned long long size = ZSTD_getFrameContentSize(body.data, body.size);
    size_t frame_size = ZSTD_findFrameCompressedSize(body.data, body.size);
    if (size == ZSTD_CONTENTSIZE_UNKNOWN || size == ZSTD_CONTENTSIZE_ERROR ||
        ZSTD_isError(frame_size))
        return true;
    if (size > output->decoding->limits->max_body)
        return refuse_size(output->decoding);
    if (frame_size < body.size)
        return true;
    output->capacity = size + 1;
    output->data = arena_alloc_staged(output->decoding->arena, output->capacity);
    return output->data != NULL;
}

static bool decompress_frames(ZSTD_DCtx *context, struct bytes body, struct unpacked *output,
                              size_t *charged)
{
    ZSTD_inBuffer in = {body.data, body.size, 0};
    while (make_room(output)) {
        ZSTD_outBuffer out = {output->data, output->capacity, output->size};
        size_t status = ZSTD_decompressStream(context, &out, &in);
        if (ZSTD_getErrorCode(status) == ZSTD_error_frameParameter_windowTooLarge)
            return failure_set(
                output->decoding->arena->failure, FAILURE_MALFORMED,
                "The zstd data needs a window of over 128 MiB. Compress it without --long.");
        if (ZSTD_isError(status))
            return refuse_damaged(output, "zstd", in.pos, ZSTD_getErrorName(status));
        output->size = out.pos;
        // The window is written no faster than the output, so charging it now is soon enough.
        size_t held = ZSTD_sizeof_DCtx(context);
        if (held > *charged) {
            if (!arena_charge(output->decoding->arena, held - *charged))
                return false;
            *charged = held;
        }
        if (in.pos == in.size && status == 0)
            return true;
        if (in.pos == in.size && out.pos < out.size)
            return refuse_truncated(output, "zstd", body);
    }
    return false;
}

bool unpack_zstd(struct decoding *decoding, struct bytes *body)
{
    ZSTD_DCtx *context = ZSTD_createDCtx();
    if (!context)
        return failure_set(decoding->arena->failure, FAILURE_MEMORY_BUSY,
                           "The host has no memory free for zstd. Try again.");
    struct unpacked output = {.decoding = decoding};
    size_t charged = 0;
    bool complete =
        reserve_stated_size(*body, &output) && decompress_frames(context, *body, &output, &charged);
    ZSTD_freeDCtx(context);
    arena_refund(decoding->arena, charged);
    return deliver(&output, complete, body);
}
