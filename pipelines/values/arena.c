#include "pipelines/values/arena.h"

#include <assert.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

// Below this, a copy costs less than holding a block of the staging pool.
enum { SMALLEST_STAGED = 32 << 10 };

// An arena within this fraction of the budget need not leave room for a patient one.
enum { MODEST_FRACTION = 64 };
// Others queue behind a patient arena, so it waits only this long for slow clients.
static const double MOST_MS_FOR_CLIENTS = 2000;

struct arena_block {
    struct arena_block *next;
    void *memory;
    size_t bytes;
    bool staged;
};

bool arena_is_wanted(const struct arena *arena)
{
    return watch_verdict(arena->watch) == FAILURE_NONE;
}

bool arena_check_wanted(struct arena *arena)
{
    enum failure_kind verdict = watch_verdict(arena->watch);
    if (verdict == FAILURE_TIMED_OUT)
        return failure_caused(arena->failure, verdict, CAUSE_TIME_LIMIT,
                              "The request took longer than is allowed. Try again, or send a "
                              "smaller input.");
    return verdict == FAILURE_NONE ||
           failure_set(arena->failure, verdict, "The client left before the work was done.");
}

static uint64_t less(uint64_t bytes, uint64_t taken)
{
    return bytes > taken ? bytes - taken : 0;
}

static uint64_t held_by_request(const struct arena *arena)
{
    const struct arena *trunk = arena->trunk ? arena->trunk : arena;
    return trunk->charged + trunk->in_branches;
}

uint64_t arena_room(const struct arena *arena)
{
    const struct budget *budget = arena->budget;
    return less(budget->limit, budget->resident + (arena->resident ? 0 : held_by_request(arena)));
}

static bool fits_beside(const struct arena *arena, uint64_t bytes, uint64_t used)
{
    const struct budget *budget = arena->budget;
    bool modest = bytes <= less(budget->limit / MODEST_FRACTION, held_by_request(arena));
    return bytes <= less(budget->limit - used, arena->patient || modest ? 0 : budget->awaited);
}

bool arena_can_charge(const struct arena *arena, uint64_t bytes)
{
    return fits_beside(arena, bytes, arena->budget->used);
}

static void add_to_account(struct arena *arena, uint64_t bytes)
{
    arena->charged += bytes;
    if (arena->trunk)
        arena->trunk->in_branches += bytes;
    if (arena->resident)
        arena->budget->resident += bytes;
}

static bool try_charging(struct arena *arena, uint64_t bytes)
{
    struct budget *budget = arena->budget;
    uint64_t used = budget->used;
    do {
        if (!fits_beside(arena, bytes, used))
            return false;
    } while (!atomic_compare_exchange_weak(&budget->used, &used, used + bytes));
    add_to_account(arena, bytes);
    return true;
}

// Otherwise it says why not.
static bool is_worth_waiting(struct arena *arena, uint64_t bytes, double waited_ms)
{
    const struct budget *budget = arena->budget;
    if (bytes > less(budget->limit, held_by_request(arena)))
        return failure_caused(arena->failure, FAILURE_TOO_LARGE, CAUSE_MEMORY_LIMIT,
                              "This request needs more than the %" PRIu64
                              " bytes of memory that are allowed.",
                              budget->limit);
    uint64_t room = arena_room(arena);
    if (bytes > room)
        return failure_caused(arena->failure, FAILURE_DEVICE_FULL, CAUSE_RESIDENT_GRAPHS,
                              "Resident graphs hold %" PRIu64 " of the %" PRIu64
                              " bytes of memory that are allowed, and this request needs more "
                              "than the rest.",
                              (uint64_t)budget->resident, budget->limit);
    uint64_t stuck = budget->parked + (waited_ms > MOST_MS_FOR_CLIENTS ? budget->in_transit : 0);
    if (!arena->patient || bytes > less(room, stuck))
        return failure_caused(arena->failure, FAILURE_MEMORY_BUSY, CAUSE_MEMORY_LIMIT,
                              "Other requests hold the memory that requests may use. Try again.");
    return arena_check_wanted(arena);
}

bool arena_charge(struct arena *arena, uint64_t bytes)
{
    bool charged = try_charging(arena, bytes);
    for (double waited_ms = 0; !charged && is_worth_waiting(arena, bytes, waited_ms);) {
        arena->budget->awaited = bytes;
        waited_ms += watch_nap();
        charged = try_charging(arena, bytes);
    }
    if (arena->patient)
        arena->budget->awaited = 0;
    return charged;
}

void arena_refund(struct arena *arena, uint64_t bytes)
{
    add_to_account(arena, -bytes);
    arena->budget->used -= bytes;
}

