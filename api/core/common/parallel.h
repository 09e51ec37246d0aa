// Spreads independent pieces of host work over the cores that the process may use.
#pragma once

#include <stddef.h>

// Calls `work` once for each index below `count`, and returns when all are done. The caller's
// thread takes part, and does it all if other requests have the cores.
void parallel_for(size_t count, void (*work)(void *context, size_t index), void *context);
