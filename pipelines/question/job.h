// The way into the pipelines: a checked question goes in, named values come out.
// Every function is thread-safe. Up to gpu_lanes() jobs run at once, and the rest block.
#pragma once

#include "pipelines/algorithms/algorithm.h"
#include "pipelines/gpu/run.h"
#include "pipelines/question/graph_question.h"
#include "pipelines/question/image_question.h"
#include "pipelines/question/measure_question.h"
#include "pipelines/question/search_question.h"
#include "pipelines/values/arena.h"
#include "pipelines/values/graph.h"
#include "pipelines/values/result.h"

enum field {
    FIELD_LABELS = 1 << 0,
    FIELD_STATS = 1 << 1,
    FIELD_DISTANCES = 1 << 2,
    FIELD_PREDECESSORS = 1 << 3,
    FIELD_PATH = 1 << 4,
    FIELD_LEVELS = 1 << 5,
    FIELD_VISITED = 1 << 6,
    FIELD_REPRESENTATIVES = 1 << 7,
    FIELD_CLEANED = 1 << 8,
    FIELD_CONTACTS = 1 << 9,
    FIELD_EDT = 1 << 10,
    FIELD_OVERLAPS = 1 << 11,
    FIELD_DEGREES = 1 << 12,
    FIELD_BRIDGES = 1 << 13,
    FIELD_NEAREST = 1 << 14,
    FIELD_EDGES = 1 << 15,
};

// A graph that stays on the device. It is immutable, so jobs may share it.
struct resident_graph;

// The caller has checked that the options suit the input and the algorithm. The job itself finds
// edge ends out of range, a source on the background, and too many labels for label_dtype.
struct job {
    enum job_kind kind;
    const struct algorithm *algorithm; // one of that kind
    const struct raster *raster;       // exactly one of these three is set
    const struct graph *graph;
    const struct resident_graph *resident;
    unsigned fields; // enum field
    bool profile;

    struct pixel_rule rule;
    unsigned connectivity; // 4 or 8; 6, 18 or 26
    unsigned periodic;     // enum axis_bit
    bool batch;            // needs a rank of 3 or 4; a rank of 4 needs it

    struct component_filter filter;
    enum label_dtype label_dtype;
    bool labels_as_runs; // for the compact form of reply

    struct measure_question measure;
    struct graph_question components;
    struct search_question search;
};

// On false, arena->failure says why.
bool job_run(struct gpu_device *device, const struct job *job, struct arena *arena,
             struct result *result, struct gpu_timing *timing);

// The largest inputs whose arrays the device can hold.
struct job_capacity {
    uint64_t pixels, vertices, edges;
};
struct job_capacity job_capacity(const struct gpu_device *device);

// Makes the budget's staged blocks come from the device's staging pool.
void budget_use_staging(struct budget *budget, struct gpu_device *device);

// Runs each default algorithm on an input whose answer is known.
bool job_self_test(struct gpu_device *device, struct failure *failure);
