#include "api/library/blocks.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "api/core/runs/runs.h"
#include "pipelines/gpu/exchange.h"

enum { ALIGNMENT = 256, SPARE_PLACES = 16, SMALLEST_KEPT = 128 << 10, HUGE_PAGE = 2 << 20 };

struct block {
    atomic_size_t holders;
    size_t size, place;
    struct gpu_array *on_device;
};

static _Atomic(struct block *) spares[SPARE_PLACES];
static atomic_int open_engines;

static struct block *take_spare(size_t size, size_t place)
{
    struct block *spare = atomic_exchange(&spares[place], NULL);
    if (spare && spare->size >= size && spare->size <= size + size / 4)
        return spare;
    free(spare);
    return NULL;
}

static struct block *allocate(size_t size)
{
    bool is_huge = size >= (size_t)2 * HUGE_PAGE;
    void *memory = NULL;
    if (posix_memalign(&memory, is_huge ? HUGE_PAGE : ALIGNMENT, ALIGNMENT + size))
        return NULL;
    if (is_huge) {
        madvise(memory, ALIGNMENT + size, MADV_HUGEPAGE);
        runs_touch(memory, ALIGNMENT + size, runs_threads(size));
    }
    struct block *block = memory;
    block->size = size;
    return block;
}

struct block *block_new(size_t size, size_t place)
{
    bool is_kept = size >= SMALLEST_KEPT && place < SPARE_PLACES;
    struct block *block = is_kept ? take_spare(size, place) : NULL;
    if (!block && !(block = allocate(size)))
        return NULL;
    block->place = is_kept ? place : SPARE_PLACES;
    block->holders = 1;
    block->on_device = NULL;
    return block;
}

struct block *block_on_device(struct gpu_array *array)
{
    struct block *block = block_new(0, SPARE_PLACES);
    if (block)
        block->on_device = array;
    else
        gpu_array_release(array);
    return block;
}

const struct gpu_array *block_device_array(const struct block *block)
{
    return block->on_device;
}

void *block_data(struct block *block)
{
    return block->on_device ? gpu_array_pointer(block->on_device) : (char *)block + ALIGNMENT;
}

struct block *block_share(struct block *block)
{
    if (block)
        block->holders++;
    return block;
}

void block_release(struct block *block)
{
    if (!block || --block->holders > 0)
        return;
    if (block->on_device)
        gpu_array_release(block->on_device);
    bool is_kept = block->place < SPARE_PLACES && open_engines > 0;
    free(is_kept ? atomic_exchange(&spares[block->place], block) : block);
}

void blocks_free_spares(void)
{
    for (size_t place = 0; place < SPARE_PLACES; place++)
        free(atomic_exchange(&spares[place], NULL));
}

void blocks_count_engine(bool opened)
{
    open_engines += opened ? 1 : -1;
    if (!opened)
        blocks_free_spares();
}
