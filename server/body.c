#include "server/body.h"

#include <inttypes.h>
#include <string.h>

// The whole length is reserved only once this fraction of it has come. So a header alone cannot
// take the budget from others, and an honest body has just that fraction copied twice.
enum { DEPOSIT = 64 };

static bool within_limit(const struct body *body, struct arena *arena, uint64_t size)
{
    return size <= body->limit ||
           fail(arena->failure, FAILURE_TOO_LARGE,
                "The body has %s%" PRIu64 " bytes, and --max-body allows %" PRIu64
                ". Send less, or raise the limit.",
                body->declared ? "" : "at least ", size, body->limit);
}

bool body_admit(const struct body *body, struct arena *arena)
{
    if (!within_limit(body, arena, body->declared) || !arena_charge(arena, body->declared))
        return false;
    arena_refund(arena, body->declared);
    return true;
}

static bool reserve_whole(struct body *body, struct arena *arena)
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

static bool grow(struct body *body, struct arena *arena, size_t needed)
{
    size_t capacity = needed + needed / 4;
    uint8_t *grown = arena_resize(arena, body->data, capacity);
    if (!grown)
        return false;
    body->data = grown;
    body->capacity = capacity;
    return true;
}

bool body_append(struct body *body, struct arena *arena, const void *data, size_t size)
{
    size_t needed = body->size + size;
    if (!within_limit(body, arena, needed))
        return false;
    if (needed > body->capacity) {
        bool earned = needed <= body->declared && needed >= body->declared / DEPOSIT;
        if (!(earned ? reserve_whole(body, arena) : grow(body, arena, needed)))
            return false;
    }
    memcpy(body->data + body->size, data, size);
    body->size = needed;
    return true;
}

void body_trim(struct body *body, struct arena *arena)
{
    uint8_t *trimmed =
        body->size < body->capacity ? arena_resize(arena, body->data, body->size) : NULL;
    if (trimmed) {
        body->data = trimmed;
        body->capacity = body->size;
    }
}
