// Labels a mask by spreading the smallest pixel index through each component, one neighbour step
// to a dispatch, until a dispatch changes nothing. Six variants differ in two shortcuts: hopping
// to a label's own label first, and passing a new label back to the old one's pixel.
//
// After the connected-components exercise of Harvard's CS205 (2015).
#include "pipelines/algorithms/algorithm.h"
#include "pipelines/passes/passes.h"
#include "shaders.h"
#include "shaders/propagate/args.h"

enum { FIRST_BATCH = 4, LONGEST_BATCH = 64 };

static const struct gpu_kernel initialize_labels = {.name = "initialize_labels",
                                                    .shader = &shader_propagate_initialize_labels};

// Deadlines act between submissions, so one holds only a fraction of a second's work.
static uint32_t longest_batch(const struct gpu_run *run, uint32_t pixels)
{
    uint32_t affordable = (gpu_run_info(run)->software ? 1U << 21 : 1U << 30) / pixels + 1;
    return affordable < LONGEST_BATCH ? affordable : LONGEST_BATCH;
}

// Returns how many iterations changed a label. Those after the first that did not do nothing.
static uint32_t iterate(struct gpu_run *run, const struct gpu_kernel *kernel,
                        struct propagate_args args, uint32_t batch)
{
    uint64_t tiles = divide_up(args.width, TILE_SIDE) * divide_up(args.height, TILE_SIDE);
    gpu_fill(run, args.changed, batch, 0);
    for (args.iteration = 0; args.iteration < batch; args.iteration++)
        gpu_dispatch_groups(run, kernel, &args, tiles);

    uint32_t changed[LONGEST_BATCH], count = 0;
    gpu_read(run, changed, args.changed, batch * sizeof *changed);
    while (count < batch && changed[count])
        count++;
    return count;
}

static void propagate(struct gpu_run *run, const struct device_image *image, uint32_t hop,
                      uint32_t merge, struct labelling *out)
{
    const struct gpu_kernel propagate_labels = {.name = "propagate_labels",
                                                .shader = &shader_propagate_propagate_labels,
                                                .group_size = TILE_SIDE * TILE_SIDE,
                                                .constants = {hop, merge}};
    struct propagate_args args = {.foreground = pack_image(run, image).foreground,
                                  .labels = gpu_alloc_words(run, image->count),
                                  .changed = gpu_alloc_words(run, LONGEST_BATCH),
                                  .width = image->width,
                                  .height = image->height,
                                  .row_words = image->row_words};
    gpu_dispatch(run, &initialize_labels, &args, image->count);

    uint64_t iterations = 1; // the one that finds nothing to change
    uint32_t longest = longest_batch(run, image->count);
    for (uint32_t batch = FIRST_BATCH; gpu_ok(run); batch *= 2) {
        batch = batch < longest ? batch : longest;
        uint32_t busy = iterate(run, &propagate_labels, args, batch);
        iterations += busy;
        if (busy < batch)
            break;
    }
    number_forest(run, args.labels, image->count, FOREST_OF_IMAGE, out);
    out->iterations = iterations;
}

static const char *const kernels[] = {"initialize_labels", "propagate_labels", NULL};

#define VARIANT(symbol, variant_name, hop, merge, variant_summary)                                 \
    static void label_##symbol(struct gpu_run *run, const struct device_image *image,              \
                               struct labelling *out)                                              \
    {                                                                                              \
        propagate(run, image, hop, merge, out);                                                    \
    }                                                                                              \
    const struct algorithm symbol##_algorithm = {.name = (variant_name),                           \
                                                 .summary = (variant_summary),                     \
                                                 .source = "Harvard CS205 (2015)",                 \
                                                 .kernels = kernels,                               \
                                                 .label_image = label_##symbol}

VARIANT(propagate, "propagate", HOP_NONE, MERGE_NONE,
        "Each pixel takes the least label beside it, until nothing changes.");
VARIANT(grandparent, "grandparent", HOP_PARALLEL, MERGE_NONE,
        "Propagation in which each label is first replaced by its own label.");
VARIANT(merge, "merge", HOP_PARALLEL, MERGE_ATOMIC,
        "As grandparent, and a new label is passed to the old label's pixel by an atomic minimum.");
VARIANT(merge_serial, "merge-serial", HOP_SERIAL, MERGE_ATOMIC,
        "As merge, with one invocation fetching a whole tile's grandparents.");
VARIANT(merge_no_hop, "merge-no-hop", HOP_NONE, MERGE_ATOMIC,
        "As merge without the grandparent hop, which makes it as slow as propagate.");
VARIANT(merge_no_atomics, "merge-no-atomics", HOP_PARALLEL, MERGE_PLAIN,
        "As merge with plain reads and writes; a lost update costs iterations, not correctness.");
