// The algorithm table. Routing, option checks, /algorithms, metrics and the tests all read it.
#pragma once

#include <stddef.h>

struct gpu_run;
struct device_image;
struct device_graph;
struct labelling;
struct search;

enum job_kind { JOB_LABEL, JOB_SEARCH };

// What only some algorithms can do. Every other option is a shared pass and works with all.
enum ability {
    CAN_DIAGONALS = 1 << 0, // connectivity 8, 18 or 26
    CAN_VOLUMES = 1 << 1,
    CAN_VALUES = 1 << 2, // mode=value
    CAN_DELTA = 1 << 3,
    CAN_PERIODIC = 1 << 4,
    CAN_BATCH = 1 << 5,
    CAN_SEPARATELY = 1 << 6, // a search for each source
};

struct algorithm {
    const char *name, *summary;
    const char *source;         // whom it is credited to
    const char *const *kernels; // its own, ending in NULL
    unsigned abilities;         // enum ability

    // The ones that are set say which route and inputs it serves.
    void (*label_image)(struct gpu_run *, const struct device_image *, struct labelling *);
    void (*label_graph)(struct gpu_run *, const struct device_graph *, struct labelling *);
    void (*label_strong)(struct gpu_run *, const struct device_graph *, struct labelling *);
    void (*search_image)(struct gpu_run *, const struct device_image *, struct search *);
    void (*search_graph)(struct gpu_run *, const struct device_graph *, struct search *);
};

// Ends in NULL. The first that serves a route and input is its default.
extern const struct algorithm *const algorithms[];

static inline enum job_kind algorithm_job(const struct algorithm *algorithm)
{
    return algorithm->search_image || algorithm->search_graph ? JOB_SEARCH : JOB_LABEL;
}
