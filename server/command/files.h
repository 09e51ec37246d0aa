// Reads files whole, and writes them so that they appear whole or not at all.
// On false, the failure says why.
#pragma once

#include "api/exchange/exchange.h"
#include "api/formats/encode/gzip.h"

// "-" is standard input.
bool file_read(const char *path, uint64_t max_size, struct arena *arena, struct bytes *file);

struct output_file {
    const char *path; // resolved, unless it is no regular file
    int fd;
    struct gzip_stream gzip; // over `fd`; it has memory if the path asks for it
    // NULL where there is nothing to rename: standard output, a pipe or a device.
    char *temporary;
};

bool output_is_gzipped(const char *path);

// `path` is from destination_plan, or NULL for standard output. If this succeeds, output_close must
// follow.
bool output_open(struct output_file *output, const char *path, bool gzipped,
                 struct failure *failure);
bool output_write(struct output_file *output, struct body_part part, struct failure *failure);
// Puts the file in its place if it is `whole`, and otherwise removes it and returns false.
bool output_close(struct output_file *output, bool whole, struct failure *failure);
