// The operations that write resident graphs. Each leaves the new graph in call->held.
#pragma once

#include "api/core/call/call.h"

bool graphs_plan(struct call *call);
bool graphs_put(struct call *call);
bool graphs_append(struct call *call);
