// Puts a job's input on the device.
#pragma once

#include "pipelines/job.h"
#include "pipelines/passes/passes.h"

struct device_image upload_image(struct gpu_run *run, const struct job *job);

// Turns the rule into the keys that shaders compare, and returns the pixels' format.
uint32_t describe_pixels(const struct raster *raster, const struct pixel_rule *rule,
                         struct pixel_source *source);

// With `keep`, the edges go to memory that outlives the run.
struct device_graph upload_graph(struct gpu_run *run, const struct graph *graph,
                                 struct gpu_keep *keep);
// Builds `out`. With `keep` it builds `in` too, and both outlive the run.
void build_rows(struct gpu_run *run, struct device_graph *graph, struct gpu_keep *keep);

#define NO_BAD_EDGE UINT32_MAX
// Explains the edge that `first_bad_edge` named, and returns false; true for NO_BAD_EDGE.
bool check_edges(const struct graph *graph, uint32_t first_bad_edge, struct failure *failure);
