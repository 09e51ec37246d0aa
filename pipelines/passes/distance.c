// The Euclidean distance transform, one axis at a time (Saito and Toriwaki, 1994).
//
// Along rows, the ends of the runs give each pixel's nearest site at once. Along each further axis,
// a pixel takes the least over its line of what was found so far plus the squared steps to there.
// A short search settles the pixels that are near a site. Only if some are not, a tree is built
// over each line, so that the time does not grow with the distances.
#include "pipelines/passes/distance.h"

#include <math.h>

#include "shaders.h"
#include "shaders/distance/args.h"

struct transform {
    struct gpu_run *run;
    unsigned sites_are; // TO_BACKGROUND, TO_OTHER_LABEL or TO_FOREGROUND
    uint32_t pixel_count;
    unsigned axes; // those longer than 1, x first, and at least one
    uint32_t lengths[3];
    float weights[3], limit, scale;
    gpu_address labels;
    gpu_address costs, sites; // so far
};

static struct transform plan_transform(struct gpu_run *run, const struct device_image *image,
                                       const double spacing[3], unsigned sites_are)
{
    uint32_t former[3];
    struct device_image squeezed = squeeze_image(image, former);
    struct transform transform = {.run = run,
                                  .sites_are = sites_are,
                                  .pixel_count = image->count,
                                  .axes = 1 + (squeezed.height > 1) + (squeezed.depth > 1),
                                  .lengths = {squeezed.width, squeezed.height, squeezed.depth},
                                  .limit = NO_SITE / 2};
    double shortest = shortest_step(image, spacing);
    for (unsigned axis = 0; axis < transform.axes; axis++)
        transform.weights[axis] = (float)pow(spacing[former[axis]] / shortest, 2);
    transform.scale = (float)shortest;
    return transform;
}

static void search_rows(struct transform *transform, const struct label_runs *runs)
{
    static const struct gpu_kernel list_ends = {.name = "list_run_ends",
                                                .shader = &shader_distance_list_run_ends};
    struct gpu_run *run = transform->run;
    struct run_end_args ends = {runs->planes, gpu_alloc_words(run, 2 * (uint64_t)runs->count)};
    gpu_dispatch(run, &list_ends, &ends, divide_up(transform->pixel_count, 32));

    struct gpu_kernel along_rows = {.name = "distances_along_rows",
                                    .shader = &shader_distance_along_rows,
                                    .constants = {transform->sites_are, transform->axes == 1}};
    transform->costs = gpu_alloc_words(run, transform->pixel_count);
    if (transform->sites_are == TO_FOREGROUND)
        transform->sites = gpu_alloc_words(run, transform->pixel_count);
    struct row_args args = {.runs = runs->planes,
                            .ends = ends.ends,
                            .costs = transform->costs,
                            .sites = transform->sites,
                            .run_count = runs->count,
                            .width = transform->lengths[0],
                            .weight = transform->weights[0],
                            .limit = transform->limit,
                            .scale = transform->scale};
    gpu_dispatch(run, &along_rows, &args, divide_up(transform->pixel_count, 4));
    gpu_free(run, ends.ends);
}

static void search_far(const struct transform *transform, struct line_args args, bool last_axis,
                       bool of_label_changes)
{
    struct gpu_run *run = transform->run;
    struct gpu_kernel find_crossings = {.name = "find_crossings",
                                        .shader = &shader_distance_find_crossings,
                                        .constants = {0, 0, of_label_changes}};
    struct gpu_kernel search = {.name = "search_far_sites",
                                .shader = &shader_distance_search_far,
                                .constants = {transform->sites_are, last_axis, of_label_changes}};
    uint64_t lines = transform->pixel_count / args.line_length;
    uint64_t leaves = divide_up(args.line_length, LEAF_PIXELS);
    args.crossings = gpu_alloc_words(run, lines * leaves);
    for (uint32_t span = 1; span < leaves; span *= 2) {
        args.span = span;
        gpu_dispatch(run, &find_crossings, &args,
                     lines * divide_up(leaves - span, 2 * (uint64_t)span));
    }
    gpu_dispatch(run, &search, &args, transform->pixel_count);
    gpu_free(run, args.crossings);
}

