#include "server/daemon/http/upload.h"

#include <inttypes.h>
#include <pthread.h>
#include <string.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

// The whole length is reserved only once this fraction of it has come. So a header alone cannot
// take the budget from others, and an honest body has just that fraction copied twice.
enum { DEPOSIT = 64 };

// A body this large would leave the core's cache before anything read it.
enum { BEYOND_CACHE = 4 << 20, CACHE_LINE = 64 };

// memcpy sees only one small piece at a time, and so takes the destination into the cache.
static void copy_past_cache(uint8_t *to, const uint8_t *from, size_t size)
{
    size_t done = 0;
#ifdef __SSE2__
    if (size >= CACHE_LINE) {
        done = -(uintptr_t)to % CACHE_LINE;
        memcpy(to, from, done);
    }
    for (; done + CACHE_LINE <= size; done += CACHE_LINE)
        for (size_t at = done; at < done + CACHE_LINE; at += sizeof(__m128i))
            _mm_stream_si128((__m128i *)(to + at), _mm_loadu_si128((const __m128i *)(from + at)));
    _mm_sfence();
#endif
    memcpy(to + done, from + done, size - done);
}

static bool within_limit(const struct upload *body, struct arena *arena, uint64_t size)
{
    return size <= body->limit ||
           failure_set(arena->failure, FAILURE_TOO_LARGE,
                       "The body has %s%" PRIu64 " bytes, and --max-body allows %" PRIu64
                       ". Send less, or raise the limit.",
                       body->declared ? "" : "at least ", size, body->limit);
}

bool upload_admit(const struct upload *body, struct arena *arena)
{
    if (!within_limit(body, arena, body->declared) || !arena_charge(arena, body->declared))
        return false;
    arena_refund(arena, body->declared);
    return true;
}

static bool reserve_whole(struct upload *body, struct arena *arena)
{
    uint8_t *whole = arena_alloc_staged(arena, body->declared);
    if (!whole)
        return false;
    if (body->size)
        memcpy(whole, body->data, body->size);
    arena_free(arena, body->data);
    body->data = whole;
    body->capacity = body->declared;
    return true;
}

static bool grow(struct upload *body, struct arena *arena, size_t needed)
{
    size_t capacity = needed == body->declared ? needed : needed + needed / 4;
    if (!arena_can_charge(arena, capacity - body->capacity))
        capacity = needed;
    uint8_t *grown = arena_resize(arena, body->data, capacity);
    if (!grown)
        return false;
    body->data = grown;
    body->capacity = capacity;
    return true;
}

// Uploads that ran out of memory together would all be refused. So they look once more, one at a
// time, and each that is refused lets go before the next looks.
static bool make_room(struct upload *body, struct arena *arena, size_t needed)
{
    static pthread_mutex_t shortage = PTHREAD_MUTEX_INITIALIZER;
    bool earned = needed <= body->declared && needed >= body->declared / DEPOSIT;
    if (earned ? reserve_whole(body, arena) : grow(body, arena, needed))
        return true;
    pthread_mutex_lock(&shortage);
    *arena->failure = (struct failure){0};
    bool has_room = grow(body, arena, earned ? body->declared : needed);
    if (!has_room) {
        arena_free(arena, body->data);
        body->data = NULL;
    }
    pthread_mutex_unlock(&shortage);
    return has_room;
}

bool upload_append(struct upload *body, struct arena *arena, const void *data, size_t size)
{
    size_t needed = body->size + size;
    if (!within_limit(body, arena, needed))
        return false;
    if (needed > body->capacity && !make_room(body, arena, needed))
        return false;
    if (body->capacity >= BEYOND_CACHE)
        copy_past_cache(body->data + body->size, data, size);
    else
        memcpy(body->data + body->size, data, size);
    body->size = needed;
    return true;
}

void upload_trim(struct upload *body, struct arena *arena)
{
    uint8_t *trimmed =
        body->size < body->capacity ? arena_resize(arena, body->data, body->size) : NULL;
    if (trimmed) {
        body->data = trimmed;
        body->capacity = body->size;
    }
}
