// Memory for results, which outlives their call and their engine. Every function is thread-safe,
// and works in a forked child.
#pragma once

#include <stdbool.h>
#include <stddef.h>

struct block;
struct gpu_array;

// New pages take longer to fault in than to fill, so the last large block that was dropped is kept
// for each of a call's first outputs. `place` says which this is. NULL if there is no memory.
struct block *block_new(size_t size, size_t place);
// Takes over a result on the device, even if there is no memory and it returns NULL.
struct block *block_on_device(struct gpu_array *array);
const struct gpu_array *block_device_array(const struct block *block); // NULL on the host
void *block_data(struct block *block); // 256-byte aligned, as DLPack asks
struct block *block_share(struct block *block);
void block_release(struct block *block); // accepts NULL

// Blocks are kept only while some engine is open.
void blocks_count_engine(bool opened);
void blocks_free_spares(void);
