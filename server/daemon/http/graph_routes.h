// The requests about one resident graph that need no device.
#pragma once

#include "server/daemon/http/request.h"

bool answer_graph(struct request *request);
bool delete_graph(struct request *request);

// Answers a GET with 304 if the caller has this version of the graph already, and says so.
bool answer_if_unchanged(struct request *request, const struct named_graph *graph);
