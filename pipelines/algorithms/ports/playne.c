// Labels an image in four passes. Each pixel points at one equal neighbour, which makes chains;
// the chains are resolved to their roots; the few pixels at which two chains meet unite them; and
// the chains are resolved again.
//
// Playne and Hawick, "A New Algorithm for Parallel Connected-Component Labelling on GPUs" (2018).
#include "pipelines/algorithms/algorithm.h"
#include "pipelines/passes/passes.h"
#include "shaders.h"
#include "shaders/playne/args.h"

static const struct gpu_kernel resolve_labels = {
    .name = "resolve_labels", .shader = &shader_playne_resolve_labels, .resumable = true};

static void label_playne(struct gpu_run *run, const struct device_image *image,
                         struct labelling *out)
{
    const struct gpu_kernel init_labels = {.name = "init_labels",
                                           .shader = &shader_playne_init_labels,
                                           .constants = {image->by_value}};
    // Not resumable: a reduction that stopped half way would have dropped a link. Its chains hold
    // only the roots of resolved trees, and stay short where workgroups run in turn.
    const struct gpu_kernel label_reduction = {.name = "label_reduction",
                                               .shader = &shader_playne_label_reduction,
                                               .constants = {image->by_value}};
    uint64_t quads = divide_up(image->count, 4), plane_bytes = 4ULL * image->word_count;
    struct image_planes planes = pack_image(run, image);
    struct playne_args args = {.foreground = planes.foreground,
                               .joins_left = planes.joins,
                               .joins_up = planes.joins + plane_bytes,
                               .labels = gpu_alloc_words(run, 4 * quads),
                               .width = image->width,
                               .height = image->height,
                               .row_words = image->row_words};
    gpu_dispatch(run, &init_labels, &args, quads);
    gpu_dispatch(run, &resolve_labels, &args, image->count);
    gpu_dispatch(run, &label_reduction, &args, plane_bytes);
    gpu_dispatch(run, &resolve_labels, &args, image->count);
    number_forest(run, args.labels, image->count, FOREST_OF_IMAGE, out);
    out->iterations = 1;
}

const struct algorithm playne_algorithm = {
    .name = "playne",
    .summary = "Chains of equal neighbours, united only at the pixels where two chains meet.",
    .source = "Playne and Hawick (2018)",
    .kernels = (const char *const[]){"init_labels", "resolve_labels", "label_reduction", NULL},
    .abilities = CAN_VALUES | CAN_DELTA,
    .label_image = label_playne,
};
