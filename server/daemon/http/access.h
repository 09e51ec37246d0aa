// Who may ask: the token, and which web pages a browser may send requests for.
#pragma once

#include "server/daemon/http/request.h"

// On false from these two, request->failure says why.
// The first also sets request->shares_reply for an origin that --allow-origin names.
bool access_check_origin(struct request *request);
// Once the route is known: the token, or without one, the name under which graphs are read.
bool access_check_caller(struct request *request);

// False if the request could come from a page whose owner has pointed its name at the daemon.
bool access_may_see_graphs(const struct request *request);
