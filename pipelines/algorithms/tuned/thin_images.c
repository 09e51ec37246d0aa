// Connected components of images of any shape, by union-find over the runs of flat bit planes.
//
// In a flat plane a pixel's neighbour in one direction lies at a fixed distance, so the work
// depends on the number of pixels and runs alone. Without tiles every link costs a visit to device
// memory, which is why runs.c takes the shapes that it can on a GPU.
#include "pipelines/algorithms/tuned/thin_images.h"

#include "shaders.h"
#include "shaders/thin/args.h"

enum { AXES = 3, STEPS_TO_EARLIER_PIXELS = 13 };

// False if no pixel has a neighbour that way, or only one in its own run.
static bool find_direction(const struct device_image *image, unsigned step_index, unsigned wraps,
                           struct thin_direction *direction)
{
    const uint32_t lengths[AXES] = {image->width, image->height, image->depth};
    *direction = (struct thin_direction){0};
    unsigned moved = 0;
    uint32_t stride = 1;
    for (unsigned axis = 0; axis < AXES; stride *= lengths[axis++], step_index /= 3) {
        uint32_t step = step_index % 3 - 1;
        if (step && lengths[axis] == 1)
            return false;
        moved |= step ? 1U << axis : 0;
        direction->steps |= (step_index % 3 | (wraps >> axis & 1) << 2) << 3 * axis;
        direction->distance += step * stride * (wraps >> axis & 1 ? 1 - lengths[axis] : 1);
    }
    return (unsigned)__builtin_popcount(moved) <= image->reach &&
           !(wraps & ~(moved & image->periodic)) && (moved != AXIS_X || wraps);
}

// With the constants of shaders/thin/links.glsl.
static struct gpu_kernel pass(const struct gpu_run *run, const char *name,
                              const struct gpu_shader *shader, const struct device_image *image,
                              struct thin_direction direction)
{
    bool changes_plane = (direction.steps >> 6 & 3) != 1, wraps_y = direction.steps >> 3 & 4;
    bool has_squares = changes_plane && !wraps_y && !(image->format & FORMAT_DELTA);
    return (struct gpu_kernel){.name = name,
                               .shader = shader,
                               .constants = {image->by_value ? image->format : 0, image->by_value,
                                             gpu_run_suits_few_threads(run), image->width >= 32,
                                             has_squares},
                               .resumable = shader == &shader_thin_link_runs};
}

void label_thin_image(struct gpu_run *run, const struct device_image *image, struct labelling *out)
{
    struct label_runs runs = runs_of_image(run, image);
    struct thin_args args = {.runs = runs.planes,
                             .parents = gpu_alloc_words(run, runs.count),
                             .source = image->source,
                             .grid = pixel_grid_of(image),
                             .direction = {-image->width, STEPS_UPWARDS}};
    if (gpu_run_suits_few_threads(run))
        gpu_fill(run, args.parents, runs.count, UINT32_MAX);
    struct gpu_kernel kernel =
        pass(run, "plant_runs", &shader_thin_plant_runs, image, args.direction);
    gpu_dispatch(run, &kernel, &args, args.grid.word_count);
    // The nearest directions first, since they make the shallowest trees.
    for (unsigned step_index = STEPS_TO_EARLIER_PIXELS; step_index-- > 0;) {
        for (unsigned wraps = 0; wraps < 1U << AXES; wraps++) {
            if (!find_direction(image, step_index, wraps, &args.direction))
                continue;
            kernel = pass(run, "link_runs", &shader_thin_link_runs, image, args.direction);
            gpu_dispatch(run, &kernel, &args, args.grid.word_count);
        }
    }

    struct labelling of_runs = {.count_only = out->count_only};
    number_forest(run, args.parents, runs.count, FOREST_OF_IMAGE, &of_runs);
    gpu_free(run, args.parents);
    runs.labels = of_runs.labels;
    runs.component_count = out->runs_wanted ? gpu_read_word(run, of_runs.count) : 0;
    out->count = of_runs.count;
    out->runs = runs;
}
