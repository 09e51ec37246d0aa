// The route table, and the routes that need no turn on the device.
#pragma once

#include "server/request.h"

enum route_access { NEEDS_TOKEN, OPEN_TO_ALL };

struct route_entry {
    const char *method, *path; // a path may end in {name}
    // Fills request->reply. NULL for a job, which goes through the queue.
    bool (*answer)(struct request *request);
    enum route_access access;
    enum api_action action; // of a job
};

// Sets request->route, and the graph's name if the path has one. On false, the failure says why.
bool route_find(struct request *request);

// Fails with the reason if the daemon takes no new work.
bool check_ready(struct server *server, struct failure *failure);
// The same for a lost device alone, which also ends work that was accepted.
bool check_device(struct server *server, struct failure *failure);

// `content_type` and `data` must last until the request is destroyed.
bool reply_with(struct request *request, unsigned status, const char *content_type,
                const void *data, size_t size);
