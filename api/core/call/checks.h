// Refuses the options that would have no effect. Each reports to the call's arena->failure.
#pragma once

#include "api/core/call/call.h"

// It needs no input, so it can run first.
bool check_options_suit_route(const struct api_call *call);
bool check_options_suit_input(const struct api_call *call);
// After the planner.
bool check_parts_were_used(const struct api_call *call);
