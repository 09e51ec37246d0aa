// What lies behind the two handles of skerry.h.
#pragma once

#include <locale.h>
#include <pthread.h>

#include "api/library/outputs.h"
#include "api/library/table_in.h"

struct skerry_engine {
    struct engine *engine;
    atomic_size_t holders; // the caller until skerry_close, and each call until skerry_end

    // See cuda_tensors.h.
    bool follows_tensors;
    struct engine_settings settings; // as they were asked for
    pthread_mutex_t cards_lock;
    struct card_engine *cards;
};

// An input as the caller gave it. At most one of `file`, `array` and `table` is set.
struct given_input {
    struct bytes file;
    const DLTensor *array, *mask; // copies, with their shapes and strides
    void *stream;                 // of CUDA's, that writes them
    struct table_batch *table, *last_batch;
};

struct skerry_call {
    skerry_engine *owner;
    struct failure failure; // of any step so far
    struct budget budget;   // of `memory`, which is not the engine's to limit
    struct arena memory;    // for the question, the summary and the file

    const char *operation, *graph;
    struct parameter *parameters;
    size_t parameter_count;
    struct given_input main, parts[PART_COUNT];
    void *stream; // for the next array
    int (*should_stop)(void *context);
    void *stop_context;

    bool has_run;
    const char *summary;
    struct bytes file;
    struct outputs outputs;
};

// False in the child of a process that had opened an engine, and then `failure` says so.
bool check_not_forked(struct failure *failure);

// Fills in `error`, which may be NULL, and returns false.
bool report_failure(struct failure *failure, struct skerry_error *error);
const char *advise_library_caller(enum cause cause);

// Numbers are read and printed as in C, whatever the program's locale. Pass what this returns to
// uselocale afterwards.
static inline locale_t use_c_locale(void)
{
    return uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0)); // glibc allocates nothing for it
}
