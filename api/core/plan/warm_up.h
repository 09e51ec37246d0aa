// Makes the common calls once, so that no caller waits for their pipelines to be compiled.
#pragma once

#include "api/core/engine/engine.h"

// A call that fails, as it may under tight limits, is left for its first caller.
void engine_warm_up(struct engine *engine);
