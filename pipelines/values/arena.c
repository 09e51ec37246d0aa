#include "pipelines/values/arena.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

// Below this, a copy costs less than holding a block of the staging pool.
enum { SMALLEST_STAGED = 32 << 10 };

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

bool arena_charge(struct arena *arena, uint64_t bytes)
{
    struct budget *budget = arena->budget;
    if (bytes > budget->limit - arena->charged)
        return failure_caused(arena->failure, FAILURE_TOO_LARGE, CAUSE_MEMORY_LIMIT,
                              "This request needs more than the %" PRIu64
                              " bytes of memory that are allowed.",
                              budget->limit);
    uint64_t used = atomic_load(&budget->used);
    do {
        if (bytes > budget->limit - used)
            return failure_caused(
                arena->failure, FAILURE_MEMORY_BUSY, CAUSE_MEMORY_LIMIT,
                "Other requests hold the memory that requests may use. Try again.");
    } while (!atomic_compare_exchange_weak(&budget->used, &used, used + bytes));
    arena->charged += bytes;
    return true;
}

void arena_refund(struct arena *arena, uint64_t bytes)
{
    atomic_fetch_sub(&arena->budget->used, bytes);
    arena->charged -= bytes;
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

void arena_release(struct arena *arena)
{
    while (arena->blocks)
        drop_block(arena, &arena->blocks);
    if (arena->charged)
        arena_refund(arena, arena->charged);
}
