// Compresses a reply where that pays. Many clients offer gzip without being asked to, and labels
// of noise compress slowly and poorly, so a large body is judged by a sample first.
#include <string.h>
#include <zstd.h>

#include "api/formats/encode/encode.h"
#include "api/formats/encode/gzip.h"
#include "pipelines/values/parallel.h"

enum {
    SMALLEST_BODY = 1 << 10, // anything less fits one packet anyway
    LARGE_BODY = 256 << 10,
    SMALL_RATIO = 2,  // by which a small body must shrink
    LARGE_RATIO = 10, // by which the sample of a large one must; it then compresses fast, too
    SAMPLES = 4,
    SAMPLE_SIZE = 32 << 10,
    LEVEL = 1,
    LIBRARY_MEMORY = 2 << 20, // of zstd, at that level
    ZSTD_JOB_SIZE = 2 << 20,
    ZSTD_BYTES_PER_THREAD = 8 << 20,
    ZSTD_THREAD_MEMORY = 4 * ZSTD_JOB_SIZE + LIBRARY_MEMORY,
};

static void copy_range(const struct reply_body *body, uint64_t start, size_t size, uint8_t *to)
{
    for (const struct body_part *part = body->parts; size > 0; part++) {
        if (start >= part->size) {
            start -= part->size;
            continue;
        }
        size_t taken = part->size - start < size ? part->size - start : size;
        to = mempcpy(to, (const uint8_t *)part->data + start, taken);
        size -= taken;
        start = 0;
    }
}

// One frame can be spread only over zstd's own threads. Several frames could use the pool, but some
// clients read no further than the first.
static unsigned count_zstd_threads(const struct reply_body *body)
{
    uint64_t threads = body->size / ZSTD_BYTES_PER_THREAD;
    threads = threads < parallel_cores() ? threads : parallel_cores();
    return threads > 1 && arena_charge(body->arena, threads * ZSTD_THREAD_MEMORY)
               ? (unsigned)threads
               : 0;
}

// These two return the compressed size, or 0 if it does not fit.
static size_t compress_zstd(const struct reply_body *body, uint8_t *to, size_t capacity)
{
    ZSTD_CCtx *context = ZSTD_createCCtx();
    if (!context)
        return 0;
    ZSTD_CCtx_setParameter(context, ZSTD_c_compressionLevel, LEVEL);
    unsigned threads = count_zstd_threads(body);
    ZSTD_CCtx_setParameter(context, ZSTD_c_nbWorkers, (int)threads);
    ZSTD_CCtx_setParameter(context, ZSTD_c_jobSize, ZSTD_JOB_SIZE);
    ZSTD_CCtx_setPledgedSrcSize(context, body->size);
    ZSTD_outBuffer out = {to, capacity, 0};
    bool fits = true;
    for (size_t i = 0; fits && i < body->count; i++) {
        ZSTD_inBuffer in = {body->parts[i].data, body->parts[i].size, 0};
        bool last = i + 1 == body->count;
        for (bool done = false; fits && !done;) {
            size_t left =
                ZSTD_compressStream2(context, &out, &in, last ? ZSTD_e_end : ZSTD_e_continue);
            done = in.pos == in.size && (!last || left == 0);
            fits = !ZSTD_isError(left) && (done || out.pos < out.size);
        }
    }
    ZSTD_freeCCtx(context);
    arena_refund(body->arena, (uint64_t)threads * ZSTD_THREAD_MEMORY);
    return fits ? out.pos : 0;
}

static bool put_packed(void *context, const void *bytes, size_t size)
{
    ZSTD_outBuffer *out = context;
    if (size > out->size - out->pos)
        return false;
    memcpy((uint8_t *)out->dst + out->pos, bytes, size);
    out->pos += size;
    return true;
}

static size_t compress_gzip(const struct reply_body *body, uint8_t *to, size_t capacity)
{
    ZSTD_outBuffer out = {to, capacity, 0};
    struct gzip_stream stream = {put_packed, &out, .slots = gzip_slots(body->size)};
    if (!arena_can_charge(body->arena, gzip_memory(stream.slots)))
        stream.slots = 1;
    bool fits = (stream.memory = arena_alloc(body->arena, gzip_memory(stream.slots))) != NULL;
    for (size_t i = 0; fits && i < body->count; i++)
        fits = gzip_write(&stream, body->parts[i].data, body->parts[i].size);
    fits = fits && gzip_finish(&stream);
    arena_free(body->arena, stream.memory);
    return fits ? out.pos : 0;
}

// zstd judges for gzip too: it is the quicker, and shrinks much the same data.
static bool sample_shrinks(const struct reply_body *body)
{
    size_t size = (size_t)SAMPLES * SAMPLE_SIZE, capacity = size / LARGE_RATIO;
    uint8_t *sample = arena_alloc(body->arena, size + capacity);
    if (!sample)
        return false;
    uint64_t stride = body->size / SAMPLES;
    for (size_t i = 0; i < SAMPLES; i++)
        copy_range(body, i * stride + (stride - SAMPLE_SIZE) / 2, SAMPLE_SIZE,
                   sample + i * SAMPLE_SIZE);
    bool shrinks = !ZSTD_isError(ZSTD_compress(sample + size, capacity, sample, size, LEVEL));
    arena_free(body->arena, sample);
    return shrinks;
}

static bool try_compressing(struct reply_body *body, enum coding coding)
{
    if (body->size > LARGE_BODY && !sample_shrinks(body))
        return false;
    size_t capacity = body->size / SMALL_RATIO;
    uint8_t *packed = arena_alloc(body->arena, capacity);
    size_t size = !packed                 ? 0
                  : coding == CODING_ZSTD ? compress_zstd(body, packed, capacity)
                                          : compress_gzip(body, packed, capacity);
    if (size == 0) {
        arena_free(body->arena, packed);
        return false;
    }
    uint8_t *trimmed = arena_resize(body->arena, packed, size);
    body->parts[0] = (struct body_part){trimmed ? trimmed : packed, size};
    body->count = 1;
    body->size = size;
    return true;
}

bool compress_body(struct reply_body *body, enum coding *coding)
{
    // The answer is ready, so a lack of memory only means that it goes uncompressed.
    struct arena *arena = body->arena;
    struct failure ignored = {0}, *failure = arena->failure;
    bool patient = arena->patient;
    arena->failure = &ignored;
    arena->patient = false;
    bool charged = body->size >= SMALLEST_BODY && arena_charge(arena, LIBRARY_MEMORY);
    if (!charged || !try_compressing(body, *coding))
        *coding = CODING_NONE;
    if (charged)
        arena_refund(arena, LIBRARY_MEMORY);
    arena->failure = failure;
    arena->patient = patient;
    return true;
}
