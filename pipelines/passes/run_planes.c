#include "pipelines/passes/run_planes.h"

#include "pipelines/passes/numbering.h"
#include "shaders.h"

struct run_planes find_run_starts(struct gpu_run *run, struct start_args args, unsigned breaks,
                                  gpu_address total)
{
    struct gpu_kernel find_starts = {
        .name = "find_starts", .shader = &shader_label_runs_find_starts, .constants = {breaks}};
    uint32_t word_count = (uint32_t)divide_up(args.pixel_count, 32);
    args.starts = gpu_alloc_words(run, word_count);
    gpu_dispatch(run, &find_starts, &args, word_count);
    return (struct run_planes){args.mask, rank_roots(run, args.starts, word_count, total)};
}

gpu_address paint_runs(struct gpu_run *run, const struct run_planes *planes, uint32_t pixel_count,
                       gpu_address values, unsigned value_size, unsigned pixel_size)
{
    struct gpu_kernel paint = {.name = "paint_runs",
                               .shader = &shader_label_runs_paint,
                               .constants = {value_size, pixel_size}};
    uint64_t quads = divide_up(pixel_count, 4);
    struct paint_args args = {.runs = *planes,
                              .values = values,
                              .pixels = gpu_alloc(run, quads * 4 * pixel_size),
                              .pixel_count = pixel_count};
    gpu_dispatch(run, &paint, &args, divide_up(quads, PAINT_ROUNDS));
    return args.pixels;
}
