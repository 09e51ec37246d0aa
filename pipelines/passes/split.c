// A watershed of the distance transform that needs no priority queue.
//
// Each pixel points up its steepest slope, and the trees of that forest are the basins. They then
// merge in rounds, as in Borůvka's algorithm: a cluster of basins whose peak is within the
// tolerance of its highest saddle joins the cluster beyond that saddle. This leaves the same peaks
// as flooding from the top down, and each round at least halves the clusters that have yet to
// merge.
#include "pipelines/passes/split.h"

#include <float.h>
#include <math.h>

#include "pipelines/passes/distance.h"
#include "shaders.h"
#include "shaders/split/args.h"

static struct gpu_kernel kernel_around(const char *name, const struct gpu_shader *shader,
                                       const struct merge_args *args)
{
    return (struct gpu_kernel){
        .name = name, .shader = shader, .constants = {args->grid.depth > 1, args->labels != 0}};
}

// Returns how many basins there are.
static uint32_t find_basins(struct gpu_run *run, const struct device_image *image,
                            const double spacing[3], struct merge_args *args)
{
    uint32_t former[3];
    squeeze_image(image, former);
    struct climb_args climb = {args->heights, args->labels, args->passes, args->grid, {0}};
    for (unsigned moves = 1; moves < 8; moves++) {
        double length = 0;
        for (unsigned axis = 0; axis < 3; axis++)
            length = hypot(length, moves >> axis & 1 ? spacing[former[axis]] : 0);
        climb.slopes[moves] = (float)fmin(shortest_step(image, spacing) / length, 1);
    }
    struct gpu_kernel kernel = kernel_around("climb_to_peaks", &shader_split_climb, args);
    gpu_dispatch(run, &kernel, &climb, image->count);

    // A slope can be as long as the image. Numbering climbs trees of any depth, but slowly.
    static const struct gpu_kernel jump = {.name = "jump_to_peaks", .shader = &shader_split_jump};
    uint64_t longest = (uint64_t)image->width + image->height + image->depth;
    for (uint64_t reach = JUMP_HOPS + 1; reach < longest; reach *= JUMP_HOPS + 1)
        gpu_dispatch(run, &jump, &climb, image->count);

    // The roots are peaks and not first pixels, which only changes the order of the numbers.
    struct labelling basins = {0};
    number_forest(run, climb.parents, image->count, FOREST_OF_IMAGE, &basins);
    args->basins = basins.labels;
    return gpu_read_word(run, basins.count);
}

static void merge_basins(struct gpu_run *run, struct merge_args *args, uint32_t pixel_count,
                         uint32_t basin_count)
{
    static const struct gpu_kernel find_peaks = {.name = "find_peaks",
                                                 .shader = &shader_split_find_peaks};
    static const struct gpu_kernel merge = {
        .name = "merge_clusters", .shader = &shader_split_merge_clusters, .resumable = true};
    static const struct gpu_kernel settle = {
        .name = "settle_clusters", .shader = &shader_split_settle_clusters, .resumable = true};
    struct gpu_kernel find_saddles =
        kernel_around("find_saddles", &shader_split_find_saddles, args);
    struct gpu_kernel find_partners = kernel_around("find_partners", find_saddles.shader, args);
    find_partners.constants[2] = true;

    args->parents = gpu_alloc_words(run, basin_count);
    args->peaks = gpu_alloc_words(run, basin_count);
    args->saddles = gpu_alloc_words(run, basin_count);
    args->partners = gpu_alloc_words(run, basin_count);
    gpu_dispatch(run, &find_peaks, args, pixel_count);
    do {
        args->merged = gpu_alloc_filled(run, 1, 0);
        gpu_dispatch(run, &find_saddles, args, pixel_count);
        gpu_dispatch(run, &find_partners, args, pixel_count);
        gpu_dispatch(run, &merge, args, basin_count);
        gpu_dispatch(run, &settle, args, basin_count);
    } while (gpu_read_word(run, args->merged));
}

void split_components(struct gpu_run *run, struct components *components, const double spacing[3],
                      double tolerance)
{
    static const struct gpu_kernel find_firsts = {.name = "find_first_pixels",
                                                  .shader = &shader_split_find_firsts};
    static const struct gpu_kernel point_at_firsts = {
        .name = "point_at_first_pixels", .shader = &shader_split_find_firsts, .constants = {true}};
    if (components->count == 0)
        return;
    const struct device_image *image = components->image;
    struct device_image squeezed = squeeze_image(image, NULL);
    struct merge_args args = {.heights = depths_in_components(run, components, spacing),
                              .passes = gpu_alloc_words(run, image->count),
                              .grid = pixel_grid_of(&squeezed),
                              .tolerance = (float)fmin(tolerance, FLT_MAX)};
    if (components->touching || squeezed.reach < (squeezed.volume ? 3 : 2))
        args.labels = dense_labels(run, components);
    merge_basins(run, &args, image->count, find_basins(run, image, spacing, &args));
    gpu_free(run, args.heights);

    gpu_dispatch(run, &find_firsts, &args, image->count);
    gpu_dispatch(run, &point_at_firsts, &args, image->count);
    gpu_free(run, args.basins);
    struct labelling pieces = {0};
    number_forest(run, args.passes, image->count, FOREST_OF_IMAGE, &pieces);
    gpu_free(run, args.passes);
    replace_labels(run, components, pieces.labels);
    components->count = gpu_read_word(run, pieces.count);
}
