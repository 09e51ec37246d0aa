// The names of a command's files. On NULL, arena->failure says why.
#pragma once

#include "pipelines/values/arena.h"

#define NAME_HOLE "{name}"

static inline bool is_standard_stream(const char *path)
{
    return path[0] == '-' && !path[1];
}

const char *base_name(const char *path);
// The size of the first `size` bytes of a name without their extension.
size_t stem_size(const char *name, size_t size);

// The pattern, with the name of `file` less its extension for each {name}.
const char *path_from_pattern(const char *pattern, const char *file, struct arena *arena);

// Where a path leads once its missing folders are made: from the root, through no link or "..".
const char *path_resolved(const char *path, struct arena *arena);

// The path as UTF-8, with \xNN for each byte that is not.
const char *path_as_text(const char *path, struct arena *arena);
