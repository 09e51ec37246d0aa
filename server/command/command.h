// `skerry label` and `skerry bfs`: one question asked of many files, in this process.
#pragma once

#include "api/core/plan/route.h"
#include "api/formats/decode/decode.h"
#include "server/cli/settings.h"

// It points into the program's arguments, and into the arena that it was parsed with.
struct file_command {
    const struct route *route;
    struct settings settings;
    struct api_parameter *parameters; // the options, as a query would give them
    size_t parameter_count;
    const char **files; // "-" is standard input
    size_t file_count;
    const char *beside[PART_COUNT]; // the files of the named inputs, or NULL
    const char *destination;        // as -o gave it; NULL for standard output
    enum output form;
    uint64_t jobs; // 0 for one on each core
};

// `arguments` ends in NULL. On false, arena->failure says why.
bool file_command_parse(struct file_command *command, const struct route *route,
                        char *const *arguments, struct arena *arena);
void file_command_print_help(const struct route *route);

// Returns the exit status.
int file_command_main(const struct route *route, char *const *arguments);

static inline bool is_standard_stream(const char *path)
{
    return path[0] == '-' && !path[1];
}
