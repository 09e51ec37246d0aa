// The process's one pool of threads, which spreads pieces of host work over the cores. Any thread
// may start a loop, also from within another. Callers that find the pool busy do their own work.
#pragma once

#include <stdatomic.h>
#include <stddef.h>

// What the affinity and the control group allow, or fewer if SKERRY_THREADS or else
// OMP_NUM_THREADS says so.
unsigned parallel_cores(void);

// Calls `work` once for each index below `count`, and returns when all are done.
void parallel_for(size_t count, void (*work)(void *context, size_t index), void *context);

// A loop that can go on in the background. Start one with the first four members set.
struct parallel_loop {
    void (*work)(void *context, size_t index);
    void *context;
    size_t count;
    unsigned threads; // the most that may work on it, with the caller's

    atomic_size_t next;
    atomic_uint helpers;
    struct parallel_slot *slot;
};

// Lets the pool's threads start on it.
void parallel_begin(struct parallel_loop *loop);
// Works on it, begun or not, until all is done and no other thread refers to it.
void parallel_finish(struct parallel_loop *loop);
