// The operator's limits on one request.
#pragma once

#include <stdint.h>

struct limits {
    uint64_t max_body;                            // also after decompression
    uint64_t max_pixels, max_vertices, max_edges; // each below 2^31
    uint64_t max_graphs;                          // resident at once
};
