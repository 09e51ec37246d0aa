// The documents in which Skerry describes itself. On false, arena->failure says why.
#pragma once

#include "api/core/engine/engine.h"
#include "api/core/plan/route.h"

bool describe_engine(const struct engine *engine, struct arena *arena, struct api_reply *reply);
bool describe_algorithms(struct arena *arena, struct api_reply *reply);
bool describe_routes(const struct route *routes, struct arena *arena, struct api_reply *reply);
