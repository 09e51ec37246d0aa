// A question goes straight through once: read, plan, run, write. The formats read and write, and
// the core plans and runs. The daemon, the command and the library all come in here.
// An exchange belongs to one thread, and lives in its arena.
#pragma once

#include "api/core/call/call.h"
#include "api/core/engine/patience.h"
#include "api/formats/decode/decode.h"
#include "api/formats/encode/encode.h"

struct parameter {
    const char *name, *value; // `value` is NULL for a name that stands alone
    size_t value_size;
};

struct question {
    const struct operation *operation;
    const char *graph_name; // of the resident graph that it writes or exports, or NULL
    const struct parameter *parameters;
    size_t parameter_count;
    struct source main, parts[PART_COUNT];
    const char *content_type, *content_encoding; // of the main file, or NULL
    struct graph_condition condition;            // on the graph that `graph_name` names

    // Without the option `output`, the first of these that can hold the answer is its form. With
    // none, the answer is wanted as values.
    const enum output *forms;
    size_t form_count;
    const char *file_name; // for answers that are joined to others, to say which this is; or NULL
    adviser *advise;       // for warnings; may be NULL
};

// In milliseconds. The front end sets `receive`, and adds to `queue`; the steps below add the rest.
struct stage_times {
    double receive, decode, queue, upload, compute, download, encode, total;
};

// Start one with the first four members set.
struct exchange {
    struct engine *engine;
    struct arena *arena;
    const struct question *question;
    struct stage_times *timing;

    struct call *call;
    struct decoding decoding;
    double started; // in clock_seconds()
    bool has_form;  // or else the answer is left as values in the call's result
    enum output form;
    const struct array *main_array; // of a form that holds only one
    bool has_run;
};

// An exchange goes through these in order, and only the second needs the device. On false,
// arena->failure says why. A graph that must be loaded is planned in the second, and any other
// input in the first.
bool exchange_read(struct exchange *exchange);
bool exchange_run(struct exchange *exchange);
// The body lies in the arena, with large arrays where the device put them.
bool exchange_write(struct exchange *exchange, struct reply_body *body);
// Must come after the body has been used, and before the arena is released. May come twice.
void exchange_end(struct exchange *exchange);

// For engine_attempt: ends an exchange that failed, and says whether it may be tried again.
enum attempt exchange_outcome(struct exchange *exchange, bool done);

// The first part of exchange_read, once the call has begun.
bool exchange_read_options(struct exchange *exchange);
// What the writers are given.
struct encoding exchange_encoding(struct exchange *exchange);
// Sets the times of `encode`, which began at `since`, and `total`.
void exchange_stop_clocks(struct exchange *exchange, double since);
