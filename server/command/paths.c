#include "server/command/paths.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistr.h>

const char *base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

size_t stem_size(const char *name, size_t size)
{
    const char *dot = memrchr(name, '.', size);
    return dot && dot != name ? (size_t)(dot - name) : size;
}

// A name loses .gz or .zst, and one more extension. Dots alone would lead to another folder.
static size_t size_without_extensions(const char *name)
{
    size_t whole = strlen(name), stem = stem_size(name, whole);
    if (!strcasecmp(name + stem, ".gz") || !strcasecmp(name + stem, ".zst"))
        stem = stem_size(name, stem);
    return strspn(name, ".") >= stem ? whole : stem;
}

const char *path_from_pattern(const char *pattern, const char *file, struct arena *arena)
{
    const char *name = is_standard_stream(file) ? "stdin" : base_name(file);
    size_t name_size = size_without_extensions(name),
           most_holes = strlen(pattern) / strlen(NAME_HOLE);
    char *path = arena_alloc(arena, strlen(pattern) + most_holes * name_size + 1), *at = path;
    if (!path)
        return NULL;
    for (const char *hole; (hole = strstr(pattern, NAME_HOLE)); pattern = hole + strlen(NAME_HOLE))
        at = mempcpy(mempcpy(at, pattern, (size_t)(hole - pattern)), name, name_size);
    stpcpy(at, pattern);
    return path;
}

// `resolved` has no link in it, so ".." leads to what stands before its last slash.
static bool follow(char resolved[PATH_MAX], const char *name, size_t size)
{
    size_t used = strcmp(resolved, "/") ? strlen(resolved) : 0;
    if (size == 2 && !strncmp(name, "..", 2)) {
        char *slash = strrchr(resolved, '/');
        slash[slash == resolved] = '\0';
    } else if (size > 1 || (size == 1 && *name != '.')) {
        char real[PATH_MAX];
        if (used + size + 2 > PATH_MAX)
            return false;
        snprintf(resolved + used, PATH_MAX - used, "/%.*s", (int)size, name);
        if (realpath(resolved, real))
            stpcpy(resolved, real);
    }
    return true;
}

const char *path_resolved(const char *path, struct arena *arena)
{
    char resolved[PATH_MAX] = "/";
    bool fits = path[0] == '/' || realpath(".", resolved);
    for (const char *name = path; fits && *name; name += *name == '/') {
        size_t size = strcspn(name, "/");
        fits = follow(resolved, name, size);
        name += size;
    }
    if (!fits) {
        failure_set(arena->failure, FAILURE_BAD_OPTION, "The path %.400s cannot be followed.",
                    path);
        return NULL;
    }
    char *copy = arena_alloc(arena, strlen(resolved) + 1);
    return copy ? memcpy(copy, resolved, strlen(resolved) + 1) : NULL;
}

const char *path_as_text(const char *path, struct arena *arena)
{
    enum { ESCAPE_SIZE = sizeof "\\xNN" };
    char *text = arena_alloc(arena, ESCAPE_SIZE * strlen(path) + 1), *at = text;
    if (!text)
        return NULL;
    for (const uint8_t *bad; (bad = u8_check((const uint8_t *)path, strlen(path)));
         path = (const char *)bad + 1) {
        at = mempcpy(at, path, (size_t)((const char *)bad - path));
        at += snprintf(at, ESCAPE_SIZE, "\\x%02x", *bad);
    }
    stpcpy(at, path);
    return text;
}