void arena_make_resident(struct arena *arena)
{
    if (!arena->resident)
        arena->budget->resident += arena->charged;
    arena->resident = true;
}

static void *out_of_memory(struct arena *arena, size_t charged)
{
    arena_refund(arena, charged);
    failure_caused(arena->failure, FAILURE_MEMORY_BUSY, CAUSE_MEMORY_LIMIT,
                   "The host has no memory free. Try again.");
    return NULL;
}

static void *add_block(struct arena *arena, size_t bytes, bool staged)
{
    if (!arena_charge(arena, bytes))
        return NULL;
    struct budget *budget = arena->budget;
    struct arena_block *block = malloc(sizeof *block);
    if (!block)
        return out_of_memory(arena, bytes);
    void *memory = staged ? budget->take_staged(budget->context, bytes) : NULL;
    *block = (struct arena_block){arena->blocks, memory, bytes, memory != NULL};
    if (!block->memory) // staging memory is only faster, never needed
        block->memory = malloc(bytes ? bytes : 1);
    if (!block->memory) {
        free(block);
        return out_of_memory(arena, bytes);
    }
    arena->blocks = block;
    return block->memory;
}

void *arena_alloc(struct arena *arena, size_t bytes)
{
    return add_block(arena, bytes, false);
}

void *arena_zeroed(struct arena *arena, size_t count, size_t size)
{
    size_t bytes = 0;
    if (__builtin_mul_overflow(count, size, &bytes))
        bytes = SIZE_MAX;
    void *memory = arena_alloc(arena, bytes);
    return memory ? memset(memory, 0, bytes) : NULL;
}

void *arena_alloc_staged(struct arena *arena, size_t bytes)
{
    return add_block(arena, bytes, arena->budget->take_staged && bytes >= SMALLEST_STAGED);
}

static struct arena_block **link_to(struct arena *arena, const void *memory)
{
    struct arena_block **link = &arena->blocks;
    while (*link && (*link)->memory != memory)
        link = &(*link)->next;
    return link;
}

void *arena_resize(struct arena *arena, void *memory, size_t bytes)
{
    struct arena_block *block = *link_to(arena, memory);
    assert(block || !memory);
    if (!block)
        return arena_alloc(arena, bytes);
    if (block->staged) {
        void *moved = arena_alloc_staged(arena, bytes);
        if (moved) {
            memcpy(moved, memory, bytes < block->bytes ? bytes : block->bytes);
            arena_free(arena, memory);
        }
        return moved;
    }
    size_t growth = bytes > block->bytes ? bytes - block->bytes : 0;
    if (!arena_charge(arena, growth))
        return NULL;
    void *moved = realloc(memory, bytes ? bytes : 1);
    if (!moved)
        return out_of_memory(arena, growth);
    arena_refund(arena, block->bytes + growth - bytes);
    block->memory = moved;
    block->bytes = bytes;
    return moved;
}

static void drop_block(struct arena *arena, struct arena_block **link)
{
    struct arena_block *block = *link;
    *link = block->next;
    if (block->staged)
        arena->budget->give_staged(arena->budget->context, block->memory);
    else
        free(block->memory);
    arena_refund(arena, block->bytes);
    free(block);
}

void arena_free(struct arena *arena, void *memory)
{
    struct arena_block **link = link_to(arena, memory);
    if (*link)
        drop_block(arena, link);
}

struct arena arena_branch(struct arena *trunk, struct failure *failure)
{
    assert(!trunk->trunk);
    return (struct arena){.budget = trunk->budget,
                          .failure = failure,
                          .watch = trunk->watch,
                          .patient = trunk->patient,
                          .trunk = trunk};
}

void arena_adopt(struct arena *arena, struct arena *from)
{
    assert(arena->budget == from->budget);
    *link_to(from, NULL) = arena->blocks;
    arena->blocks = from->blocks;
    from->blocks = NULL;
    uint64_t bytes = from->charged;
    add_to_account(from, -bytes);
    add_to_account(arena, bytes);
}

void arena_pin(struct arena *arena)
{
    assert(!arena->pinned);
    arena->pinned = arena->blocks;
    arena->blocks = NULL;
    arena->charged_when_pinned = arena->charged;
}

void arena_rewind(struct arena *arena)
{
    while (arena->blocks)
        drop_block(arena, &arena->blocks);
    if (arena->charged > arena->charged_when_pinned)
        arena_refund(arena, arena->charged - arena->charged_when_pinned);
}

void arena_release(struct arena *arena)
{
    while (arena->pinned)
        drop_block(arena, &arena->pinned);
    arena->charged_when_pinned = 0;
    arena_rewind(arena);
}
