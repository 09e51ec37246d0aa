// Where the answers go. None goes in an input's place, or in another's.
// On false or NULL, the failure says why.
#pragma once

#include "server/command/command.h"

// The form that a path's extension names.
bool destination_form(const char *path, enum output *form, struct failure *failure);

struct destination {
    bool is_shared;     // by all the files
    const char **paths; // of that one output, which is NULL for standard output; or of each file's
    bool is_gzipped;
};

bool destination_plan(const struct file_command *command, struct arena *arena,
                      struct destination *destination);
