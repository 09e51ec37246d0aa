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
    _Atomic uint64_t resident;   // of `used`, what outlives every request
    _Atomic uint64_t parked;     // of `used`, what requests hold that wait to become patient
    _Atomic uint64_t in_transit; // of `used`, what comes or goes at a client's pace
    _Atomic uint64_t awaited;    // by the patient arena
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
    // It waits for memory that others hold, where any other arena fails as FAILURE_MEMORY_BUSY. Two
    // such could wait for each other, so a budget may have only one at a time.
    bool patient;
    bool resident;
    struct arena_block *blocks, *pinned;
    uint64_t charged_when_pinned;
    _Atomic uint64_t charged, in_branches;
    struct arena *trunk;           // of a branch
    struct gpu_exchange *exchange; // the call's arrays that are on the device, if it has any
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
// Whether a charge would succeed at once. Tells `failure` nothing.
bool arena_can_charge(const struct arena *arena, uint64_t bytes);
// The most that it could still be charged, if no other request held any memory.
uint64_t arena_room(const struct arena *arena);

// From now on it holds a resident graph, and so is nothing that a request could wait for.
void arena_make_resident(struct arena *arena);

// An arena for another thread that works on the same request. Release it, or have its trunk adopt
// it, which moves every block and charge.
struct arena arena_branch(struct arena *trunk, struct failure *failure);
void arena_adopt(struct arena *arena, struct arena *from);

// What it holds now can no longer be freed or resized, and survives arena_rewind.
void arena_pin(struct arena *arena);
void arena_rewind(struct arena *arena);

// For long loops: false once the deadline has passed or the client has left. Each costs a reading
// of the clock. Any thread may ask the first; the second also tells `failure` why.
bool arena_is_wanted(const struct arena *arena);
bool arena_check_wanted(struct arena *arena);

// Frees every block and charge. The arena can be used again.
void arena_release(struct arena *arena);
