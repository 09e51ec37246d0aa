// The operations on a resident graph as a whole. Each write leaves the new graph in call->held.
#pragma once

#include "api/core/call/call.h"

bool graphs_plan_write(struct call *call);
bool graphs_put(struct call *call);
bool graphs_append(struct call *call);

bool graphs_plan_removal(struct call *call);
bool graphs_remove(struct call *call);

// The result has the table `edges` and the list `vertices`, as list_edges gives them.
bool graphs_plan_export(struct call *call);
bool graphs_export(struct call *call);
