// A request's body as it arrives, gathered where the device can read it without another copy.
#pragma once

#include "pipelines/values/arena.h"

struct upload {
    uint8_t *data;
    size_t size, capacity;
    uint64_t limit;    // --max-body
    uint64_t declared; // by Content-Length; 0 for a chunked body
};

// On false, arena->failure says why.

// Checks the declared length against the limit and the memory that is free, and takes none.
bool upload_admit(const struct upload *body, struct arena *arena);
bool upload_append(struct upload *body, struct arena *arena, const void *data, size_t size);
// Gives back the room that a chunked body did not fill.
void upload_trim(struct upload *body, struct arena *arena);
