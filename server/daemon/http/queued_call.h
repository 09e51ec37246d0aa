// The requests that use the device: admission, then decode, wait, run and encode.
#pragma once

#include "server/daemon/http/request.h"

// On false, request->failure says why.

// At the headers, so that a client need not send a body that would be refused.
bool request_admit_job(struct request *request);
// Once the body is in. Fills request->reply.
bool request_answer_job(struct request *request);
