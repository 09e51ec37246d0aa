// Memory that outlives its run. A large allocation is a block. Small ones share slabs, each cut
// into slots of one size, so that thousands of small graphs take a few blocks.
#include <stdlib.h>

#include "pipelines/gpu/internal.h"

enum { SLOTS = 64, LARGEST_SLOT = 64 << 10, SMALLEST_SLOT = 1 << 10 };

struct slab {
    struct slab *next;
    struct gpu_block *block;
    uint64_t slot_bytes, taken; // a bit for each slot
};

struct gpu_piece {
    struct gpu_piece *next;
    struct gpu_block *block; // or else
    struct slab *slab;
    unsigned slot;
};

// No end of a run frees such a block, so others must not wait for it. Its request pays until then.
static void disown(struct gpu_run *run, struct gpu_block *block)
{
    run->state.charged_for_persistent += block->charged;
    block->charged = 0;
    run_disown(run, block);
}

static struct gpu_block *claim(struct gpu_run *run, uint64_t bytes)
{
    if (!pool_can_spare_block(run->device))
        gpu_fail(run, GPU_NO_DEVICE_MEMORY);
    struct gpu_block *block = run_claim(run, &run->device->device_pool, bytes);
    if (block)
        disown(run, block);
    return block;
}

// Needs the lock.
static void take_slot(struct slab *slab, struct gpu_piece *piece)
{
    piece->slab = slab;
    piece->slot = (unsigned)__builtin_ctzll(~slab->taken);
    slab->taken |= 1ULL << piece->slot;
}

static bool find_slot(struct gpu_run *run, uint64_t slot_bytes, struct gpu_piece *piece)
{
    struct gpu_device *device = run->device;
    pthread_mutex_lock(&device->slabs_lock);
    struct slab *slab = device->slabs;
    while (slab && (slab->slot_bytes != slot_bytes || slab->taken == UINT64_MAX))
        slab = slab->next;
    if (slab)
        take_slot(slab, piece);
    pthread_mutex_unlock(&device->slabs_lock);
    if (slab)
        return true;

    slab = malloc(sizeof *slab);
    struct gpu_block *block = slab ? claim(run, SLOTS * slot_bytes) : NULL;
    if (!block) {
        free(slab);
        return false;
    }
    pthread_mutex_lock(&device->slabs_lock);
    *slab = (struct slab){device->slabs, block, slot_bytes, 0};
    device->slabs = slab;
    take_slot(slab, piece);
    pthread_mutex_unlock(&device->slabs_lock);
    return true;
}

gpu_address persistent_alloc(struct gpu_run *run, struct gpu_persistent *persistent, uint64_t bytes)
{
    uint64_t slot_bytes = SMALLEST_SLOT;
    while (slot_bytes < bytes && slot_bytes < LARGEST_SLOT)
        slot_bytes *= 2;
    struct gpu_piece *piece = gpu_ok(run) ? calloc(1, sizeof *piece) : NULL;
    if (piece && bytes > slot_bytes)
        piece->block = claim(run, bytes);
    if (!piece ||
        !(bytes > slot_bytes ? piece->block != NULL : find_slot(run, slot_bytes, piece))) {
        gpu_fail(run, GPU_NO_HOST_MEMORY);
        free(piece);
        return 0;
    }
    piece->next = persistent->pieces;
    persistent->pieces = piece;
    persistent->bytes += piece->block ? piece->block->size : slot_bytes;
    return piece->block ? piece->block->address
                        : piece->slab->block->address + piece->slot * slot_bytes;
}

bool persistent_adopt(struct gpu_persistent *persistent, struct gpu_block *block)
{
    struct gpu_piece *piece = malloc(sizeof *piece);
    if (!piece)
        return false;
    *piece = (struct gpu_piece){.next = persistent->pieces, .block = block};
    persistent->pieces = piece;
    persistent->bytes += block->size;
    return true;
}

bool persistent_take_from_run(struct gpu_run *run, struct gpu_persistent *persistent,
                              struct gpu_block **link)
{
    struct gpu_block *block = *link;
    if (!persistent_adopt(persistent, block))
        return false;
    *link = block->next_owned;
    disown(run, block);
    return true;
}

struct gpu_block *persistent_block(const struct gpu_persistent *persistent)
{
    const struct gpu_piece *piece = persistent->pieces;
    return piece->block ? piece->block : piece->slab->block;
}

static void give_slot(struct gpu_device *device, struct slab *slab, unsigned slot)
{
    pthread_mutex_lock(&device->slabs_lock);
    slab->taken &= ~(1ULL << slot);
    bool empty = !slab->taken;
    if (empty) {
        struct slab **link = &device->slabs;
        while (*link != slab)
            link = &(*link)->next;
        *link = slab->next;
    }
    pthread_mutex_unlock(&device->slabs_lock);
    if (empty) {
        pool_give(device, slab->block);
        free(slab);
    }
}

void gpu_allocate_into(struct gpu_run *run, struct gpu_persistent *persistent)
{
    run->state.persistent = persistent;
}

void gpu_persistent_release(struct gpu_device *device, struct gpu_persistent *persistent)
{
    while (persistent->pieces) {
        struct gpu_piece *piece = persistent->pieces;
        persistent->pieces = piece->next;
        if (piece->block)
            pool_give(device, piece->block);
        else
            give_slot(device, piece->slab, piece->slot);
        free(piece);
    }
    persistent->bytes = 0;
}
