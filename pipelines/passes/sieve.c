// A dropped component follows its largest neighbour, of those that were kept if there are any, and
// so on until that leads to a kept one. Where it leads in a circle instead, the component becomes
// background if any on the way touches that, and otherwise stays as it is.
#include "pipelines/passes/sieve.h"

#include "pipelines/passes/sort.h"
#include "shaders.h"
#include "shaders/sieve/args.h"

struct sieve sieve_begin(struct gpu_run *run, struct components *components)
{
    gpu_address records = measure_components(run, components, false);
    return (struct sieve){take_dense_labels(run, components), records, components->count};
}

static void link_components(struct gpu_run *run, const struct device_image *image,
                            const struct sieve_args *args, uint32_t count)
{
    static const struct gpu_kernel rank = {.name = "rank_neighbours", .shader = &shader_sieve_rank};
    struct gpu_kernel survey = {.name = "survey_neighbours",
                                .shader = &shader_sieve_survey,
                                .constants = {image->volume, image->reach}};
    struct gpu_kernel link = {.name = "link_neighbours",
                              .shader = &shader_sieve_link,
                              .constants = {image->volume, image->reach}};
    gpu_dispatch(run, &rank, args, count);
    gpu_dispatch(run, &survey, args, image->count);
    survey.constants[2] = true;
    gpu_dispatch(run, &survey, args, image->count);
    gpu_dispatch(run, &link, args, count);
}

gpu_address sieve_finish(struct gpu_run *run, struct sieve sieve, struct components *kept,
                         bool has_background, gpu_address allowed)
{
    static const struct gpu_kernel follow = {.name = "follow_links",
                                             .shader = &shader_sieve_follow};
    static const struct gpu_kernel name_heirs = {.name = "name_heirs",
                                                 .shader = &shader_sieve_name_heirs};
    const struct device_image *image = kept->image;
    struct sieve_args args = {.found = sieve.labels,
                              .kept = dense_labels(run, kept),
                              .records = sieve.records,
                              .ranks = gpu_alloc_words(run, sieve.count),
                              .best = gpu_alloc_words(run, sieve.count),
                              .meetings = gpu_alloc_words(run, sieve.count),
                              .links = gpu_alloc_words(run, 2 * (uint64_t)sieve.count),
                              .next_links = gpu_alloc_words(run, 2 * (uint64_t)sieve.count),
                              .allowed = allowed,
                              .grid = pixel_grid_of(image),
                              .periodic = image->periodic,
                              .has_background = has_background};
    link_components(run, image, &args, sieve.count);
    for (unsigned round = bit_length(sieve.count - kept->count); round > 0; round--) {
        gpu_dispatch(run, &follow, &args, sieve.count);
        gpu_address former = args.links;
        args.links = args.next_links;
        args.next_links = former;
    }
    gpu_dispatch(run, &name_heirs, &args, image->count);
    return args.found;
}
