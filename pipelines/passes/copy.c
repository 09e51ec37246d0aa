#include "pipelines/passes/copy.h"

#include "shaders.h"
#include "shaders/copy/args.h"

static const struct gpu_kernel copy = {.name = "copy_words", .shader = &shader_copy_words};

void copy_words(struct gpu_run *run, gpu_address to, gpu_address from, uint64_t count)
{
    struct copy_args args = {.to = to, .from = from, .count = (uint32_t)count};
    gpu_dispatch(run, &copy, &args, divide_up(count, COPIED_AT_ONCE));
}
