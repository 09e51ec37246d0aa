// --preload: puts each file of a folder as a resident graph.
#pragma once

#include "api/core/engine/engine.h"

// Logs each graph, or why it stopped. It gives up once `is_stopped` says so.
bool preload_graphs(struct engine *engine, const char *folder, bool (*is_stopped)(void *unused));
