// Writes gzip on all cores. Pieces are deflated apart and joined into one member, since many HTTP
// clients read no further than the first.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Start one with the first four members set.
struct gzip_stream {
    bool (*put)(void *context, const void *bytes, size_t size); // false gives the stream up
    void *context;
    size_t slots; // how many pieces are under way at once; at least 1
    void *memory; // of gzip_memory(slots) bytes

    bool has_header;
    uint32_t checksum, size;
};

// As many as help with that many bytes.
size_t gzip_slots(uint64_t size);
size_t gzip_memory(size_t slots);

bool gzip_write(struct gzip_stream *stream, const void *bytes, size_t size);
bool gzip_finish(struct gzip_stream *stream);
