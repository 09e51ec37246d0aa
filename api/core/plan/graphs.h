// The routes of resident graphs.
#pragma once

#include "api/core/call/call.h"

bool graphs_list(struct engine *engine, const struct api_request *request, struct arena *arena,
                 struct api_reply *reply);
bool graphs_get(struct engine *engine, const struct api_request *request, struct arena *arena,
                struct api_reply *reply);
bool graphs_delete(struct engine *engine, const struct api_request *request, struct arena *arena,
                   struct api_reply *reply);

bool graphs_plan_put(struct api_call *call);
bool graphs_put(struct api_call *call);
bool graphs_plan_append(struct api_call *call);
bool graphs_append(struct api_call *call);
void graphs_summarise(struct printer *printer, const struct api_call *call);
