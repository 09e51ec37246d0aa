// The way into the pipelines: a checked question goes in, named values come out.
// Every function is thread-safe. Up to gpu_lanes() jobs run at once, and the rest block.
#pragma once

#include "pipelines/algorithm.h"
#include "pipelines/gpu/run.h"
#include "pipelines/values/arena.h"
#include "pipelines/values/result.h"

enum field {
    FIELD_LABELS = 1 << 0,
    FIELD_STATS = 1 << 1,
    FIELD_DISTANCES = 1 << 2,
    FIELD_PREDECESSORS = 1 << 3,
    FIELD_PATH = 1 << 4,
    FIELD_LEVELS = 1 << 5,
};

enum axis_bit { AXIS_X = 1, AXIS_Y = 2, AXIS_Z = 4 };

enum label_dtype { LABELS_INT32, LABELS_UINT16, LABELS_UINT8, LABELS_SMALLEST };

// Which pixels are foreground, and which neighbours join. All zeros is binary, background 0.
struct pixel_rule {
    bool by_value, no_background, has_threshold, invert;
    struct number background, threshold, delta; // no NaN; delta is not negative
};

// A graph that stays on the device. It is immutable, so jobs may share it.
struct resident_graph;

struct job_control {
    double deadline;                  // in clock_seconds(); 0 for none
    bool (*cancelled)(void *context); // may be NULL
    void *context;
};

// The caller has checked that the options suit the input and the algorithm. The job itself finds
// edge ends out of range, a source on the background, and too many labels for label_dtype.
struct job {
    const struct algorithm *algorithm;
    const struct raster *raster; // exactly one of these three is set
    const struct graph *graph;
    const struct resident_graph *resident;
    unsigned fields; // enum field
    bool profile;
    struct job_control control;

    struct pixel_rule rule;
    unsigned connectivity; // 4 or 8; 6, 18 or 26
    unsigned periodic;     // enum axis_bit
    bool batch;            // needs a rank of 3 or 4; a rank of 4 needs it

    uint32_t min_size, largest; // 0 for none
    enum label_dtype label_dtype;

    const uint32_t *sources; // vertex positions or row-major pixel indices, in range
    uint32_t source_count;   // at least 1; repeats are fine
    bool has_target, has_max_depth;
    uint32_t target, max_depth;
};

// On false, arena->failure says why.
bool job_run(struct gpu_device *device, const struct job *job, struct arena *arena,
             struct result *result, struct gpu_timing *timing);

// Uploads a graph and builds its forward and reverse CSR. On NULL, arena->failure says why.
struct resident_graph *resident_graph_create(struct gpu_device *device, const struct graph *graph,
                                             const struct job_control *control, struct arena *arena,
                                             struct gpu_timing *timing);
uint64_t resident_graph_bytes(const struct resident_graph *graph);
// Accepts NULL. No job may be using it.
void resident_graph_destroy(struct gpu_device *device, struct resident_graph *graph);

// The largest inputs whose arrays the device can hold.
struct job_capacity {
    uint64_t pixels, vertices, edges;
};
struct job_capacity job_capacity(const struct gpu_device *device);

// Makes the budget's staged blocks come from the device's staging pool.
void budget_use_staging(struct budget *budget, struct gpu_device *device);

// Runs each default algorithm on an input whose answer is known.
bool job_self_test(struct gpu_device *device, struct failure *failure);
