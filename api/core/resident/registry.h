// The resident graphs, by name. Thread-safe. A graph is immutable and counts its holders, so one
// that is replaced or deleted lives on until the last query on it has been answered.
#pragma once

#include <pthread.h>

#include "api/core/resident/version.h"
#include "pipelines/jobs/task/resident.h"

enum { MAX_GRAPH_NAME = 128 };

struct named_graph {
    struct resident_graph *resident;
    struct input input; // with its own copy of the ids, and no edges
    bool direction_given;
    struct graph_version version;

    // The registry's.
    const char *name;
    struct version_history history; // under its lock
    struct arena memory;            // holds this struct too
    size_t holders;                 // the registry itself is one, while the graph is listed
    struct named_graph *next;
};

struct registry {
    struct gpu_device *device;
    struct budget *budget;
    pthread_mutex_t lock;
    struct named_graph *graphs; // in order of name
    uint64_t count;
    uint64_t host_bytes; // charged to the budget by the listed graphs
};

void registry_open(struct registry *registry, struct gpu_device *device, struct budget *budget);
void registry_close(struct registry *registry); // nothing may be held

bool check_graph_name(const char *name, struct failure *failure);

// What a graph may take the place of.
struct listing_rule {
    uint64_t max_graphs;
    const struct named_graph *successor_of; // if not NULL, that graph alone; the caller holds it
    struct graph_condition condition;
};

enum put_outcome { PUT_FAILED, PUT_CREATED, PUT_REPLACED, PUT_OUTDATED };

// Lists a copy of `graph` under the name, and leaves it held in `listed`. It takes over
// graph->resident whatever the outcome. PUT_OUTDATED means that `successor_of` is listed no longer.
enum put_outcome registry_put(struct registry *registry, const char *name,
                              const struct named_graph *graph, struct listing_rule rule,
                              struct named_graph **listed, struct arena *request);
// Unless `version` is NULL, the graph must have it, or have had it.
struct named_graph *registry_hold(struct registry *registry, const char *name, const char *version,
                                  struct failure *failure);
void registry_release(struct registry *registry, struct named_graph *graph);
bool registry_delete_if(struct registry *registry, const char *name,
                        struct graph_condition condition, struct failure *failure);

// Calls `visit` for each graph, with the registry locked.
void registry_each(struct registry *registry,
                   void (*visit)(void *context, const struct named_graph *graph), void *context);
