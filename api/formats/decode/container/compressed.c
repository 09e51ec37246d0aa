// gzip and zstd bodies, of one or several members.
#include <inttypes.h>
#include <string.h>
#include <zstd.h>
#include <zstd_errors.h>

#include "api/formats/decode/container/containers.h"
#include "api/formats/decode/container/inflate.h"

enum {
    LEAST_GROWTH = 64 << 10,
    ZSTD_STEP = 256 << 20, // the most bytes between two checks that the answer is still wanted
};

struct unpacked {
    struct decoding *decoding;
    uint8_t *data;
    size_t size, capacity;
    bool staged; // at a size that the body stated
};

static uint64_t least(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static bool refuse_size(const struct decoding *decoding)
{
    return failure_caused(decoding->arena->failure, FAILURE_TOO_LARGE, CAUSE_BODY_LIMIT,
                          "The body unpacks to more than the %" PRIu64 " bytes that are allowed.",
                          decoding->limits->max_body);
}

// A size that cannot be had is no failure yet, since the body may be damaged.
static bool reserve(struct unpacked *output, uint64_t stated_size)
{
    struct arena *arena = output->decoding->arena;
    if (stated_size > output->decoding->limits->max_body || stated_size >= arena_room(arena))
        return true;
    output->capacity = stated_size + 1;
    output->staged = true;
    output->data = arena_alloc_staged(arena, output->capacity);
    return output->data != NULL;
}

// Steps shrink as memory runs short, so that no body that fits is refused for an overshoot.
// The buffer may reach one byte past the limit, which tells a body at the limit from one over it.
static bool make_room(struct unpacked *output)
{
    struct arena *arena = output->decoding->arena;
    uint64_t limit = output->decoding->limits->max_body;
    if (output->size > limit)
        return refuse_size(output->decoding);
    if (!arena_check_wanted(arena))
        return false;
    if (output->size < output->capacity)
        return true;
    size_t growth = least(output->capacity / 4, arena_room(arena) / 4) + LEAST_GROWTH;
    size_t capacity = least(output->capacity + growth, limit + 1);
    uint8_t *data = arena_resize(arena, output->data, capacity);
    if (!data)
        return false;
    output->data = data;
    output->capacity = capacity;
    return true;
}

static bool deliver(struct unpacked *output, bool complete, struct bytes *body)
{
    struct arena *arena = output->decoding->arena;
    if (complete && output->size > output->decoding->limits->max_body)
        complete = refuse_size(output->decoding);
    uint8_t *trimmed = complete && !output->staged ? arena_resize(arena, output->data, output->size)
                                                   : output->data;
    if (!complete || !trimmed) {
        arena_free(arena, output->data);
        return false;
    }
    *body = (struct bytes){trimmed, output->size};
    return true;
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

// Staging memory would be copied at each step of growth, so a body that outgrows it starts over.
static bool has_outgrown_staging(struct unpacked *output)
{
    if (!output->staged || output->size < output->capacity)
        return false;
    arena_free(output->decoding->arena, output->data);
    *output = (struct unpacked){.decoding = output->decoding};
    return true;
}

static bool inflate_members(struct inflater *inflater, struct bytes body, struct unpacked *output)
{
    struct bytes *rest = &inflater->packed;
    while (make_room(output)) {
        enum inflated status =
            inflater_run(inflater, output->data, output->capacity, &output->size);
        if (status == INFLATED_STARVED)
            return refuse_truncated(output, "gzip", body);
        if (status == INFLATED_DAMAGED)
            return refuse_damaged(output, "gzip", body.size - rest->size, inflater->fault);
        if (has_outgrown_staging(output)) {
            *rest = body;
            inflater_restart(inflater);
        } else if (status == INFLATED_END) {
            for (; rest->size > 0 && rest->data[0] == 0; rest->size--) // gzip itself allows padding
                rest->data++;
            if (rest->size == 0)
                return true;
            inflater_restart(inflater);
        }
    }
    return false;
}

// The last member ends with its size. Most files have one member.
static bool reserve_gzip_size(struct bytes body, struct unpacked *output)
{
    uint32_t size = 0;
    if (body.size >= sizeof size)
        memcpy(&size, body.data + body.size - sizeof size, sizeof size);
    return size / DEFLATE_BEST_RATIO > body.size || reserve(output, size);
}

static bool inflate_only_member(struct bytes body, struct unpacked *output)
{
    if (!output->staged ||
        !inflates_briefly(output->decoding->arena, body.size, output->capacity) ||
        !inflate_at_once(DEFLATE_GZIP, body, output->data, output->capacity - 1))
        return false;
    output->size = output->capacity - 1;
    return true;
}

bool unpack_gzip(struct decoding *decoding, struct bytes *body)
{
    struct unpacked output = {.decoding = decoding};
    struct inflater inflater = {0};
    bool complete = reserve_gzip_size(*body, &output) &&
                    (inflate_only_member(*body, &output) ||
                     (inflater_start(&inflater, decoding->arena, DEFLATE_GZIP, *body) &&
                      inflate_members(&inflater, *body, &output)));
    inflater_end(&inflater);
    return deliver(&output, complete, body);
}

// A whole frame that states its size goes to staging memory; within one step, with no window.
static bool reserve_zstd_size(struct bytes body, struct unpacked *output)
{
    unsigned long long size = ZSTD_getFrameContentSize(body.data, body.size);
    size_t frame_size = ZSTD_findFrameCompressedSize(body.data, body.size);
    if (size == ZSTD_CONTENTSIZE_UNKNOWN || size == ZSTD_CONTENTSIZE_ERROR ||
        ZSTD_isError(frame_size))
        return true;
    if (size > output->decoding->limits->max_body)
        return refuse_size(output->decoding);
    return frame_size < body.size || reserve(output, size);
}

static bool decompress_frames(ZSTD_DCtx *context, struct bytes body, struct unpacked *output,
                              size_t *charged)
{
    ZSTD_inBuffer in = {.src = body.data};
    while (make_room(output)) {
        in.size = least(body.size, in.pos + ZSTD_STEP);
        ZSTD_outBuffer out = {output->data, least(output->capacity, output->size + ZSTD_STEP),
                              output->size};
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
        if (in.pos == body.size && status == 0)
            return true;
        if (in.pos == body.size && out.pos < out.size)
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
        reserve_zstd_size(*body, &output) && decompress_frames(context, *body, &output, &charged);
    ZSTD_freeDCtx(context);
    arena_refund(decoding->arena, charged);
    return deliver(&output, complete, body);
}
