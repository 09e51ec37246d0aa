#include "api/core/plan/packing.h"

#include "api/core/runs/runs.h"
#include "pipelines/values/runs.h"

_Static_assert((int)RUNS_BLOCK_PIXELS == (int)RUNS_INDEX_BLOCK,
               "the painter takes the job's index");

// So few labels cross the bus sooner than the round trip that tells how many runs there are.
enum { MOST_SENT_DENSE = 3 << 17 };

// Whether the job asks of each pixel only if it is zero.
static bool needs_only_a_mask(const struct call *call)
{
    const struct job *job = &call->job;
    const struct pixel_rule *rule = &job->rule;
    bool measures_itself = job->measure.kinds & ~(unsigned)MEASURE_SHAPE && !job->measure.intensity;
    bool keeps_nan_apart = rule->invert && dtypes[job->raster->dtype].kind == 'f';
    return !rule->by_value && !rule->has_threshold && !rule->no_background &&
           rule->background.real == 0 && !(job->fields & FIELD_CLEANED) && !measures_itself &&
           !keeps_nan_apart;
}

// The length at whose multiples the job starts a run.
static uint32_t row_of(const struct job *job)
{
    uint32_t row = 1;
    for (unsigned axis = job->batch; axis < job->raster->rank; axis++)
        row = job->raster->shape[axis] > 1 ? job->raster->shape[axis] : row;
    return row;
}

// At least as many as will paint the labels, so that they are still awake then.
static unsigned packing_threads(const struct raster *raster)
{
    unsigned size = dtypes[raster->dtype].size;
    return runs_threads(raster_size(raster) * (size > sizeof(int32_t) ? size : sizeof(int32_t)));
}

// Leaves `runs->values` NULL where the runs are too short to be worth it.
static bool pack_values(const struct raster *raster, uint64_t *breaks, struct raster_runs *runs,
                        struct arena *arena)
{
    size_t count = raster_size(raster);
    unsigned size = dtypes[raster->dtype].size, threads = packing_threads(raster);
    uint32_t *index = arena_alloc(arena, divide_up(count, RUNS_BLOCK_PIXELS) * sizeof *index);
    if (!index)
        return false;
    size_t run_count =
        runs_pack_breaks(raster->pixels, count, size, runs->row, breaks, index, threads);
    if (run_count * size > count / 2)
        return true;
    void *values = arena_alloc_staged(arena, run_count * size);
    if (values)
        runs_pack_values(raster->pixels, count, size, breaks, index, values, threads);
    *runs = (struct raster_runs){.breaks = breaks,
                                 .values = values,
                                 .value_size = size,
                                 .row = runs->row,
                                 .count = (uint32_t)run_count};
    return values != NULL;
}

bool pack_pixels(struct call *call)
{
    struct job *job = &call->job;
    const struct raster *raster = job->raster;
    if (!raster || raster_size(raster) == 0)
        return true;
    bool is_small =
        raster_size(raster) <= MOST_SENT_DENSE && !gpu_describe(call->engine->device)->software;
    job->labels_as_runs = job->kind == JOB_LABEL && !is_small;
    bool is_mask = needs_only_a_mask(call);
    unsigned size = dtypes[raster->dtype].size;
    if (!raster->pixels || raster->packed || raster->colour || raster->opaque ||
        (uintptr_t)raster->pixels % size || !(is_mask || job->rule.by_value))
        return true;

    struct packed {
        struct raster raster;
        struct raster_runs runs;
    } *packed = arena_alloc(call->arena, sizeof *packed);
    uint64_t *plane = arena_alloc_staged(call->arena, divide_up(raster_size(raster), 64) * 8);
    if (!packed || !plane)
        return false;
    *packed = (struct packed){*raster, {.row = row_of(job)}};
    packed->raster.pixels = NULL;
    packed->raster.runs = &packed->runs;
    if (is_mask) {
        runs_pack_mask(raster->pixels, raster_size(raster), size, dtypes[raster->dtype].kind == 'f',
                       plane, packing_threads(raster));
        packed->runs.mask = plane;
        packed->raster.dtype = DTYPE_BOOL;
    } else if (!pack_values(raster, plane, &packed->runs, call->arena)) {
        return false;
    }
    if (is_mask || packed->runs.values)
        job->raster = &packed->raster;
    return true;
}

// A file's planes may lie at any alignment.
static const uint64_t *as_words(struct arena *arena, const void *plane, size_t pixels)
{
    if (!plane || (uintptr_t)plane % sizeof(uint64_t) == 0)
        return plane;
    uint64_t *words = arena_alloc(arena, divide_up(pixels, 64) * sizeof *words);
    return words ? __builtin_memcpy(words, plane, divide_up(pixels, 64) * sizeof *words) : NULL;
}

bool paint_labels(const struct call *call, void *pixels)
{
    const struct raster *labels = call->result.label_runs;
    const struct raster_runs *runs = labels->runs;
    const struct raster_runs *planes = runs->of_request ? call->job.raster->runs : runs;
    size_t count = raster_size(labels);
    unsigned size = dtypes[labels->dtype].size;
    struct runs_canvas canvas = {{runs->index, as_words(call->arena, planes->mask, count),
                                  as_words(call->arena, planes->breaks, count), count, runs->row,
                                  runs->count},
                                 pixels,
                                 size,
                                 runs->value_size,
                                 .threads = runs_threads(count * size)};
    return call->arena->failure->kind == FAILURE_NONE &&
           (runs_paint_all(&canvas, runs->values) ||
            failure_set(call->arena->failure, FAILURE_INTERNAL,
                        "The labels' runs do not agree with their index."));
}
