// Connected components of images and volumes, by union-find over runs of pixels.
//
// Thirty-two pixels of a row make a word, and each run within a word is one node. A workgroup
// finds the components of its tile in shared memory; only their roots then meet in a forest across
// tiles. A root is always its component's first run, so counting the roots before it gives scipy's
// label with no sort. The pixels are read once and the labels written once: everything between
// works on bits and runs.
#include "pipelines/algorithms/algorithm.h"
#include "pipelines/algorithms/tuned/thin_images.h"
#include "shaders.h"
#include "shaders/runs/args.h"

enum { MOST_COVERED_PER_PIXEL = 3, FREELY_COVERED = 1 << 18 }; // in pixels that tiles cover
enum { MOST_TILED_IN_SOFTWARE = 1 << 17 };                     // pixels

struct tiling {
    uint32_t words, rows, planes;
};

// The fastest on an H100: larger tiles wait longer at their barriers, and smaller ones leave more
// to join. By value a word can hold twice the runs, and so takes twice the shared memory.
static struct tiling tiling_for(const struct device_image *image)
{
    if (image->volume)
        return (struct tiling){2, 8, image->by_value ? 4 : 8};
    return (struct tiling){8, image->by_value ? 8 : 16, 1};
}

// Every pass takes the constants of shaders/runs/tiles.glsl, and then one of its own.
static struct gpu_kernel pass(const char *name, const struct gpu_shader *shader,
                              const struct device_image *image, uint32_t format, uint32_t own)
{
    struct tiling tile = tiling_for(image);
    return (struct gpu_kernel){.name = name,
                               .shader = shader,
                               .group_size = tile.words * tile.rows * tile.planes,
                               .constants = {format, image->by_value, image->volume, image->reach,
                                             tile.words, tile.rows, tile.planes, own},
                               .resumable = shader != &shader_runs_label_tiles};
}

static uint64_t count_tiles(const struct device_image *image)
{
    struct tiling tile = tiling_for(image);
    return divide_up(image->row_words, tile.words) * divide_up(image->height, tile.rows) *
           divide_up(image->depth, tile.planes) * image->items;
}

// How many invocations share a word on a tile's top edge: more where the device has room for them.
static uint32_t count_border_sharers(const struct device_image *image)
{
    return image->word_count < 1 << 19 ? 4 : 2;
}

static uint64_t count_top_items(const struct device_image *image)
{
    uint64_t bands = divide_up(image->height, tiling_for(image).rows) * image->items;
    return bands * image->row_words * count_border_sharers(image);
}

// In the order that join_tiles takes them: the tiles' top rows, then their sides.
static uint64_t count_border_items(const struct device_image *image)
{
    struct tiling tile = tiling_for(image);
    if (image->volume)
        return image->word_count;
    uint64_t seams = (uint64_t)image->height * ((image->row_words - 1) / tile.words);
    return count_top_items(image) + seams * (image->reach > 1 ? 2 : 1) * image->items;
}

static struct run_forest make_forest(struct gpu_run *run, const struct device_image *image,
                                     struct image_planes planes)
{
    uint32_t row_pixels = image->width < 32 ? image->width : 32;
    uint64_t most_runs = image->by_value ? row_pixels : (row_pixels + 1) / 2;
    return (struct run_forest){.foreground = planes.foreground,
                               .joins = planes.joins,
                               .parents = gpu_alloc_words(run, most_runs * image->word_count),
                               .roots = gpu_alloc_words(run, image->word_count),
                               .width = image->width,
                               .height = image->height,
                               .depth = image->depth,
                               .row_words = image->row_words,
                               .word_count = image->word_count,
                               .periodic = image->periodic};
}

static void wrap_faces(struct gpu_run *run, const struct device_image *image,
                       const struct link_args *args)
{
    const uint32_t sizes[] = {image->width, image->height, image->depth};
    for (uint32_t axis = 0; axis < 3; axis++) {
        struct gpu_kernel wrap =
            pass("wrap_faces", &shader_runs_wrap_faces, image, image->format, axis);
        if (image->periodic >> axis & 1)
            gpu_dispatch(run, &wrap, args, image->count / sizes[axis]);
    }
}

