// The header of the runs format, as it lies in a body. docs/runs-format.md defines it.
#pragma once

#include "pipelines/values/runs.h"

#define RUNS_MAGIC "SKRUNS"

enum { RUNS_VERSION = 1, RUNS_ALIGNMENT = 8 };
enum { RUNS_HAS_INDEX = 1, RUNS_HAS_MASK = 2, RUNS_HAS_BREAKS = 4, RUNS_OF_REQUEST = 8 };

struct runs_header {
    char magic[6];
    uint16_t version;
    uint8_t flags;
    char kind;
    uint8_t size, value_size;
    uint32_t rank, shape[4];
    uint32_t row, run_count;
};

_Static_assert(sizeof(struct runs_header) == 40, "the header has no padding");

// Sections' sizes, before padding.
static inline uint64_t runs_index_size(uint64_t pixels)
{
    return (pixels + RUNS_INDEX_BLOCK - 1) / RUNS_INDEX_BLOCK * sizeof(uint32_t);
}

static inline uint64_t runs_plane_size(uint64_t pixels)
{
    return (pixels + 7) / 8;
}

static inline uint64_t runs_padding(uint64_t size)
{
    return -size % RUNS_ALIGNMENT;
}
