// Finds a request's route, and answers those that are about the process.
#pragma once

#include "server/daemon/http/request.h"

// Sets request->route, and the graph's name if the path has one. On false, the failure says why.
bool route_find(struct request *request);

// Fails with the reason if the daemon takes no new work.
bool server_check_takes_jobs(struct server *server, struct failure *failure);
// The same for a lost device alone, which also ends work that was accepted.
bool server_check_device(struct server *server, struct failure *failure);

// `content_type` and `data` must last until the request is destroyed.
bool request_reply_with(struct request *request, unsigned status, const char *content_type,
                        const void *data, size_t size);
