// Memory for results, which outlives their call and their engine. Every function is thread-safe,
// and works in a forked child.
#pragma once

#include <stdbool.h>
#include <stddef.h>

struct block;

// New pages take longer to fault in than to fill, so the last large block that was dropped is kept
// for each of a call's first few outputs. `place` says which this is. NULL if there is no memory.
struct block *block_new(size_t size, size_t place);
void *block_data(struct block *block); // 256-byte aligned, as DLPack asks
struct block *block_share(struct block *block);
void block_release(struct block *block); // accepts NULL

// Blocks are kept only while some engine is open.
void blocks_count_engine(bool opened);
void blocks_free_spares(void);
