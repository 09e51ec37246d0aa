// `skerry label` and `skerry bfs`: one question asked of many files, in this process.
#pragma once

#include "api/exchange/exchange.h"
#include "server/command/paths.h"
#include "server/settings/settings.h"

// It points into the program's arguments, and into the arena that it was parsed with.
struct file_command {
    const struct operation *operation;
    struct settings settings;
    struct parameter *parameters; // the options, as a query would give them
    size_t parameter_count;
    const char **files; // "-" is standard input
    size_t file_count;
    const char
        *beside[PART_COUNT]; // the files of the second inputs, which may be patterns; or NULL
    const char *destination; // as -o gave it; NULL for standard output
    enum output form;
    uint64_t jobs; // 0 for one on each core
};

// `arguments` ends in NULL. On false, arena->failure says why.
bool file_command_parse(struct file_command *command, const struct operation *operation,
                        char *const *arguments, struct arena *arena);
void file_command_print_help(const struct operation *operation);

// Returns the exit status.
int file_command_main(const struct operation *operation, char *const *arguments);
