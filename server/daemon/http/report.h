// The text of GET /metrics.
#pragma once

#include "server/daemon/http/server.h"

// The text lies in the arena. On NULL, arena->failure says why.
const char *report_metrics(struct server *server, bool with_graphs, struct arena *arena,
                           size_t *size);
