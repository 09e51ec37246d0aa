// Threads that share the pieces of one job at a time with the thread that asked for it.
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

struct pool_job {
    void (*do_piece)(void *context, size_t piece);
    void *context;
    size_t piece_count;
    unsigned threads; // the most that may work on it, with the caller

    atomic_size_t next_piece;
    bool shared;
};

// Lets the pool's threads start on a job, unless another caller has them.
void pool_begin(struct pool_job *job);

// Works on a job, begun or not, until all of it is done and no other thread refers to it.
void pool_finish(struct pool_job *job);