static void search_lines(struct transform *transform, unsigned axis)
{
    struct gpu_run *run = transform->run;
    bool last_axis = axis + 1 == transform->axes;
    struct line_args args = {.costs = transform->costs,
                             .sites = transform->sites,
                             .labels = transform->labels,
                             .line_length = transform->lengths[axis],
                             .stride =
                                 transform->lengths[0] * (axis == 2 ? transform->lengths[1] : 1),
                             .weight = transform->weights[axis],
                             .limit = transform->limit,
                             .scale = transform->scale};
    bool may_give_up =
        args.line_length > NEAR_STEPS && args.weight * NEAR_STEPS * NEAR_STEPS < transform->limit;
    if (may_give_up)
        args.any_unsettled = gpu_alloc_filled(run, 1, 0);
    if (may_give_up || !last_axis || !args.sites)
        args.new_costs = gpu_alloc_words(run, transform->pixel_count);
    if (args.sites)
        args.new_sites = gpu_alloc_words(run, transform->pixel_count);
    struct gpu_kernel search_near = {.name = "search_near_sites",
                                     .shader = &shader_distance_search_near,
                                     .constants = {transform->sites_are, last_axis, may_give_up}};
    gpu_dispatch(run, &search_near, &args,
                 transform->pixel_count / args.line_length *
                     divide_up(args.line_length, NEAR_PIXELS));
    if (may_give_up && gpu_read_word(run, args.any_unsettled)) {
        search_far(transform, args, last_axis, false);
        if (transform->sites_are == TO_OTHER_LABEL)
            search_far(transform, args, last_axis, true);
    }
    gpu_free(run, args.costs);
    gpu_free(run, args.sites);
    transform->costs = args.new_costs;
    transform->sites = args.new_sites;
}

static void run_transform(struct transform *transform, struct label_runs runs)
{
    search_rows(transform, &runs);
    for (unsigned axis = 1; axis < transform->axes; axis++)
        search_lines(transform, axis);
}

// The runs of the pixels that have a label, whichever it is.
static struct label_runs labelled_runs(struct gpu_run *run, struct components *components)
{
    if (!components->touching && !components->some_dropped)
        return components->runs;
    struct device_image labelled = image_of_labels(run, components);
    labelled = squeeze_image(&labelled, NULL);
    return runs_of_image(run, &labelled);
}

gpu_address distances_to_background(struct gpu_run *run, struct components *components,
                                    const double spacing[3])
{
    if (components->element_count == 0)
        return 0;
    struct transform transform = plan_transform(run, components->image, spacing, TO_BACKGROUND);
    run_transform(&transform, labelled_runs(run, components));
    return transform.costs;
}

gpu_address depths_in_components(struct gpu_run *run, struct components *components,
                                 const double spacing[3])
{
    struct transform transform = plan_transform(run, components->image, spacing, TO_BACKGROUND);
    transform.scale = 1;
    struct label_runs runs = components->runs;
    if (components->touching) {
        transform.sites_are = TO_OTHER_LABEL;
        transform.labels = dense_labels(run, components);
        runs = runs_of_labels(run, components->image, transform.labels);
    }
    run_transform(&transform, runs);
    return transform.costs;
}

void expand_components(struct gpu_run *run, struct components *components, const double spacing[3],
                       double distance, gpu_address allowed)
{
    static const struct gpu_kernel take_labels = {.name = "take_nearest_labels",
                                                  .shader = &shader_distance_take_labels};
    if (components->count == 0)
        return;
    struct transform transform = plan_transform(run, components->image, spacing, TO_FOREGROUND);
    // A pixel at just that distance must not be lost to the rounding of its cost. Costs are whole
    // numbers, and exact, if the steps are all equal.
    double limit = pow(distance / shortest_step(components->image, spacing), 2);
    bool whole =
        fmaxf(fmaxf(transform.weights[0], transform.weights[1]), transform.weights[2]) == 1;
    limit = whole ? floor(limit * (1 + 1e-14)) : limit * (1 + 0x1p-22);
    transform.limit = (float)fmin(limit, transform.limit);
    run_transform(&transform, labelled_runs(run, components));
    gpu_free(run, transform.costs);

    struct take_args args = {transform.sites, dense_labels(run, components), allowed,
                             transform.pixel_count};
    gpu_dispatch(run, &take_labels, &args, divide_up(transform.pixel_count, 4));
    replace_labels(run, components, transform.sites);
}
