#include "pipelines/jobs/image/ranges.h"

void *task_scratch(struct task *task, size_t count, size_t size)
{
    void *memory = gpu_ok(task->run) ? arena_zeroed(task->arena, count, size) : NULL;
    if (!memory)
        gpu_fail(task->run, GPU_NO_HOST_MEMORY);
    return memory;
}

uint32_t *task_read_words(struct task *task, gpu_address from, size_t count)
{
    uint32_t *words = task_scratch(task, count, sizeof *words);
    if (words)
        gpu_read(task->run, words, from, count * sizeof *words);
    return gpu_ok(task->run) ? words : NULL;
}

const uint32_t *task_download_rows(struct task *task, gpu_address from, uint32_t rows,
                                   unsigned row_words)
{
    return task_download(task, from, (uint64_t)rows * row_words * sizeof(uint32_t));
}

struct key_range *task_find_ranges(struct task *task, const struct device_image *image)
{
    size_t items = image->items;
    struct intensity_tallies found = tally_ranges(task->run, image);
    uint32_t *leads = found.leads ? task_read_words(task, found.leads, items * LEAD_WORDS) : NULL;
    uint32_t *tallies = task_read_words(task, found.tallies, items * found.row_words);
    struct key_range *ranges = task_scratch(task, items, sizeof *ranges);
    for (size_t item = 0; ranges && item < items; item++)
        ranges[item] = key_range_of(leads ? leads + item * LEAD_WORDS : NULL,
                                    tallies + item * found.row_words);
    arena_free(task->arena, leads);
    arena_free(task->arena, tallies);
    return ranges;
}
