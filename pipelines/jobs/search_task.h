// What a single search and separate ones share.
#pragma once

#include "pipelines/jobs/task/task.h"

struct search_input {
    struct grid grid;       // of an image
    bool forward, backward; // the ways in which a graph's edges are followed
    struct place_list sources, targets;
    uint32_t max_depth; // UNREACHED for none
};

// Begins the task and loads all that the job gives. A graph's `out` then holds the edges as the
// search follows them, and its `in`, if it has one, their reverse. What is to be avoided has no
// edge there, or is background in the grid, so that no algorithm needs to know of it.
struct search_input search_begin(struct task *task);
// Runs the job's algorithm, which may stop once it has found `target`, unless that is UNREACHED.
struct search_args search_from(struct task *task, const struct search_input *input,
                               struct place_list sources, uint32_t target);
// Ends the task. `bad_source` is read after that, and is one more than a background pixel, or 0.
bool search_end(struct task *task, const uint32_t *bad_source);

// Adds the counts of what skip_missing passed over.
void search_add_skipped(struct task *task);

// The words of one vertex or pixel in a reply.
static inline unsigned search_place_words(const struct job *job)
{
    return job->raster ? job->raster->rank : 1;
}

// Adds a list of vertices, or of pixels as coordinates.
struct array *search_add_places(struct task *task, const char *name, const void *data,
                                uint64_t count);
void search_add_visited(struct task *task, const void *places, const void *distances,
                        uint64_t count);

bool separate_searches_task(struct task *task);
