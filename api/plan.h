// Turns a call's options and input into a job, or refuses them. No option is ever ignored.
// Each function reports to the call's arena->failure.
#pragma once

#include "api/call.h"

// Refuses the options that belong to other routes. It needs no input, so it can run first.
bool check_route(const struct api_call *call);

// Fills in the job and the form of the reply. `options_used` is what the body's reader reported.
bool plan_call(struct api_call *call, uint64_t options_used);

// The parts of plan_call that have files of their own.
bool plan_image(struct api_call *call);
bool plan_search(struct api_call *call);
bool plan_algorithm(struct api_call *call);
bool plan_output(struct api_call *call);

bool algorithm_serves(const struct algorithm *algorithm, enum route route, enum input_kind input);

static inline enum route call_route(const struct api_call *call)
{
    return call->request.action == API_BFS ? ROUTE_BFS : ROUTE_LABEL;
}

// Fails the call with a 422.
#define inapplicable(call, ...) fail((call)->arena->failure, FAILURE_INAPPLICABLE, __VA_ARGS__)
