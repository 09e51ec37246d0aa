// Where the answers go. None goes in an input's place, or in another's.
// On false or NULL, the failure says why.
#pragma once

#include "server/command/command.h"

// The form that a path's extension names.
bool destination_form(const char *path, enum output *form, struct failure *failure);

// Sets `*paths` to each file's own output, or to NULL if all share the command's destination.
bool destination_plan(const struct file_command *command, struct arena *arena, const char ***paths);
