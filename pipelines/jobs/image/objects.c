#include "pipelines/jobs/image/objects.h"

#include "pipelines/jobs/image/fill_holes.h"
#include "pipelines/jobs/image/ranges.h"
#include "pipelines/passes/distance.h"
#include "pipelines/passes/key_values.h"
#include "pipelines/passes/sieve.h"
#include "pipelines/passes/split.h"

// Whether any pass follows the algorithm.
static bool needs_passes(const struct job *job)
{
    return filter_is_set(&job->filter) || job->batch || job->measure.given || job->rule.splits ||
           job->rule.expansion > 0 || job->fields & ~(unsigned)FIELD_LABELS ||
           job->labels_as_runs || job->label_dtype != LABELS_INT32;
}

// For passes, the runs and the count are ready on return. Otherwise nothing waits for the device,
// and the count arrives when the task ends.
static void find_components(struct task *task, struct components *components)
{
    struct gpu_run *run = task->run;
    bool for_passes = needs_passes(task->job);
    struct labelling found = {.count_only = !for_passes && !(task->job->fields & FIELD_LABELS),
                              .runs_wanted = for_passes};
    task->job->algorithm->label_image(run, components->image, &found);
    task->result->iterations = found.iterations;
    components->labels = found.labels;
    components->runs = found.runs;
    if (!for_passes) {
        gpu_download(run, &components->count, found.count, sizeof components->count);
    } else if (found.labels) {
        components->runs = runs_of_labels(run, components->image, found.labels);
        components->count = gpu_read_word(run, found.count);
    } else {
        components->count = found.runs.component_count;
    }
}

// A class that the pixels' type cannot hold is left out, since no pixel has it.
static struct classes upload_classes(struct task *task)
{
    const struct pixel_rule *rule = &task->job->rule;
    uint64_t *keys = rule->class_count ? task_scratch(task, rule->class_count, sizeof *keys) : NULL;
    if (!keys)
        return (struct classes){0};
    uint32_t count = 0;
    for (size_t i = 0; i < rule->class_count; i++) {
        struct pixel_source only;
        describe_pixels(task->job->raster, &(struct pixel_rule){.background = rule->classes[i]},
                        &only);
        if (!only.inside)
            keys[count++] = key_of_words(only.low[0], only.low[1]);
    }
    return (struct classes){gpu_upload(task->run, keys, rule->class_count * sizeof *keys), count};
}

static void drop_components(struct task *task, struct objects *objects,
                            const struct hole_rule *holes)
{
    const struct job *job = task->job;
    struct sieve sieve = {0};
    if (job->filter.sieve)
        sieve = sieve_begin(task->run, &objects->components);
    filter_classes(task->run, &objects->components, &job->filter, holes->classes);
    if (job->filter.sieve && objects->components.some_dropped)
        objects->heirs = sieve_finish(task->run, sieve, &objects->components,
                                      !job->rule.no_background, holes->allowed);
}

// Lets the components that remain grow, after noting what is needed of them as they are.
static void grow_components(struct task *task, const struct device_image *input,
                            struct objects *objects, const struct hole_rule *holes)
{
    const struct job *job = task->job;
    struct gpu_run *run = task->run;
    struct components *components = &objects->components;
    bool by_value = job->rule.by_value, cleans = job->fields & FIELD_CLEANED;
    bool refills = holes->largest && by_value && components->some_dropped;
    bool grows = refills || job->rule.expansion > 0;
    if (cleans && !by_value && (grows || holes->largest || job->measure.otsu))
        objects->foreground = foreground_of(run, &task->image);
    if (by_value && (grows || (cleans && (holes->largest || objects->heirs))))
        components->values =
            find_values(run, components, &objects->image, components->runs.planes.mask);
    else if (cleans && (grows || holes->largest))
        components->values = find_values(run, components, input, objects->foreground);
    if (cleans && grows)
        objects->kept = take_dense_labels(run, components);

    if (refills)
        fill_holes_left(run, components, holes);
    if (job->rule.expansion > 0)
        expand_components(run, components, job->measure.spacing, job->rule.expansion,
                          holes->allowed);
}

void task_find_objects(struct task *task, const struct device_image *input, struct objects *objects)
{
    const struct job *job = task->job;
    struct components *components = &objects->components;
    *objects = (struct objects){.image = task->image,
                                .components = {.image = &objects->image,
                                               .element_count = task->element_count,
                                               .touching = job->rule.by_value}};
    if (task->element_count == 0)
        return;
    // A transparent pixel is background like any other. One that holds no data must stay so.
    struct hole_rule holes = {job->rule.largest_hole, upload_classes(task),
                              job->raster->transparent ? 0 : input->source.opaque};
    if (holes.largest)
        objects->image = fill_holes(task->run, &task->image, &holes);
    find_components(task, components);
    if (job->measure.given)
        merge_equal_values(task->run, components);
    if (job->rule.splits)
        split_components(task->run, components, job->measure.spacing, job->rule.split_tolerance);
    if (filter_is_set(&job->filter))
        drop_components(task, objects, &holes);
    grow_components(task, input, objects, &holes);
}
