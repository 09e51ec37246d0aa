// Refuses the options that would have no effect. Each reports to the call's arena->failure.
#pragma once

#include "api/call/call.h"

// It needs no input, so it can run first.
bool check_options_suit_route(const struct api_call *call);
// `used` is what the body's reader reported.
bool check_options_suit_input(const struct api_call *call, uint64_t used);
