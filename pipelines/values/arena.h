// Memory that belongs to one request, charged to a budget that all requests share.
// An arena belongs to one thread at a time; a budget is thread-safe.
#pragma once

#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

#include "pipelines/values/watch.h"

struct budget {
    uint64_t limit;
    _Atomic uint64_t used;
    // Where arena_alloc_staged gets large blocks. When unset, it uses the heap.
    void *(*take_staged)(void *context, size_t bytes);
    void (*give_staged)(void *context, void *memory);
    void *context;
};

// Start one as {.budget = ..., .failure = ...}.
struct arena {
    struct budget *budget;
    struct failure *failure; // told why, whenever a call below returns NULL or false
    struct watch *watch;     // NULL if the request is wanted for ever
    struct arena_block *blocks;
    uint64_t charged;
};

// Uninitialised and 16-byte aligned. Meant for arrays: each call keeps a list entry.
void *arena_alloc(struct arena *arena, size_t bytes);
void *arena_zeroed(struct arena *arena, size_t count, size_t size);
// For arrays bound to or from the device, which then needs no copy of them on the host.
void *arena_alloc_staged(struct arena *arena, size_t bytes);
// Like realloc; the old block stays valid on failure. Large heap blocks move without a copy.
void *arena_resize(struct arena *arena, void *memory, size_t bytes);
// Gives one block back early. Accepts NULL.
void arena_free(struct arena *arena, void *memory);

// Accounts for memory that something else allocates for the request, such as a codec library.
bool arena_charge(struct arena *arena, uint64_t bytes);
void arena_refund(struct arena *arena, uint64_t bytes);

// For long loops: false once the deadline has passed or the client has left. Each costs a reading
// of the clock. Any thread may ask the first; the second also tells `failure` why.
bool arena_is_wanted(const struct arena *arena);
bool arena_check_wanted(struct arena *arena);

// Frees every block and charge. The arena can be used again.
void arena_release(struct arena *arena);
