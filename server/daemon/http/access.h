// Who may ask: the token, and which web pages a browser may send requests for.
#pragma once

#include "server/daemon/http/request.h"

// On false, request->failure says why.
bool access_check_token(struct request *request);
// Also sets request->shares_reply for an origin that --allow-origin names.
bool access_check_origin(struct request *request);