// Thin images would leave most of each tile empty, which only matters where there are many tiles.
// To a software driver shared memory is no nearer than any other, so tiles only save it dispatches.
static bool suits_tiles(const struct gpu_run *run, const struct device_image *image)
{
    if (gpu_run_suits_few_threads(run) && image->count > MOST_TILED_IN_SOFTWARE)
        return false;
    struct tiling tile = tiling_for(image);
    uint64_t covered = count_tiles(image) * tile.words * tile.rows * tile.planes * 32;
    bool nodes_fit = (uint64_t)image->word_count * (image->by_value ? 32 : 16) <= INT32_MAX;
    return nodes_fit && covered <= MOST_COVERED_PER_PIXEL * (uint64_t)image->count + FREELY_COVERED;
}

static void write_runs(struct gpu_run *run, const struct device_image *image,
                       struct write_args *write, struct labelling *out)
{
    struct gpu_kernel kernel = pass("write_runs", &shader_runs_write_runs, image, 0, 0);
    struct image_planes packed = {write->forest.foreground, write->forest.joins};
    uint32_t totals[2];
    out->runs.planes = find_image_runs(run, image, packed, out->count + sizeof *totals);
    // Room for the most runs that there can be saves a round trip.
    uint64_t most_in_row = image->by_value ? image->width : divide_up(image->width, 2);
    out->runs.labels = write->labels =
        gpu_alloc_words(run, image->count / image->width * most_in_row);
    write->starts = out->runs.planes.starts;
    gpu_dispatch_groups(run, &kernel, write, count_tiles(image));
    gpu_read(run, totals, out->count, sizeof totals);
    out->runs.component_count = totals[0];
    out->runs.count = totals[1];
}

static void label_in_tiles(struct gpu_run *run, const struct device_image *image,
                           struct labelling *out)
{
    // Masks of a byte or a bit a pixel are packed by the first pass itself.
    bool packs = packs_by_words(image);
    struct gpu_kernel label_tiles =
        pass("label_tiles", &shader_runs_label_tiles, image, packs ? image->format : 1, packs);
    struct gpu_kernel join_tiles =
        pass("join_tiles", &shader_runs_join_tiles, image, 0, count_border_sharers(image));
    struct gpu_kernel write_labels =
        pass("write_labels", &shader_runs_write_labels, image, 0, image->width % 4 == 0);

    struct image_planes planes =
        packs ? (struct image_planes){.foreground = gpu_alloc_words(run, image->word_count)}
              : pack_image(run, image);
    struct link_args links = {make_forest(run, image, planes), image->source,
                              (uint32_t)count_top_items(image)};
    gpu_dispatch_groups(run, &label_tiles, &links, count_tiles(image));
    gpu_dispatch(run, &join_tiles, &links, count_border_items(image));
    wrap_faces(run, image, &links);

    out->count = gpu_alloc_words(run, 2); // and that of the runs
    struct write_args write = {.forest = links.forest,
                               .ranks = (image->by_value ? rank_roots : rank_packed_roots)(
                                   run, links.forest.roots, image->word_count, out->count)};
    if (out->runs_wanted) {
        write_runs(run, image, &write, out);
    } else if (!out->count_only) {
        out->labels = write.labels = gpu_alloc_words(run, image->count);
        gpu_dispatch_groups(run, &write_labels, &write, count_tiles(image));
    }
    gpu_free(run, links.forest.parents);
}

static void label_runs(struct gpu_run *run, const struct device_image *image, struct labelling *out)
{
    struct device_image squeezed = squeeze_image(image, NULL);
    out->iterations = 1;
    if (suits_tiles(run, &squeezed))
        label_in_tiles(run, &squeezed, out);
    else
        label_thin_image(run, &squeezed, out);
}

const struct algorithm runs_algorithm = {
    .name = "runs",
    .summary = "Union-find over bit-packed runs of pixels, within tiles and then across them.",
    .source = "Skerry",
    .kernels = (const char *const[]){"label_tiles", "join_tiles", "write_labels", "write_runs",
                                     "link_runs", NULL},
    .abilities = CAN_DIAGONALS | CAN_VOLUMES | CAN_VALUES | CAN_DELTA | CAN_PERIODIC | CAN_BATCH,
    .label_image = label_runs,
};
