// The files of server/page/, embedded at build time by embed_page.cmake.
#pragma once

#include <stddef.h>

struct page_file {
    const char *name, *content_type;
    const unsigned char *data;
    size_t size;
};

// Ends in a row with no name.
extern const struct page_file page_files[];
