// The core's way in: a call takes values and gives values. It belongs to one thread, and lives in
// its arena. After any step that returns false, arena->failure says why.
//
//     struct call *call = call_begin(engine, &label_operation, NULL, arena);
//     ... set call->options, call->input and call->seconds ...
//     call_take_input(call) && call_check(call) && call_load(call) && call_plan(call) &&
//         call_run(call);
//     ... read call->result ...
//     call_end(call);
#pragma once

#include "api/core/common/warnings.h"
#include "api/core/engine/engine.h"
#include "pipelines/jobs/load_graph.h"

struct call;

// api/core/plan/operations.c has the table of these.
struct operation {
    const char *name;
    unsigned scope;     // the one ON_ bit of the options and fields that it takes
    bool edits_a_graph; // so its input is read as that graph's ids are
    bool (*plan)(struct call *call);
    bool (*run)(struct call *call);
};

struct call {
    struct engine *engine;
    struct arena *arena;
    const struct operation *operation;
    const char *graph_name;           // of the resident graph that it writes, or NULL
    struct graph_condition condition; // on the graph that it writes or exports

    struct vertex_ids expected_ids; // no ids, but the kind of key of the graph that it edits

    struct options options;
    struct input input; // of a resident graph, all but the edges
    struct second_input seconds[PART_COUNT];
    unsigned parts_used;      // a bit for each second input that was taken; any other is refused
    bool direction_given;     // by this call, or when its resident graph was put
    struct named_graph *held; // the resident graph that is queried, or was written
    bool created;             // whether `held` is new under its name

    bool must_load; // the graph goes to the device first, and the job is planned after that
    struct loaded_graph loaded;

    struct job job;
    unsigned fields; // those asked for; the job may need more

    struct result result;
    struct warnings warnings;
    struct gpu_timing device_timing;
};

// `graph_name` is that of the resident graph that the operation writes or exports, or NULL.
struct call *call_begin(struct engine *engine, const struct operation *operation,
                        const char *graph_name, struct arena *arena);
// Must come before the arena is released. Accepts NULL.
void call_end(struct call *call);

// Before the input is read: adds what the resident graph that it edits implies for reading it.
bool call_expect_input(struct call *call);
// After that: takes the resident graph for the input, if the options name one.
bool call_take_input(struct call *call);
// Refuses the options that do not suit the input, and sets `must_load`.
bool call_check(struct call *call);
// If `must_load`, numbers the graph's ids and filters its edges on the device.
bool call_load(struct call *call);
// Fills in the job. A front end may then ask the job for its result in another layout.
bool call_plan(struct call *call);
bool call_run(struct call *call);
// Gives back what call_load keeps on the device. call_run and call_end do so too.
void call_unload(struct call *call);

#define inapplicable(call, ...)                                                                    \
    failure_set((call)->arena->failure, FAILURE_INAPPLICABLE, __VA_ARGS__)
