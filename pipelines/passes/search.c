// The passes before and after a search: an image as a grid, and lists of places.
#include "pipelines/passes/search.h"

#include "pipelines/passes/copy.h"
#include "shaders.h"

static const struct gpu_kernel list_mask = {.name = "list_mask",
                                            .shader = &shader_search_list_mask};
static const struct gpu_kernel close_places = {.name = "close_places",
                                               .shader = &shader_search_close_places};
static const struct gpu_kernel summarise = {.name = "summarise_search",
                                            .shader = &shader_search_summarise};
static const struct gpu_kernel count_levels = {.name = "count_levels",
                                               .shader = &shader_search_count_levels};
static const struct gpu_kernel edge_predecessors = {.name = "find_predecessors",
                                                    .shader = &shader_search_edge_predecessors};
static const struct gpu_kernel pixel_predecessors = {.name = "find_predecessors",
                                                     .shader = &shader_search_pixel_predecessors};
static const struct gpu_kernel double_path = {.name = "double_path",
                                              .shader = &shader_search_double_path};
static const struct gpu_kernel unpack_places = {.name = "unpack_places",
                                                .shader = &shader_search_unpack_places};

static gpu_address pack_pixel_bits(struct gpu_run *run, const struct device_image *image)
{
    struct device_image row = image_as_row(image);
    return pack_image(run, &row).foreground;
}

struct grid search_make_grid(struct gpu_run *run, const struct device_image *image)
{
    struct device_image squeezed = squeeze_image(image, NULL);
    struct grid grid = {.foreground = pack_pixel_bits(run, image),
                        .width = squeezed.width,
                        .height = squeezed.height,
                        .depth = squeezed.depth};
    for (unsigned direction = 0; direction < 27; direction++) {
        bool x = direction % 3 != 1, y = direction / 3 % 3 != 1, z = direction / 9 != 1;
        bool has_room = (!x || grid.width > 1) && (!y || grid.height > 1) && (!z || grid.depth > 1);
        unsigned axes = x + y + z;
        if (has_room && axes > 0 && axes <= image->reach)
            grid.directions |= 1U << direction;
    }
    return grid;
}

struct place_list search_list_mask(struct gpu_run *run, const struct raster *mask,
                                   const struct grid *grid)
{
    struct device_image image = upload_image(run, &(struct job){.raster = mask});
    uint64_t words = divide_up(image.count, 32);
    struct mask_args args = {.mask = pack_pixel_bits(run, &image),
                             .foreground = grid->foreground,
                             .count = gpu_alloc_filled(run, 1, 0)};
    gpu_free(run, image.source.pixels);
    gpu_dispatch(run, &list_mask, &args, words);
    args.capacity = gpu_read_word(run, args.count);
    args.pixels = gpu_alloc_words(run, args.capacity);
    gpu_fill(run, args.count, 1, 0);
    gpu_dispatch(run, &list_mask, &args, words);
    return (struct place_list){args.pixels, args.capacity};
}

gpu_address search_close_places(struct gpu_run *run, gpu_address open, uint32_t count,
                                struct place_list closed)
{
    uint64_t words = divide_up(count, 32);
    struct close_args args = {closed.at, gpu_alloc_words(run, words)};
    if (open)
        copy_words(run, args.open, open, words);
    else
        gpu_fill(run, args.open, words, UINT32_MAX);
    gpu_dispatch(run, &close_places, &args, closed.count);
    return args.open;
}

void search_summarise(struct gpu_run *run, const struct search_args *args)
{
    gpu_dispatch_groups(run, &summarise, args, divide_up(args->vertex_count, SEARCH_BLOCK));
}

gpu_address search_count_levels(struct gpu_run *run, struct search_args *args, uint64_t level_count)
{
    args->levels = gpu_alloc_filled(run, level_count, 0);
    gpu_dispatch_groups(run, &count_levels, args, divide_up(args->vertex_count, SEARCH_BLOCK));
    return args->levels;
}

void search_find_predecessors(struct gpu_run *run, struct search_args *args, uint32_t edge_count)
{
    if (args->predecessors)
        return;
    args->predecessors = gpu_alloc_words(run, args->vertex_count);
    if (args->lattice.width) {
        gpu_dispatch(run, &pixel_predecessors, args, args->vertex_count);
    } else {
        gpu_fill(run, args->predecessors, args->vertex_count, UNREACHED);
        gpu_dispatch(run, &edge_predecessors, args, edge_count);
    }
}

void search_trace_paths(struct gpu_run *run, struct trace_args args)
{
    // Most rows are short, and a software driver pays for idle invocations. A pixel needs 27.
    const struct gpu_kernel trace_paths = {.name = "trace_paths",
                                           .shader = &shader_search_trace_paths,
                                           .group_size = gpu_run_info(run)->software ? 32 : 256};
    args.cursors = gpu_alloc_words(run, 4ULL * args.search_count + 1);
    args.unfinished = args.cursors + 4 * sizeof(uint32_t) * args.search_count;
    do {
        gpu_fill(run, args.unfinished, 1, 0);
        gpu_dispatch_groups(run, &trace_paths, &args, args.search_count);
        args.resume = true;
    } while (gpu_read_word(run, args.unfinished));
    gpu_free(run, args.cursors);
}

gpu_address search_double_path(struct gpu_run *run, gpu_address predecessors, uint32_t vertex_count,
                               uint32_t target, uint32_t steps)
{
    struct path_args args = {.path = gpu_alloc_filled(run, steps, target),
                             .jumps = predecessors,
                             .steps = steps,
                             .known = 1};
    gpu_address scratch[2] = {0};
    for (unsigned side = 0; args.known < steps; args.known *= 2, side ^= 1) {
        if (!scratch[side])
            scratch[side] = gpu_alloc_words(run, vertex_count);
        args.doubled = scratch[side];
        gpu_dispatch(run, &double_path, &args, vertex_count);
        args.jumps = args.doubled;
    }
    gpu_free(run, scratch[0]);
    gpu_free(run, scratch[1]);
    return args.path;
}

static struct unpacked_visits unpack(struct gpu_run *run, struct place_list list,
                                     const struct raster *raster, unsigned distance_bits)
{
    struct unpack_args args = {.entries = list.at,
                               .rank = raster ? raster->rank : 1,
                               .width = raster ? raster->shape[raster->rank - 1] : 0,
                               .height = raster ? raster->shape[raster->rank - 2] : 0,
                               .distance_mask = (uint32_t)((1ULL << distance_bits) - 1)};
    args.places = gpu_alloc_words(run, (uint64_t)list.count * args.rank);
    args.distances = distance_bits ? gpu_alloc_words(run, list.count) : 0;
    gpu_dispatch(run, &unpack_places, &args, list.count);
    return (struct unpacked_visits){args.places, args.distances};
}

struct unpacked_visits search_sort_visits(struct gpu_run *run, const struct visits *visits,
                                          const struct raster *raster)
{
    struct sortable items = {.keys = visits->list.at, .key_words = 2, .count = visits->list.count};
    radix_sort(run, &items, 0, visits->vertex_bits);
    radix_sort(run, &items, 32, 32 + visits->distance_bits + visits->search_bits);
    struct unpacked_visits unpacked =
        unpack(run, (struct place_list){items.keys, items.count}, raster, visits->distance_bits);
    gpu_free(run, items.keys);
    gpu_free(run, items.spare_keys);
    gpu_free(run, items.counts);
    return unpacked;
}

gpu_address search_unpack_places(struct gpu_run *run, struct place_list list,
                                 const struct raster *raster)
{
    return raster ? unpack(run, list, raster, 0).places : list.at;
}
