// What a call can do. A new operation is a row in operations.c, and the functions that it names.
#pragma once

#include "api/core/call/call.h"

extern const struct operation label_operation, bfs_operation;
extern const struct operation put_operation, append_operation, remove_operation, export_operation;

// NULL if there is none of that name.
const struct operation *operation_named(const char *name);
