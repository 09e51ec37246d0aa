// Files that api/embed.cmake builds into the program.
#pragma once

#include <stddef.h>

// Each list of them ends in a row with no name.
struct embedded_file {
    const char *name, *content_type;
    const unsigned char *data; // followed by a NUL
    size_t size;
};
