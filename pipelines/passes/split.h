// Parts components at their necks.
#pragma once

#include "pipelines/passes/components.h"

// Leaves a piece for each peak of depth that stands more than `tolerance` above its saddle to a
// higher one. `spacing` is along x, y and z, and the tolerance is in units of its shortest step.
// The pieces are numbered by their first pixels. No component may have been dropped yet.
void split_components(struct gpu_run *run, struct components *components, const double spacing[3],
                      double tolerance);
