// A resident graph as a JSON body that a PUT reads as the same graph.
#pragma once

#include "api/core/call/call.h"
#include "api/formats/encode/encode.h"

// The call is a get_edges that has run. On false, body->arena->failure says why.
bool write_exported_graph(const struct call *call, struct reply_body *body);
